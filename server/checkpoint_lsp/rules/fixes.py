"""Turning fixes into edits of a note's text."""

from ..analysis.findings import Fix, FollowMove, FollowRename
from ..text.source import Edit, Span
from .model import Checked
from .reference_edits import rename_edits, shift_edits


def edits_of(fix: Fix, checked: Checked) -> list[Edit]:
    """Return the edits that a fix makes in the note whose check offered it."""
    match fix.change:
        case FollowRename(old, new):
            return rename_edits(checked, {old: new})
        case FollowMove(baseline, place):
            return shift_edits(checked, baseline, place)
        case edit:
            return [edit] if edit else []


def safe_edits(checked: Checked) -> list[Edit]:
    """Return the edits of the safe fixes, leaving out any fix that collides with an earlier one."""
    taken: dict[Span, Edit] = {}
    for fix in dict.fromkeys(fix for finding in checked.findings for fix in finding.fixes if fix.safe):
        edits = edits_of(fix, checked)
        if all(taken.get(edit.span, edit) == edit for edit in edits):
            taken |= {edit.span: edit for edit in edits}
    return list(taken.values())
