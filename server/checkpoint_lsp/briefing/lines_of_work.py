"""The facts that `status` shows: each work tree, the notes on other branches, and the overlaps."""

from datetime import datetime
from typing import NamedTuple

from ..rules.condition import is_merged
from ..rules.model import Checked
from .conversation_model import ConversationWork


class ShownNote(NamedTuple):
    """A live note, wherever it is."""

    checked: Checked
    time: datetime
    name: str
    """What `restore` takes for it in this work tree."""

    @property
    def is_merged(self) -> bool:
        return is_merged(self.checked)


class TreeWork(NamedTuple):
    """One work tree, with its notes and conversations. The current one of each comes first, and then the newest."""

    root: str
    short_path: str
    """From the current work tree if it is in or beside that, and else the root."""
    branch: str | None
    label: str
    """Its branch, or on a detached HEAD the name of its folder."""
    is_current: bool
    is_locked: bool
    problem: str | None = None
    """Why it was not read, or not wholly."""
    uncommitted: tuple[str, ...] = ()
    notes: tuple[ShownNote, ...] = ()
    conversations: tuple[ConversationWork, ...] = ()
    notes_left_out: int = 0
    conversations_left_out: int = 0

    @property
    def last_active(self) -> float:
        """When its newest note or conversation was written, or 0."""
        times = [each.time for each in self.notes] + [each.time for each in self.conversations]
        return max(times).timestamp() if times else 0


class NotedBranch(NamedTuple):
    """An unmerged branch that is not checked out, with its own notes."""

    name: str
    notes: tuple[ShownNote, ...]


class SharedFile(NamedTuple):
    """A file that several work trees have changed."""

    path: str
    trees: tuple[TreeWork, ...]


class LinesOfWork(NamedTuple):
    """All the work in a repository."""

    trees: tuple[TreeWork, ...]
    """In git's order, which has the main one first."""
    branches: tuple[NotedBranch, ...]
    """The most recently committed first."""
    overlaps: tuple[SharedFile, ...]
    branches_left_out: int
    """The older branches that have changed a file which may be a note, and that were not read."""
    problems: tuple[str, ...]
    """A sentence for each thing that could not be read."""
    now: datetime

    @property
    def here(self) -> TreeWork:
        return next(tree for tree in self.trees if tree.is_current)
