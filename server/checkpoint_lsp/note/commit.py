"""A commit as plain data, for the layers that may not ask git."""

from datetime import UTC, datetime
from typing import NamedTuple

_LAST_SECOND = 2**34
"""A commit may state any time."""


class FileChange(NamedTuple):
    path: str
    status: str
    """Git's letter: A for added, D for deleted, M for modified."""
    blob: str


class Commit(NamedTuple):
    id: str
    authored: int
    committed: int
    parents: tuple[str, ...]
    subject: str
    changes: tuple[FileChange, ...] = ()
    """Those inside the workspace. A merge has none."""
    is_elsewhere: bool = False
    """Whether all its changes are outside the workspace."""

    @property
    def paths(self) -> list[str]:
        return [change.path for change in self.changes]

    @property
    def time(self) -> datetime:
        return datetime.fromtimestamp(min(max(self.committed, 0), _LAST_SECOND), UTC)

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1

    @property
    def identity(self) -> tuple[int, str]:
        """What a rebase keeps."""
        return self.authored, self.subject
