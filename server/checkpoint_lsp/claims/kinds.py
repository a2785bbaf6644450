"""Judging every kind of claim."""

from typing import Any

from ..note.model import Checkpoint, DoubtedLine
from .branch import BRANCH
from .command import COMMAND, MOST_COMMANDS
from .file.judge import FILE
from .git_state import GIT_STATE, MOST_CLAIMS
from .model import CheckContext, ClaimKind, Outcome, Verdict
from .parent import PARENT
from .past.note_history import digest_of_lines
from .step.judge import MOST_STEPS, STEP
from .symbol import MOST_SYMBOLS, SYMBOL

KINDS: tuple[ClaimKind[Any, Any], ...] = (FILE, BRANCH, PARENT, STEP, GIT_STATE, COMMAND, SYMBOL)
"""The dearest are last, so that a hook that runs out of time goes without those."""

_BY_HISTORY: tuple[tuple[ClaimKind[Any, Any], int], ...] = (
    (STEP, MOST_STEPS),
    (GIT_STATE, MOST_CLAIMS),
    (COMMAND, MOST_COMMANDS),
    (SYMBOL, MOST_SYMBOLS),
)
"""The kinds that are judged by what has happened since their line was written, each with how many of them are."""

Verdicts = tuple[Verdict[Any, Any], ...]


def judge(context: CheckContext) -> Verdicts:
    verdicts: list[Verdict[Any, Any]] = []
    for kind in KINDS:
        verdicts += kind.judge(context, list(kind.extract(context.checkpoint)))
    return tuple(verdicts)


def why_not_all_judged(context: CheckContext, verdicts: Verdicts) -> str | None:
    """What kept `judge` from holding every claim against the repository, if anything did."""
    workspace, git = context.workspace, context.workspace.git
    if workspace.seconds_left <= 0 or workspace.index.listing.is_late:
        return "the time ran out"
    if gap := git.problem or context.past.search_gap:
        return gap
    if git.shallow_commits and context.checkpoint.first_commit != git.head:
        return "this shallow clone lacks part of the history"
    if any(len(kind.among(verdicts)) >= most for kind, most in _BY_HISTORY):
        return "it has more claims than are judged"
    return None


def doubted_lines(context: CheckContext, verdicts: Verdicts) -> tuple[DoubtedLine, ...]:
    """The lines that the history speaks against, each with when it was written."""
    against = [each for kind, _ in _BY_HISTORY for each in kind.among(verdicts) if each.outcome is not Outcome.UNKNOWN]
    return tuple(dict.fromkeys(context.past.as_doubted(verdict.claim.span) for verdict in against))


def digests_of_claims(checkpoint: Checkpoint) -> set[str]:
    """What stands for each of the lines that the history could speak against."""
    return {digest_of_lines(checkpoint, claim.span) for kind, _ in _BY_HISTORY for claim in kind.extract(checkpoint)}


def reuse(context: CheckContext, earlier: Verdicts) -> Verdicts:
    """The verdicts for an edited text, from those for the text before."""
    verdicts: list[Verdict[Any, Any]] = []
    for kind in KINDS:
        verdicts += kind.reuse(context, list(kind.extract(context.checkpoint)), kind.among(earlier))
    return tuple(verdicts)
