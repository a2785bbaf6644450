"""One look at a workspace: its config, git, file list and store, and its checkpoints' text."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..document import globs
from ..document.encoding import Encoding, decode
from ..document.model import Checkpoint, Reading
from ..document.parse import MAX_SIZE, parse, unreadable
from ..document.text import Source
from .config import Config, load_config
from .files import Unreadable, modified, read_bytes, relative
from .git import Git
from .index import FileIndex
from .locations import WORKING_NOTES, archived, at_root, discover, find_root, locate
from .parse_cache import cached
from .store import Store


class Stored(NamedTuple):
    text: str
    encoding: Encoding


@dataclass(frozen=True)
class Workspace:
    root: Path
    config: Config
    git: Git
    index: FileIndex
    store: Store

    @staticmethod
    def open(start: Path) -> "Workspace":
        """The workspace that holds a folder. Raises UsageError for a bad config."""
        return Workspace.at(find_root(start))

    @staticmethod
    def at(root: Path, config: Config | None = None, index: FileIndex | None = None) -> "Workspace":
        git = Git(root)
        return Workspace(root, config or load_config(root), git, index or FileIndex(git), Store(root))

    def again(self, *, relist: bool = True) -> "Workspace":
        """A new look, for a process that lives on."""
        git = Git(self.root, self.git.cache)
        return Workspace(self.root, self.config, git, FileIndex(git) if relist else self.index, self.store)

    def relative(self, path: str | Path) -> str | None:
        return relative(self.root, Path(os.path.abspath(path)))

    def is_checkpoint(self, path: str) -> bool:
        return locate(self.root, self.config, path) is not None

    def is_bookkeeping(self, path: str) -> bool:
        """Checkpoints and working notes change all the time, which is no work and makes no claim stale."""
        is_ours = path in WORKING_NOTES or path.startswith(("memory/checkpoints/", ".session/"))
        return is_ours or (path.lower().endswith(".md") and self.is_checkpoint(path))

    def without_bookkeeping(self, paths: list[str]) -> list[str]:
        return [path for path in paths if not self.is_bookkeeping(path)]

    def package_of(self, path: str) -> str:
        return (locate(self.root, self.config, path) or ("", ""))[0]

    def paths(self) -> list[str]:
        return sorted(discover(self.root, self.config, self.index))

    def last_modified(self) -> str | None:
        """Of the root's own checkpoints."""
        return max(at_root(self.root, self.config), key=lambda path: modified(self.root, path), default=None)

    def load_with_archive(self) -> Iterator[Checkpoint]:
        return map(self.load, [*self.paths(), *archived(self.root)])

    def load_all(self) -> list[Checkpoint]:
        return list(map(self.load, discover(self.root, self.config, self.index)))

    def read(self, path: str) -> Stored:
        """Raises Unreadable."""
        decoded = decode(read_bytes(self.root, path, MAX_SIZE))
        if decoded is None:
            raise Unreadable("it is binary")
        return Stored(*decoded)

    def holds(self, path: str, text: str) -> bool:
        """Whether the file has this text, line ends aside."""
        try:
            return Source(self.read(path).text).lines == Source(text.removeprefix("\ufeff")).lines
        except Unreadable:
            return False

    def load(self, path: str) -> Checkpoint:
        try:
            text, reading = self.read(path).text, self._reading(path)
        except Unreadable as error:
            return unreadable(path, str(error))
        return cached(self.store, path, (text, path, reading), lambda: parse(text, path, reading))

    def parse(self, path: str, text: str) -> Checkpoint:
        return parse(text, path, self._reading(path))

    def _reading(self, path: str) -> Reading:
        package, dialect = locate(self.root, self.config, path) or ("", None)
        for template in self.config.templates:
            if globs.matches(path.removeprefix(package), template.locations):
                return Reading(self.config.synonyms + template.synonyms, template.required, dialect)
        return Reading(self.config.synonyms, (), dialect)
