"""Judging every kind of claim."""

from typing import Any

from .branch import BRANCH
from .file.judge import FILE
from .model import Kind, Subject, Verdict
from .parent import PARENT

KINDS: tuple[Kind[Any, Any], ...] = (FILE, BRANCH, PARENT)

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
