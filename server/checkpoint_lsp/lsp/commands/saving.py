"""Saving from fields or in place, adding a line, and autosaving."""

import asyncio

from ... import output
from ...actions.save import edit, fields
from ...actions.save.add_line import note as add_note
from ...actions.save.autosave import withdraw_failure
from ...actions.save.open_draft import edited_draft
from ...actions.save.save import save as save_one
from ...actions.save.work_state import is_opted_in
from ...actions.select.write_target import possible_targets
from ...briefing.confirmation import confirmation, noted
from ...conversations.append import last_failed_command, remember_terminal_run
from ...conversations.test_runs import is_test
from ...conversations.triggers import Trigger
from ...output import Json
from ...rules.model import Checked
from ...store.versions import VersionEvent
from ..request import Request

_DRAFT_KEYS = ("name", "task", "next_action", "progress", "blockers", "decisions", "tried", "files", "parent")


async def save(request: Request) -> Json:
    """With a name or `update`, save. With only the URI of one, record its baselines in its header."""
    if request.path and not (request.get("name") or request.get("update")):
        await request.apply(await request.checked(), edit.save_in_place, VersionEvent.SAVE)
        message = f"Recorded the cited files in the header of {request.path}."
        return {"uri": request.folder.uri_of(request.path), **await request.report(message, request.path)}
    draft = fields.draft_from_json({key: request.get(key) for key in _DRAFT_KEYS} | {"name": request.wanted})
    options = {
        "dialect": request.get("dialect"),
        "force": bool(request.get("force")),
        "update": bool(request.get("update")),
        "desk": request.desk(),
        "unsaved": request.unsaved(),
    }
    checked, remarks = await asyncio.to_thread(save_one, request.workspace, draft, **options)
    return await saved(request, checked, confirmation(checked.checkpoint, remarks))


async def targets(request: Request) -> Json:
    """The checkpoints that a write with no name could go into, newest first."""
    found = await asyncio.to_thread(possible_targets, request.workspace, request.resumed)
    rows = [{"name": each.name, "path": each.path, "task": each.task} for each in found]
    has_draft = edited_draft(request.workspace, request.folder.documents.draft_buffers()) is not None
    return {"checkpoints": [row | {"uri": request.folder.uri_of(row["path"])} for row in rows], "draft": has_draft}


async def note(request: Request) -> Json:
    text = request.require("text")
    checked = await asyncio.to_thread(add_note, request.workspace, text, request.wanted, request.unsaved())
    return await saved(request, checked, noted(checked.checkpoint))


async def saved(request: Request, checked: Checked, message: str) -> Json:
    path = checked.checkpoint.path
    told = await request.report(message, path)
    return {"uri": request.folder.uri_of(path), "checkpoint": output.checkpoint(checked), **told}


def suggested_blockers(request: Request) -> list[str]:
    failed = request.get("failed_command") or last_failed_command(request.workspace.store)
    return fields.suggested_blockers(request.workspace, request.problems(), failed)


async def autosave(request: Request) -> None:
    await asyncio.to_thread(request.session.autosavers[request.folder.root].save, request.get("reason") or "manual")


async def activity(request: Request) -> None:
    """The user is at work: which editors are open, and how a terminal command ended."""
    autosaver, command = request.session.autosavers[request.folder.root], request.get("command")
    request.folder.note_activity()
    if request.get("editors") is not None:
        autosaver.desk = request.desk()
    failed = bool(request.get("exit_code"))
    if command and (failed or is_test(command)) and await asyncio.to_thread(is_opted_in, request.workspace):
        if remember_terminal_run(request.workspace.store, command, request.get("exit_code")):
            await asyncio.to_thread(withdraw_failure, request.workspace)
        if failed and is_test(command):
            await asyncio.to_thread(autosaver.save, Trigger.ON_TEST_FAILURE)
