"""One look at a workspace: its config, git, file list and store, and its checkpoints' text."""

import math
import os
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from ..errors import Unreadable, UsageError
from ..fs.read import read_bytes, relative
from ..fs.write import TEMPORARY
from ..git.log import CommitLog
from ..git.ls_files import AFTER_FINDING, Listing
from ..git.repository import Git
from ..git.status import Uncommitted, WorkStatus
from ..note.endings import is_markdown_file
from ..note.model import MAX_SIZE, Checkpoint, ParseOptions, unreadable
from ..store.cache import cached
from ..store.store import Store
from ..text.digest import digest
from ..text.encoding import Decoded, decode
from . import globs
from .config import Config, load_config
from .index import FileIndex
from .locations import WORKING_NOTES, archived, discover, find_root, locate

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Workspace:
    root: Path
    config: Config
    git: Git
    index: FileIndex
    status: WorkStatus
    store: Store
    deadline: float = math.inf
    """The monotonic time after which finding and comparing are cut short. Only hooks have one."""
    cache_reads: bool = False
    """Whether no work file is written while it is in use, so that many notes can share one look at a file."""
    current_folder: Path | None = None
    """Where the user stands, if they type paths in a shell."""

    @staticmethod
    def open(start: Path, listing: Listing | None = None) -> "Workspace":
        """The workspace that holds a folder, with its listing if that has been started. Raises UsageError."""
        return Workspace.at(listing.git.root if listing else find_root(start), listing=listing).with_valid_config()

    @staticmethod
    def at(root: Path, listing: Listing | None = None, deadline: float = math.inf) -> "Workspace":
        """The workspace with that root. What is wrong in its config has the default, and is `config.problem`."""
        git, store = Git(root, deadline=deadline), Store(root)
        index = FileIndex(listing or Listing(git, deadline))
        return Workspace(root, load_config(root, store), git, index, index.listing.status, store, deadline)

    def with_valid_config(self) -> "Workspace":
        """Itself. Raises UsageError if its config has a mistake."""
        if self.config.problem:
            raise UsageError(self.config.problem)
        return self

    def standing_in(self, folder: Path) -> "Workspace":
        """The same workspace, for a user whose shell is in that folder."""
        return replace(self, current_folder=folder)

    def refreshed(self, *, relist: bool = True) -> "Workspace":
        """Take a new snapshot, in a process that lives on. Without `relist`, it keeps the list of file names."""
        self.git.cache.trim()
        listing = Listing(Git(self.root, self.git.cache))
        index, store = (FileIndex(listing), Store(self.root)) if relist else (self.index, self.store)
        return replace(self, git=listing.git, index=index, status=listing.status, store=store, cache_reads=False)

    def for_checking(self, paths: Iterable[str]) -> "Workspace":
        """A still look, for which git has been asked about all of these notes at once."""
        if self.git.head:
            self.git.prefetch_blobs((self.git.head, path) for path in paths)
        return replace(self, cache_reads=True)

    @cached_property
    def history(self) -> CommitLog:
        return CommitLog(self.git, lambda: self.index.is_large)

    @cached_property
    def uncommitted(self) -> Uncommitted:
        """The changed and the untracked files."""
        return self.status.uncommitted()

    @cached_property
    def answers(self) -> dict[object, Any]:
        """For `memoized`."""
        return {}

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    @property
    def has_time_to_find(self) -> bool:
        return self.seconds_left > AFTER_FINDING

    def relative(self, path: str | Path) -> str | None:
        return relative(self.root, Path(os.path.abspath(path)))

    def readings_of(self, typed: str) -> list[str]:
        """The root-relative paths that a typed one may mean, the likeliest first.

        It starts from the current folder. Unless it opens with `./` or `../`, it may also be as `list` prints it.
        """
        is_explicit = typed.replace("\\", "/").startswith(("./", "../"))
        starts = [self.current_folder or self.root, *([] if is_explicit else [self.root])]
        return list(dict.fromkeys(filter(None, (self.relative(start / typed) for start in starts))))

    def is_checkpoint(self, path: str) -> bool:
        return locate(self.root, self.config, path) is not None

    def is_bookkeeping(self, path: str) -> bool:
        """Checkpoints and working notes change all the time, which is no work and makes no claim stale."""
        is_ours = (
            path in WORKING_NOTES or path.startswith(("memory/checkpoints/", ".session/")) or path.endswith(TEMPORARY)
        )
        return is_ours or (is_markdown_file(path) and self.is_checkpoint(path))

    def is_ignored(self, path: str) -> bool:
        """By git, for which a tracked file is not ignored whatever the patterns say."""
        return self.index.ignore.covers(path) and not self.git.tracks(path)

    def without_bookkeeping(self, paths: list[str]) -> list[str]:
        return [path for path in paths if not self.is_bookkeeping(path)]

    def package_of(self, path: str) -> str:
        location = locate(self.root, self.config, path)
        return location.package if location else ""

    def paths(self) -> list[str]:
        return sorted(discover(self.root, self.config, self.index))

    def load_with_archive(self) -> Iterator[Checkpoint]:
        return map(self.load, [*self.paths(), *archived(self.root)])

    def read(self, path: str) -> Decoded:
        """Raises Unreadable."""
        return decode(read_bytes(self.root, path, MAX_SIZE))

    def load(self, path: str) -> Checkpoint:
        """Return the checkpoint as its file has it."""
        try:
            content = read_bytes(self.root, path, MAX_SIZE)
            key = digest(content + repr(self._parse_options(path)).encode())
            return cached(self.store, path, key, lambda: replace(self.parse_bytes(path, content), file_digest=key))
        except Unreadable as error:
            return unreadable(path, str(error))

    def derived(self, checkpoint: Checkpoint, compute: Callable[[Checkpoint], T]) -> T:
        """Return `compute(checkpoint)`, for a function that depends only on the note.

        The result for a file's own text is cached in the store. That for a buffer or a draft never is.
        """
        if checkpoint.file_digest is None:
            return compute(checkpoint)
        inputs = (checkpoint.file_digest, checkpoint.is_autosave)
        return cached(self.store, f":{compute.__name__}:{checkpoint.path}", inputs, partial(compute, checkpoint))

    def parse_bytes(self, path: str, content: bytes) -> Checkpoint:
        """Raises Unreadable."""
        text, encoding = decode(content)
        return replace(self.parse(path, text), encoding=encoding)

    def parse(self, path: str, text: str) -> Checkpoint:
        from ..note.parser.parse import parse  # which most runs do without, thanks to the cache

        return parse(text, path, self._parse_options(path))

    def _parse_options(self, path: str) -> ParseOptions:
        package, dialect = locate(self.root, self.config, path) or ("", None)
        for template in self.config.templates:
            if globs.matches(path.removeprefix(package), template.locations):
                return ParseOptions(self.config.synonyms + template.synonyms, template.required, dialect)
        return ParseOptions(self.config.synonyms, (), dialect)


def memoized(ask: Callable[Concatenate[Workspace, P], T]) -> Callable[Concatenate[Workspace, P], T]:
    """For what the check of every checkpoint in a list would ask again. The answer goes when the workspace does."""

    def remembered(workspace: Workspace, /, *arguments: P.args, **named: P.kwargs) -> T:
        key = (ask, arguments, *named.items())
        if key not in workspace.answers:
            workspace.answers[key] = ask(workspace, *arguments, **named)
        answer: T = workspace.answers[key]
        return answer

    return remembered


def memoized_read(ask: Callable[[Workspace, str], T]) -> Callable[[Workspace, str], T]:
    """For a question about a work file, which any other look must ask anew."""
    remembered = memoized(ask)
    return lambda workspace, path: (remembered if workspace.cache_reads else ask)(workspace, path)
