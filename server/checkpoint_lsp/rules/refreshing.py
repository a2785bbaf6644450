"""What a refresh can accept, and what to tell the user after one."""

from collections.abc import Sequence

from ..claims.file.evidence import FileVerdict, has_changed
from ..claims.model import Outcome
from ..note.endings import is_prose_file
from ..note.model import Checkpoint
from ..note.reference import Certainty
from ..text.display import join_first, plural
from .model import Checked


def can_be_refreshed(checkpoint: Checkpoint) -> bool:
    """Whether a refresh applies to the note at all. It needs a header that it can write."""
    is_note = not (checkpoint.is_draft or checkpoint.is_instructions)
    return is_note and is_prose_file(checkpoint.path) and not (checkpoint.unreadable or checkpoint.header_problem)


def changes_left_by_refresh(checked: Checked) -> list[FileVerdict]:
    """Return the changes that a new baseline cannot settle, because the line would still cite what is not there."""
    changed = list(filter(has_changed, checked.files))
    if not can_be_refreshed(checked.checkpoint):
        return changed
    missing = {each.evidence.path for each in changed if each.outcome is Outcome.GONE and not _accepts_absence(each)}
    return [each for each in changed if each.evidence.path in missing or each.evidence.lacks_cited_lines]


def refresh_report(name: str, accepted: Sequence[str] | None, after: Checked) -> str:
    """Say which files were refreshed, or with None that all were, and what is still stale and what to do about it."""
    if accepted is None:
        report = f"Refreshed {name}."
    else:
        report = f"Refreshed {join_first(accepted)} in {name}." if accepted else f"Nothing was refreshed in {name}."
    stale = [each for each in after.findings if each.about_staleness]
    if not stale:
        return report
    line = after.checkpoint.source.line_number(stale[0].span.start)
    first_of = f"with {plural(len(stale), 'warning')}. The first is " if len(stale) > 1 else ""
    return f"{report} It is still stale{', ' if first_of else ' '}{first_of}at line {line}: {stale[0].message}"


def _accepts_absence(verdict: FileVerdict) -> bool:
    """Whether a missing file's line can follow it to a new path, or already says that the file need not exist."""
    claim, _, evidence = verdict
    if evidence.unshared:
        return False
    if evidence.renamed_to:
        return not (claim.asserts.is_in_braces or evidence.lacks_cited_lines)
    return claim.asserts.certainty is Certainty.EXCUSED
