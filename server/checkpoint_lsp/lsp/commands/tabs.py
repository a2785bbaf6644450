"""The tabs that Resume opens."""

import json
from contextlib import suppress

from ... import output
from ...briefing.restored import Restored
from ...fs.read import inside
from ...note.header_records import NO_HEADER
from ...output import Json
from ...text import resources
from ..folder import Folder
from .context import MOST_EDITORS, CommandContext

_MOST_FALLBACK_EDITORS = 5


def saved_editors(context: CommandContext, result: Restored | None) -> Json:
    """Return the editors and the layout in the note's header.

    A header is untrusted, so only files of the workspace and a layout of the right shape come out of it.
    """
    header = result.checked.checkpoint.header if result and result.checked and not result.place else NO_HEADER
    root, layout = context.workspace.root, None
    with suppress(ValueError, RecursionError):
        stated = json.loads(header.layout or "null")
        layout = None if resources.violation("command", {"save": {"layout": stated}}) else stated
    editors = [
        each for each in header.editors[:MOST_EDITORS] if inside(root, each.path) and (root / each.path).is_file()
    ]
    return {
        "editors": [each.to_json() | {"uri": context.folder.uri_of(each.path)} for each in editors],
        "layout": layout,
    }


def fallback_editors(folder: Folder, result: Restored) -> list[Json]:
    """Return what to open for a note with no saved editors: the last edited files, the cited ones, or else itself."""
    places = {path: 1 for work in result.conversations.all[:1] for path in work.unsaved_paths}
    for file in output.cited_files(result.checked) if result.checked else ():
        places.setdefault(file["path"], file["line"] or 1)
    paths = [path for path in places if (folder.root / path).is_file()][:_MOST_FALLBACK_EDITORS]
    paths = paths or ([result.checked.checkpoint.path] if result.checked else [])
    return [{"uri": folder.uri_of(path), "path": path, "line": places.get(path, 1), "column": 1} for path in paths]
