"""The claim that a name in backticks is in the code. It is gone if it was there when the line was written."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from ..note.language.absence_phrases import is_said_to_be_gone
from ..note.model import Checkpoint
from .model import CheckContext, Claim, ClaimKind, Outcome, Verdict
from .past.names import successor, symbols_in, vanished
from .patterns import in_lines

MOST_SYMBOLS = 300


class Symbol(NamedTuple):
    name: str
    line: str


class SymbolEvidence(NamedTuple):
    path: str
    """A file that had it."""
    renamed_to: str | None


def _extract(checkpoint: Checkpoint) -> Iterator[Claim[Symbol]]:
    files = {reference.span.start for reference in checkpoint.references}
    for line, text, (span, name) in in_lines(checkpoint, symbols_in, MOST_SYMBOLS):
        if line.start + span.start not in files:
            yield Claim(SYMBOL, span.shifted(line.start), Symbol(name, text))


def _judge(context: CheckContext, claims: Sequence[Claim[Symbol]]) -> Iterator[Verdict[Symbol, SymbolEvidence | None]]:
    gone_since = cache(partial(vanished, context, {claim.asserts.name for claim in claims}))
    for claim in claims:
        commit = context.past.commit_at(claim.span) if context.past.has_history else None
        path = gone_since(commit).get(claim.asserts.name) if commit else None
        if commit and path and not is_said_to_be_gone(context.checkpoint, claim.span):
            yield Verdict(
                claim, Outcome.GONE, SymbolEvidence(path, successor(context, claim.asserts.name, path, commit))
            )
        else:
            yield Verdict(claim, Outcome.UNKNOWN, None)


SYMBOL: ClaimKind[Symbol, SymbolEvidence | None] = ClaimKind(_extract, _judge)
