"""Removing versions for good, as when one holds a secret."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..claims.past.revisions import wording_of
from ..disk import scan
from ..errors import UsageError
from ..store.drafts import FILE_NAME
from ..store.erasing import blobs_of, erase_blobs, erase_derived, history_to_rewrite
from ..store.store import Store
from ..store.versions import Version
from ..workspace.files import read_if_possible
from ..workspace.view import Workspace
from .catalog import Catalog
from .history import read_history, version_of
from .tidy import transaction

_SHORTEST_TEXT = 4
_RECORDS = ("journal", "notes", "drafts", "trash")
"""The store's folders whose files may quote a note or a conversation."""


class Purge(NamedTuple):
    """What is to be removed."""

    versions: list[Version]
    blobs: set[str]
    records: list[Path]
    left: list[str]
    """The user's own files that still hold the text, and that are not changed."""


def plan_by_id(workspace: Workspace, ids: list[str]) -> Purge:
    """Those versions, any others with the same text, and the content that only they hold."""
    history = read_history(workspace)
    named = [version_of(workspace, each, history=history) for each in ids]
    texts = {version.text for version in named} - {None}
    versions = [each for each in history.versions if each in named or each.text in texts]
    kept = blobs_of(workspace.store, (each for each in history.versions if each not in versions))
    return Purge(versions, blobs_of(workspace.store, versions) - kept, [], [])


def plan_by_text(workspace: Workspace, text: str) -> Purge:
    """Every version whose text or work files hold the text, and every other copy of it in the store."""
    if len(text) < _SHORTEST_TEXT:
        raise UsageError(f"Give a text of at least {_SHORTEST_TEXT} characters.")
    store, history, holds = workspace.store, read_history(workspace), _finder(text)
    names = {entry.name for folder in store.blob_folders for entry in scan(folder)}
    blobs = {name for name in names if holds(store.blob(name) or b"")}
    versions = [each for each in history.versions if text in each.summary or blobs & blobs_of(store, [each])]
    files = [file for file in _record_files(store) if holds(file.read_bytes())]
    catalog = Catalog(workspace)
    notes = [each.path for each in (*catalog.checkpoints, *catalog.archived)]
    left = [path for path in notes if holds(read_if_possible(workspace.root, path) or b"")]
    drafts = [file for file in files if file.name == FILE_NAME]
    return Purge(versions, blobs, [file for file in files if file not in drafts], left + list(map(str, drafts)))


def purge(workspace: Workspace, plan: Purge, text: str | None = None) -> None:
    store, ids = workspace.store, {version.id for version in plan.versions}
    with transaction(workspace):
        history = history_to_rewrite(store)
        if ids:
            store.log.rewrite(history._replace(versions=[each for each in history.versions if each.id not in ids]))
        erase_blobs(store, plan.blobs)
        for file in plan.records:
            file.unlink(missing_ok=True)
        if text and text in ((state := store.state()).failed_command or ""):
            store.set_state(state._replace(failed_command=None, failed_at=0))
    with store.lock():  # after the transaction, whose collection of garbage fills the parse cache
        erase_derived(store, [] if text else {version.path for version in plan.versions if version.path})


def _finder(text: str) -> Callable[[bytes], bool]:
    """Finds the text as files and JSON spell it, and as the record of a note's wording does."""
    spellings = {text, json.dumps(text)[1:-1]}
    wanted = {each.encode(codec, "replace") for each in spellings for codec in ("utf-8", "utf-16-le", "utf-16-be")}
    wording = json.dumps(wording_of(text))[1:-1].encode()

    def holds(content: bytes) -> bool:
        is_in_wording = len(wording) >= _SHORTEST_TEXT and b'"wording": ' in content and wording in content
        return is_in_wording or any(each in content for each in wanted)

    return holds


def _record_files(store: Store) -> Iterator[Path]:
    return (file for folder in _RECORDS for file in (store.folder / folder).rglob("*") if file.is_file())
