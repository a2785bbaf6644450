"""Git's list of files. In a large repository it takes longer than all else, so it is made in the background.

This module imports little, so that a new process can start git first and load the rest meanwhile.
"""

import math
import time
from functools import partial
from pathlib import Path

from ..fs.root import marked_root
from .background import BackgroundQuery
from .process import split, text_of
from .repository import Git
from .status import WorkStatus

AFTER_FINDING = 0.5
"""The seconds before a deadline that are kept for checking the note, and not spent on looking for it."""


class Listing:
    """The tracked and the untracked files. Each list is a string of `/path\\0` entries after a `\\0`."""

    def __init__(self, git: Git, deadline: float = math.inf) -> None:
        self.git, self._deadline = git, deadline
        self.is_late = False
        """Whether a list was given up on."""
        self._tracked = BackgroundQuery(partial(_list, git, "--cached"))
        self._untracked = BackgroundQuery(partial(_list, git, "--others"))
        self.status = WorkStatus(git, self._untracked, deadline)

    def start(self) -> None:
        self._untracked.start()
        self._tracked.start()

    def tracked(self) -> str | None:
        """Wait for the list of tracked files. None without git, or if it is late."""
        return self._wait_for(self._tracked)

    def untracked(self) -> str | None:
        """Wait for the list of files that are neither tracked nor ignored. None without git, or if it is late."""
        return self._wait_for(self._untracked)

    def has_time(self) -> bool:
        """Whether there is time to go on listing."""
        self.is_late = self.is_late or time.monotonic() >= self._deadline - AFTER_FINDING
        return not self.is_late

    def _wait_for(self, query: BackgroundQuery[str | None]) -> str | None:
        self.start()
        self.is_late |= not query.wait(self._deadline - AFTER_FINDING)
        return query.result


def start_listing(folder: Path, deadline: float = math.inf, *, with_status: bool = False) -> Listing | None:
    """Start listing the workspace that holds a folder, if a config or git marks its root."""
    root = marked_root(folder)
    if root is None:
        return None
    listing = Listing(Git(root, deadline=deadline), deadline)
    if with_status:
        listing.status.start()
    listing.start()
    return listing


def outside_sparse_checkout(git: Git) -> list[str]:
    """List the tracked files that a sparse checkout leaves out."""
    if git.folder is None or not (git.folder / "info" / "sparse-checkout").exists():
        return []
    return [entry[2:] for entry in split(git.run("ls-files", "-z", "-t")) if entry.startswith("S ")]


def _list(git: Git, flag: str) -> str | None:
    listed = git.run("ls-files", "-z", "--exclude-standard", flag)
    return None if listed is None else text_of((b"\0" + listed).replace(b"\0", b"\0/")[:-1])
