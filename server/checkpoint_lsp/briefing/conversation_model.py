"""The facts that actions gather about one conversation's work."""

from datetime import datetime
from enum import Enum, auto
from typing import NamedTuple

from ..conversations.digest import Digest
from ..conversations.entries import Entry
from ..conversations.model import Conversation
from ..note.commit import Commit


class EditState(Enum):
    """What has become of an edit."""

    UNCOMMITTED = auto()
    COMMITTED = auto()
    STASHED = auto()
    GONE = auto()
    """The file is as it was before: the edit was reverted, or another branch is checked out."""
    UNTOLD = auto()
    """Git does not tell, since it ignores the file or the file is in a submodule."""


UNSAVED = (EditState.UNCOMMITTED, EditState.STASHED)


class EditedFile(NamedTuple):
    """A conversation's last change to one file."""

    path: str
    time: float
    state: EditState
    is_sure: bool
    """If not, the file only changed while one of its commands ran, which the user may have done."""
    committed: float = 0
    stash: str = ""


class OpenFailure(NamedTuple):
    """A test run or a build that failed, and that was not seen to pass since."""

    run: Entry
    reverted: tuple[str, ...]
    """The files that were edited before it, and whose edits are gone."""
    is_edited_since: bool


class ConversationWork(NamedTuple):
    """What one conversation said and did, compared with the work tree."""

    conversation: Conversation
    """Its entries are whole. Only the digest is limited to what may be passed on."""
    digest: Digest
    has_words: bool
    """Whether the user's choice lets the digest hold words."""
    is_unfinished: bool
    is_closed: bool
    """Whether the user has marked it done or saved it, and it has not gone on since."""
    files: tuple[EditedFile, ...]
    failures: tuple[OpenFailure, ...]
    last_test: Entry | None
    commits: tuple[Commit, ...]
    """Its own. They, the later ones, `files` and `failures` are newest first."""
    later_commits: tuple[Commit, ...]
    other_branch: str
    """The branch on which it stopped, if that is not the one checked out."""
    work_tree: str
    """The root of the one that holds its last work."""
    is_elsewhere: bool = False
    """Whether that is another work tree than the one which is briefed on."""

    @property
    def time(self) -> datetime:
        """When it was last active."""
        return datetime.fromtimestamp(self.conversation.time).astimezone()

    def paths(self, *states: EditState, sure: bool | None = None) -> list[str]:
        """Return the files in these states. `sure` picks those that it surely edited, or the others."""
        return [each.path for each in self.files if each.state in states and sure in (None, each.is_sure)]

    @property
    def unsaved_paths(self) -> list[str]:
        return self.paths(*UNSAVED)

    @property
    def is_of_other_branch(self) -> bool:
        """Whether it worked on another branch, and none of its edits came along to this one."""
        return bool(self.other_branch) and not self.paths(EditState.UNCOMMITTED)

    @property
    def requests(self) -> list[str]:
        """The user's messages and answers, oldest first."""
        return [each.text for each in self.digest.messages if not each.is_unsure]

    @property
    def task(self) -> str:
        """The request in hand, or nothing if its words are not known."""
        return self.digest.task[0].text if self.digest.task else ""
