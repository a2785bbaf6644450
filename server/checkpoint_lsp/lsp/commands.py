"""The `checkpoint.server.*` commands. Each takes one object and gives JSON data. See docs/editor.md."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from functools import partial
from typing import Any

from pygls.exceptions import JsonRpcException

from .. import output
from ..actions import adopt, drafts, edit, lifecycle, restore_files
from ..actions.autosave import withdraw_failure
from ..actions.capture import remember_terminal_run
from ..actions.catalog import Catalog
from ..actions.changes import changed_files
from ..actions.file_plan import WHY_SKIPPED
from ..actions.history import newest_first, version_of
from ..actions.latest import is_recent
from ..actions.note import note as add_note
from ..actions.overview import Entry, overview
from ..actions.restore import Restored
from ..actions.restore import restore as restore_one
from ..actions.restore_version import restore_version
from ..actions.runs import is_test
from ..actions.save import NameTaken
from ..actions.save import save as save_one
from ..actions.triggers import Trigger
from ..actions.work import is_opted_in
from ..briefing.choice import NOTHING
from ..briefing.confirmation import confirmation, noted
from ..briefing.diff import diff_text
from ..briefing.replay import retry_prompt
from ..document.redaction import redact, redact_data
from ..document.render import Draft
from ..errors import CheckpointError, describe
from ..rules.model import Checked
from ..store.versions import Event
from ..workspace.uncommitted import uncommitted
from .folder import Folder
from .request import Request
from .session import Session

_REQUEST_FAILED = -32803
_DRAFT_KEYS = ("name", "task", "next_action", "progress", "blockers", "decisions", "tried", "files", "parent")

Json = dict[str, Any]


async def save(request: Request) -> Json:
    """With a name or `update`, save. With only the URI of one, record its baselines in its header."""
    workspace = request.workspace
    if request.path and not (request.get("name") or request.get("update")):
        await request.apply(await request.checked(), edit.save_in_place, Event.SAVE)
        request.tell(f"Recorded the cited files in the header of {request.path}.")
        return {"uri": request.folder.uri_of(request.path)}
    draft = drafts.draft_from_json({key: request.get(key) for key in _DRAFT_KEYS} | {"name": request.wanted})
    options = {
        "dialect": request.get("dialect"),
        "force": bool(request.get("force")),
        "update": bool(request.get("update")),
        "editors": request.editors(),
        "unsaved": request.unsaved(),
    }
    checked = await asyncio.to_thread(save_one, workspace, draft, **options)
    return _saved(request, checked, confirmation(checked.checkpoint))


async def note(request: Request) -> Json:
    text = request.require("text")
    checked = await asyncio.to_thread(add_note, request.workspace, text, request.wanted, request.unsaved())
    return _saved(request, checked, noted(checked.checkpoint))


def _saved(request: Request, checked: Checked, message: str) -> Json:
    request.folder.look_again()
    request.tell(message)
    return {"uri": request.folder.uri_of(checked.checkpoint.path), "checkpoint": output.checkpoint(checked)}


async def restore(request: Request) -> Json:
    result: Restored | None
    if version := request.get("from"):
        result = await asyncio.to_thread(restore_version, request.workspace, version, request.get("name"))
    else:
        result = await asyncio.to_thread(restore_one, Catalog(request.workspace), request.wanted)
    if result is None:
        request.tell(NOTHING)
        return output.restored(None) | {"editors": []}
    await request.show("briefing.md", result.briefing)
    editors = [
        editor._asdict() | {"uri": request.folder.uri_of(editor.path)}
        for editor in (request.reopenable(result.checked.checkpoint) if result.checked else ())
    ]
    return output.restored(result) | {"editors": editors}


async def list_checkpoints(request: Request) -> Json:
    """Every open workspace's checkpoints, with their cited files."""
    rows = []
    for folder in [request.folder] if request.is_addressed else list(request.session.folders.values()):
        catalog = Catalog(folder.workspace.again(relist=False))
        entries = await asyncio.to_thread(list, overview(catalog))
        rows += [_row(folder, entry) for entry in entries]
    return output.listing(rows)


def _row(folder: Folder, entry: Entry) -> Json:
    checkpoint = entry.checked.checkpoint
    return output.entry(entry) | {
        "uri": folder.uri_of(checkpoint.path),
        "root": folder.uri_of(""),
        "files": [file | {"uri": folder.uri_of(file["path"])} for file in output.cited_files(entry.checked)],
        "has_snapshot": bool(checkpoint.header.snapshot),
        "recent": is_recent(entry.when),
    }


async def draft(request: Request) -> Json:
    """What a form for saving can be filled with."""

    def suggest() -> Json:
        workspace = request.workspace
        known = drafts.with_unsaved_work(workspace, drafts.filled(workspace, Draft()))
        changed = [
            path
            for path in workspace.without_bookkeeping(uncommitted(workspace.git).paths)
            if (workspace.root / path).exists()
        ]
        failed = workspace.store.state().failed_command
        name = drafts.suggested_name(workspace, known.task)
        fields = {key: value for key, value in asdict(known).items() if key in _DRAFT_KEYS}
        return fields | {
            "name": name,
            "files": changed[:50],
            "suggested_blockers": drafts.suggested_blockers(
                workspace, request.problems(), request.get("failed_command") or failed
            ),
        }

    return await asyncio.to_thread(suggest)


