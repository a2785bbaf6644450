"""Rules about cited files and branches that have changed since the note."""

import shlex
from collections.abc import Iterator

from ..analysis.findings import Finding, Fix, FollowMove, RelatedLocation, Severity
from ..analysis.rule import rule
from ..claims.file.evidence import FileEvidence, FileVerdict
from ..claims.model import Outcome
from ..note.reference import LineRange
from ..text.source import Span
from .model import Checked
from .refreshing import can_be_refreshed
from .wording import commit_in_words, since_and_how_much, since_baseline, unshared_message


@rule("stale-file", Severity.WARNING, about_staleness=True)
def stale_file(checked: Checked) -> Iterator[Finding]:
    """A cited file has changed since the note was written.

    The message says by how much and since when, or that the note's version of the file was never committed. See the
    change with `checkpoint diff`, correct the note if it needs it, and accept the change with `checkpoint refresh`. In
    a draft or a YAML note, rewrite the line instead.
    """
    for claim, _, evidence in _with_outcome(checked, Outcome.CHANGED):
        if not (evidence.baseline and evidence.baseline.lines):
            yield _changed(checked, claim.span, evidence.path, evidence)


@rule("stale-lines", Severity.WARNING, about_staleness=True)
def stale_lines(checked: Checked) -> Iterator[Finding]:
    """The cited lines have changed since the note was written.

    Only those lines are compared, not the rest of the file. Deal with it as with `stale-file`. If all of the lines were
    removed, a refresh cannot clear the warning: cite other lines, or remove the claim.
    """
    for claim, _, evidence in _with_outcome(checked, Outcome.CHANGED):
        if evidence.baseline and (lines := evidence.baseline.lines):
            yield _changed(checked, claim.span, f"{evidence.path} {lines.words}", evidence)


@rule("moved-lines", Severity.INFO, is_about_code=True)
def moved_lines(checked: Checked) -> Iterator[Finding]:
    """The cited lines are unchanged, but have moved within the file.

    The fix updates the line numbers, and `check --fix` applies it. There is no fix while the note cites other text by
    the new numbers, since the two references would then look the same.
    """
    staying = {
        (each.evidence.path, each.claim.asserts.lines) for each in checked.files if each.outcome is not Outcome.MOVED
    }
    for claim, _, evidence in _with_outcome(checked, Outcome.MOVED):
        old, new = claim.asserts.lines, evidence.place
        if old and new and evidence.baseline:
            fix = Fix(f"Change to {new.words}", FollowMove(evidence.baseline, new), safe=True)
            when = since_baseline(evidence.basis)
            message = f"{evidence.path} {old.words} moved to {new.words} {when}. Update the numbers."
            fixes = () if (evidence.path, new) in staying else (fix,)
            yield Finding(claim.span, message, fixes, _place(evidence, "The lines are here now"))


@rule("branch-mismatch", Severity.WARNING, about_staleness=True)
def branch_mismatch(checked: Checked) -> Iterator[Finding]:
    """The checkpoint was written on another branch, which is not merged into this one.

    Switch to that branch before you resume. This is not reported on a detached HEAD, if that branch no longer exists,
    or once it has been merged by a squash or a rebase.
    """
    for claim, outcome, evidence in checked.verdicts.branch:
        if outcome is Outcome.MOVED and not checked.checkpoint.is_done:
            where = f"This was written on branch {claim.asserts}, but you are on {evidence.current}."
            yield Finding(claim.span, f"{where} Switch before resuming.")


@rule("branch-merged", Severity.INFO, is_about_code=True)
def branch_merged(checked: Checked) -> Iterator[Finding]:
    """The checkpoint's branch has been merged into a main branch, by a merge, a squash or a rebase.

    If no step is left, close the checkpoint with `checkpoint done`.
    """
    for claim, _, (_, merge) in checked.verdicts.branch:
        if merge:
            by = f", by {commit_in_words(merge.commit)}" if merge.commit else ""
            merged = f"The work of branch {merge.branch} has been merged into {merge.into}{by}."
            name = checked.checkpoint.path if checked.checkpoint.found else checked.checkpoint.name
            hint = f"`checkpoint done {shlex.quote(name)}` does that."
            yield Finding(claim.span, f"{merged} If nothing is left, mark this checkpoint as done.", hint=hint)


def _with_outcome(checked: Checked, outcome: Outcome) -> list[FileVerdict]:
    """Return the verdicts to report. Lines past the end of a file are left to `dead-lines`."""
    if checked.checkpoint.is_done:
        return []
    return [verdict for verdict in checked.files if verdict.outcome is outcome and not verdict.evidence.is_past_end]


def _changed(checked: Checked, span: Span, name: str, evidence: FileEvidence) -> Finding:
    if evidence.unshared:
        return Finding(span, unshared_message(evidence.path, evidence), related=_place(evidence, "Differs here"))
    if evidence.lacks_cited_lines:
        message = (
            f"The text of {name} was removed {since_baseline(evidence.basis)}. Cite other lines, or remove the claim."
        )
    else:
        remedy = "refresh" if can_be_refreshed(checked.checkpoint) else "rewrite the line"
        message = f"{name} changed {since_and_how_much(evidence)}. Check that the claim still holds, then {remedy}."
    return Finding(span, message, related=_place(evidence, "Changed here"))


def _place(evidence: FileEvidence, label: str) -> RelatedLocation:
    return RelatedLocation(evidence.path, evidence.place or LineRange(1, 1), label)
