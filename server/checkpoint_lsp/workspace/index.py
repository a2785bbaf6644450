"""The names of the workspace's files, for looking up bare names and path suffixes."""

import re
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path

from ..document.data import words
from .files import inside, read_if_possible, scan
from .git import Git, split, text_of
from .ignore import IgnoreRules

MAX_WALKED = 100_000
"""Entries listed in a workspace without git."""
MAX_HIDDEN = 10_000
"""Entries searched in ignored folders, nested repositories and submodules."""

_NEVER_WALKED = {".git", "node_modules", "__pycache__", ".venv", "venv", "site-packages"}


class FileIndex:
    """The list at one moment. It is one string of `/path\\0` entries: cheap to build, hold and search."""

    def __init__(self, git: Git) -> None:
        self.made = time.monotonic()
        self.is_ready = False
        self.ignore = IgnoreRules(git)
        self.suggestions: dict[str, tuple[str, ...]] = {}
        self._git = git
        self._listings: dict[str, bytes | None] = {}
        self._threads: list[threading.Thread] = []
        self._lock = threading.Lock()
        self._is_complete = True

    def start(self) -> None:
        """Have git list the files while the caller goes on."""
        with self._lock:
            if not self._threads:
                self._threads = [
                    threading.Thread(target=self._list, args=(kind,), daemon=True) for kind in ("--others", "--cached")
                ]
                for thread in self._threads:
                    thread.start()

    def warm(self) -> None:
        """Do now all that a later look-up could need git or a walk for."""
        self.hidden_ending_with("")
        self.ignore.covers("")
        self.is_ready = True

    @property
    def is_complete(self) -> bool:
        return bool(self._entries) and self._is_complete

    @cached_property
    def untracked(self) -> list[str]:
        """The files that git does not know: all of them, without git."""
        entries = self._entries
        if self._listings.get("--cached") is None:
            return entries[2:-1].split("\0/")
        return split(self._listings.get("--others"))

    def ending_with(self, suffix: str) -> list[str]:
        """Paths whose last parts are `suffix`."""
        return _search(self._entries, f"/{suffix}\0")

    def hidden_ending_with(self, suffix: str) -> list[str]:
        return _search(self._hidden, f"/{suffix}\0")

    def with_extension(self, extension: str) -> list[str]:
        return _search(self._entries, f"{extension}\0", None)

    def markdown_with(self, words: Iterable[str]) -> list[str]:
        """The Markdown files whose path holds one of the lower-case words."""
        paths = self.with_extension(".md")
        lowered = "\0".join(paths).lower()
        present = [word for word in words if word in lowered]
        return [path for path, low in zip(paths, lowered.split("\0"), strict=False) for word in present if word in low]

    def folder_ending_with(self, suffix: str) -> str | None:
        at = self._entries.find(f"/{suffix}/")
        return None if at < 0 else self._entries[self._entries.rfind("\0", 0, at) + 2 : at + 1 + len(suffix)]

    def _list(self, kind: str) -> None:
        self._listings[kind] = self._git.ask("ls-files", "-z", "--exclude-standard", kind)

    @cached_property
    def _entries(self) -> str:
        self.start()
        for thread in self._threads:
            thread.join()
        cached, others = self._listings.get("--cached"), self._listings.get("--others")
        if cached is not None and others is not None:
            self._listings["--cached"] = b""
            return text_of((b"\0" + cached + others).replace(b"\0", b"\0/")[:-1])
        self._listings["--cached"] = None
        paths, self._is_complete = _walk(self._git.root, [""], MAX_WALKED, self.ignore.covers)
        return _join(paths)

    @cached_property
    def _hidden(self) -> str:
        root = self._git.root
        modules = re.findall(r"(?m)^\s*path ?= ?(.+?)\s*$", text_of(read_if_possible(root, ".gitmodules") or b""))
        nested = [path for path in self.untracked if path.endswith("/")]
        top = [
            f"{entry.name}/"
            for entry in scan(root)
            if entry.is_dir(follow_symlinks=False) and entry.name not in _NEVER_WALKED
        ]
        ignored = [folder for folder in top if folder[:-1] in words("generated_folders") or self.ignore.covers(folder)]
        folders = [f"{module}/" for module in modules if inside(root, module)] + nested + ignored
        return _join(_walk(root, folders, MAX_HIDDEN, lambda _: False)[0])


def _join(paths: Iterable[str]) -> str:
    return "\0" + "".join(f"/{path}\0" for path in paths)


def _search(entries: str, ending: str, most: int | None = 50) -> list[str]:
    found, at = dict[str, None](), entries.find(ending)
    while at >= 0 and len(found) != most:
        end = at + len(ending) - 1
        found[entries[entries.rfind("\0", 0, end) + 2 : end]] = None
        at = entries.find(ending, end)
    return list(found)


def _walk(root: Path, folders: list[str], most: int, skip: Callable[[str], bool]) -> tuple[list[str], bool]:
    """The files under the folders, shallowest first, and whether that was all of them."""
    paths, waiting, seen = list[str](), deque(folders), 0
    while waiting and seen < most:
        folder = waiting.popleft()
        for entry in scan(root / folder):
            seen += 1
            if not entry.is_dir(follow_symlinks=False):
                paths.append(folder + entry.name)
            elif entry.name not in _NEVER_WALKED and not skip(f"{folder}{entry.name}/"):
                waiting.append(f"{folder}{entry.name}/")
    return paths, not waiting
