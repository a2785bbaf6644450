"""A commit as plain data, for the layers that may not ask git."""

from typing import NamedTuple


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
    def is_merge(self) -> bool:
        return len(self.parents) > 1

    @property
    def identity(self) -> tuple[int, str]:
        """What a rebase keeps."""
        return self.authored, self.subject
