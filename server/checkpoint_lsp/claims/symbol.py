"""The claim that a name in backticks is in the code. It is gone if it was there when the line was written."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from ..analysis.claims.model import Claim, Symbol
from ..note.language.absence_phrases import is_said_to_be_gone
from .context import CheckContext
from .evidence import SymbolEvidence
from .model import Outcome, Verdict
from .past.names import successor, vanished


def judge_symbols(
    context: CheckContext, claims: Sequence[Claim[Symbol]]
) -> Iterator[Verdict[Symbol, SymbolEvidence | None]]:
    """Look for each name that the code had when its line was written, and has no more."""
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
