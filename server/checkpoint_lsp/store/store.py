"""One work tree's private store: tables of records, the log of versions, and blobs named by their content.

A hook opens it on most tool calls, so the parts that are slow to import load on first use.
"""

import hashlib
import json
import os
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple, Protocol, Self, TypeVar

from ..disk import OWNER_ONLY, scan, spelt_as_listed, write_atomically
from ..errors import CheckpointError
from .journal import Journals
from .records import Conversation, Discarded, Json, OldSnapshot, SetUp, Undo, WorkspaceState
from .user import user_folder

if TYPE_CHECKING:
    from .sightings import Sightings
    from .versions import Log

FORMAT = 1
"""Of the records in tables."""

_LOCK_SECONDS = 30
_FAST = 1


class _Record(Protocol):
    def to_json(self) -> Json: ...

    @classmethod
    def from_json(cls, entry: Json, /) -> Self: ...


R = TypeVar("R", bound=_Record)


def digest(content: bytes | str) -> str:
    raw = content.encode("utf-8", "surrogatepass") if isinstance(content, str) else content
    return hashlib.sha256(raw).hexdigest()[:20]


def key_of(host_id: str) -> str | None:
    """What stands for a host's id of a conversation, which is not stored."""
    return digest(host_id)[:8] if host_id else None


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.conversations = Table(self, "conversations", Conversation)
        self.set_ups = Table(self, "set-ups", SetUp)
        """By the digest of the file's path."""
        self.format_1 = Format1(
            Table(self, "snapshots", OldSnapshot), Table(self, "trash", Discarded), Table(self, "undo", Undo)
        )
        self.added = 0
        """The bytes of the blobs written through this object that the state's `size` does not count yet."""
        self._state = Table(self, "workspace", WorkspaceState)

    @staticmethod
    def every() -> Iterator["Store"]:
        """The store of each work tree of this user's, whether or not the work tree still exists."""
        for entry in scan(user_folder()):
            if entry.is_dir() and len(entry.name) == len(digest("")):
                store = Store(Path())
                store.folder = Path(entry)
                yield store

    @cached_property
    def folder(self) -> Path:
        """`~/app` and `~/App` are one folder on macOS. A store that exists under either spelling stays where it is."""
        given = user_folder() / digest(os.path.normcase(self.root))
        if os.path.isdir(given):
            return given
        top = Path(self.root.anchor)
        return user_folder() / digest(os.path.normcase(top.joinpath(*spelt_as_listed(top, self.root.parts[1:]))))

    @property
    def sightings(self) -> "Table[Sightings]":
        """By the digest of the checkpoint's path."""
        from .sightings import Sightings

        return Table(self, "notes", Sightings)

    @property
    def journals(self) -> Journals:
        return Journals(self.folder)

    @property
    def log(self) -> "Log":
        from .versions import Log

        return Log(self.folder / "history.jsonl")

    @property
    def blob_folders(self) -> tuple[Path, Path]:
        """Ours, compressed, and that of format 1. The first release removes from its own whatever it does not know."""
        return self.folder / "content", self.folder / "blobs"

    def state(self) -> WorkspaceState:
        return self._state.get("state") or WorkspaceState()

    def set_state(self, state: WorkspaceState) -> None:
        with suppress(OSError):  # it may be lost without harm
            self._state.put("state", state)

    def put_blob(self, content: bytes, *, durable: bool = False) -> str:
        name = digest(content)
        if _unpacked(self.blob_folders[0] / name) != content:
            packed = zlib.compress(content, _FAST)
            self.write_file(f"{self.blob_folders[0].name}/{name}", packed, durable=durable)
            self.added += len(packed)
        return name

    def blob(self, name: str | None) -> bytes | None:
        """None if it is missing or damaged."""
        if not name:
            return None
        ours, old = (folder / name for folder in self.blob_folders)
        content = _unpacked(ours)
        if content is None:
            with suppress(OSError):
                content = old.read_bytes()
        return content if content is not None and digest(content) == name else None

    def write_file(self, name: str, content: bytes, *, durable: bool = False) -> Path:
        file = self.folder / name
        for folder in (self.folder, file.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(file, content, mode=OWNER_ONLY, durable=durable)
        return file

    @contextmanager
    def lock(self, name: str = "lock") -> Iterator[None]:
        """One writer at a time. The system frees the lock of a killed process. A read-only store has no lock."""
        from filelock import FileLock, Timeout

        with ExitStack() as stack:
            try:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                stack.enter_context(FileLock(self.folder / name, timeout=_LOCK_SECONDS, mode=OWNER_ONLY))
            except Timeout:
                message = f"Another Checkpoint process has been writing for {_LOCK_SECONDS} seconds. Try again."
                raise CheckpointError(message) from None
            except OSError:
                pass
            yield


class Table(Generic[R]):
    """A folder with one JSON file for each record. A damaged record counts as absent."""

    def __init__(self, store: Store, name: str, shape: type[R]) -> None:
        self._store, self._name, self._shape = store, name, shape

    @property
    def folder(self) -> Path:
        return self._store.folder / self._name

    def get(self, key: str) -> R | None:
        try:
            entry = json.loads((self.folder / f"{key}.json").read_bytes())
            return self._shape.from_json(entry) if entry["format"] == FORMAT else None
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def all(self) -> dict[str, R]:
        keys = [entry.name.removesuffix(".json") for entry in scan(self.folder) if entry.name.endswith(".json")]
        return {key: record for key in keys if (record := self.get(key)) is not None}

    def put(self, key: str, record: R) -> None:
        content = json.dumps({"format": FORMAT, **record.to_json()}).encode()
        self._store.write_file(f"{self._name}/{key}.json", content)

    def remove(self, key: str) -> None:
        (self.folder / f"{key}.json").unlink(missing_ok=True)


class Format1(NamedTuple):
    """What the first release kept where there is now a log."""

    snapshots: Table[OldSnapshot]
    trash: Table[Discarded]
    undo: Table[Undo]


def _unpacked(file: Path) -> bytes | None:
    try:
        return zlib.decompress(file.read_bytes())
    except (OSError, zlib.error):
        return None
