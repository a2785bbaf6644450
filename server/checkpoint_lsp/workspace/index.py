"""The names of the workspace's files, for looking up bare names and path suffixes."""

import re
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from ..document.data import words
from .files import inside, read_if_possible, scan
from .git import Git, text_of
from .ignore import IgnoreRules

MAX_WALKED = 100_000
"""Entries listed in a workspace without git."""
MAX_HIDDEN = 10_000
"""Entries searched in ignored folders, nested repositories and submodules."""

_CHUNK = 50_000
_NEVER_WALKED = {".git", "node_modules", "__pycache__", ".venv", "venv", "site-packages"}


class FileIndex:
    """The list at one moment, as strings of `/path\\0` entries: cheap to build, hold and search."""

    def __init__(self, git: Git) -> None:
        self.made = time.monotonic()
        self.is_ready = False
        self.ignore = IgnoreRules(git)
        self.suggestions: dict[str, tuple[str, ...]] = {}
        self._git = git
        self._listings: dict[str, str | None] = {}
        self._threads: dict[str, threading.Thread] = {}
        self._lock = threading.Lock()
        self._names: set[str] | None = None

    def start(self) -> None:
        """Have git list the files while the caller goes on."""
        with self._lock:
            for kind in () if self._threads else ("--others", "--cached"):
                self._threads[kind] = threading.Thread(target=self._list, args=(kind,), daemon=True)
                self._threads[kind].start()

    def warm(self) -> None:
        """Do now all that a later look-up could need git or a walk for."""
        self.hidden_ending_with("")
        self.ignore.covers("")
        self.is_ready = True

    def learn_names(self, earlier: "FileIndex") -> None:
        """For a process that lives on: with the set of all names, a miss needs no search."""
        parts = list(self._parts())
        if earlier._names is not None and parts == list(earlier._parts()):
            self._names = earlier._names
            return
        names: set[str] = set()
        for part in parts:
            for start in range(0, len(part), _CHUNK):  # in pieces, so that typing is not held up
                end = part.find("\0", start + _CHUNK)
                names.update(part[start : end if end >= 0 else None].replace("\0", "").split("/"))
        self._names = names

    @property
    def is_complete(self) -> bool:
        return self._listing("--others") is not None or self._walked[1]

    @cached_property
    def untracked(self) -> list[str]:
        """The files that git does not know: all of them, without git."""
        return [entry[1:] for entry in list(self._parts())[-1].split("\0") if entry]

    def ending_with(self, suffix: str) -> list[str]:
        """Paths whose last parts are `suffix`."""
        return [path for part in self._parts(suffix) for path in _search(part, f"/{suffix}\0")]

    def hidden_ending_with(self, suffix: str) -> list[str]:
        return _search(self._hidden, f"/{suffix}\0")

    def with_extension(self, extension: str) -> list[str]:
        return [path for part in self._parts() for path in _search(part, f"{extension}\0", None)]

    def markdown_with(self, words: Iterable[str]) -> list[str]:
        """The Markdown files whose path holds one of the lower-case words."""
        found = []
        for part in self._parts():
            paths = _search(part, ".md\0", None)
            lowered = "\0".join(paths).lower()
            present = [word for word in words if word in lowered]
            found += [
                path for word in present for path, low in zip(paths, lowered.split("\0"), strict=True) if word in low
            ]
        return found

    def folder_ending_with(self, suffix: str) -> str | None:
        for part in self._parts(suffix):
            if (at := part.find(f"/{suffix}/")) >= 0:
                return part[part.rfind("\0", 0, at) + 2 : at + 1 + len(suffix)]
        return None

    def _parts(self, suffix: str | None = None) -> Iterator[str]:
        """The tracked files, which come sooner, then the others. Nothing, if `suffix` is known to be in neither."""
        if suffix and self._names is not None and not self._names.issuperset(suffix.split("/")):
            return
        tracked = self._listing("--cached")
        yield tracked or ""
        yield (tracked and self._listing("--others")) or self._walked[0]

    def _list(self, kind: str) -> None:
        listed = self._git.ask("ls-files", "-z", "--exclude-standard", kind)
        self._listings[kind] = None if listed is None else text_of((b"\0" + listed).replace(b"\0", b"\0/")[:-1])

    def _listing(self, kind: str) -> str | None:
        self.start()
        self._threads[kind].join()
        return self._listings.get(kind)

    @cached_property
    def _walked(self) -> tuple[str, bool]:
        paths, is_complete = _walk(self._git.root, [""], MAX_WALKED, self.ignore.covers)
        return _join(paths), is_complete

    @cached_property
    def _hidden(self) -> str:
        root = self._git.root
        modules = re.findall(r"(?m)^\s*path ?= ?(.+?)\s*$", text_of(read_if_possible(root, ".gitmodules") or b""))
        nested = [path for path in self.untracked if path.endswith("/")]
        top = [
            entry.name
            for entry in scan(root)
            if entry.is_dir(follow_symlinks=False) and entry.name not in _NEVER_WALKED
        ]
        ignored = [f"{name}/" for name in top if name in words("generated_folders") or self.ignore.covers(f"{name}/")]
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
