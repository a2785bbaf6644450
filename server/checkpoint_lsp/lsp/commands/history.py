"""Listing the history, bringing back a text from it, and undoing."""

import asyncio
from datetime import UTC, datetime
from functools import partial

from ... import history_output
from ...actions.history import undo as undoing
from ...actions.history.describe import describe_change, earlier_texts
from ...actions.history.query import listed_versions, newest_first, stored_text, version_of
from ...actions.history.revert import plan_revert
from ...actions.history.rewind import rewindable_turns
from ...actions.save import lifecycle
from ...clock import now
from ...errors import CheckpointError
from ...hosts import HOSTS
from ...output import Json
from ...store.versions import Version, VersionEvent
from ...text.format_time import age
from ...workspace.workspace import Workspace
from .arguments import (
    HistoryArguments,
    ShowVersionArguments,
    UndeleteArguments,
    UndoArguments,
)
from .context import CommandContext
from .work_files import ask_and_restore

_MOST_UNDOABLE = _MOST_DESCRIBED = 100
_MOST_OFFERED = 10
_TITLES = {
    VersionEvent.SAVE: "Saved",
    VersionEvent.UPDATE: "Updated",
    VersionEvent.NOTE: "Added a note",
    VersionEvent.REFRESH: "Refreshed",
    VersionEvent.SETTLE: "Settled",
    VersionEvent.FIX: "Fixed",
    VersionEvent.AUTOSAVE: "Autosaved",
    VersionEvent.UNDELETE: "Brought back",
    VersionEvent.DELETE: "Deleted",
    VersionEvent.DONE: "Marked done",
    VersionEvent.PRUNE: "Pruned",
    VersionEvent.RESTORE: "Brought back files",
    VersionEvent.REWIND: "Rewound files",
    VersionEvent.UNDO: "Put back files",
    VersionEvent.EDIT: "Edited",
    VersionEvent.BASELINE: "Compared",
    VersionEvent.TURN: "A turn",
    VersionEvent.COMMAND: "A command",
}


async def history(context: CommandContext, arguments: HistoryArguments) -> Json:
    """List the versions: with `undo` only those that can be undone, and with `turns` those that can be rewound."""
    return await asyncio.to_thread(_history, context.workspace, arguments.name or context.path, arguments)


def _history(workspace: Workspace, name: str | None, arguments: HistoryArguments) -> Json:
    found = (newest_first if arguments.undo else listed_versions)(workspace, name)
    undoable = undoing.undoable(workspace, found.versions)
    can_undo, earlier = {each.id for each in undoable}, earlier_texts(found.versions)
    versions = undoable[:_MOST_UNDOABLE] if arguments.undo else found.versions
    if arguments.turns:
        versions = rewindable_turns(workspace, versions)
    versions = versions[: arguments.limit]
    listing = history_output.history(found._replace(versions=versions))
    for number, (entry, version) in enumerate(zip(listing["versions"], versions, strict=True)):
        title = _title(version)
        change = describe_change(workspace, version, earlier.get(version.id)) if number < _MOST_DESCRIBED else title
        entry |= {"title": title, "change": change, "age": _age(version), "can_undo": version.id in can_undo}
    return listing


async def show_version(context: CommandContext, arguments: ShowVersionArguments) -> Json:
    """Return a version's text and the current one. The headers are left out, unless nothing else differs."""
    version = await asyncio.to_thread(version_of, context.workspace, arguments.from_)
    old = context.workspace.parse_bytes(*stored_text(context.workspace, version))
    new = await asyncio.to_thread(context.workspace.load, old.path)
    text, present = (old.source.text, new.source.text) if old.body == new.body else (old.body, new.body)
    await context.show_document("version.md", text)
    return {"uri": context.folder.uri_of(old.path), "text": text, "present": present}


async def undo(context: CommandContext, arguments: UndoArguments) -> Json | None:
    """Take back what made that version. With none given, the user picks one. Null if the user declines."""
    workspace, version_id = context.workspace, arguments.from_ or await _ask_for_version(context)
    if version_id is None:
        return None
    version = await asyncio.to_thread(version_of, workspace, version_id)
    unsaved = context.unsaved(arguments.unsaved)
    if version.stage:
        plan = await asyncio.to_thread(plan_revert, workspace, version, VersionEvent.UNDO, unsaved)
        return await ask_and_restore(context, plan)
    message = await context.with_consent(partial(undoing.undo, workspace, version.id, unsaved), arguments.force)
    return await context.finish(message) if message else None


async def undelete(context: CommandContext, arguments: UndeleteArguments) -> Json:
    name, workspace = context.name_or_path(arguments.name), context.workspace
    message = await asyncio.to_thread(
        lifecycle.undelete, workspace, name, arguments.from_, context.unsaved(arguments.unsaved)
    )
    return await context.finish(message, name)


async def _ask_for_version(context: CommandContext) -> str | None:
    arguments = HistoryArguments(undo=True, limit=_MOST_OFFERED)
    versions = (await asyncio.to_thread(_history, context.workspace, None, arguments))["versions"]
    if not versions:
        raise CheckpointError("There is nothing to undo.")
    offered = {f"{each['change']}, {each['age']} ({each['id']})": each["id"] for each in versions}
    return offered.get(await context.ask("Undo what?", list(offered)) or "")


def _title(version: Version) -> str:
    host = HOSTS.get(version.host or "")
    return f"{_TITLES[version.event]} of {host.title}" if host else _TITLES[version.event]


def _age(version: Version) -> str:
    return age(datetime.fromtimestamp(version.time, UTC), now())
