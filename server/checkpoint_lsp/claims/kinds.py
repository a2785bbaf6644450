"""Judging every kind of claim."""

from typing import Any

from .branch import BRANCH
from .command import COMMAND, MOST_COMMANDS
from .file.judge import FILE
from .git_state import GIT_STATE, MOST_CLAIMS
from .model import Kind, Subject, Verdict
from .parent import PARENT
from .step.judge import MOST_STEPS, STEP
from .symbol import MOST_SYMBOLS, SYMBOL

KINDS: tuple[Kind[Any, Any], ...] = (FILE, BRANCH, PARENT, STEP, GIT_STATE, COMMAND, SYMBOL)
"""The dearest are last, so that a hook that runs out of time goes without those."""

_LIMITS: tuple[tuple[Kind[Any, Any], int], ...] = (
    (STEP, MOST_STEPS),
    (GIT_STATE, MOST_CLAIMS),
    (COMMAND, MOST_COMMANDS),
    (SYMBOL, MOST_SYMBOLS),
)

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
    if git.problem or subject.past.has_failed_search:
        return git.problem or "git could not search the code"
    if git.shallow_commits and subject.checkpoint.first_commit != git.head:
        return "this shallow clone lacks part of the history"
    if any(len(kind.among(verdicts)) >= most for kind, most in _LIMITS):
        return "it has more claims than are judged"
    return None


def recall(subject: Subject, earlier: Verdicts) -> Verdicts:
    """The verdicts for an edited text, from those for the text before."""
    verdicts: list[Verdict[Any, Any]] = []
    for kind in KINDS:
        verdicts += kind.recall(subject, list(kind.spot(subject.checkpoint)), kind.among(earlier))
    return tuple(verdicts)
