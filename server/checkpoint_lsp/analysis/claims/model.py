"""The kinds of claim, and what each asserts."""

from enum import StrEnum, auto
from typing import Any, Generic, NamedTuple, TypeVar

from ...text.source import Span

A = TypeVar("A")
"""What a claim asserts."""


class Claim(NamedTuple, Generic[A]):
    """Something that a note asserts, and where it does."""

    span: Span
    asserts: A


class OpenStep(NamedTuple):
    """A step that is still to do, or a blocker that still stands."""

    text: str
    is_blocker: bool
    heading: str = ""
    """The heading that it stands under."""


class ClaimedState(StrEnum):
    """What a note can say of git. The values name the patterns that find them."""

    UNCOMMITTED = auto()
    UNPUSHED = auto()
    UNMERGED = auto()
    HEAD_AT = auto()


class GitState(NamedTuple):
    """A statement about git, with its own words and its whole line."""

    state: ClaimedState
    words: str
    line: str


class CitedCommand(NamedTuple):
    """A make target, an npm script or the like, with the line that names it."""

    runner: str
    """Its key in schemas/claims.json."""
    name: str
    line: str


class Symbol(NamedTuple):
    """A name from the code, with the line that names it."""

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
