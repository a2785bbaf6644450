"""Migrating a store of format 1: its deleted checkpoints, snapshots, undo record and baselines become versions.

The blobs are copied first, then the versions are listed, and only then is anything removed. Ids are derived from the
records, so a migration that was killed can be run again.
"""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...errors import Unreadable
from ...fs.read import modified, read_bytes, read_if_possible, scan
from ...fs.write import OWNER_ONLY
from ...store.records import from_json
from ...store.snapshots import Snapshot, SnapshotFile, get_snapshot, put_snapshot
from ...store.store import R, Store, Table
from ...store.versions import Stage, Version, VersionEvent
from ...text.digest import digest
from ...workspace.notes import located_and_archived
from ...workspace.workspace import Workspace
from .write import summary_of

_MARK = "migrated"
"""An empty file, written once the versions are listed. Some releases left the old records in place after that.

Records older than it are not listed again, since their versions may have been purged.
"""
_TRASH, _UNDO = "trash", "undo"
_UNDO_STAGES = {
    "finished": (VersionEvent.RESTORE, Stage.FINISHED),
    "restoring": (VersionEvent.RESTORE, Stage.STARTED),
    "undoing": (VersionEvent.UNDO, Stage.STARTED),
}


class _TrashRecord(NamedTuple):
    """A checkpoint's text from before it was deleted or overwritten."""

    path: str
    name: str
    time: float
    blob: str
    snapshot: str | None


class Undo(NamedTuple):
    """The record of the last file restore. Its `repr`, with the class name, is part of its version's id."""

    snapshot: str
    """The files as they were before the restore."""
    restored: str
    """The snapshot that was written over them."""
    stage: str


def needs_migration(store: Store) -> bool:
    """Whether the store has files of format 1 that no migration has removed yet."""
    return store.old_blob_folder.is_dir()


def migrate(workspace: Workspace) -> None:
    """Migrate the store if it needs that. The caller holds the lock. An unwritable store is left for later."""
    store = workspace.store
    if not needs_migration(store):
        return
    with suppress(OSError):
        for entry in scan(store.old_blob_folder):
            if entry.is_file():
                store.put_blob(Path(entry).read_bytes(), durable=True)
        since = modified(store.folder, _MARK)
        versions = [*_deleted(store, since), *_undo(store, since)]
        listed = store.log.read().versions
        versions += _saved(workspace, since, {each.snapshot for each in (*versions, *listed)})
        versions += [] if since else _baselines(workspace)
        known = {version.id for version in listed}
        new = [_with_file_count(store, version) for version in versions if version.id not in known]
        store.log.append(*sorted(new, key=lambda version: version.time))
        _make_private(store)
        store.write_file(_MARK, b"", durable=True)
        for folder in (store.folder / _TRASH, store.folder / _UNDO, store.old_blob_folder):
            if folder.exists():
                shutil.rmtree(folder)


def _deleted(store: Store, since: float) -> Iterator[Version]:
    """Yield a `delete` for each text in the trash. Format 1 does not say whether it was deleted or overwritten."""
    for key, old in _records(Table(store, _TRASH, partial(from_json, _TrashRecord)), since):
        if store.blob(old.blob) is not None:
            text = Version(_id(key, old.time), old.time, VersionEvent.DELETE, old.name, old.path, old.blob)
            yield text._replace(snapshot=old.snapshot, replaced=time.time())


def _undo(store: Store, since: float) -> Iterator[Version]:
    for _, undo in _records(Table(store, _UNDO, partial(from_json, Undo)), since):
        if (before := store.old_snapshots.get(undo.snapshot)) and undo.stage in _UNDO_STAGES:
            event, stage = _UNDO_STAGES[undo.stage]
            files = Version(_id(undo, before.time), before.time, event, snapshot=undo.snapshot, replaced=time.time())
            yield files._replace(target=undo.restored, stage=stage, summary="the files before it")


def _saved(workspace: Workspace, since: float, listed: set[str | None]) -> Iterator[Version]:
    """Yield each snapshot with the checkpoints that name it, or alone if none here does."""
    store, snapshots = workspace.store, dict(_records(workspace.store.old_snapshots, since))
    for checkpoint in located_and_archived(workspace):
        name, path = checkpoint.header.snapshot, checkpoint.path
        if name and name in snapshots:
            with suppress(Unreadable):
                text, written = store.put_blob(read_bytes(workspace.root, path)), modified(workspace.root, path)
                event = VersionEvent.AUTOSAVE if checkpoint.is_autosave else VersionEvent.SAVE
                saved = Version(_id(path, text), written, event, checkpoint.name, path, text)
                yield saved._replace(snapshot=name, summary=summary_of(checkpoint))
                listed = listed | {name}
    for name, old in snapshots.items():
        if name not in listed:
            summary = f"on {old.branch}" if old.branch else ""
            yield Version(_id(name), old.time, VersionEvent.SAVE, snapshot=name, summary=summary, replaced=time.time())


def _baselines(workspace: Workspace) -> Iterator[Version]:
    """Yield a version with the cited files of each note without a header.

    The stored copies have LF line ends whatever the files had, so a file that has CRLF now gets those.
    """
    store = workspace.store
    for record in store.note_records.all().values():
        files = {}
        for stored in record.current:
            path, content = stored.baseline.path, store.blob(stored.blob)
            if content is not None:
                has_crlf = b"\r\n" in (read_if_possible(workspace.root, path) or b"") and b"\0" not in content
                files[path] = SnapshotFile(store.put_blob(content.replace(b"\n", b"\r\n") if has_crlf else content))
        if files:
            seen, name = max(each.time for each in record.current), workspace.load(record.path).name
            cited = Version(
                _id(record.path), seen, VersionEvent.BASELINE, name, snapshot=put_snapshot(store, Snapshot(files))
            )
            yield cited._replace(summary=f"the files that {record.path} cites", replaced=time.time())


def _with_file_count(store: Store, version: Version) -> Version:
    """Return the version with its snapshot's number of files, or without a snapshot if that is gone."""
    snapshot = get_snapshot(store, version.snapshot)
    return version._replace(files=snapshot.file_count) if snapshot else version._replace(snapshot=None)


def _records(table: Table[R], since: float) -> list[tuple[str, R]]:
    return [(key, record) for key, record in table.all().items() if modified(table.folder, f"{key}.json") >= since]


def _id(*facts: object) -> str:
    return digest(repr(facts))[:8]


def _make_private(store: Store) -> None:
    for entry in scan(store.folder):
        for inner in [entry, *(scan(store.folder / entry.name) if entry.is_dir(follow_symlinks=False) else ())]:
            if not inner.is_symlink():
                with suppress(OSError):
                    os.chmod(inner.path, 0o700 if inner.is_dir() else OWNER_ONLY)
