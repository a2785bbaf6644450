"""The tabs that Resume opens."""

import json
from contextlib import suppress

from ...actions.resume.editors import places_to_open, present_editors
from ...briefing.restored import Restored
from ...note.header_records import Editor
from ...output import Json
from ...text import resources
from ..folder import Folder
from .context import CommandContext


def saved_editors(context: CommandContext, result: Restored | None) -> Json:
    """Return the editors in the note's header, where their lines are now, and its layout. This may run git.

    A header is untrusted, so only a layout of the right shape comes out of it.
    """
    if result is None or result.checked is None or result.place:
        return {"editors": [], "layout": None}
    checkpoint, layout = result.checked.checkpoint, None
    with suppress(ValueError, RecursionError):
        stated = json.loads(checkpoint.header.layout or "null")
        layout = None if resources.violation("command", {"save": {"layout": stated}}) else stated
    return {"editors": _tabs(context.folder, present_editors(context.workspace, checkpoint)), "layout": layout}


def fallback_editors(folder: Folder, result: Restored) -> list[Json]:
    """Return what to open for a note with no saved editors. This may run git."""
    edited = [path for work in result.conversations.all[:1] for path in work.unsaved_paths]
    return _tabs(folder, places_to_open(folder.workspace.refreshed(relist=False), result.checked, edited))


def _tabs(folder: Folder, editors: list[Editor]) -> list[Json]:
    return [each.to_json() | {"uri": folder.uri_of(each.path)} for each in editors]
