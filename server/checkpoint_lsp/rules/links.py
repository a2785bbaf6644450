"""Rules about references that lead nowhere."""

from collections.abc import Iterator

from ..analysis.findings import Finding, Fix, FollowRename, Severity
from ..analysis.rule import rule
from ..claims.file.evidence import FileEvidence
from ..claims.model import Outcome
from ..note.reference import Reference
from ..text.display import plural
from ..text.redaction import truncate
from .model import Checked
from .reference_edits import path_edit
from .refreshing import changes_left_by_refresh
from .wording import commit_in_words, since_baseline, unshared_message


@rule("dead-link", Severity.WARNING, about_staleness=True)
def dead_link(checked: Checked) -> Iterator[Finding]:
    """A cited file or folder does not exist.

    The fix offers the new path of a renamed file, or a similar name. If the file was deleted, remove the claim or say
    that it was deleted. If it was never committed, the message says so, and there is no fix.

    A path is not reported if git ignores it, it is outside the workspace, or the line calls it planned or deleted,
    unless the header shows that the file existed. In that last case, `checkpoint refresh` accepts the deletion. A word
    that might not be a path is reported only if that file is known to have existed.

    Bad:

        The rounding is in `src/biling.py`

    Good:

        Deleted `src/biling.py`, and see `GET /api/refunds.json`
    """
    reported, left = set(), {each.evidence.path for each in changes_left_by_refresh(checked)}
    for claim, outcome, evidence in checked.files:
        mention = (claim.asserts.path_span, claim.asserts.path)  # a list of ranges is one mention
        if outcome is Outcome.GONE and mention not in reported:
            reported.add(mention)
            yield _dead_link(checked, claim.asserts, evidence, can_refresh=evidence.path not in left)


@rule("dead-lines", Severity.WARNING, about_staleness=True)
def dead_lines(checked: Checked) -> Iterator[Finding]:
    """The cited lines are past the end of the file.

    Find the code again and cite its present lines. A refresh cannot clear this warning.

    Bad:

        The rounding is in `src/billing.py:900-910`

    Good:

        The rounding is in `src/billing.py:1-2`
    """
    if checked.checkpoint.is_done:
        return
    for claim, _, evidence in checked.files:
        if evidence.is_past_end and evidence.unshared:
            yield Finding(claim.span, unshared_message(evidence.path, evidence))
        elif evidence.is_past_end and claim.asserts.lines:
            has, cited = plural(evidence.line_count or 0, "line"), claim.asserts.lines.words
            yield Finding(claim.span, f"{evidence.path} has {has}, but this cites {cited}. Cite the present lines.")


def _dead_link(checked: Checked, reference: Reference, evidence: FileEvidence, *, can_refresh: bool) -> Finding:
    name = truncate(reference.path)
    if evidence.unshared:
        return Finding(reference.span, unshared_message(name, evidence))
    if new_path := evidence.renamed_to:
        fix = Fix(f"Change to {new_path}", FollowRename(evidence.path, new_path))
        return Finding(
            reference.span,
            f"{name} was renamed to {new_path}. Update the path.",
            () if reference.is_in_braces else (fix,),
        )
    if checked.checkpoint.is_instructions:
        by = f" by {commit_in_words(evidence.deleted_by)}" if evidence.deleted_by else ", which is not committed yet"
        message = f"{name} was deleted{by}. Correct the line or remove it."
    elif evidence.target.existed:
        when = since_baseline(evidence.basis) if evidence.basis.provenance else "since this was saved"
        remedy = "Check the claim, then refresh." if can_refresh else "Correct the path, or remove the claim."
        message = f"{name} is gone {when}. {remedy}"
    elif evidence.similar:
        message = f"{name} does not exist. Did you mean {evidence.similar[0]}?"
    else:
        message = f"{name} does not exist. Correct the path, or say that it was deleted."
    fixes = [Fix(f"Change to {path}", path_edit(checked.checkpoint, reference, path)) for path in evidence.similar]
    return Finding(reference.span, message, tuple(fixes))
