"""`checkpoint diff` and `refresh`."""

from ...actions.check.changed_files import changed_files
from ...actions.check.record_baselines import check_and_record
from ...actions.save import edit
from ...actions.select.catalog import Catalog
from ...actions.select.latest import named_or_latest
from ...briefing.diff import diff_text
from ...rules.condition import status_of
from ...rules.model import Checked
from ...workspace.workspace import Workspace
from ..streams import say
from ..terminal import print_diff, print_findings


def diff(workspace: Workspace, name: str | None) -> None:
    _show(workspace, check_and_record(workspace, named_or_latest(Catalog(workspace), name)))


def refresh(workspace: Workspace, name: str) -> None:
    before = check_and_record(workspace, Catalog(workspace).find(name))
    _show(workspace, before)
    say("")
    after = check_and_record(workspace, edit.change_file(workspace, before, edit.refresh))
    print_findings(workspace, after)
    say(f"Refreshed {after.checkpoint.path}. It is {status_of(after)}.")


def _show(workspace: Workspace, checked: Checked) -> None:
    print_diff(diff_text(checked, changed_files(workspace, checked)))
