"""Findings and their fixes, as plain data."""

from enum import StrEnum, auto
from typing import NamedTuple

from ..note.commit import Commit
from ..note.header_records import Baseline
from ..note.reference import LineRange
from ..notices import Message
from ..text.source import Edit, Span


class Severity(StrEnum):
    ERROR = auto()
    WARNING = auto()
    INFO = auto()


class FollowRename(NamedTuple):
    """A change that points every reference to a file at its new path."""

    old: str
    new: str


class FollowMove(NamedTuple):
    """A change that renumbers every reference to a range of lines."""

    baseline: Baseline
    place: LineRange


class Fix(NamedTuple):
    """A change that resolves a finding."""

    title: str
    change: Edit | FollowRename | FollowMove | None = None
    """`rules.fixes.edits_of` turns it into edits. The last two touch many places, so that is done only on demand."""
    safe: bool = False
    rename_to: str | None = None
    """A new path for the note's own file. `change` is made before the file is renamed."""
    cursor: int | None = None
    """Where the user is to type next, as an offset into the text of `change`."""


class RelatedLocation(NamedTuple):
    """Lines of another file that a finding is about."""

    path: str
    lines: LineRange
    label: str


class Finding(NamedTuple):
    """A problem in a note. A rule gives the first seven fields, and `run_rules` adds the rest."""

    span: Span
    message: str
    fixes: tuple[Fix, ...] = ()
    related: RelatedLocation | None = None
    mark: str = ""
    """What a briefing puts beside the line. A cited file's mark comes from its verdict."""
    commit: Commit | None = None
    """The commit that is its evidence."""
    hint: str = ""
    """Advice that names a command. As with a `Message`, an editor does not show it."""
    rule: str = ""
    severity: Severity = Severity.WARNING
    about_staleness: bool = False
    is_about_code: bool = False
    """Whether it holds a claim against the code, and not the words against our rules."""

    @property
    def with_hint(self) -> str:
        """The message for the command line and for agents."""
        return str(Message(self.message, self.hint))

    @property
    def has_safe_fix(self) -> bool:
        return any(fix.safe for fix in self.fixes)
