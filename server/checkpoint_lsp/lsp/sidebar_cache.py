"""The last check of each of a folder's checkpoints, for a side bar.

Checking all of them can take many seconds. So a look compares the changed files at once, and then makes only as many of
the full checks that are owed as fit into a moment. The client is told to look again until none is left.
"""

import asyncio
import time
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from ..actions.check.check import check_text, with_files_compared
from ..actions.check.record_baselines import check_and_record
from ..actions.resume.listing import overview
from ..actions.resume.unsaved_work import JournalSummary
from ..actions.save.open_draft import Buffers, edited_draft
from ..actions.select.catalog import Catalog
from ..briefing.model import ListedCheckpoint, Unsaved
from ..clock import now
from ..fs.read import modified
from ..note.model import Checkpoint
from ..rules.model import Checked
from ..workspace.workspace import Workspace

_MOMENT = 0.3


class SidebarSnapshot(NamedTuple):
    branch: str | None
    entries: list[ListedCheckpoint]
    """The archived ones, then the others. Each kind has the oldest first."""
    unchecked: set[str]
    """The paths of those of which only the words have been read so far."""
    unsaved: list[Unsaved]
    has_draft: bool
    history_changed: float


class SidebarCache:
    def __init__(self) -> None:
        self.is_wanted = False
        self.checks: dict[str, Checked] = {}
        self.owed: set[str] = set()
        self._touched: set[str] = set()
        self._is_all_touched = False
        self._lock = asyncio.Lock()

    def touch(self, paths: Iterable[str]) -> None:
        """These files have changed."""
        if self.is_wanted:
            self._touched.update(paths)

    def touch_all(self) -> None:
        self._is_all_touched = True

    async def look(self, workspace: Workspace, drafts: Buffers) -> SidebarSnapshot:
        """What is touched meanwhile is left for the next look."""
        self.is_wanted = True
        async with self._lock:
            touched, owed = self._touched, {*self.owed, *(self.checks if self._is_all_touched else ())}
            self._touched, self._is_all_touched = set(), False
            catalog = Catalog(workspace)
            self.checks, self.owed = await asyncio.to_thread(_brought_up_to_date, catalog, self.checks, touched, owed)
            return await asyncio.to_thread(_look, catalog, self.checks, drafts)


def _brought_up_to_date(
    catalog: Catalog, earlier: dict[str, Checked], touched: set[str], owed: set[str]
) -> tuple[dict[str, Checked], set[str]]:
    """The checks, and the paths whose full check is still owed."""
    began, checks = time.monotonic(), {}
    present = {checkpoint.path: checkpoint for checkpoint in catalog.checkpoints}
    workspace = catalog.workspace.for_checking(present)
    deadline = began + max(_MOMENT, 3 * (time.monotonic() - began))  # with very many, listing them is dear too
    for path, checkpoint in present.items():
        last = earlier.get(path)
        if last and _is_same(last.checkpoint, checkpoint):
            checks[path] = with_files_compared(workspace, last, touched)
            if checks[path] is not last or (checkpoint.header.parent and present.keys() != earlier.keys()):
                owed = owed | {path}
    due = sorted((path for path in reversed(present) if path in owed or path not in checks), key=checks.__contains__)
    while due:
        path = due.pop(0)
        checks[path] = check_and_record(workspace, present[path])
        if time.monotonic() > deadline:
            break
    return {path: checks[path] for path in present if path in checks}, set(due)


def _look(catalog: Catalog, checks: dict[str, Checked], drafts: Buffers) -> SidebarSnapshot:
    def last_check(workspace: Workspace, checkpoint: Checkpoint) -> Checked:
        last = checks.get(checkpoint.path)
        return replace(last, now=now()) if last else Checked(checkpoint, now())

    workspace, live = catalog.workspace, list(overview(catalog, last_check))
    archived = [
        ListedCheckpoint(check_text(workspace, each), catalog.when(each), None, False) for each in catalog.archived
    ]
    latest = next((entry.checked.checkpoint for entry in live if entry.is_latest), None)
    has_journals, log = workspace.store.journals.last_written(), workspace.store.log.file
    return SidebarSnapshot(
        branch=workspace.git.branch,
        entries=[*sorted(archived, key=lambda entry: entry.when), *live],
        unchecked={checkpoint.path for checkpoint in catalog.checkpoints} - checks.keys(),
        unsaved=JournalSummary(Catalog(workspace.refreshed()), latest).unsaved() if has_journals else [],
        has_draft=edited_draft(workspace, drafts) is not None,
        history_changed=modified(log.parent, log.name),
    )


def _is_same(old: Checkpoint, new: Checkpoint) -> bool:
    return (old.source.text, old.found) == (new.source.text, new.found)
