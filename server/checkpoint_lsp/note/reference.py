"""A mention of a file or folder in a note."""

from enum import StrEnum, auto
from typing import NamedTuple

from ..text.source import Span


class Certainty(StrEnum):
    """When a reference that cannot be found is dead."""

    FILE = auto()
    """Always."""
    ANCHORED = auto()
    """If its first folder exists."""
    TENTATIVE = auto()
    """Never: it may be no file."""
    EXCUSED = auto()
    """Never: the text says that it is deleted, or still to be made."""


class LineRange(NamedTuple):
    """Lines of a cited file. They count from 1, and `last` is included."""

    first: int
    last: int

    def __str__(self) -> str:
        return f"{self.first}-{self.last}"

    @property
    def words(self) -> str:
        """The range in words, such as "lines 3-5"."""
        return f"line {self.first}" if self.first == self.last else f"lines {self}"


_MAY_BE_DEAD = (Certainty.FILE, Certainty.ANCHORED)


class Reference(NamedTuple):
    """A mention of a file or folder."""

    path: str
    span: Span
    path_span: Span
    certainty: Certainty
    lines: LineRange | None = None
    lines_span: Span | None = None
    wider: tuple[str, ...] = ()
    """Other possible paths, which take in the words before it: a name may hold spaces."""
    context: str = ""
    """The text around it, by which it is recognised in other versions of the checkpoint."""
    is_link: bool = False
    whole: "Reference | None" = None
    """The code span around it, read letter for letter as one path: a name may hold any punctuation."""
    is_in_braces: bool = False
    """Whether it is one of the paths that `src/{a,b}.py` stands for."""

    @property
    def may_be_dead(self) -> bool:
        return self.certainty in _MAY_BE_DEAD

    @property
    def key(self) -> str:
        """The path with its range, such as `a.py:3-5`."""
        return f"{self.path}:{self.lines}" if self.lines else self.path

    def shifted(self, by: int) -> "Reference":
        """Return the reference with all its spans moved."""
        path, span, path_span, certainty, lines, lines_span, wider, context, is_link, whole, is_in_braces = self
        moved = span.shifted(by)
        span, path_span = moved, moved if path_span == span else path_span.shifted(by)  # one object less to unpickle
        lines_span = lines_span.shifted(by) if lines_span else None
        whole = whole.shifted(by) if whole else None
        return Reference(
            path, span, path_span, certainty, lines, lines_span, wider, context, is_link, whole, is_in_braces
        )
