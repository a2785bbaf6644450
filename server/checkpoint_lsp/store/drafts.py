"""Each branch's draft: a file for the editor to open, and a record of what it was made from."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..fs.read import scan
from ..text.digest import digest
from .owner import Owner
from .records import Json, from_json
from .store import Store, Table

FILE_NAME = "CHECKPOINT_DRAFT.md"

_FOLDER = "drafts"
_DISCARDED = "-discarded"


class DraftRecord(NamedTuple):
    """What a draft was made from."""

    root: str
    branch: str | None
    path: str | None
    """The checkpoint that it continues. None if its own text gives the name."""
    base: str
    """That checkpoint's text, without the header, when the draft was made."""
    offered: str
    """The digest of the draft before anyone had edited it."""
    discarded: str | None = None
    """The draft's text, in the record of a discarded one."""
    is_chosen: bool = False
    """Whether the user chose its checkpoint or its conversation, so that its save covers no other conversation."""
    conversation: str | None = None
    """The key of the conversation that it was filled from."""
    conversation_time: float = 0
    """When that one had last been active."""
    opened: float = 0
    """When the draft was made."""


class Drafts:
    """The drafts in one store, by branch."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._records = Table(store, _FOLDER, partial(from_json, DraftRecord), _to_json)

    def file(self, branch: str | None) -> Path:
        return self._records.folder / _key(branch) / FILE_NAME

    def get(self, branch: str | None) -> DraftRecord | None:
        return self._records.get(_key(branch)) if self.file(branch).is_file() else None

    def all(self) -> list[DraftRecord]:
        """Return the drafts of all branches, newest first."""
        records = (each for each in self._records.all().values() if each.discarded is None)
        return sorted((each for each in records if self.file(each.branch).is_file()), key=lambda each: -each.opened)

    def put(self, record: DraftRecord, text: str) -> None:
        self._records.put(_key(record.branch), record)
        self._store.write_file(f"{_FOLDER}/{_key(record.branch)}/{FILE_NAME}", text.encode("utf-8", "replace"))

    def remove(self, branch: str | None) -> None:
        self._records.remove(_key(branch))
        self.file(branch).unlink(missing_ok=True)

    def remove_unedited(self) -> None:
        """Remove the drafts that nobody has edited. They hold only what was filled in, as from a journal."""
        for record in self._records.all().values():
            if record.discarded is None and self._is_unedited(record):
                with suppress(OSError):
                    self.remove(record.branch)

    def is_any_edited(self) -> bool:
        return any(
            record.discarded is None and not self._is_unedited(record) for record in self._records.all().values()
        )

    def keep_discarded(self, record: DraftRecord, text: str, branch: str | None) -> None:
        """Keep a draft's text as the last discarded one of that branch."""
        self._records.put(_discarded_key(branch), record._replace(branch=branch, discarded=text))

    def discarded(self, branch: str | None) -> DraftRecord | None:
        """Return the branch's last discarded draft."""
        return self._records.get(_discarded_key(branch))

    def forget_discarded(self, before: float) -> None:
        for entry in scan(self._records.folder):
            if entry.name.endswith(f"{_DISCARDED}.json") and entry.stat().st_mtime < before:
                os.unlink(entry)

    def _is_unedited(self, record: DraftRecord) -> bool:
        with suppress(OSError):
            return digest(self.file(record.branch).read_bytes()) == record.offered
        return not self.file(record.branch).exists()


def record_of(file: Path, open_roots: Iterable[Path]) -> DraftRecord | None:
    """Return the record of a file that is a draft, with the root that its workspace has now.

    The workspace may have moved since. If the editor has not opened it, the store's owner says whose draft this is.
    """
    if file.name == FILE_NAME:
        with suppress(OSError, ValueError, LookupError, TypeError):
            record = from_json(DraftRecord, json.loads(file.parent.with_suffix(".json").read_bytes()))
            owner = Owner.of_store(file.parents[2])
            for root in (*open_roots, Path(owner.root if owner else record.root)):
                own = Drafts(Store(root)).file(record.branch)
                if own.exists() and own.samefile(file):
                    return record._replace(root=str(root))
    return None


def root_of_draft(file: Path) -> Path | None:
    """Return the workspace in whose store a draft has this path, whether or not the draft is still there."""
    is_in_a_store = file.name == FILE_NAME and file.parent.parent.name == _FOLDER
    owner = Owner.of_store(file.parents[2]) if is_in_a_store else None
    return Path(owner.root) if owner else None


def _to_json(record: DraftRecord) -> Json:
    """Return the record's fields, without the optional ones that say nothing. `discarded` is always written."""
    defaults = {key: value for key, value in DraftRecord._field_defaults.items() if key != "discarded"}
    return {key: value for key, value in record._asdict().items() if (key, value) not in defaults.items()}


def _key(branch: str | None) -> str:
    return digest(branch or "")[:12]


def _discarded_key(branch: str | None) -> str:
    return _key(branch) + _DISCARDED
