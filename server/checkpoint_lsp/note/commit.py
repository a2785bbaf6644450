"""A commit as plain data, for the layers that may not ask git."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from enum import StrEnum, auto
from typing import NamedTuple

_LAST_SECOND = 2**34
"""A commit may state any time."""


class FileChange(NamedTuple):
    """What a commit did to one file."""

    path: str
    status: str
    """Git's letter: A for added, D for deleted, M for modified."""


class Commit(NamedTuple):
    id: str
    authored: int
    committed: int
    parents: tuple[str, ...]
    subject: str
    files: str = ""
    """Its changes inside the workspace, each as `status NUL path NUL`. A merge has none.

    One string takes a tenth of the time and memory that a record for each of 100,000 files would.
    """
    is_elsewhere: bool = False
    """Whether all its changes are outside the workspace."""

    @property
    def paths(self) -> list[str]:
        return self.files.split("\0")[1::2]

    @property
    def changes(self) -> list[FileChange]:
        return changes_in(self.files)

    def each_path(self) -> Iterator[str]:
        """Yield the paths one by one, for a caller that may stop early."""
        return (match[1] for match in re.finditer("[^\0]+\0([^\0]+)\0", self.files))

    def status_of(self, path: str) -> str | None:
        """Return git's letter for what it did to a file, or None if it left the file alone."""
        if len(path) == 1:  # a search could mistake a letter for that name
            return dict(self.changes).get(path)
        at = self.files.find(f"\0{path}\0")
        return self.files[at - 1] if at > 0 else None

    @property
    def time(self) -> datetime:
        return datetime.fromtimestamp(min(max(self.committed, 0), _LAST_SECOND), UTC)

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1

    @property
    def identity(self) -> tuple[int, str]:
        """Its author date and subject, which a rebase keeps."""
        return self.authored, self.subject


def changes_in(files: str) -> list[FileChange]:
    """Read the output of git's `--name-status -z`."""
    parts = files.split("\0")
    return list(map(FileChange, parts[1::2], parts[::2]))


class WhyUnsure(StrEnum):
    """Why a line may be older than the commit that git blames for it."""

    OTHER_COMMITTER = auto()
    OTHER_DATE = auto()
    SQUASH_SUBJECT = auto()
    UNTRACED = auto()
