"""Judging every kind of claim."""

from typing import Any

from .branch import BRANCH
from .command import COMMAND
from .file.judge import FILE
from .git_state import GIT_STATE
from .model import Kind, Subject, Verdict
from .parent import PARENT
from .step.judge import STEP
from .symbol import SYMBOL

KINDS: tuple[Kind[Any, Any], ...] = (FILE, BRANCH, PARENT, STEP, GIT_STATE, COMMAND, SYMBOL)
"""The dearest are last, so that a hook that runs out of time goes without those."""

Verdicts = tuple[Verdict[Any, Any], ...]


def judge(subject: Subject) -> Verdicts:
    verdicts: list[Verdict[Any, Any]] = []
    for kind in KINDS:
        verdicts += kind.judge(subject, list(kind.spot(subject.checkpoint)))
    return tuple(verdicts)


def recall(subject: Subject, earlier: Verdicts) -> Verdicts:
    """The verdicts for an edited text, from those for the text before."""
    verdicts: list[Verdict[Any, Any]] = []
    for kind in KINDS:
        verdicts += kind.recall(subject, list(kind.spot(subject.checkpoint)), kind.among(earlier))
    return tuple(verdicts)
