"""Refreshing a checkpoint's file, for the command line and MCP. The editor asks first, and may edit a buffer."""

from ...rules.condition import Status, status_of
from ...rules.model import Checked
from ...rules.refreshing import changes_left_by_refresh, refresh_report
from ...workspace.workspace import Workspace
from ..check.changed_files import pending_verdicts
from ..check.record_baselines import check_and_record
from . import edit


def refresh_file(workspace: Workspace, before: Checked) -> tuple[Checked, str]:
    """Accept all that a refresh can. Return the new check, and a message that says what is still stale."""
    after = check_and_record(workspace, edit.change_file(workspace, before, edit.refresh))
    accepted = list(dict.fromkeys(each.evidence.renamed_to or each.evidence.path for each in pending_verdicts(before)))
    report = refresh_report(after.checkpoint.path, accepted if changes_left_by_refresh(before) else None, after)
    return after, report if status_of(after) is Status.STALE else f"{report} It is {status_of(after)}."
