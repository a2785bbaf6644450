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
from .wording import commit_in_words, since_baseline, unshared_message


@rule("dead-link", Severity.WARNING, about_staleness=True)
def dead_link(checked: Checked) -> Iterator[Finding]:
    """A cited file or folder does not exist.

    The fix offers the new path of a renamed file, or a similar name. Paths that are git-ignored, outside the
    workspace, still to be created or described as deleted are not reported, unless the header shows that the file
    was there at save. A name that may be no file is reported if its baseline shows that it was one.
    In a clone, a file that was there at save and that no commit has "was never committed", and has no fix.

    Bad:

        The rounding is in `src/biling.py`

    Good:

        Deleted `src/biling.py`, and see `GET /api/refunds.json`
    """
    reported = set()
    for claim, outcome, evidence in checked.files:
        mention = (claim.asserts.path_span, claim.asserts.path)  # a list of ranges is one mention
        if outcome is Outcome.GONE and mention not in reported:
            reported.add(mention)
            yield _dead_link(checked, claim.asserts, evidence)


@rule("dead-lines", Severity.WARNING, about_staleness=True)
def dead_lines(checked: Checked) -> Iterator[Finding]:
    """The cited lines lie past the end of the file.

    Find the code again and cite its present lines.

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


def _dead_link(checked: Checked, reference: Reference, evidence: FileEvidence) -> Finding:
    name = truncate(reference.path)
    if evidence.unshared:
        return Finding(reference.span, unshared_message(name, evidence))
    if new_path := evidence.renamed_to:
        fix = Fix(f"Change to {new_path}", FollowRename(evidence.path, new_path))
        return Finding(reference.span, f"{name} was renamed to {new_path}. Update the path.", (fix,))
    if checked.checkpoint.is_instructions:
        by = f" by {commit_in_words(evidence.deleted_by)}" if evidence.deleted_by else ", which is not committed yet"
        message = f"{name} was deleted{by}. Correct the line or remove it."
    elif evidence.target.existed:
        when = since_baseline(evidence.basis) if evidence.basis.provenance else "since this was saved"
        message = f"{name} is gone {when}. Check the claim, then refresh."
    elif evidence.similar:
        message = f"{name} does not exist. Did you mean {evidence.similar[0]}?"
    else:
        message = f"{name} does not exist. Correct the path, or say that it was deleted."
    fixes = [Fix(f"Change to {path}", path_edit(checked.checkpoint, reference, path)) for path in evidence.similar]
    return Finding(reference.span, message, tuple(fixes))
