"""Briefings and lists."""

import asyncio
import json
from contextlib import suppress

from ... import output
from ...actions.check.changed_files import has_changed, has_pending_files
from ...actions.resume.listing import overview as entries_of
from ...actions.resume.restore import restore as restore_one
from ...actions.resume.restore_version import restore_version
from ...actions.resume.since import at_present
from ...actions.select.catalog import Catalog
from ...actions.select.latest import is_recent
from ...briefing.choice import NOTHING
from ...briefing.citations import citations
from ...briefing.model import ListedCheckpoint, Restored, Unsaved
from ...briefing.page.parts import journal_page, note_page
from ...briefing.replay import retry_prompt
from ...clock import now
from ...fs.read import inside
from ...note.model import NO_HEADER
from ...output import Json
from ...rules.wording import standing_of
from ...store.drafts import Drafts
from ...text import resources
from ...text.format_time import age
from ...text.redaction import truncate
from ...text.source import plural
from ..folder import Folder
from ..request import MOST_EDITORS, Request
from ..sidebar_cache import SidebarSnapshot

_MOST_STAND_INS = 5


async def restore(request: Request) -> Json:
    result = await _restored(request)
    if result is None:
        request.tell(NOTHING)
    else:
        await request.show("briefing.md", result.briefing)
    return output.restored(result) | _desk(request, result)


async def page(request: Request) -> Json | None:
    """The briefing for a person, with the agent's beside it. Null if there is nothing to tell."""
    is_gone = request.get("uri") and not (request.workspace.root / request.file).exists()
    result = None if is_gone else await _restored(request)
    if result is None:
        return None
    if result.material:
        nodes = await asyncio.to_thread(note_page, result.material)
    else:
        nodes = journal_page(result.unsaved, await asyncio.to_thread(at_present, request.workspace), now())
    checked = result.checked if result.material else None
    desk = _desk(request, result)
    return desk | {
        "editors": desk["editors"] or _in_place_of_editors(request.folder, result),
        "name": checked.checkpoint.name if checked else "Unsaved work",
        "uri": request.folder.uri_of(checked.checkpoint.path) if checked else None,
        "root": request.folder.uri_of(""),
        "nodes": nodes,
        "briefing": result.briefing,
        "has_changes": bool(checked and not request.get("from") and any(map(has_changed, checked.files))),
        "is_live": bool(checked and not checked.checkpoint.header.done and not request.get("from")),
    }


async def list_checkpoints(request: Request) -> Json:
    """Every open workspace's checkpoints, with their cited files."""
    rows = []
    for folder in request.folders:
        catalog = Catalog(folder.workspace.refreshed(relist=False))
        entries = await asyncio.to_thread(list, entries_of(catalog))
        rows += [_row(folder, entry) for entry in entries]
    return output.listing(rows)


async def overview(request: Request) -> Json:
    """All that a side bar shows. From the first call on, `checkpoint/changed` tells of any change to it."""
    looks = [(folder, await folder.look(anew=bool(request.get("fresh")))) for folder in request.folders]
    return {"folders": [_folder(folder, look) for folder, look in looks]}


async def replay(request: Request) -> Json:
    prompt = retry_prompt(await request.checked())
    await request.show("replay.md", prompt)
    return {"prompt": prompt}


async def _restored(request: Request) -> Restored | None:
    if version := request.get("from"):
        return await asyncio.to_thread(restore_version, request.workspace, version, request.get("name"))
    return await asyncio.to_thread(restore_one, Catalog(request.workspace), request.wanted)


def _desk(request: Request, result: Restored | None) -> Json:
    """A header is anybody's text, so only files of the workspace and a layout of the right shape come out of it."""
    header = result.checked.checkpoint.header if result and result.checked else NO_HEADER
    root, layout = request.workspace.root, None
    with suppress(ValueError, RecursionError):
        stated = json.loads(header.layout or "null")
        layout = None if resources.violation("command", {"layout": stated}) else stated
    editors = [
        each for each in header.editors[:MOST_EDITORS] if inside(root, each.path) and (root / each.path).is_file()
    ]
    return {
        "editors": [each.to_json() | {"uri": request.folder.uri_of(each.path)} for each in editors],
        "layout": layout,
    }


def _in_place_of_editors(folder: Folder, result: Restored) -> list[Json]:
    """For a note that was not saved from an editor: the files last worked on, the cited ones, or else the note."""
    places = {path: 1 for work in result.unsaved[:1] for path in work.files}
    for file in output.cited_files(result.checked) if result.checked else ():
        places.setdefault(file["path"], file["line"] or 1)
    paths = [path for path in places if (folder.root / path).is_file()][:_MOST_STAND_INS]
    paths = paths or ([result.checked.checkpoint.path] if result.checked else [])
    return [{"uri": folder.uri_of(path), "path": path, "line": places.get(path, 1), "column": 1} for path in paths]


def _row(folder: Folder, entry: ListedCheckpoint) -> Json:
    checkpoint = entry.checked.checkpoint
    return output.entry(entry) | {
        "uri": folder.uri_of(checkpoint.path),
        "root": folder.uri_of(""),
        "files": [file | {"uri": folder.uri_of(file["path"])} for file in output.cited_files(entry.checked)],
        "has_snapshot": bool(checkpoint.header.snapshot),
        "recent": is_recent(entry.when),
    }


def _folder(folder: Folder, look: SidebarSnapshot) -> Json:
    current = [entry.checked for entry in look.entries if entry.is_latest and not entry.checked.checkpoint.is_autosave]
    return {
        "root": folder.uri_of(""),
        "branch": look.branch,
        "checkpoints": [_grouped_row(folder, entry, look) for entry in reversed(look.entries)],
        "unsaved": list(map(_unsaved, look.unsaved)),
        "draft": Drafts(folder.workspace.store).file(look.branch).as_uri() if look.has_draft else None,
        "history_changed": look.history_changed,
        "citations": [
            each._asdict() | {"uri": folder.uri_of(each.path), "note": folder.uri_of(checked.checkpoint.path)}
            for checked in current
            for each in citations(checked)
        ],
    }


def _grouped_row(folder: Folder, entry: ListedCheckpoint, look: SidebarSnapshot) -> Json:
    checked, checkpoint = entry.checked, entry.checked.checkpoint
    if entry.number is None:
        group = "archived"
    elif checkpoint.found:
        group = "found"
    else:
        group = "branch" if look.branch is None or checkpoint.branch in (None, look.branch) else "other"
    standing, why = ("checking", "It is being checked.") if checkpoint.path in look.unchecked else standing_of(checked)
    row = _row(folder, entry) | {"group": group, "standing": str(standing), "standing_reason": why}
    del row["findings"]
    return row | {"can_refresh": has_pending_files(checked)}


def _unsaved(work: Unsaved) -> Json:
    title = next(iter(work.requests or work.todos), f"{plural(len(work.files), 'file')} edited")
    return {"title": truncate(title), "host": work.host.capitalize(), "age": age(work.time, now())}
