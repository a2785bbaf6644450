"""One work tree's private store: tables of records, the log of versions, and blobs named by their content.

A hook opens it on most tool calls, so the parts that are slow to import load on first use.
"""

import json
import math
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from ..errors import CheckpointError
from ..fs.read import scan
from ..fs.write import OWNER_ONLY, write_atomically
from ..text.digest import digest
from .location import BLOB_FOLDER, claim, find_store, is_gone, related_stores, store_folders
from .owner import Owner
from .records import ConversationRecord, Json, OldSnapshot, SetUp, WorkspaceState, from_json, to_json

if TYPE_CHECKING:
    from .baselines import NoteRecord
    from .versions import VersionLog

FORMAT = 1
"""Of the records in tables."""

_LOCK_SECONDS = 30
_FAST = 1


R = TypeVar("R", bound=NamedTuple)


def key_of(host_id: str) -> str | None:
    """Return the key that stands for a host's conversation id, which itself is not stored."""
    return digest(host_id)[:8] if host_id else None


class Store:
    """The private state of one work tree. Its folder is made at the first write."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.conversations = Table(self, "conversations", partial(from_json, ConversationRecord, earlier=tuple))
        self.set_ups = Table(self, "set-ups", SetUp.from_json, SetUp.to_json)
        """By the digest of the file's path."""
        self.old_snapshots = Table(self, "snapshots", partial(from_json, OldSnapshot))
        self.added = 0
        """The bytes of the blobs written through this object that the state's `size` does not count yet."""
        self._state = Table(self, "workspace", partial(from_json, WorkspaceState))
        self._needs_record = True

    @staticmethod
    def in_folder(folder: Path) -> "Store":
        """Open another workspace's store, whether or not that workspace still exists. Its record is left as it is."""
        store = Store(Path())
        store.folder, store.related, store._needs_record = folder, {}, False
        return store

    @staticmethod
    def every() -> Iterator["Store"]:
        """Return the stores of all the user's workspaces."""
        return map(Store.in_folder, store_folders())

    @cached_property
    def folder(self) -> Path:
        folder = find_store(self._here)
        claim(folder, self._here)
        return folder

    @cached_property
    def related(self) -> dict["Store", Owner]:
        """The other stores of the same repository."""
        others = related_stores(self.folder, self._here)
        return {Store.in_folder(folder): owner for folder, owner in others.items()}

    @cached_property
    def orphans(self) -> dict["Store", Owner]:
        """The related stores whose work tree is gone. Their history is offered here."""
        return {store: owner for store, owner in self.related.items() if is_gone(owner)}

    @cached_property
    def _here(self) -> Owner:
        return Owner.at(self.root)

    @property
    def note_records(self) -> "Table[NoteRecord]":
        """The notes' records, by the digest of each note's path."""
        from .baselines import NoteRecord

        return Table(self, "notes", NoteRecord.from_json, NoteRecord.to_json)

    @property
    def log(self) -> "VersionLog":
        from .versions import VersionLog

        return VersionLog(self.folder / "history.jsonl")

    @property
    def blob_folder(self) -> Path:
        return self.folder / BLOB_FOLDER

    @property
    def old_blob_folder(self) -> Path:
        """The uncompressed blobs of format 1. They are read here until the store is migrated, which takes a write."""
        return self.folder / "blobs"

    def state(self) -> WorkspaceState:
        return self._state.get("state") or WorkspaceState()

    def set_state(self, state: WorkspaceState) -> None:
        with suppress(OSError):  # it may be lost without harm
            self._state.put("state", state)

    def note_record(self, path: str) -> "NoteRecord":
        """Return what was seen of a note's lines, which is empty if nothing was."""
        from .baselines import NoteRecord

        return self.note_records.get(digest(path)) or NoteRecord(path)

    def put_blob(self, content: bytes, *, durable: bool = False) -> str:
        """Store content, and return its name."""
        name = digest(content)
        if _unpacked(self.blob_folder / name) != content:
            packed = zlib.compress(content, _FAST)
            self.write_file(f"{BLOB_FOLDER}/{name}", packed, durable=durable)
            self.added += len(packed)
        return name

    def blob(self, name: str | None) -> bytes | None:
        """Read a blob from this store, or else from a related one. None if it is missing or damaged."""
        content = self.own_blob(name)
        if content is None and name:
            return next((found for other in self.related if (found := other.own_blob(name)) is not None), None)
        return content

    def own_blob(self, name: str | None) -> bytes | None:
        """Read a blob from this store alone. None if it is missing or damaged."""
        if not name:
            return None
        content = _unpacked(self.blob_folder / name)
        if content is None:
            with suppress(OSError):
                content = (self.old_blob_folder / name).read_bytes()
        return content if content is not None and digest(content) == name else None

    def copy_blobs(self, names: Iterable[str | None]) -> None:
        """Copy the readable blobs into this store, so that they outlive the related store that has them."""
        for name in names:
            if (content := self.blob(name)) is not None:
                self.put_blob(content, durable=True)

    def create(self) -> None:
        """Make the folder and its record, before the first write. Raises OSError."""
        if not self.folder.is_dir():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if self._needs_record:
                claim(self.folder, self._here)

    def write_file(self, name: str, content: bytes, *, durable: bool = False) -> Path:
        file = self.folder / name
        self.create()
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(file, content, mode=OWNER_ONLY, durable=durable)
        return file

    @contextmanager
    def lock(self, name: str = "lock", seconds: float = math.inf) -> Iterator[None]:
        """Hold the writers' lock. The system frees that of a killed process, and a read-only store has none."""
        from filelock import FileLock, Timeout

        seconds = max(min(seconds, _LOCK_SECONDS), 0)
        with ExitStack() as stack:
            try:
                self.create()
                stack.enter_context(FileLock(self.folder / name, timeout=seconds, mode=OWNER_ONLY))
            except Timeout:
                message = f"Another Checkpoint process has been writing for {seconds:.2g} seconds. Try again."
                raise CheckpointError(message) from None
            except OSError:
                pass
            yield


class Table(Generic[R]):
    """A folder with one JSON file for each record. A damaged record counts as absent."""

    def __init__(
        self, store: Store, name: str, decode: Callable[[Json], R], encode: Callable[[R], Json] = to_json
    ) -> None:
        self._store, self._name, self._decode, self._encode = store, name, decode, encode

    @property
    def folder(self) -> Path:
        return self._store.folder / self._name

    def get(self, key: str) -> R | None:
        try:
            entry = json.loads((self.folder / f"{key}.json").read_bytes())
            return self._decode(entry) if entry["format"] == FORMAT else None
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def all(self) -> dict[str, R]:
        keys = [entry.name.removesuffix(".json") for entry in scan(self.folder) if entry.name.endswith(".json")]
        return {key: record for key in keys if (record := self.get(key)) is not None}

    def put(self, key: str, record: R) -> None:
        content = json.dumps({"format": FORMAT, **self._encode(record)}).encode()
        self._store.write_file(f"{self._name}/{key}.json", content)

    def remove(self, key: str) -> None:
        (self.folder / f"{key}.json").unlink(missing_ok=True)


def _unpacked(file: Path) -> bytes | None:
    try:
        return zlib.decompress(file.read_bytes())
    except (OSError, zlib.error):
        return None
