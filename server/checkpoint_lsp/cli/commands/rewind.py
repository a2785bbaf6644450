"""`checkpoint rewind`."""

from ...actions.rewind import plan_rewind
from ...workspace.view import Workspace
from ..file_restore import preview_and_write


def rewind(workspace: Workspace, version: str | None, yes: bool) -> None:
    preview_and_write(workspace, plan_rewind(workspace, version), confirmed=yes)
