"""Git's list of files. In a large repository it takes longer than all else, so it is made in the background.

This module imports little, so that a new process can start git first and load the rest meanwhile.
"""

import threading
from pathlib import Path

from .git import Git, text_of
from .root import marked_root

_TRACKED, _UNTRACKED = "--cached", "--others"


class Listing:
    """Each list is a string of `/path\\0` entries after a `\\0`, or None without git."""

    def __init__(self, git: Git) -> None:
        self.git = git
        self._lists: dict[str, str] = {}
        self._threads: dict[str, threading.Thread] = {}
        self._lock = threading.Lock()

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

    def _wait_for(self, flag: str) -> str | None:
        self.start()
        self._threads[flag].join()
        return self._lists.get(flag)

    def _list(self, flag: str) -> None:
        listed = self.git.ask("ls-files", "-z", "--exclude-standard", flag)
        if listed is not None:
            self._lists[flag] = text_of((b"\0" + listed).replace(b"\0", b"\0/")[:-1])


def start_listing(folder: Path) -> Listing | None:
    """For the workspace that holds a folder, if a config or git marks its root."""
    root = marked_root(folder)
    if root is None:
        return None
    listing = Listing(Git(root))
    listing.start()
    return listing
