"""`checkpoint diff` and `refresh`."""

from ...actions import edit
from ...actions.catalog import Catalog
from ...actions.changes import changed_files
from ...actions.latest import named_or_latest
from ...actions.record import check_and_record
from ...briefing.diff import diff_text
from ...rules.model import Checked
from ...workspace.view import Workspace
from ..streams import say
from ..terminal import print_diff, print_findings


def diff(workspace: Workspace, name: str | None) -> None:
    _show(workspace, check_and_record(workspace, named_or_latest(Catalog(workspace), name)))


def refresh(workspace: Workspace, name: str) -> None:
    before = check_and_record(workspace, Catalog(workspace).find(name))
    _show(workspace, before)
    say("")
    after = check_and_record(workspace, edit.change_file(workspace, before, edit.refresh))
    print_findings(after)
    say(f"Refreshed {after.checkpoint.path}. It is {after.status}.")


def _show(workspace: Workspace, checked: Checked) -> None:
    print_diff(diff_text(checked, changed_files(workspace, checked)))
