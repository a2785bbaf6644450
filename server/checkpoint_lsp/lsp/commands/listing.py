"""The lists of checkpoints, and what a side bar shows."""

import asyncio

from ... import output, status_output
from ...actions.check.changed_files import has_pending_files
from ...actions.lines_of_work.gather import lines_of_work
from ...actions.resume.listing import overview as entries_of
from ...actions.resume.lost_notes import LostNote
from ...actions.select.catalog import Catalog
from ...actions.select.latest import is_recent
from ...briefing.citations import citations
from ...briefing.conversation_model import ConversationWork
from ...briefing.model import ListedCheckpoint
from ...briefing.page.markdown import plain_words
from ...briefing.status_rows import task_of_note
from ...clock import now
from ...output import Json
from ...rules.condition import standing_of
from ...store.drafts import Drafts
from ...text.display import plural
from ...text.format_time import age, short_age
from ...text.redaction import truncate
from ...workspace.workspace import Workspace
from ..folder import Folder
from ..sidebar import Sidebar, live_entries, read_sidebar
from ..status_rows import note_state, status_rows
from .arguments import (
    ListArguments,
    OverviewArguments,
    StatusArguments,
)
from .context import CommandContext


async def list_checkpoints(context: CommandContext, arguments: ListArguments) -> Json:
    """List every open workspace's checkpoints, with their cited files."""
    rows = []
    for folder in context.folders:
        catalog = Catalog(folder.workspace.refreshed(relist=False))
        entries = await asyncio.to_thread(list, entries_of(catalog))
        rows += [_row(folder, entry) for entry in entries]
    return output.listing(rows)


async def overview(context: CommandContext, arguments: OverviewArguments) -> Json:
    """Return all that a side bar shows. From the first call on, `checkpoint/changed` tells of any change to it."""
    return {"folders": [await _overview_of(each, arguments.fresh) for each in context.folders]}


async def status(context: CommandContext, arguments: StatusArguments) -> Json:
    """Return the work in every work tree and on other branches. `checkpoint/changed` tells when to ask again."""
    here = context.folder.uri_of("")

    def read(workspace: Workspace) -> Json:
        lines = lines_of_work(workspace, for_agent=False, whole=arguments.all)
        return status_output.status(lines) | {"rows": status_rows(lines, here, whole=arguments.all)}

    return await context.folder.status(read)


async def _overview_of(folder: Folder, fresh: bool) -> Json:
    await folder.check_all(fresh=fresh)
    notes, workspace = folder.notes, folder.workspace.refreshed(relist=False)
    live, unchecked = live_entries(notes), frozenset(notes.unchecked)
    sidebar = await asyncio.to_thread(read_sidebar, workspace, live, unchecked, notes.draft_buffers())
    return await asyncio.to_thread(_folder, folder, sidebar)


def _row(folder: Folder, entry: ListedCheckpoint) -> Json:
    checkpoint = entry.checked.checkpoint
    return output.entry(entry) | {
        "uri": folder.uri_of(checkpoint.path),
        "root": folder.uri_of(""),
        "files": [file | {"uri": folder.uri_of(file["path"])} for file in output.cited_files(entry.checked)],
        "has_snapshot": bool(checkpoint.header.snapshot),
        "recent": is_recent(entry.when),
    }


def _folder(folder: Folder, sidebar: Sidebar) -> Json:
    current = [
        entry.checked for entry in sidebar.entries if entry.is_latest and not entry.checked.checkpoint.is_autosave
    ]
    return {
        "root": folder.uri_of(""),
        "branch": sidebar.branch,
        "checkpoints": [_grouped_row(folder, entry, sidebar) for entry in reversed(sidebar.entries)],
        "unsaved": list(map(_unsaved, sidebar.unsaved)),
        "recoverable": list(map(_lost, sidebar.lost)),
        "draft": Drafts(folder.workspace.store).file(sidebar.draft.branch).as_uri() if sidebar.draft else None,
        "history_changed": sidebar.history_changed,
        "citations": [
            each._asdict() | {"uri": folder.uri_of(each.path), "note": folder.uri_of(checked.checkpoint.path)}
            for checked in current
            for each in citations(checked)
        ],
    }


def _grouped_row(folder: Folder, entry: ListedCheckpoint, sidebar: Sidebar) -> Json:
    checked, checkpoint = entry.checked, entry.checked.checkpoint
    if entry.number is None:
        group = "archived"
    elif checkpoint.found:
        group = "found"
    else:
        group = "branch" if sidebar.branch is None or checkpoint.branch in (None, sidebar.branch) else "other"
    standing, why = (
        ("checking", "It is being checked.") if checkpoint.path in sidebar.unchecked else standing_of(checked)
    )
    row = _row(folder, entry) | {"group": group, "standing": str(standing), "standing_reason": why}
    row |= {
        "title": plain_words(task_of_note(checkpoint)),
        "next_words": checkpoint.next_action and plain_words(truncate(checkpoint.next_action, 300)),
        "short_age": short_age(entry.when, now()),
        "time": entry.when.timestamp(),
    }
    row["state"] = standing if standing == "checking" else note_state(checked)
    del row["findings"]
    return row | {"can_refresh": has_pending_files(checked)}


def _unsaved(work: ConversationWork) -> Json:
    title = work.task or next(
        (each.text for each in work.digest.todos), f"{plural(len(work.unsaved_paths), 'file')} edited"
    )
    return {"title": truncate(title), "host": work.conversation.title, "age": age(work.time, now())}


def _lost(note: LostNote) -> Json:
    where = f"It went with the work tree {note.work_tree}." if note.work_tree else "It is no longer in the work tree."
    return {
        "name": note.name,
        "path": note.path,
        "version": note.version,
        "title": plain_words(truncate(note.task or note.name)),
        "short_age": short_age(note.time, now()),
        "time": note.time.timestamp(),
        "detail": f"{note.path}, kept {age(note.time, now())}. {where}",
        "needs_attention": not note.work_tree and is_recent(note.time),
    }
