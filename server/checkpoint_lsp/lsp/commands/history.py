"""Looking into the history, and getting things back out of it."""

import asyncio
from datetime import UTC, datetime
from functools import partial

from ... import history_output
from ...actions.history import restore_files as restoring
from ...actions.history.query import listed, newest_first, stored_text, version_of
from ...actions.history.restore_plan import RestorePlan
from ...actions.history.rewind import plan_rewind
from ...actions.save import lifecycle
from ...actions.save import undo as undoing
from ...clock import now
from ...errors import CheckpointError
from ...output import Json
from ...store.snapshots import WHY_SKIPPED
from ...store.versions import Version, VersionEvent, VersionHistory
from ...text.format_time import age
from ...text.source import join_first, plural
from ..request import Request

_MOST_UNDOABLE = 100
_MOST_OFFERED = 10
_MOST_NAMED = 20
_TITLES = {
    VersionEvent.SAVE: "Saved",
    VersionEvent.UPDATE: "Updated",
    VersionEvent.NOTE: "Added a note",
    VersionEvent.REFRESH: "Refreshed",
    VersionEvent.FIX: "Fixed",
    VersionEvent.AUTOSAVE: "Autosaved",
    VersionEvent.UNDELETE: "Brought back",
    VersionEvent.DELETE: "Deleted",
    VersionEvent.DONE: "Marked done",
    VersionEvent.PRUNE: "Pruned",
    VersionEvent.RESTORE: "Restored files",
    VersionEvent.REWIND: "Rewound files",
    VersionEvent.UNDO: "Undid a restore of files",
    VersionEvent.EDIT: "Edited",
    VersionEvent.BASELINE: "Compared",
    VersionEvent.TURN: "Before a turn",
    VersionEvent.COMMAND: "Before a command",
}


async def history(request: Request) -> Json:
    """With `undo`, only the latest versions that can be undone."""
    found = await asyncio.to_thread(newest_first if request.get("undo") else listed, request.workspace, request.wanted)
    found = _undoable(found) if request.get("undo") else found
    listing = history_output.history(found)
    for entry, version in zip(listing["versions"], found.versions, strict=True):
        entry |= {"title": _TITLES[version.event], "age": _age(version), "can_undo": undoing.can_undo(version)}
    return listing


async def show_version(request: Request) -> Json:
    """Its text and the present one. The headers are left out, unless nothing else differs."""
    version = await asyncio.to_thread(version_of, request.workspace, request.require("from"))
    old = request.workspace.parse_bytes(*stored_text(request.workspace, version))
    new = await asyncio.to_thread(request.workspace.load, old.path)
    text, present = (old.source.text, new.source.text) if old.body == new.body else (old.body, new.body)
    await request.show("version.md", text)
    return {"uri": request.folder.uri_of(old.path), "text": text, "present": present}


async def undo(request: Request) -> Json | None:
    """Take back what made that version. With none given, the user picks one. Null if the user declines."""
    workspace, wanted = request.workspace, request.get("from") or await _chosen(request)
    if wanted is None:
        return None
    version = await asyncio.to_thread(version_of, workspace, wanted)
    if version.stage:
        return await _undo_files(request, version)
    message = await request.with_consent(partial(undoing.undo, workspace, version.id, request.unsaved()))
    return await request.report(message) if message else None


async def undelete(request: Request) -> Json:
    name, workspace = request.wanted or request.require("name"), request.workspace
    message = await asyncio.to_thread(lifecycle.undelete, workspace, name, request.get("from"), request.unsaved())
    return await request.report(message, name)


