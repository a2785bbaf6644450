"""The facts that actions gather for a briefing or a list. What is made of them is in `parts`."""

from collections.abc import Mapping
from datetime import datetime
from enum import StrEnum, auto
from typing import NamedTuple

from ..note.commit import Commit
from ..note.model import Checkpoint
from ..rules.model import Checked
from .conversation_model import ConversationWork


class ChoiceReason(StrEnum):
    """Why a checkpoint was chosen."""

    ASKED_FOR = auto()
    FROM_HISTORY = auto()
    CONVERSATIONS_OWN = auto()
    BRIEFED_WITH = auto()
    ONLY_ONE = auto()
    IN_PACKAGE = auto()
    MARKED_ACTIVE = auto()
    LAST_USED = auto()
    LAST_SETTLED = auto()
    NEWEST = auto()
    NEWEST_ON_BRANCH = auto()
    LEAST_FLAWED = auto()
    CURRENT_NOTE = auto()


class Flaw(StrEnum):
    """What counts against a checkpoint, the gravest first."""

    MERGED = auto()
    AUTOSAVE = auto()
    OTHER_PACKAGE = auto()
    INCOMPLETE = auto()
    OTHER_BRANCH = auto()
    OTHER_CONVERSATION = auto()


class Candidate(NamedTuple):
    """A checkpoint that might be chosen."""

    checkpoint: Checkpoint
    flaws: tuple[Flaw, ...] = ()


class Choice(NamedTuple):
    """The checkpoint that was chosen, why, and its neighbours in time."""

    chosen: Candidate
    why: ChoiceReason
    passed_over: tuple[Candidate, ...] = ()
    """The nearest of the newer ones."""
    older: tuple[Checkpoint, ...] = ()
    """The nearest of the older live ones."""
    detail: str = ""
    """The package, or what marks it as active."""
    close: tuple[Checkpoint, ...] = ()
    """The found notes that might as well have been chosen."""
    is_deleted: bool = False
    """Whether it is from the history, and has no file any more."""

    @property
    def is_last_resort(self) -> bool:
        """Whether it is an autosave or a merged note, and was chosen only because there is no other."""
        return not {Flaw.MERGED, Flaw.AUTOSAVE}.isdisjoint(self.chosen.flaws)


class HistoryGap(StrEnum):
    """Why the history is not all known."""

    NO_GIT = auto()
    SHALLOW = auto()
    GIT_FAILED = auto()
    OUT_OF_TIME = auto()
    STATUS_LATE = auto()


class Upstream(NamedTuple):
    """The branch that this one tracks, and the commits by which they differ."""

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


class Overlap(NamedTuple):
    """The files that this work tree and another have both changed."""

    root: str
    label: str
    paths: tuple[str, ...]


class Since(NamedTuple):
    """What has happened in the repository since a checkpoint, and its present state."""

    commits: tuple[Commit, ...] = ()
    """Newest first. Of very many, only the first and the last."""
    commit_count: int | None = None
    """None if it is not known."""
    uncommitted: tuple[str, ...] = ()
    upstream: Upstream | None = None
    last_test: LastTest | None = None
    gap: HistoryGap | None = None
    problem: str | None = None
    """What went wrong with git."""
    operation: Operation | None = None
    are_others: bool = False
    """Whether more files are uncommitted, which another section names."""
    overlaps: tuple[Overlap, ...] = ()


class Conversations(NamedTuple):
    """The conversations that a briefing tells of."""

    leading: ConversationWork | None = None
    """The one that gives the task and the next action, if the note does not."""
    others: tuple[ConversationWork, ...] = ()
    """The other unfinished ones, newest first."""
    own: str | None = None
    """The key of the conversation that is being briefed."""
    problems: tuple[str, ...] = ()
    """A sentence for each transcript that could not be read."""
    is_unchosen: bool = False
    """Whether the user has not yet chosen what agents may be told of conversations."""

    @property
    def all(self) -> list[ConversationWork]:
        return [*([self.leading] if self.leading else []), *self.others]


class Elsewhere(NamedTuple):
    """A checkpoint in another work tree of the repository."""

    checkpoint: Checkpoint
    root: str
    time: datetime
    name: str
    """What `restore` takes for it."""


class Place(NamedTuple):
    """Where a note is that is not in this work tree: in another, or else only on a branch."""

    branch: str | None
    work_tree: str | None = None


class BriefingInput(NamedTuple):
    """All the facts for the briefing of one note."""

    checked: Checked
    choice: Choice
    autosave: Checkpoint | None
    """One that is newer than the checkpoint, or that has noted lines which it lacks."""
    times: Mapping[str, datetime]
    """When each of these checkpoints was saved, by path."""
    since: Since
    elsewhere: tuple[Elsewhere, ...] = ()
    """Newer checkpoints in other work trees."""
    working_notes: tuple[Checkpoint, ...] = ()
    """The working notes that are newer than the checkpoint, and beside a thin one the working buffer."""
    companions: tuple[Checkpoint, ...] = ()
    """The files that the note's convention keeps beside it."""
    conversations: Conversations = Conversations()
    belongs_to_another: bool = False
    """Whether the briefed conversation was compacted, and only some other conversation works from the note."""
    is_cut_short: bool = False
    """Whether the search for notes ran out of time."""


class BriefingOptions(NamedTuple):
    """What the caller asks of a briefing."""

    full: bool = False
    """Whether there is no budget."""
    after_compaction: bool = False
    reserved: int = 0
    """The bytes of the budget that the caller needs for lines of its own."""
    for_agent: bool = False
    """Whether a hook or MCP asks, and not the user's own command. That decides whose words may be passed on."""
    goes_on: bool = False
    """Whether the user has already said to go on."""
    is_repeated: bool = False
    """Whether the model is sent it again with every later request."""
    place: Place | None = None
    """Where the note is, if the user has named one that is not in this work tree."""


class ListedCheckpoint(NamedTuple):
    """One row of a list of checkpoints."""

    checked: Checked
    when: datetime
    number: int | None
    """None for an archived checkpoint."""
    is_latest: bool
