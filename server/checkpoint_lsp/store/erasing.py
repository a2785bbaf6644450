"""Removing content from the store on request, before it would expire. The caller holds the lock."""

import shutil
from collections.abc import Callable, Iterable

from ..errors import CheckpointError
from ..fs.read import scan
from ..text.digest import digest
from . import cache
from .snapshots import blobs_in
from .store import Store
from .versions import Version, VersionHistory


def history_to_rewrite(store: Store) -> VersionHistory:
    """Read the history. Refuses one with lines of a later format, which a rewrite would lose."""
    history = store.log.read()
    if history.has_later_format:
        raise CheckpointError("Nothing was removed, since the history has versions of a newer format.")
    return history


def blobs_of(store: Store, versions: Iterable[Version]) -> set[str]:
    """Return the blobs of the versions' texts, snapshots and work files."""
    blobs = set[str]()
    for version in versions:
        blobs.update(filter(None, [version.text]))
        for snapshot in filter(None, (version.snapshot, version.header_snapshot)):
            blobs.update(list(blobs_in(store, snapshot, blobs)))
    return blobs


def erase_blobs(store: Store, names: Iterable[str]) -> None:
    for name in names:
        for folder in (store.blob_folder, store.old_blob_folder):
            (folder / name).unlink(missing_ok=True)


def erase_derived(store: Store, paths: Iterable[str]) -> None:
    """Remove the parse cache, the texts that were shown to an editor, and the records of the notes at `paths`."""
    for folder in (cache.FOLDER, "views"):
        if (store.folder / folder).exists():
            shutil.rmtree(store.folder / folder)
    for path in paths:
        store.note_records.remove(digest(path))


def erase_store(store: Store) -> None:
    """Remove a whole store. The owner record goes last, so that a removal which is killed is resumed later."""
    store.log.file.unlink(missing_ok=True)
    for entry in scan(store.folder):
        if entry.is_dir(follow_symlinks=False):
            shutil.rmtree(entry)
    shutil.rmtree(store.folder)


def rewrite_texts(store: Store, change: Callable[[bytes], bytes]) -> set[str]:
    """Change the versions' texts, keeping their ids and work files. Return the paths of those that changed."""
    history, renamed, paths = history_to_rewrite(store), dict[str | None, str](), set[str]()
    for version in history.versions:
        if (old := store.own_blob(version.text)) and (new := change(old)) != old:
            renamed[version.text] = store.put_blob(new, durable=True)
            paths.add(version.path or "")
    if renamed:
        versions = [
            each._replace(text=renamed.get(each.text, each.text), previous=renamed.get(each.previous, each.previous))
            for each in history.versions
        ]
        store.log.rewrite(history._replace(versions=versions))
        erase_blobs(store, filter(None, renamed))
    return paths
