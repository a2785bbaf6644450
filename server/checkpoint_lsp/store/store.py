"""One work tree's private store: tables of records, and blobs named by their content."""

import hashlib
import json
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Generic, Protocol, Self, TypeVar

from ..disk import scan, write_atomically
from ..errors import CheckpointError
from .records import Conversation, Discarded, Json, Sightings, Snapshot, Undo, WorkspaceState

FORMAT = 1

_APP = "checkpoint-lsp"
_LOCK_SECONDS = 30


class _Record(Protocol):
    def to_json(self) -> Json: ...

    @classmethod
    def from_json(cls, entry: Json, /) -> Self: ...


R = TypeVar("R", bound=_Record)


def digest(content: bytes | str) -> str:
    raw = content.encode("utf-8", "surrogatepass") if isinstance(content, str) else content
    return hashlib.sha256(raw).hexdigest()[:20]


class Store:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.sightings = Table(self, "notes", Sightings)
        """By the digest of the checkpoint's path."""
        self.snapshots = Table(self, "snapshots", Snapshot, durable=True)
        self.trash = Table(self, "trash", Discarded, durable=True)
        self.conversations = Table(self, "conversations", Conversation)
        self._undo = Table(self, "undo", Undo, durable=True)
        self._state = Table(self, "workspace", WorkspaceState)

    @cached_property
    def folder(self) -> Path:
        return Path(os.environ.get("CHECKPOINT_STATE_DIR") or _user_folder(), digest(os.path.normcase(self._root)))

    def state(self) -> WorkspaceState:
        return self._state.get("state") or WorkspaceState()

    def set_state(self, state: WorkspaceState) -> None:
        with suppress(OSError):  # it may be lost without harm
            self._state.put("state", state)

    def undo(self) -> Undo | None:
        return self._undo.get("last")

    def set_undo(self, undo: Undo) -> None:
        self._undo.put("last", undo)

    def put_blob(self, content: bytes, *, durable: bool = False) -> str:
        name = digest(content)
        if self.blob(name) is None:
            self.write_file(f"blobs/{name}", content, durable=durable)
        return name

    def blob(self, name: str | None) -> bytes | None:
        if not name:
            return None
        try:
            content = (self.folder / "blobs" / name).read_bytes()
        except OSError:
            return None
        return content if digest(content) == name else None

    def write_file(self, name: str, content: bytes, *, durable: bool = False) -> Path:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(self.folder / name, content, durable=durable)
        return self.folder / name

    @contextmanager
    def lock(self, name: str = "lock") -> Iterator[None]:
        """One writer at a time. The system frees the lock of a killed process. A read-only store has no lock."""
        from filelock import FileLock, Timeout

        with ExitStack() as stack:
            try:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                stack.enter_context(FileLock(self.folder / name, timeout=_LOCK_SECONDS))
            except Timeout:
                message = f"Another Checkpoint process has been writing for {_LOCK_SECONDS} seconds. Try again."
                raise CheckpointError(message) from None
            except OSError:
                pass
            yield


class Table(Generic[R]):
    """A folder with one JSON file for each record. A damaged record counts as absent."""

    def __init__(self, store: Store, name: str, shape: type[R], *, durable: bool = False) -> None:
        self._store, self._name, self._shape, self._durable = store, name, shape, durable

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
        self._store.write_file(f"{self._name}/{key}.json", content, durable=self._durable)

    def remove(self, key: str) -> None:
        (self.folder / f"{key}.json").unlink(missing_ok=True)


def _user_folder() -> Path:
    if sys.platform == "darwin":
        # platformdirs would follow XDG_STATE_HOME here, which a shell may set and an app started from the Dock lacks.
        return Path.home() / "Library/Application Support" / _APP
    import platformdirs

    return platformdirs.user_state_path(_APP, appauthor=False)
