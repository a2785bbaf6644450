"""Snapshots of work files. A snapshot is a blob that names other blobs, so equal content is stored once."""

import json
import zlib
from collections.abc import Iterator, Mapping
from enum import StrEnum, auto
from math import isqrt
from types import MappingProxyType
from typing import NamedTuple

from .records import Json, to_json
from .store import Store
from .versions import FORMAT


class Skipped(StrEnum):
    """Why a file is not kept, or not brought back. A path that ends with a slash stands for a whole folder."""

    SECRET = auto()
    TOO_LARGE = auto()
    TOO_MANY = auto()
    IGNORED = auto()
    NOT_A_FILE = auto()
    UNREADABLE = auto()
    NO_TIME = auto()
    NOT_ENTERED = auto()
    DELETED = auto()
    # Only a restore finds these.
    CREATED = auto()
    COMMITTED = auto()
    FILTERED = auto()
    NO_COMMIT = auto()
    WRITTEN_AGAIN = auto()
    OLDER = auto()


WHY_SKIPPED = {
    Skipped.CREATED: "created since",
    Skipped.WRITTEN_AGAIN: "deleted at that time, and written anew since",
    Skipped.OLDER: "older than the snapshot, so it was ignored or somewhere else then",
    Skipped.COMMITTED: "committed differently on this branch; a rewind to that version writes these too",
    Skipped.SECRET: "may hold secrets, which are never copied",
    Skipped.TOO_LARGE: "too large to keep",
    Skipped.TOO_MANY: "beyond the limit of one snapshot",
    Skipped.NO_TIME: "not reached before the hook's deadline",
    Skipped.IGNORED: "ignored by git, so not kept",
    Skipped.NOT_A_FILE: "a symlink, a submodule or no regular file",
    Skipped.NOT_ENTERED: "another repository, or a folder of installed packages",
    Skipped.UNREADABLE: "could not be read",
    Skipped.FILTERED: "needs a git filter, which is never run; `git restore` runs it",
    Skipped.NO_COMMIT: "not in the snapshot, and the commit that it names is not known here",
}


class SnapshotFile(NamedTuple):
    """One file's content and mode in a snapshot."""

    blob: str | None = None
    """None if there was no such file."""
    mode: int | None = None
    executable: bool | None = None
    """The executable bit, where the whole mode is not known."""


class Snapshot(NamedTuple):
    """The work files at one time."""

    files: Mapping[str, SnapshotFile]
    skipped: Mapping[str, Skipped] = MappingProxyType({})
    commit: str | None = None
    """If it is known, every file that is not named here was as this commit has it."""
    copies: Mapping[str, list[str]] = MappingProxyType({})
    """Older contents of cited files, to which the lines that an update left still refer."""
    is_of_whole_tree: bool = False
    """False if it holds only the few files that a restore has overwritten."""
    names_all: bool = False
    """Where there was no commit: whether a file that is not named here did not exist."""

    @property
    def file_count(self) -> int:
        return sum(kept.blob is not None for kept in self.files.values())

    def blobs_of(self, path: str) -> list[str]:
        """Return a file's blob and its older copies."""
        blob = self.files.get(path, SnapshotFile()).blob
        return [*([blob] if blob else []), *self.copies.get(path, ())]


def put_snapshot(store: Store, snapshot: Snapshot, *, durable: bool = False) -> str:
    """Store a snapshot and return its name.

    Its list of files is split into parts by path, so that it shares most of them with the snapshot before.
    """
    entries = {path: to_json(kept) for path, kept in snapshot.files.items()}
    entries |= {path: {"skipped": why} for path, why in snapshot.skipped.items()}
    parts: list[Json] = [{} for _ in range(isqrt(len(entries)))]
    for path, entry in entries.items():
        parts[zlib.crc32(path.encode("utf-8", "surrogatepass")) % len(parts)][path] = entry

    def put(value: Json) -> str:
        return store.put_blob(json.dumps(value, sort_keys=True, separators=(",", ":")).encode(), durable=durable)

    top = {"format": FORMAT, "commit": snapshot.commit, "whole": snapshot.is_of_whole_tree}
    top |= {"all": True} if snapshot.names_all else {}
    return put(top | {"copies": dict(snapshot.copies), "parts": [put(part) for part in parts if part]})


def get_snapshot(store: Store, name: str | None) -> Snapshot | None:
    """Read a snapshot, or return None if any part of it is missing. The name may come from any header."""
    if old := store.old_snapshots.get(name or ""):
        files = {
            path: SnapshotFile(blob, executable=path in old.executable or None) for path, blob in old.files.items()
        }
        return Snapshot(files, is_of_whole_tree=bool(old.baselines))
    try:
        top = _read(store, name)
        entries = {path: entry for part in top["parts"] for path, entry in _read(store, part).items()}
        files = {path: SnapshotFile(**entry) for path, entry in entries.items() if "skipped" not in entry}
        skipped = {path: Skipped(entry["skipped"]) for path, entry in entries.items() if "skipped" in entry}
        return Snapshot(files, skipped, top["commit"], top["copies"], top["whole"], top.get("all", False))
    except (ValueError, KeyError, TypeError):
        return None


def blobs_in(store: Store, name: str, known: set[str]) -> Iterator[str]:
    """Yield the blobs that a snapshot is made of, except for the files of a part that is `known`."""
    if old := store.old_snapshots.get(name):
        yield from filter(None, old.files.values())
        return
    try:
        top = _read(store, name)
        yield from (name, *top["parts"], *(blob for blobs in top["copies"].values() for blob in blobs))
    except (ValueError, KeyError, TypeError):
        return
    for part in set(top["parts"]) - known:
        entries: Json = json.loads(store.blob(part) or b"{}")
        yield from (entry["blob"] for entry in entries.values() if "blob" in entry)


def copy_from_related(store: Store, name: str) -> None:
    """Copy a snapshot that only another store of the repository has, so that it outlives that store."""
    if store.own_blob(name) is None:
        store.copy_blobs(reversed(list(blobs_in(store, name, set()))))  # its own name last


def _read(store: Store, name: str | None) -> Json:
    entry: Json = json.loads(store.blob(name) or b"")
    return entry
