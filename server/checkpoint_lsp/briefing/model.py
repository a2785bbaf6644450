"""What a briefing is made from."""

from collections.abc import Mapping
from datetime import datetime
from enum import StrEnum, auto
from typing import NamedTuple

from ..note.commit import Commit
from ..note.model import Checkpoint, LineRange
from ..rules.model import Checked


class Why(StrEnum):
    """Why a checkpoint was chosen."""

    ASKED_FOR = auto()
    FROM_HISTORY = auto()
    CONVERSATIONS_OWN = auto()
    BRIEFED_WITH = auto()
    ONLY_ONE = auto()
    NEWEST = auto()
    NEWEST_ON_BRANCH = auto()
    LEAST_FLAWED = auto()
    CURRENT_NOTE = auto()


class Flaw(StrEnum):
    """What counts against a checkpoint, the gravest first."""

    INCOMPLETE = auto()
    OTHER_BRANCH = auto()
    AUTOSAVE = auto()
    OTHER_CONVERSATION = auto()


class Candidate(NamedTuple):
    checkpoint: Checkpoint
    flaws: tuple[Flaw, ...] = ()


class Choice(NamedTuple):
    chosen: Candidate
    why: Why
    passed_over: tuple[Candidate, ...] = ()
    """The nearest of the newer ones."""
    older: tuple[Checkpoint, ...] = ()
    """The nearest of the older live ones."""


class Gap(StrEnum):
    """Why the history is not all known."""

    NO_GIT = auto()
    SHALLOW = auto()
    GIT_FAILED = auto()
    OUT_OF_TIME = auto()
    STATUS_LATE = auto()


class Upstream(NamedTuple):
    name: str
    ahead: int
    behind: int


class LastTest(NamedTuple):
    command: str
    outcome: str
    """`passed`, `failed` or `unknown`."""
    time: datetime


class Operation(NamedTuple):
    """A rebase, a merge or the like that is in progress."""

    subcommand: str
    conflicts: tuple[str, ...]


class Since(NamedTuple):
    commits: tuple[Commit, ...] = ()
    """Newest first. Of very many, only the first and the last."""
    commit_count: int | None = None
    """None if it is not known."""
    uncommitted: tuple[str, ...] = ()
    upstream: Upstream | None = None
    last_test: LastTest | None = None
    gap: Gap | None = None
    problem: str | None = None
    """What went wrong with git."""
    branch: str | None = None
    operation: Operation | None = None


class Unsaved(NamedTuple):
    """What one conversation did that is in no note and no commit. Its words are there if the user keeps them."""

    host: str
    time: datetime
    """When it was last active."""
    is_own: bool
    """Whether it is the conversation that is being briefed."""
    requests: tuple[str, ...]
    todos: tuple[str, ...]
    """The open ones, and first those that were started."""
    done: tuple[str, ...]
    files: tuple[str, ...]
    failed: tuple[str, ...]
    """These two are newest first."""
    message: str
    summary: str
    is_mid_turn: bool


class Elsewhere(NamedTuple):
    """A checkpoint in another work tree of the repository."""

    checkpoint: Checkpoint
    root: str
    time: datetime


class BriefingInput(NamedTuple):
    checked: Checked
    choice: Choice
    autosave: Checkpoint | None
    """One that is newer than the checkpoint, or that has noted lines which it lacks."""
    times: Mapping[str, datetime]
    """When each of these checkpoints was saved, by path."""
    since: Since
    elsewhere: tuple[Elsewhere, ...] = ()
    """Those that are newer."""
    working_notes: tuple[Checkpoint, ...] = ()
    """Those that are newer than the checkpoint."""
    companions: tuple[Checkpoint, ...] = ()
    """What its convention keeps beside it."""
    unsaved: tuple[Unsaved, ...] = ()
    is_anothers: bool = False
    """Whether another conversation works from it, and the one that is briefed does not."""
    is_cut_short: bool = False
    """Whether the search for notes ran out of time."""

    @property
    def beside(self) -> tuple[Checkpoint, ...]:
        return self.working_notes + self.companions


class BriefingOptions(NamedTuple):
    full: bool = False
    """Whether there is no budget."""
    after_compaction: bool = False
    reserved: int = 0
    """The bytes of the budget that the caller needs for lines of its own."""


class Omitted(NamedTuple):
    """A part of the note that the briefing leaves out."""

    title: str
    line: int
    end_line: int

    @property
    def lines(self) -> LineRange:
        return LineRange(self.line, self.end_line)


class Briefing(NamedTuple):
    text: str
    omitted: tuple[Omitted, ...]


class Restored(NamedTuple):
    checked: Checked | None
    """None if there is only unsaved work."""
    when: datetime
    reason: str
    briefing: str
    omitted: tuple[Omitted, ...]
    since: Since
    unsaved: tuple[Unsaved, ...] = ()
    material: BriefingInput | None = None
    """What the briefing was made from, unless that is the journal alone."""


class ListedCheckpoint(NamedTuple):
    checked: Checked
    when: datetime
    number: int | None
    """None for an archived checkpoint."""
    is_latest: bool
