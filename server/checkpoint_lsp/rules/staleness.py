"""Rules about claims that the code has moved away from."""

from collections.abc import Iterator
from functools import partial

from ..document.model import Checkpoint, LineRange, Reference
from .links import is_past_end
from .model import Facts, FileFact, Finding, Fix, Place, rule
from .repoint import shift_edits

_ADVICE = "Check that the claim still holds, then refresh."


@rule("stale-file", "warning", about_staleness=True)
def stale_file(checkpoint: Checkpoint, facts: Facts) -> Iterator[Finding]:
    """A cited file has changed since the checkpoint.

    The message says by how much, and against which baseline. See the change with `checkpoint diff`, correct the
    note if need be, and accept the present state with `checkpoint refresh`.
    """
    for reference, fact in _with_verdict(checkpoint, facts, "changed"):
        if not (fact.baseline and fact.baseline.lines):
            yield Finding(reference.span, f"{fact.path} changed {since(fact)}. {_ADVICE}", related=_place(fact))


@rule("stale-lines", "warning", about_staleness=True)
def stale_lines(checkpoint: Checkpoint, facts: Facts) -> Iterator[Finding]:
    """The cited lines have changed since the checkpoint.

    A file that is cited by range is judged on that range alone. Go on as for `stale-file`.
    """
    for reference, fact in _with_verdict(checkpoint, facts, "changed"):
        if fact.baseline and fact.baseline.lines:
            message = f"{fact.path} {fact.baseline.lines.words} changed {since(fact)}. {_ADVICE}"
            yield Finding(reference.span, message, related=_place(fact))


@rule("moved-lines", "info")
def moved_lines(checkpoint: Checkpoint, facts: Facts) -> Iterator[Finding]:
    """The cited lines are unchanged, but stand elsewhere in the file.

    The fix renumbers them. It is safe, so `check --fix` applies it.
    """
    for reference, fact in _with_verdict(checkpoint, facts, "moved"):
        if reference.lines and fact.place:
            fix = Fix(f"Change to {fact.place.words}", partial(shift_edits, checkpoint, facts, fact), safe=True)
            message = (
                f"{fact.path} {reference.lines.words} moved to {fact.place.words} {fact.evidence}. Update the numbers."
            )
            yield Finding(reference.span, message, (fix,), _place(fact))


@rule("branch-mismatch", "warning", about_staleness=True)
def branch_mismatch(checkpoint: Checkpoint, facts: Facts) -> Iterator[Finding]:
    """The checkpoint was written on another branch, whose work is not merged into this one.

    Switch branch before resuming. It is not reported on a detached HEAD, or for a branch that no longer exists.
    """
    if facts.other_branch and not checkpoint.is_done:
        message = (
            f"This was written on branch {checkpoint.branch}, but you are on {facts.other_branch}. Switch "
            "before resuming."
        )
        yield Finding(checkpoint.branch_span or checkpoint.title, message)


def _with_verdict(checkpoint: Checkpoint, facts: Facts, verdict: str) -> Iterator[tuple[Reference, FileFact]]:
    for reference, fact in () if checkpoint.is_done else facts.of(checkpoint):
        if fact.state == "file" and fact.verdict == verdict and not is_past_end(reference, fact):
            yield reference, fact


def since(fact: FileFact) -> str:
    return f"{fact.evidence} ({fact.extent})" if fact.extent else fact.evidence


def _place(fact: FileFact) -> Place:
    note = "The lines are here now" if fact.verdict == "moved" else "Changed here"
    return Place(fact.path or "", fact.place or LineRange(1, 1), note)
