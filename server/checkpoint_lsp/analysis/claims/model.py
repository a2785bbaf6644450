"""The kinds of claim, and what each asserts."""

from enum import StrEnum, auto
from typing import Any, Generic, NamedTuple, TypeVar

from ...text.source import Span

A = TypeVar("A")
"""What a claim asserts."""


class Claim(NamedTuple, Generic[A]):
    span: Span
    asserts: A


class OpenStep(NamedTuple):
    text: str
    is_blocker: bool
    heading: str = ""
    """The one that it stands under."""


class ClaimedState(StrEnum):
    """The values name the patterns that find them."""

    UNCOMMITTED = auto()
    UNPUSHED = auto()
    UNMERGED = auto()
    HEAD_AT = auto()


class GitState(NamedTuple):
    state: ClaimedState
    words: str
    line: str


class CitedCommand(NamedTuple):
    runner: str
    """Its key in schemas/claims.json."""
    name: str
    line: str


class Symbol(NamedTuple):
    name: str
    line: str


class Claims(NamedTuple):
    """A note's claims by kind. Those about files are its `references`."""

    branch: tuple[Claim[str], ...] = ()
    """That the work is on this branch."""
    parent: tuple[Claim[str], ...] = ()
    """That it continues the checkpoint of this name."""
    steps: tuple[Claim[OpenStep], ...] = ()
    git_states: tuple[Claim[GitState], ...] = ()
    commands: tuple[Claim[CitedCommand], ...] = ()
    symbols: tuple[Claim[Symbol], ...] = ()

    @property
    def about_history(self) -> list[Claim[Any]]:
        """The claims that are judged by what has happened since their line was written."""
        return [*self.steps, *self.git_states, *self.commands, *self.symbols]
