"""Claims, verdicts, and what makes a kind of claim."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from ..note.model import Checkpoint
from ..text.source import Span
from ..workspace.workspace import Workspace
from .past.note_history import NoteHistory

A = TypeVar("A")
"""What a claim asserts."""
E = TypeVar("E")
"""The evidence for a verdict. It is data: rules and briefings word it."""


class Outcome(StrEnum):
    HOLDS = auto()
    MOVED = auto()
    CHANGED = auto()
    GONE = auto()
    UNKNOWN = auto()


class Claim(NamedTuple, Generic[A]):
    kind: "ClaimKind[A, Any]"
    span: Span
    asserts: A


class Verdict(NamedTuple, Generic[A, E]):
    claim: Claim[A]
    outcome: Outcome
    evidence: E


@dataclass(frozen=True)
class CheckContext:
    """What is being judged, and where."""

    workspace: Workspace
    checkpoint: Checkpoint
    on_disk: bool = True
    """Whether the text is the file's, and not an unsaved buffer's."""

    @cached_property
    def past(self) -> NoteHistory:
        return NoteHistory(self.workspace, self.checkpoint)


def reuse_unchanged(
    context: CheckContext, claims: Sequence[Claim[A]], earlier: Sequence[Verdict[A, E]]
) -> Iterator[Verdict[A, E]]:
    """A claim that asserts the same keeps its verdict. A new one waits for the full check."""
    known = {verdict.claim.asserts: verdict for verdict in earlier}
    for claim in claims:
        if claim.asserts in known:
            yield known[claim.asserts]._replace(claim=claim)


@dataclass(frozen=True, eq=False)
class ClaimKind(Generic[A, E]):
    extract: Callable[[Checkpoint], Iterable[Claim[A]]]
    """Reads the checkpoint alone."""
    judge: Callable[[CheckContext, Sequence[Claim[A]]], Iterable[Verdict[A, E]]]
    """Gets all of a checkpoint's claims at once, so that it can ask git once. It writes nothing."""
    reuse: Callable[[CheckContext, Sequence[Claim[A]], Sequence[Verdict[A, E]]], Iterable[Verdict[A, E]]] = (
        reuse_unchanged
    )
    """Answers a keystroke from the last verdicts, with no git and no file's content."""

    def among(self, verdicts: Iterable[Verdict[Any, Any]]) -> list[Verdict[A, E]]:
        return [verdict for verdict in verdicts if verdict.claim.kind is self]