async def restore_files(request: Request) -> Json | None:
    """List the files that a restore or its undo would write. With `yes`, or `ask` and the user's yes, write them."""
    workspace, unsaved = request.workspace, request.unsaved()
    if request.get("undo"):
        plan = await asyncio.to_thread(restoring.plan_undo, workspace, unsaved)
    elif request.get("from"):
        version = await asyncio.to_thread(version_of, workspace, request.get("from"), request.get("name"))
        plan = await asyncio.to_thread(restoring.plan_version, workspace, version, unsaved)
    else:
        plan = await asyncio.to_thread(restoring.plan_restore, workspace, (await request.checked()).checkpoint, unsaved)
    return await _as_asked(request, plan)


async def rewind(request: Request) -> Json | None:
    """List the files that a rewind would write and remove. With `yes`, or `ask` and the user's yes, do it."""
    plan = await asyncio.to_thread(plan_rewind, request.workspace, request.get("from"), request.unsaved())
    result = await _as_asked(request, plan)
    if result and result["kept"] and not request.get("ask"):
        result |= await request.report(restoring.outcome(plan)) | {"undo": result["kept"]}
    return result


async def _as_asked(request: Request, plan: RestorePlan) -> Json | None:
    if request.get("ask"):
        return await _ask_and_restore(request, plan)
    kept = await asyncio.to_thread(restoring.apply_plan, request.workspace, plan) if request.get("yes") else None
    return await _planned(request, plan, kept)


async def _undo_files(request: Request, version: Version) -> Json | None:
    plan = await asyncio.to_thread(restoring.plan_version, request.workspace, version, request.unsaved())
    return await _ask_and_restore(request, plan._replace(source=plan.source._replace(event=VersionEvent.UNDO)))


async def _ask_and_restore(request: Request, plan: RestorePlan) -> Json | None:
    """What is written is the list that was shown."""
    left = [f"{path} ({WHY_SKIPPED[why]})" for path, why in plan.skipped.items()]
    remark = f"\n\nLeft alone: {join_first(left)}." if left else ""
    if not plan.files:
        return await _planned(request, plan, None) | await request.report(f"There is nothing to restore.{remark}")
    count = plural(len(plan.files), "file")
    source = "the saved copy" if plan.source.event is VersionEvent.RESTORE else "what was there before"
    about = " ".join(await asyncio.to_thread(restoring.introduction, request.workspace, plan))
    paths = join_first([path if new else f"{path} (is deleted)" for path, new in plan.files.items()], _MOST_NAMED)
    question = (
        f"Overwrite {count} with {source}?\n{about}\n\n{paths}{remark}\n\nWhat is there now stays in the history."
    )
    if await request.choose(question, ["Overwrite"]) is None:
        return None
    kept = await asyncio.to_thread(restoring.apply_plan, request.workspace, plan)
    return await _planned(request, plan, kept) | await request.report(f"Restored {count}.") | {"undo": kept and kept.id}


async def _planned(request: Request, plan: RestorePlan, kept: Version | None) -> Json:
    skipped = [{"path": path, "reason": why.value, "detail": WHY_SKIPPED[why]} for path, why in plan.skipped.items()]
    return {
        "from": plan.source.version,
        "about": await asyncio.to_thread(restoring.introduction, request.workspace, plan),
        "paths": list(plan.files),
        "removed": [path for path, state in plan.files.items() if state is None],
        "skipped": skipped,
        "kept": kept.id if kept else None,
    }


async def _chosen(request: Request) -> str | None:
    versions = _undoable(await asyncio.to_thread(newest_first, request.workspace, None)).versions[:_MOST_OFFERED]
    if not versions:
        raise CheckpointError("There is nothing to undo.")
    offered = {
        f"{_TITLES[each.event]}: {each.name or each.summary}, {_age(each)} ({each.id})": each.id for each in versions
    }
    return offered.get(await request.choose("Undo what?", list(offered)) or "")


def _undoable(found: VersionHistory) -> VersionHistory:
    return found._replace(versions=list(filter(undoing.can_undo, found.versions))[:_MOST_UNDOABLE])


def _age(version: Version) -> str:
    return age(datetime.fromtimestamp(version.time, UTC), now())
