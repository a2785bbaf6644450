"""The briefing, as text and as a page."""

import asyncio
from pathlib import Path

from ... import output
from ...actions.check.changed_files import has_changed
from ...actions.resume.restore import restore as restore_one
from ...actions.resume.restore_version import restore_version
from ...actions.select.catalog import Catalog
from ...briefing.choice import NOTHING
from ...briefing.page.printer import briefing_page
from ...briefing.replay import retry_prompt
from ...briefing.restored import Restored
from ...output import Json
from .arguments import (
    PageArguments,
    ReplayArguments,
    RestoreArguments,
)
from .context import CommandContext
from .tabs import fallback_editors, saved_editors


async def restore(context: CommandContext, arguments: RestoreArguments) -> Json:
    result = await _restored(context, arguments)
    if result is None:
        context.show_message(NOTHING)
    else:
        await context.show_document("briefing.md", result.briefing)
    return output.restored(result) | saved_editors(context, result)


async def page(context: CommandContext, arguments: PageArguments) -> Json | None:
    """Return the briefing as a page for a person, with the agent's text beside it. Null if there is none."""
    is_gone = arguments.uri and not (context.workspace.root / context.file).exists()
    result = None if is_gone else await _restored(context, arguments)
    if result is None:
        return None
    nodes, checked = await asyncio.to_thread(briefing_page, result.parts), result.checked
    saved, place = saved_editors(context, result), result.place
    shown = saved | {
        "editors": saved["editors"] or fallback_editors(context.folder, result),
        "name": checked.checkpoint.name if checked else "Unsaved work",
        "uri": context.folder.uri_of(checked.checkpoint.path) if checked else None,
        "root": context.folder.uri_of(""),
        "nodes": nodes,
        "briefing": result.briefing,
        "has_changes": bool(checked and not arguments.from_ and any(map(has_changed, checked.files))),
        "is_live": bool(checked and not checked.checkpoint.header.done and not arguments.from_),
    }
    if place is None:
        return shown
    root = Path(place.work_tree).as_uri() if place.work_tree else shown["root"]
    return shown | {"editors": [], "uri": None, "root": root, "has_changes": False, "is_live": False}


async def replay(context: CommandContext, arguments: ReplayArguments) -> Json:
    prompt = retry_prompt(await context.check(arguments.name))
    await context.show_document("replay.md", prompt)
    return {"prompt": prompt}


async def _restored(context: CommandContext, arguments: RestoreArguments | PageArguments) -> Restored | None:
    if version := arguments.from_:
        return await asyncio.to_thread(restore_version, context.workspace, version, arguments.name)
    return await asyncio.to_thread(restore_one, Catalog(context.workspace), arguments.name or context.path)
