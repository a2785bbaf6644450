"""What a side bar shows of one folder."""

from dataclasses import replace
from typing import NamedTuple

from ..actions.check.check import check_text
from ..actions.conversations.overview import recent_work
from ..actions.resume.lost_notes import LostNote, lost_notes
from ..actions.save.open_draft import Buffers, unsaved_draft
from ..actions.select.catalog import Catalog
from ..briefing.conversation_model import ConversationWork
from ..briefing.model import ListedCheckpoint
from ..clock import now
from ..fs.read import modified
from ..store.drafts import DraftRecord
from ..workspace.workspace import Workspace
from .notes import Notes

_MOST_CONVERSATIONS = 5


class Sidebar(NamedTuple):
    branch: str | None
    entries: list[ListedCheckpoint]
    """The archived notes, then the others. Each kind has the oldest first."""
    unchecked: frozenset[str]
    """The paths of the notes that have only been parsed so far."""
    unsaved: list[ConversationWork]
    lost: list[LostNote]
    draft: DraftRecord | None
    history_changed: float


def live_entries(notes: Notes) -> list[ListedCheckpoint]:
    """Return the listed notes with their last checks, oldest first."""
    return [
        ListedCheckpoint(replace(notes.checks[path], now=now()), when, number, path == notes.latest)
        for number, (path, when) in enumerate(notes.listed.items(), 1)
    ]


def read_sidebar(
    workspace: Workspace, live: list[ListedCheckpoint], unchecked: frozenset[str], drafts: Buffers
) -> Sidebar:
    """Add what is read from disk each time: the archive, unsaved work, lost notes and the draft."""
    catalog = Catalog(workspace)
    archived = [
        ListedCheckpoint(check_text(workspace, each), catalog.when(each), None, False) for each in catalog.archived
    ]
    latest = next((entry.checked.checkpoint for entry in live if entry.is_latest), None)
    log = workspace.store.log.file
    works = recent_work(Catalog(workspace.refreshed()), latest, for_agent=False).unfinished
    return Sidebar(
        branch=workspace.git.branch,
        entries=[*sorted(archived, key=lambda entry: entry.when), *live],
        unchecked=unchecked,
        unsaved=[work for work in works if work.task or work.unsaved_paths or work.digest.todos][:_MOST_CONVERSATIONS],
        lost=lost_notes(catalog),
        draft=unsaved_draft(workspace, drafts),
        history_changed=modified(log.parent, log.name),
    )
