"""Rules about references that lead nowhere."""

from collections.abc import Iterator
from functools import partial

from ..document.model import Checkpoint, Reference
from ..document.text import Edit, one_line, plural
from .model import Facts, FileFact, Finding, Fix, rule
from .repoint import path_edit, rename_edits


@rule("dead-link", "warning", about_staleness=True)
def dead_link(checkpoint: Checkpoint, facts: Facts) -> Iterator[Finding]:
    """A cited file or folder does not exist.

    The fix offers the new path of a renamed file, or a similar name. Paths that are git-ignored, outside the
    workspace, still to be created or described as deleted are not reported, unless the header shows that the file
    was there at save.

    Bad:

        The rounding is in `src/biling.py`

    Good:

        Deleted `src/biling.py`, and see `GET /api/refunds.json`
    """
    for reference, fact in facts.of(checkpoint):
        if not fact.is_dead(reference):
            continue
        name = one_line(reference.path)
        if fact.renamed_to:
            fix = Fix(f"Change to {fact.renamed_to}", partial(_follow_rename, checkpoint, facts, fact))
            yield Finding(reference.span, f"{name} was renamed to {fact.renamed_to}. Update the path.", (fix,))
            continue
        fixes = tuple(
            Fix(f"Change to {path}", partial(tuple, [path_edit(checkpoint, reference, path)])) for path in fact.similar
        )
        advice = f"Did you mean {fact.similar[0]}?" if fixes else "Correct the path, or say that it was deleted."
        if fact.existed:
            yield Finding(reference.span, f"{name} is gone since this was saved. Check the claim, then refresh.", fixes)
        else:
            yield Finding(reference.span, f"{name} does not exist. {advice}", fixes)


@rule("dead-lines", "warning", about_staleness=True)
def dead_lines(checkpoint: Checkpoint, facts: Facts) -> Iterator[Finding]:
    """The cited lines lie past the end of the file.

    Find the code again and cite its present lines.

    Bad:

        The rounding is in `src/billing.py:900-910`

    Good:

        The rounding is in `src/billing.py:1-2`
    """
    for reference, fact in () if checkpoint.is_done else facts.of(checkpoint):
        if reference.lines and is_past_end(reference, fact):
            has = plural(fact.line_count or 0, "line")
            yield Finding(
                reference.span,
                f"{fact.path} has {has}, but this cites {reference.lines.words}. Cite the present lines.",
            )


def is_past_end(reference: Reference, fact: FileFact) -> bool:
    if reference.lines is None or fact.line_count is None or fact.verdict == "moved":
        return False
    return reference.lines.last > fact.line_count


def _follow_rename(checkpoint: Checkpoint, facts: Facts, fact: FileFact) -> list[Edit]:
    assert fact.path and fact.renamed_to
    return rename_edits(checkpoint, facts, {fact.path: fact.renamed_to})
