"""The last check of each of a folder's checkpoints, for a side bar. A change renews only what it touches."""

import asyncio
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from ..actions.catalog import Catalog
from ..actions.check import check_text, now
from ..actions.open_draft import Buffers, edited_draft
from ..actions.overview import Entry, overview
from ..actions.record import check_and_record
from ..actions.unsaved import Work
from ..briefing.model import Unsaved
from ..document.model import Checkpoint
from ..rules.model import Checked
from ..workspace.files import modified
from ..workspace.view import Workspace
from .cited import cited_paths


class Look(NamedTuple):
    branch: str | None
    entries: list[Entry]
    """The archived ones, then the others. Each kind has the oldest first."""
    unsaved: list[Unsaved]
    has_draft: bool
    history_changed: float


class Roster:
    def __init__(self) -> None:
        self.is_wanted = False
        self.checks: dict[str, Checked] = {}
        self._touched: set[str] = set()
        self._is_all_touched = False
        self._lock = asyncio.Lock()

    def touch(self, paths: Iterable[str]) -> None:
        """These files have changed."""
        if self.is_wanted:
            self._touched.update(paths)

    def touch_all(self) -> None:
        self._is_all_touched = True

    async def look(self, workspace: Workspace, drafts: Buffers) -> Look:
        """What is touched meanwhile is left for the next look."""
        self.is_wanted = True
        async with self._lock:
            touched, checks = self._touched, {} if self._is_all_touched else self.checks
            self._touched, self._is_all_touched = set(), False
            self.checks = {
                path: each for path, each in checks.items() if touched.isdisjoint({path, *cited_paths(each)})
            }
            look = await asyncio.to_thread(_look, workspace, self.checks, drafts)
            self.checks = {each.checked.checkpoint.path: each.checked for each in look.entries if each.number}
            return look


def _look(workspace: Workspace, earlier: dict[str, Checked], drafts: Buffers) -> Look:
    def check(workspace: Workspace, checkpoint: Checkpoint) -> Checked:
        last = earlier.get(checkpoint.path)
        if last and _is_same(last.checkpoint, checkpoint) and not checkpoint.header.parent:
            return replace(last, now=now())
        return check_and_record(workspace, checkpoint)

    catalog = Catalog(workspace)
    live = list(overview(catalog, check))
    archived = [Entry(check_text(workspace, each), catalog.when(each), None, False) for each in catalog.archived]
    latest = next((entry.checked.checkpoint for entry in live if entry.is_latest), None)
    unsaved = Work(Catalog(workspace.again()), latest).unsaved() if workspace.store.journals.last_written() else []
    entries = [*sorted(archived, key=lambda entry: entry.when), *live]
    has_draft, log = edited_draft(workspace, drafts) is not None, workspace.store.log.file
    return Look(workspace.git.branch, entries, unsaved, has_draft, modified(log.parent, log.name))


def _is_same(old: Checkpoint, new: Checkpoint) -> bool:
    return (old.source.text, old.found) == (new.source.text, new.found)
