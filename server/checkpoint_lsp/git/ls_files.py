"""Git's list of files. In a large repository it takes longer than all else, so it is made in the background.

This module imports little, so that a new process can start git first and load the rest meanwhile.
"""

import math
import threading
import time
from pathlib import Path

from ..fs.root import marked_root
from .repository import Git, text_of
from .status import uncommitted

AFTER_FINDING = 0.5
"""The seconds before a deadline that are kept for checking the note, and not spent on looking for it."""

_TRACKED, _UNTRACKED, _CHANGED = "--cached", "--others", "--modified"


class Listing:
    """Each list is a string of `/path\\0` entries after a `\\0`, or None without git."""

    def __init__(self, git: Git, deadline: float = math.inf) -> None:
        self.git, self._deadline = git, deadline
        self.is_late = False
        """Whether a list was given up on."""
        self._lists: dict[str, str] = {}
        self._threads: dict[str, threading.Thread] = {}
        self._lock = threading.Lock()
        self._changed: list[str] = []

    def start(self) -> None:
        with self._lock:
            for flag in (_UNTRACKED, _TRACKED):
                if flag not in self._threads:
                    self._threads[flag] = threading.Thread(target=self._list, args=(flag,), daemon=True)
                    self._threads[flag].start()

    def tracked(self) -> str | None:
        return self._wait_for(_TRACKED)

    def untracked(self) -> str | None:
        return self._wait_for(_UNTRACKED)

    def start_comparing(self) -> None:
        """Only a briefing is sure to want the changed files."""
        with self._lock:
            if _CHANGED not in self._threads:
                self._threads[_CHANGED] = threading.Thread(target=self._compare, daemon=True)
                self._threads[_CHANGED].start()

    def has_time(self) -> bool:
        """To go on listing."""
        self.is_late = self.is_late or time.monotonic() >= self._deadline - AFTER_FINDING
        return not self.is_late

    def changed(self) -> list[str]:
        """The tracked files that differ from HEAD, as far as that is known within the time."""
        self.start_comparing()
        _join(self._threads[_CHANGED], self._deadline)
        return self._changed

    def _compare(self) -> None:
        self._changed = uncommitted(self.git, with_untracked=False).paths

    def _wait_for(self, flag: str) -> str | None:
        self.start()
        _join(self._threads[flag], self._deadline - AFTER_FINDING)
        self.is_late = self.is_late or self._threads[flag].is_alive()
        return self._lists.get(flag)

    def _list(self, flag: str) -> None:
        listed = self.git.run("ls-files", "-z", "--exclude-standard", flag)
        if listed is not None:
            self._lists[flag] = text_of((b"\0" + listed).replace(b"\0", b"\0/")[:-1])


def start_listing(folder: Path, deadline: float = math.inf) -> Listing | None:
    """For the workspace that holds a folder, if a config or git marks its root."""
    root = marked_root(folder)
    if root is None:
        return None
    listing = Listing(Git(root, deadline=deadline), deadline)
    listing.start()
    return listing


def _join(thread: threading.Thread, deadline: float) -> None:
    thread.join(None if deadline == math.inf else max(deadline - time.monotonic(), 0))
