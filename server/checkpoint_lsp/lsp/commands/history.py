"""Listing the history, and restoring texts and files from it."""

import asyncio
from datetime import UTC, datetime
from functools import partial

from ... import history_output
from ...actions.history import restore_files as restoring
from ...actions.history import undo as undoing
from ...actions.history.query import listed_versions, newest_first, stored_text, version_of
from ...actions.history.restore_plan import RestorePlan
from ...actions.history.revert import plan_revert
from ...actions.history.rewind import plan_rewind
from ...actions.save import lifecycle
from ...clock import now
from ...errors import CheckpointError
from ...output import Json
from ...store.snapshots import WHY_SKIPPED
from ...store.versions import Version, VersionEvent, VersionHistory
from ...text.display import join_first, plural
from ...text.format_time import age
from .arguments import (
    HistoryArguments,
    RestoreFilesArguments,
    RewindArguments,
    ShowVersionArguments,
    UndeleteArguments,
    UndoArguments,
)
from .context import CommandContext

_MOST_UNDOABLE = 100
_MOST_OFFERED = 10
_MOST_NAMED = 20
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
    VersionEvent.RESTORE: "Restored files",
    VersionEvent.REWIND: "Rewound files",
    VersionEvent.UNDO: "Undid a restore of files",
    VersionEvent.EDIT: "Edited",
    VersionEvent.BASELINE: "Compared",
    VersionEvent.TURN: "Before a turn",
    VersionEvent.COMMAND: "Before a command",
}


async def history(context: CommandContext, arguments: HistoryArguments) -> Json:
    """List the versions. With `undo`, list only the latest versions that can be undone."""
    found = await asyncio.to_thread(
        newest_first if arguments.undo else listed_versions, context.workspace, arguments.name or context.path
    )
    found = _undoable(found) if arguments.undo else found
    listing = history_output.history(found)
    for entry, version in zip(listing["versions"], found.versions, strict=True):
        entry |= {"title": _TITLES[version.event], "age": _age(version), "can_undo": undoing.can_undo(version)}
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
        return await _ask_and_restore(context, plan)
    message = await context.with_consent(partial(undoing.undo, workspace, version.id, unsaved), arguments.force)
    return await context.finish(message) if message else None


async def undelete(context: CommandContext, arguments: UndeleteArguments) -> Json:
    name, workspace = context.name_or_path(arguments.name), context.workspace
    message = await asyncio.to_thread(
        lifecycle.undelete, workspace, name, arguments.from_, context.unsaved(arguments.unsaved)
    )
    return await context.finish(message, name)


async def restore_files(context: CommandContext, arguments: RestoreFilesArguments) -> Json | None:
    """List the files that a restore or its undo would write. With `yes`, or `ask` and the user's yes, write them."""
    workspace, unsaved = context.workspace, context.unsaved(arguments.unsaved)
    if arguments.undo:
        plan = await asyncio.to_thread(restoring.plan_undo, workspace, unsaved)
    elif arguments.from_:
        version = await asyncio.to_thread(version_of, workspace, arguments.from_, arguments.name)
        plan = await asyncio.to_thread(restoring.plan_version, workspace, version, unsaved)
    else:
        plan = await asyncio.to_thread(
            restoring.plan_restore, workspace, (await context.check(arguments.name)).checkpoint, unsaved
        )
    return await _run_plan(context, arguments, plan)


async def rewind(context: CommandContext, arguments: RewindArguments) -> Json | None:
    """List the files that a rewind would write and remove. With `yes`, or `ask` and the user's yes, do it."""
    plan = await asyncio.to_thread(plan_rewind, context.workspace, arguments.from_, context.unsaved(arguments.unsaved))
    result = await _run_plan(context, arguments, plan)
    if result and result["kept"] and not arguments.ask:
        result |= await context.finish(restoring.describe_outcome(plan)) | {"undo": result["kept"]}
    return result


async def _run_plan(
    context: CommandContext, arguments: RestoreFilesArguments | RewindArguments, plan: RestorePlan
) -> Json | None:
    """Apply a plan with `yes`, or with `ask` once the user agrees. Otherwise only describe it."""
    if arguments.ask:
        return await _ask_and_restore(context, plan)
    kept = await asyncio.to_thread(restoring.apply_plan, context.workspace, plan) if arguments.yes else None
    return await _plan_result(context, plan, kept)


async def _ask_and_restore(context: CommandContext, plan: RestorePlan) -> Json | None:
    """Show the plan's files and, if the user agrees, write exactly those."""
    left = [f"{path} ({WHY_SKIPPED[why]})" for path, why in plan.skipped.items()]
    remark = f"\n\nLeft alone: {join_first(left)}." if left else ""
    if not plan.files:
        return await _plan_result(context, plan, None) | await context.finish(f"There is nothing to restore.{remark}")
    count = plural(len(plan.files), "file")
    source = "the saved copy" if plan.source.event is VersionEvent.RESTORE else "what was there before"
    about = " ".join(await asyncio.to_thread(restoring.describe_plan, context.workspace, plan))
    paths = join_first([path if new else f"{path} (is deleted)" for path, new in plan.files.items()], _MOST_NAMED)
    question = (
        f"Overwrite {count} with {source}?\n{about}\n\n{paths}{remark}\n\nWhat is there now stays in the history."
    )
    if await context.ask(question, ["Overwrite"]) is None:
        return None
    kept = await asyncio.to_thread(restoring.apply_plan, context.workspace, plan)
    return (
        await _plan_result(context, plan, kept)
        | await context.finish(f"Restored {count}.")
        | {"undo": kept and kept.id}
    )


async def _plan_result(context: CommandContext, plan: RestorePlan, kept: Version | None) -> Json:
    skipped = [{"path": path, "reason": why.value, "detail": WHY_SKIPPED[why]} for path, why in plan.skipped.items()]
    return {
        "from": plan.source.version,
        "about": await asyncio.to_thread(restoring.describe_plan, context.workspace, plan),
        "paths": list(plan.files),
        "removed": [path for path, state in plan.files.items() if state is None],
        "skipped": skipped,
        "kept": kept.id if kept else None,
    }


async def _ask_for_version(context: CommandContext) -> str | None:
    versions = _undoable(await asyncio.to_thread(newest_first, context.workspace, None)).versions[:_MOST_OFFERED]
    if not versions:
        raise CheckpointError("There is nothing to undo.")
    offered = {
        f"{_TITLES[each.event]}: {each.name or each.summary}, {_age(each)} ({each.id})": each.id for each in versions
    }
    return offered.get(await context.ask("Undo what?", list(offered)) or "")


def _undoable(found: VersionHistory) -> VersionHistory:
    return found._replace(versions=list(filter(undoing.can_undo, found.versions))[:_MOST_UNDOABLE])


def _age(version: Version) -> str:
    return age(datetime.fromtimestamp(version.time, UTC), now())
