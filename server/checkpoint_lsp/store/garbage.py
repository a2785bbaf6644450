"""The store's limits. Only commands that write collect garbage, and they hold the lock."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ..disk import scan
from . import cache
from .records import Snapshot
from .store import Store

MAX_STORE = 256 * 1024 * 1024
MAX_TRASH = 100
KEPT_DAYS = 30


def collect_garbage(store: Store, in_use: set[str], branch: str | None, exists: Callable[[str], bool]) -> None:
    """Drop what nothing needs, then the oldest snapshots until the store fits.

    `in_use` names the snapshots of the checkpoints on this `branch`, and `exists` says whether a checkpoint does.
    """
    expired = time.time() - KEPT_DAYS * 86400
    with suppress(OSError):
        _empty_trash(store, expired)
        for folder in (store.conversations.folder, store.folder / cache.FOLDER, store.folder / "views"):
            for file in _untouched_since(folder, expired):
                os.unlink(file)
        for file in _untouched_since(store.sightings.folder, expired):
            sightings = store.sightings.get(file.name.removesuffix(".json"))
            if sightings is None or not exists(sightings.path):
                os.unlink(file)
        _drop_snapshots_and_blobs(store, in_use, branch, expired)


class _Blobs:
    """Which blobs stay, and how much room is left for more."""

    def __init__(self, store: Store, kept: set[str]) -> None:
        self.sizes = {entry.name: entry.stat().st_size for entry in scan(store.folder / "blobs")}
        self.kept, self._room = kept, MAX_STORE

    def fit(self, names: set[str]) -> bool:
        return self._cost(names) <= self._room

    def keep(self, names: set[str]) -> None:
        self._room -= self._cost(names)
        self.kept |= names

    def _cost(self, names: set[str]) -> int:
        return sum(self.sizes.get(name, 0) for name in names - self.kept)


def _empty_trash(store: Store, expired: float) -> None:
    newest_first = sorted(store.trash.all().items(), key=lambda pair: -pair[1].time)
    for number, (key, discarded) in enumerate(newest_first):
        if number >= MAX_TRASH or discarded.time < expired:
            store.trash.remove(key)


def _untouched_since(folder: Path, moment: float) -> list[os.DirEntry[str]]:
    return [entry for entry in scan(folder) if entry.stat().st_mtime < moment]


def _drop_snapshots_and_blobs(store: Store, in_use: set[str], branch: str | None, expired: float) -> None:
    trash, undo, snapshots = store.trash.all().values(), store.undo(), store.snapshots.all()
    needed = in_use | {discarded.snapshot for discarded in trash}
    blobs = _Blobs(store, {discarded.blob for discarded in trash})
    for key in (undo.snapshot, undo.restored) if undo else ():
        if key in snapshots:
            blobs.keep(_blobs_of(snapshots.pop(key)))
    for key, snapshot in sorted(snapshots.items(), key=lambda pair: -pair[1].time):
        may_be_needed_elsewhere = snapshot.branch not in (None, branch) and snapshot.time > expired
        if (key in needed or may_be_needed_elsewhere) and blobs.fit(_blobs_of(snapshot)):
            blobs.keep(_blobs_of(snapshot))
        else:
            store.snapshots.remove(key)
    _keep_sighted_files(store, blobs, expired)
    for name in blobs.sizes.keys() - blobs.kept:
        (store.folder / "blobs" / name).unlink(missing_ok=True)


def _keep_sighted_files(store: Store, blobs: _Blobs, expired: float) -> None:
    """These copies only serve a diff, so they get what room is left."""
    for sightings in store.sightings.all().values():
        recently_dropped = [sighting for sighting in sightings.dropped if sighting.time > expired]
        for sighting in (*sightings.current, *recently_dropped):
            if sighting.blob and blobs.fit({sighting.blob}):
                blobs.keep({sighting.blob})


def _blobs_of(snapshot: Snapshot) -> set[str]:
    return {blob for blob in (*snapshot.files.values(), *snapshot.baselines) if blob}
