"""The briefing, as text and as a page."""

import asyncio
from pathlib import Path

from ... import output
from ...actions.resume.restore import restore as restore_one
from ...actions.resume.restore_version import restore_version
from ...actions.select.catalog import Catalog
from ...briefing.choice import NOTHING
from ...briefing.model import BriefingOptions, Place
from ...briefing.page.printer import briefing_page
from ...briefing.questions import has_questions
from ...briefing.replay import retry_prompt
from ...briefing.restored import Restored
from ...claims.file.evidence import has_changed
from ...output import Json
from ...text.display import well_formed
from ...workspace.work_trees import other_roots
from .arguments import (
    PageArguments,
    ReplayArguments,
    RestoreArguments,
)
from .context import CommandContext
from .tabs import fallback_editors, saved_editors


async def restore(context: CommandContext, arguments: RestoreArguments) -> Json:
    result = await asyncio.to_thread(_restored, context, arguments)
    if result is None:
        context.show_message(NOTHING)
    else:
        await context.show_document("briefing.md", result.briefing)
    return output.restored(result) | await asyncio.to_thread(saved_editors, context, result)


async def page(context: CommandContext, arguments: PageArguments) -> Json | None:
    """Return the briefing as a page for a person, with the agent's text beside it. Null if there is none."""
    is_gone = arguments.uri and not arguments.from_ and not (context.workspace.root / context.file).exists()
    result = None if is_gone else await asyncio.to_thread(_restored, context, arguments)
    return await asyncio.to_thread(_page_of, context, result, arguments) if result else None


async def replay(context: CommandContext, arguments: ReplayArguments) -> Json:
    prompt = retry_prompt(await context.check(arguments.name))
    await context.show_document("replay.md", prompt)
    return {"prompt": prompt}


def _restored(context: CommandContext, arguments: RestoreArguments | PageArguments) -> Restored | None:
    if version := arguments.from_:
        return restore_version(context.workspace, version, arguments.name)
    name = arguments.name or (None if arguments.conversation else context.path)
    return restore_one(Catalog(context.workspace), name, arguments.conversation, BriefingOptions(place=_place(context)))


def _page_of(context: CommandContext, result: Restored, arguments: PageArguments) -> Json:
    checked, saved, note = result.checked, saved_editors(context, result), result.parts.note
    is_on_branch = result.place and not result.place.work_tree
    has_file = bool(note and note.is_from_file)
    shown = saved | {
        "editors": [] if result.place else saved["editors"] or fallback_editors(context.folder, result),
        "name": checked.checkpoint.name if checked else "Unsaved work",
        "uri": _uri_of(context, result, checked.checkpoint.path) if checked and not is_on_branch else None,
        "root": _uri_of(context, result, ""),
        "nodes": briefing_page(result.parts),
        "briefing": result.briefing,
        "has_changes": bool(checked and has_file and any(map(has_changed, checked.files))),
        "is_live": bool(checked and has_file and not checked.checkpoint.header.done),
    }
    return shown | {"target": _target(shown, result, arguments), "buttons": _buttons(context, shown, result, arguments)}


def _place(context: CommandContext) -> Place | None:
    """Return the work tree that `uri` is in, if the client has opened another one of the repository instead."""
    workspace, opened = context.workspace, context.server.opened_roots
    if workspace.root in opened or opened.isdisjoint(other_roots(workspace)):
        return None
    return Place(workspace.git.branch, well_formed(str(workspace.root)))


def _uri_of(context: CommandContext, result: Restored, path: str) -> str:
    """Return the URI of a path in the work tree that the briefing is about."""
    work, elsewhere = result.conversations.leading, result.place and result.place.work_tree
    if work and work.is_elsewhere and not result.checked:
        elsewhere = work.work_tree
    return Path(elsewhere, path).as_uri() if elsewhere else context.folder.uri_of(path)


def _target(shown: Json, result: Restored, arguments: PageArguments) -> Json:
    """Return the argument that names exactly what the page shows, however it was asked for."""
    if arguments.from_:
        return {"uri": shown["root"], "from": arguments.from_}
    if work := result.conversations.leading:
        return {"uri": shown["root"], "conversation": work.conversation.shown_id}
    return {"uri": shown["uri"]} if shown["uri"] else {"uri": shown["root"], "name": arguments.name}


def _buttons(context: CommandContext, shown: Json, result: Restored, arguments: PageArguments) -> list[str]:
    """Return the buttons that apply, the main one first."""
    note, work = result.checked and result.checked.checkpoint, result.conversations.leading
    is_live_note = shown["is_live"] and not work
    applies = {
        "bringBack": note and arguments.from_ and not (context.workspace.root / note.path).exists(),
        "resume": shown["editors"] and not (work and work.is_elsewhere),
        "continueInAgent": work or (note and is_live_note and not note.is_done),
        "chat": True,
        "copy": True,
        "review": is_live_note and result.checked and has_questions(result.checked),
        "diff": shown["has_changes"] and not work,
        "continue": work and not work.is_closed,
        "dismiss": work and work.is_unfinished,
        "done": is_live_note,
    }
    return [name for name, is_shown in applies.items() if is_shown]
