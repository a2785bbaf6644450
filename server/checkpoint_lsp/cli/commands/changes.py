"""`checkpoint diff` and `refresh`."""

from ...actions.check.changed_files import changed_files
from ...actions.check.record_baselines import check_and_record
from ...actions.lines_of_work.by_name import find_in_a_work_tree, named_or_latest_anywhere
from ...actions.save.refresh import refresh_file
from ...actions.select.catalog import Catalog
from ...briefing.diff import diff_text
from ...rules.model import Checked
from ...workspace.workspace import Workspace
from ..streams import say
from ..terminal import print_diff, print_findings


def diff(workspace: Workspace, name: str | None) -> None:
    workspace, checkpoint = named_or_latest_anywhere(Catalog(workspace), name)
    _show(workspace, check_and_record(workspace, checkpoint))


def refresh(workspace: Workspace, name: str) -> None:
    workspace, checkpoint = find_in_a_work_tree(Catalog(workspace), name)
    before = check_and_record(workspace, checkpoint)
    _show(workspace, before)
    say("")
    after, report = refresh_file(workspace, before)
    print_findings(workspace, after)
    say(report)


def _show(workspace: Workspace, checked: Checked) -> None:
    print_diff(diff_text(checked, changed_files(workspace, checked)))
