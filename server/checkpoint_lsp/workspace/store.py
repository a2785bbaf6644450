"""The private store: records and blobs, outside the work tree and outside git. See schemas/state.schema.json."""

import hashlib
import json
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from ..errors import CheckpointError
from .files import scan, write_atomically

Record = dict[str, Any]


def digest(content: bytes | str) -> str:
    raw = content.encode("utf-8", "surrogatepass") if isinstance(content, str) else content
    return hashlib.sha256(raw).hexdigest()[:20]


class Store:
    """One for each work tree. A damaged record counts as absent."""

    def __init__(self, root: Path) -> None:
        self._root = root

    @cached_property
    def folder(self) -> Path:
        return Path(
            os.environ.get("CHECKPOINT_STATE_DIR") or _user_state() / "checkpoint-lsp",
            digest(os.path.normcase(self._root)),
        )

    def read(self, kind: str, name: str) -> Record | None:
        try:
            record: Record = json.loads((self.folder / kind / f"{name}.json").read_bytes())
        except (OSError, ValueError):
            return None
        return record if isinstance(record, dict) and record.get("format") == 1 else None

    def read_all(self, kind: str) -> dict[str, Record]:
        names = (entry.name.removesuffix(".json") for entry in scan(self.folder / kind) if entry.name.endswith(".json"))
        return {name: record for name in names if (record := self.read(kind, name))}

    def write(self, kind: str, name: str, record: Record, *, durable: bool = False) -> None:
        self.write_file(f"{kind}/{name}.json", json.dumps({"format": 1, **record}).encode(), durable=durable)

    def update(self, kind: str, name: str, **changes: object) -> None:
        """Change some keys of a record that may be lost without harm."""
        with suppress(OSError):
            self.write(
                kind,
                name,
                {key: value for key, value in ((self.read(kind, name) or {}) | changes).items() if value is not None},
            )

    def remove(self, kind: str, name: str) -> None:
        (self.folder / kind / f"{name}.json").unlink(missing_ok=True)

    def put(self, content: bytes, *, durable: bool = False) -> str:
        name = digest(content)
        if self.blob(name) is None:
            self.write_file(f"blobs/{name}", content, durable=durable)
        return name

    def blob(self, name: str) -> bytes | None:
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
    def lock(self) -> Iterator[None]:
        """One writer at a time. The system frees the lock of a killed process. A read-only store has no lock."""
        from filelock import FileLock, Timeout

        with ExitStack() as stack:
            try:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                stack.enter_context(FileLock(self.folder / "lock", timeout=30))
            except Timeout:
                raise CheckpointError(
                    "Another Checkpoint process has been writing for 30 seconds. Try again."
                ) from None
            except OSError:
                pass
            yield


def _user_state() -> Path:
    name, default = {"win32": ("LOCALAPPDATA", "AppData/Local"), "darwin": ("", "Library/Application Support")}.get(
        sys.platform, ("XDG_STATE_HOME", ".local/state")
    )
    stated = os.environ.get(name, "")
    return Path(stated) if os.path.isabs(stated) else Path.home() / default
