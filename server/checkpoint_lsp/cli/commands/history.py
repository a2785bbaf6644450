"""`checkpoint history`."""

from ... import history_output
from ...actions.history.query import listed_versions
from ...workspace.workspace import Workspace
from ..streams import print_json


def history(workspace: Workspace, name: str | None, format: str, whole: bool) -> None:
    found = listed_versions(workspace, name)
    if format == "json":
        print_json(history_output.history(found), indent=None)  # indenting thousands of versions is slow
        return
    from ..history_table import print_history

    print_history(found, whole=whole)