async def validate(request: Request) -> Json | None:
    """The gravest problem with one field of a form, or null."""
    problem = drafts.judge_field(request.workspace, request.require("field"), request.get("value") or "")
    return {"severity": problem[0].value, "message": problem[1]} if problem else None


async def diff(request: Request) -> Json:
    return await _show_changes(request, await request.checked())


async def _show_changes(request: Request, checked: Checked) -> Json:
    found = await asyncio.to_thread(changed_files, request.workspace, checked)
    text = diff_text(checked, found)
    await request.show("changes.diff", text)
    files = [{"uri": request.folder.uri_of(c.path), "path": c.path, "summary": c.summary, "old": c.old} for c in found]
    return {"name": checked.checkpoint.name, "text": text, "changes": files}


async def refresh(request: Request) -> Json:
    """Show the changes, then accept them."""
    checked = await request.checked()
    shown = await _show_changes(request, checked)
    await request.apply(checked, edit.refresh, Event.REFRESH)
    return shown


async def done(request: Request) -> Json:
    return await request.carry_out(lifecycle.done, await request.stored_checkpoint())


async def delete(request: Request) -> Json:
    return await request.carry_out(lifecycle.delete, await request.stored_checkpoint())


async def undelete(request: Request) -> Json:
    bring_back = partial(lifecycle.undelete, version_id=request.get("from"), unsaved=request.unsaved())
    return await request.carry_out(bring_back, request.wanted or request.require("name"))


async def history(request: Request) -> Json:
    return output.history(await asyncio.to_thread(newest_first, request.workspace, request.wanted))


async def adopt_note(request: Request) -> Json:
    return await request.carry_out(adopt.adopt, request.file)


async def ignore_note(request: Request) -> Json:
    return await request.carry_out(adopt.ignore, request.file)


async def prune(request: Request) -> Json:
    pruned = await asyncio.to_thread(lifecycle.prune, request.workspace, request.get("keep"))
    return {"paths": [checkpoint.path for checkpoint in pruned]}


async def replay(request: Request) -> Json:
    prompt = retry_prompt(await request.checked())
    await request.show("replay.md", prompt)
    return {"prompt": prompt}


async def restore_code(request: Request) -> Json:
    """List the files that a restore or its undo would write; with `yes`, write them."""
    workspace, unsaved = request.workspace, request.unsaved()
    if request.get("undo"):
        plan = await asyncio.to_thread(restore_files.plan_undo, workspace, unsaved)
    elif request.get("from"):
        version = await asyncio.to_thread(version_of, workspace, request.get("from"), request.get("name"))
        plan = await asyncio.to_thread(restore_files.plan_version, workspace, version, unsaved)
    else:
        plan = await asyncio.to_thread(
            restore_files.plan_restore, workspace, (await request.checked()).checkpoint, unsaved
        )
    kept = await asyncio.to_thread(restore_files.carry_out, workspace, plan) if request.get("yes") else None
    skipped = [{"path": path, "reason": why.value, "detail": WHY_SKIPPED[why]} for path, why in plan.skipped.items()]
    return {"paths": list(plan.files), "skipped": skipped, "kept": kept.id if kept else None}


async def autosave(request: Request) -> None:
    await asyncio.to_thread(request.session.autosavers[request.folder.root].save, request.get("reason") or "manual")


async def activity(request: Request) -> None:
    """The user is at work: which editors are open, and how a terminal command ended."""
    autosaver, command = request.session.autosavers[request.folder.root], request.get("command")
    request.folder.note_activity()
    if request.get("editors") is not None:
        autosaver.editors = request.editors()
    failed = bool(request.get("exit_code"))
    if command and (failed or is_test(command)) and await asyncio.to_thread(is_opted_in, request.workspace):
        if remember_terminal_run(request.workspace.store, command, request.get("exit_code")):
            await asyncio.to_thread(withdraw_failure, request.workspace)
        if failed and is_test(command):
            await asyncio.to_thread(autosaver.save, Trigger.ON_TEST_FAILURE)


COMMANDS: dict[str, Callable[[Request], Awaitable[Json | None]]] = {
    "save": save,
    "note": note,
    "restore": restore,
    "list": list_checkpoints,
    "draft": draft,
    "validate": validate,
    "diff": diff,
    "refresh": refresh,
    "done": done,
    "delete": delete,
    "undelete": undelete,
    "history": history,
    "adopt": adopt_note,
    "ignore": ignore_note,
    "prune": prune,
    "replay": replay,
    "restoreFiles": restore_code,
    "autosave": autosave,
    "activity": activity,
}


def register(session: Session) -> None:
    for name, command in COMMANDS.items():
        session.command(f"checkpoint.server.{name}")(_handler(command))


def is_unexpected(record: logging.LogRecord) -> bool:
    """A refusal is an answer, and needs no traceback in the log."""
    return not (record.exc_info and getattr(record.exc_info[1], "code", None) == _REQUEST_FAILED)


def _handler(command: Callable[[Request], Awaitable[Json | None]]) -> Callable[..., Awaitable[Json | None]]:
    async def handle(ls: Session, *arguments: Any) -> Json | None:
        try:
            result: Json | None = redact_data(await command(Request(ls, arguments[0] if arguments else {})))
            return result
        except (CheckpointError, OSError) as error:
            raise JsonRpcException(
                redact(describe(error)), _REQUEST_FAILED, {"name_taken": isinstance(error, NameTaken)}
            ) from None

    return handle
