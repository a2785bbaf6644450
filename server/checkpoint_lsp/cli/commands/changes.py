"""`checkpoint diff` and `refresh`."""

from ...actions.check.changed_files import changed_files, pending_verdicts
from ...actions.check.record_baselines import check_and_record
from ...actions.lines_of_work.by_name import find_in_a_work_tree, named_or_latest_anywhere
from ...actions.save import edit
from ...actions.select.catalog import Catalog
from ...briefing.diff import diff_text
from ...rules.condition import Status, status_of
from ...rules.model import Checked
from ...rules.refreshing import changes_left_by_refresh, refresh_report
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
    after = check_and_record(workspace, edit.change_file(workspace, before, edit.refresh))
    print_findings(workspace, after)
    accepted = list(dict.fromkeys(each.evidence.renamed_to or each.evidence.path for each in pending_verdicts(before)))
    report = refresh_report(after.checkpoint.path, accepted if changes_left_by_refresh(before) else None, after)
    say(report if status_of(after) is Status.STALE else f"{report} It is {status_of(after)}.")


def _show(workspace: Workspace, checked: Checked) -> None:
    print_diff(diff_text(checked, changed_files(workspace, checked)))
