"""The store's limits. Only commands that write collect garbage, and they hold the lock."""

import os
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import takewhile
from pathlib import Path

from ..fs.read import scan
from ..notices import notify
from ..text.display import plural
from . import cache
from .drafts import Drafts
from .erasing import blobs_of, erase_blobs
from .snapshots import blobs_in
from .store import Store
from .versions import AUTOMATIC, BY_HOOKS, Dropped, Version, VersionEvent, VersionHistory

MAX_STORE = 256 * 1024 * 1024
KEPT_DAYS = 30

_SHRINK_TO = 0.9
"""A store that is too large shrinks to this share of the limit, so that not every later write has to collect."""


def expiry_time() -> float:
    """Return the time before which a version has expired."""
    return time.time() - KEPT_DAYS * 86400


def collect_garbage(
    store: Store, history: VersionHistory, needed: Collection[str], exists: Callable[[str], bool]
) -> int:
    """Drop what has expired, then the least important versions until the store fits. Return the size left.

    `needed` are the snapshots that checkpoints name, and `exists` says whether a checkpoint's file exists.
    """
    expired = expiry_time()
    if history.has_later_format:  # what those versions are made of is unknown
        return 0
    _drop_records(store, exists, expired)
    live = [each for each in history.versions if each.kept_since > expired or _is_needed(each, needed)]
    space = _Space(store)
    kept = _versions_that_fit(space, history, live, needed, _baseline_blobs(store, expired))
    if len(kept) < len(history.versions):  # first, so that no version is ever listed without its content
        versions = [version for version in history.versions if version.id in kept]
        store.log.rewrite(VersionHistory(versions, _dropped(history, [each for each in live if each.id not in kept])))
    if lost := sum(each.event not in AUTOMATIC and each.id not in kept for each in live):
        notify(f"The store is full, so {plural(lost, 'older version')} that you saved or deleted had to go.")
    space.remove_unkept()
    return space.used


def drop_expired_turns(store: Store) -> None:
    """Remove the hooks' snapshots from the store of another workspace, once the newest of them has expired."""
    expired, last = expiry_time(), store.log.last_of(*BY_HOOKS)
    if last is None or last.time > expired:
        return
    with store.lock(seconds=0):
        history = store.log.read()
        if not history.has_later_format:
            old = [each for each in history.versions if each.event in BY_HOOKS and each.time <= expired]
            ids = {each.id for each in old}
            kept = [each for each in history.versions if each.id not in ids]
            store.log.rewrite(history._replace(versions=kept))
            erase_blobs(store, blobs_of(store, old) - blobs_of(store, kept) - set(_baseline_blobs(store, 0)))


def _is_needed(version: Version, needed: Collection[str]) -> bool:
    """Whether a checkpoint needs the version. A turn expires even if it has the same files as a checkpoint."""
    return version.snapshot in needed and version.event not in BY_HOOKS


class _Space:
    """Which blobs and snapshots stay, and the room that they take."""

    def __init__(self, store: Store) -> None:
        self._store, self.used = store, 0
        self._sizes = {entry.name: entry.stat().st_size for entry in scan(store.blob_folder)}
        self._room = MAX_STORE if sum(self._sizes.values()) <= MAX_STORE else MAX_STORE * _SHRINK_TO
        self._blobs, self._snapshots = set[str](), set[str]()

    def keep_version(self, version: Version, *, always: bool = False) -> bool:
        return self.keep(version.text, version.snapshot, version.header_snapshot, always=always)

    def keep(self, blob: str | None, *snapshots: str | None, always: bool = False) -> bool:
        """Keep a blob and the snapshots' blobs if there is room for them, and return whether there was."""
        blobs, new = {blob} if blob else set(), set(filter(None, snapshots)) - self._snapshots
        for snapshot in new:
            blobs.update(blobs_in(self._store, snapshot, self._blobs))
        cost = sum(self._sizes.get(name, 0) for name in blobs - self._blobs)
        if cost and self.used + cost > self._room and not always:
            return False
        self.used += cost
        self._blobs |= blobs
        self._snapshots |= new
        return True

    def remove_unkept(self) -> None:
        for name in self._store.old_snapshots.all().keys() - self._snapshots:
            self._store.old_snapshots.remove(name)
        for name in self._sizes.keys() - self._blobs:
            os.unlink(self._store.blob_folder / name)


def _versions_that_fit(
    space: _Space, history: VersionHistory, live: list[Version], needed: Collection[str], baseline_blobs: Iterator[str]
) -> set[str]:
    """Return the ids of the versions that stay. What a user saved or deleted gets room before automatic versions."""
    kept, newest_first = set[str](), live[::-1]
    users = [each for each in newest_first if each.event not in AUTOMATIC]
    automatic = [each for each in newest_first if each.event in AUTOMATIC]

    def keep(versions: Iterable[Version], *, always: bool = False) -> None:
        kept.update(each.id for each in versions if space.keep_version(each, always=always))

    if history.last_restore:
        keep([history.last_restore], always=True)
        space.keep(None, history.last_restore.target, always=True)
    keep([each for each in newest_first[:1] if each.event not in AUTOMATIC], always=True)
    for version in users:  # texts are small, and must not give way to another version's files
        space.keep(version.text)
    keep(each for each in users if each.snapshot in needed)
    for snapshot in set(needed) - {each.snapshot for each in automatic}:
        space.keep(None, snapshot)
    keep(users)
    for blob in baseline_blobs:
        space.keep(blob)
    last_turns = [each for each in automatic if each.event is VersionEvent.TURN][:2]  # "undo that" is a turn itself
    keep([*newest_first[:1], *last_turns], always=True)
    keep(each for each in automatic if each.snapshot in needed)
    kept.update(each.id for each in takewhile(space.keep_version, automatic))
    return kept


def _dropped(history: VersionHistory, now_dropped: list[Version]) -> Dropped | None:
    if not now_dropped:
        return history.dropped
    count, until = history.dropped or (0, 0.0)
    return Dropped(count + len(now_dropped), max(until, *(version.time for version in now_dropped)))


def _drop_records(store: Store, exists: Callable[[str], bool], expired: float) -> None:
    for folder in (store.conversations.folder, store.folder / cache.FOLDER, store.folder / "views"):
        for file in _untouched_since(folder, expired):
            os.unlink(file)
    Drafts(store).forget_discarded(expired)
    for file in _untouched_since(store.note_records.folder, expired):
        record = store.note_records.get(file.name.removesuffix(".json"))
        if record is None or not exists(record.path):
            os.unlink(file)


def _untouched_since(folder: Path, cutoff: float) -> list[os.DirEntry[str]]:
    return [entry for entry in scan(folder) if entry.stat().st_mtime < cutoff]


def _baseline_blobs(store: Store, expired: float) -> Iterator[str]:
    """Yield the blobs that stored baselines name, which serve the diff of a note with no header."""
    for record in store.note_records.all().values():
        recently_dropped = [stored for stored in record.dropped if stored.time > expired]
        yield from (stored.blob for stored in (*record.current, *recently_dropped) if stored.blob)
