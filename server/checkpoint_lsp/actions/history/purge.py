"""Removing versions for good, as when one holds a secret."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ...analysis.line_identity import wording_of
from ...errors import UsageError
from ...fs.read import read_if_possible, scan
from ...store.drafts import FILE_NAME
from ...store.erasing import blobs_of, erase_blobs, erase_derived, history_to_rewrite
from ...store.store import Store
from ...store.versions import Version
from ...workspace.workspace import Workspace
from ..select.catalog import Catalog
from .query import read_history, version_of
from .transaction import transaction

_SHORTEST_TEXT = 4
_RECORDS = ("journal", "notes", "drafts", "trash")
"""The store's folders whose files may quote a note or a conversation."""


class PurgePlan(NamedTuple):
    """What is to be removed, from this work tree's store and from those of removed work trees."""

    versions: list[Version]
    blobs: dict[Store, set[str]]
    records: list[Path]
    left: list[str]
    """The user's own files that still hold the text, which a purge does not change."""


def plan_by_id(workspace: Workspace, ids: list[str]) -> PurgePlan:
    """Plan to remove those versions, any others with the same text, and the content that only they hold."""
    history = read_history(workspace)
    named = [version_of(workspace, each, history=history) for each in ids]
    texts, wanted = {version.text for version in named} - {None}, {version.id for version in named}
    versions, blobs = dict[str, Version](), {}
    for store in _stores(workspace):
        listed = store.log.read().versions
        removed = {each.id: each for each in listed if each.id in wanted or each.text in texts}
        blobs[store] = blobs_of(store, removed.values()) - blobs_of(
            store, (each for each in listed if each.id not in removed)
        )
        versions |= removed
    return PurgePlan(list(versions.values()), blobs, [], [])


def plan_by_text(workspace: Workspace, text: str) -> PurgePlan:
    """Plan to remove every version whose text or work files hold the text, and every other copy in the store."""
    if len(text) < _SHORTEST_TEXT:
        raise UsageError(f"Give a text of at least {_SHORTEST_TEXT} characters.")
    read_history(workspace)  # which migrates an old store
    versions, blobs, files, holds = dict[str, Version](), {}, list[Path](), _finder(text)
    for store in _stores(workspace):
        names = {entry.name for folder in (store.blob_folder, store.old_blob_folder) for entry in scan(folder)}
        blobs[store] = {name for name in names if holds(store.own_blob(name) or b"")}
        listed = store.log.read().versions
        versions |= {each.id: each for each in listed if text in each.summary or blobs[store] & blobs_of(store, [each])}
        files += [file for file in _record_files(store) if holds(file.read_bytes())]
    catalog = Catalog(workspace)
    notes = [each.path for each in (*catalog.checkpoints, *catalog.archived)]
    left = [path for path in notes if holds(read_if_possible(workspace.root, path) or b"")]
    drafts = [file for file in files if file.name == FILE_NAME]
    records = [file for file in files if file not in drafts]
    return PurgePlan(list(versions.values()), blobs, records, left + list(map(str, drafts)))


def purge(workspace: Workspace, plan: PurgePlan, text: str | None = None) -> None:
    """Carry out the plan. `text` is the one that it was made for, if any."""
    ids = {version.id for version in plan.versions}
    for store, blobs in plan.blobs.items():
        with transaction(workspace) if store is workspace.store else store.lock():
            history = history_to_rewrite(store)
            if any(each.id in ids for each in history.versions):
                store.log.rewrite(history._replace(versions=[each for each in history.versions if each.id not in ids]))
            erase_blobs(store, blobs)
            for file in plan.records:
                if file.is_relative_to(store.folder):
                    file.unlink(missing_ok=True)
            if text:
                store.set_state(store.state())  # drops the failed command that an earlier release stored there
        with store.lock():  # after the transaction, whose collection of garbage fills the parse cache
            erase_derived(store, [] if text else {version.path for version in plan.versions if version.path})


def _stores(workspace: Workspace) -> list[Store]:
    """Return the stores to purge. This work tree's is last, as collecting its garbage adopts others' versions."""
    return [*workspace.store.orphans, workspace.store]


def _finder(text: str) -> Callable[[bytes], bool]:
    """Return a test for the text as files, JSON and the record of a note's wording spell it."""
    spellings = {text, json.dumps(text)[1:-1]}
    wanted = {each.encode(codec, "replace") for each in spellings for codec in ("utf-8", "utf-16-le", "utf-16-be")}
    wording = json.dumps(wording_of(text))[1:-1].encode()

    def holds(content: bytes) -> bool:
        is_in_wording = len(wording) >= _SHORTEST_TEXT and b'"wording": ' in content and wording in content
        return is_in_wording or any(each in content for each in wanted)

    return holds


def _record_files(store: Store) -> Iterator[Path]:
    return (file for folder in _RECORDS for file in (store.folder / folder).rglob("*") if file.is_file())
