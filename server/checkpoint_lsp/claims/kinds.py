"""Judging every kind of claim."""

from typing import Any

from ..note.model import Checkpoint, DoubtedLine
from .branch import BRANCH
from .command import COMMAND, MOST_COMMANDS
from .file.judge import FILE
from .git_state import GIT_STATE, MOST_CLAIMS
from .model import Kind, Outcome, Subject, Verdict
from .parent import PARENT
from .past.note_history import digest_of_lines
from .step.judge import MOST_STEPS, STEP
from .symbol import MOST_SYMBOLS, SYMBOL

KINDS: tuple[Kind[Any, Any], ...] = (FILE, BRANCH, PARENT, STEP, GIT_STATE, COMMAND, SYMBOL)
"""The dearest are last, so that a hook that runs out of time goes without those."""

_BY_HISTORY: tuple[tuple[Kind[Any, Any], int], ...] = (
    (STEP, MOST_STEPS),
    (GIT_STATE, MOST_CLAIMS),
    (COMMAND, MOST_COMMANDS),
    (SYMBOL, MOST_SYMBOLS),
)
"""The kinds that are judged by what has happened since their line was written, each with how many of them are."""

Verdicts = tuple[Verdict[Any, Any], ...]


def judge(subject: Subject) -> Verdicts:
    verdicts: list[Verdict[Any, Any]] = []
    for kind in KINDS:
        verdicts += kind.judge(subject, list(kind.spot(subject.checkpoint)))
    return tuple(verdicts)


def why_not_all_judged(subject: Subject, verdicts: Verdicts) -> str | None:
    """What kept `judge` from holding every claim against the repository, if anything did."""
    workspace, git = subject.workspace, subject.workspace.git
    if workspace.seconds_left <= 0 or workspace.index.listing.is_late:
        return "the time ran out"
    if gap := git.problem or subject.past.search_gap:
        return gap
    if git.shallow_commits and subject.checkpoint.first_commit != git.head:
        return "this shallow clone lacks part of the history"
    if any(len(kind.among(verdicts)) >= most for kind, most in _BY_HISTORY):
        return "it has more claims than are judged"
    return None


def doubted_lines(subject: Subject, verdicts: Verdicts) -> tuple[DoubtedLine, ...]:
    """The lines that the history speaks against, each with when it was written."""
    against = [each for kind, _ in _BY_HISTORY for each in kind.among(verdicts) if each.outcome is not Outcome.UNKNOWN]
    return tuple(dict.fromkeys(subject.past.as_doubted(verdict.claim.span) for verdict in against))


def digests_of_claims(checkpoint: Checkpoint) -> set[str]:
    """What stands for each of the lines that the history could speak against."""
    return {digest_of_lines(checkpoint, claim.span) for kind, _ in _BY_HISTORY for claim in kind.spot(checkpoint)}


def recall(subject: Subject, earlier: Verdicts) -> Verdicts:
    """The verdicts for an edited text, from those for the text before."""
    verdicts: list[Verdict[Any, Any]] = []
    for kind in KINDS:
        verdicts += kind.recall(subject, list(kind.spot(subject.checkpoint)), kind.among(earlier))
    return tuple(verdicts)
