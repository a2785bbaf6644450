"""Checkpoints that something else has removed, such as `git clean`, and that the history can bring back."""

import os
import shlex
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from ...briefing.model import BriefingOptions
from ...briefing.restored import Restored
from ...clock import now
from ...errors import CheckpointError
from ...fs.read import read_if_possible
from ...note.model import Checkpoint
from ...store.versions import AUTOMATIC, Version, VersionEvent
from ...text.digest import digest
from ...text.format_time import age
from ...workspace.locations import WORKING_NOTES, is_archived
from ...workspace.workspace import Workspace
from ..history.query import read_history, stored_text
from ..history.transaction import transaction
from ..select.catalog import Catalog
from .restore import restore

_MAX_NAMED = 5
_ON_PURPOSE = (VersionEvent.DELETE, VersionEvent.DONE)


class LostNote(NamedTuple):
    """A checkpoint whose file is gone, and the last version of it in the history."""

    name: str
    path: str
    version: str
    time: datetime
    work_tree: str | None
    """The removed work tree that had it, if it was not this one."""
    task: str


def lost_notes(catalog: Catalog) -> list[LostNote]:
    """Return the lost checkpoints, newest first. One that was renamed, or that another branch has, is not lost."""
    workspace = catalog.workspace
    last = {version.path: version for version in read_history(workspace).versions if version.path and version.text}
    missing = [version for path, version in last.items() if _is_missing(workspace, path or "", version)]
    if not missing:
        return []
    present = [*catalog.checkpoints, *catalog.archived]
    names = {each.name for each in present}
    texts = {digest(read_if_possible(workspace.root, each.path) or b"") for each in present}
    lost = [each for each in missing if each.name not in names and each.text not in texts]
    elsewhere = _on_other_branches(workspace, [each.path or "" for each in lost if not each.work_tree])
    return [
        LostNote(each.name or "", note.path, each.id, datetime.fromtimestamp(each.time, UTC), each.work_tree, note.task)
        for each in sorted(lost, key=lambda each: -each.time)
        if each.path not in elsewhere and (note := _authored(workspace, each))
    ]


def dismiss_lost(workspace: Workspace, version: Version) -> None:
    """Record that a lost checkpoint was deleted on purpose. It is no longer offered, and stays in the history."""
    with transaction(workspace):
        log, deleted = workspace.store.log, version._replace(event=VersionEvent.DELETE, previous=None, work_tree=None)
        workspace.store.put_blob(stored_text(workspace, version)[1], durable=True)
        log.append(deleted._replace(id=log.new_id(), time=now().timestamp()))


def about_lost(lost: list[LostNote]) -> list[str]:
    """Return a line for each lost checkpoint, with the command that brings it back."""
    lines = []
    for note in lost[:_MAX_NAMED]:
        what = f"went with the work tree {note.work_tree}" if note.work_tree else "is no longer in the work tree"
        lines.append(
            f"{note.path}, kept {age(note.time, now())}, {what}. "
            f"`checkpoint undelete {shlex.quote(note.name)}` brings it back."
        )
    if len(lost) > _MAX_NAMED:
        lines.append(f"`checkpoint history` lists {len(lost) - _MAX_NAMED} more that are gone.")
    return lines


def restore_with_lost(
    catalog: Catalog, name: str | None, options: BriefingOptions, conversation: str | None = None
) -> tuple[Restored | None, list[LostNote]]:
    """Restore, and list the lost checkpoints that might have been chosen instead."""
    try:
        restored = restore(catalog, name, conversation, options)
    except CheckpointError as error:
        wanted = [name, *catalog.workspace.readings_of(name)] if name else []
        if lost := [note for note in lost_notes(catalog) if note.name in wanted or note.path in wanted]:
            raise CheckpointError("\n".join(about_lost(lost))) from error
        raise
    lost = [] if name or conversation else lost_notes(catalog)
    if restored and restored.checked and not restored.checked.checkpoint.is_autosave:
        lost = [note for note in lost if note.time >= restored.when and not note.work_tree]
    return restored, lost


def _is_missing(workspace: Workspace, path: str, version: Version) -> bool:
    if version.event in (*AUTOMATIC, *_ON_PURPOSE) or path in WORKING_NOTES or is_archived(path):
        return False
    return not os.path.lexists(workspace.root / path)


def _authored(workspace: Workspace, version: Version) -> Checkpoint | None:
    """Return its text, unless that is unreadable or an autosave. This loads the parser, so it is asked last."""
    with suppress(CheckpointError):
        note = workspace.parse_bytes(*stored_text(workspace, version))
        return None if note.is_autosave else note
    return None


def _on_other_branches(workspace: Workspace, paths: list[str]) -> set[str]:
    """Return the paths that are committed on a local or remote branch, and that only a switch has taken away."""
    git = workspace.git
    tips = set(git.refs.values()) if paths and git.head else set()
    git.prefetch_blobs((tip, path) for tip in tips for path in paths)
    committed = {path for tip in tips for path in paths if git.content(tip, path) is not None}
    return {path for path in committed if git.content(git.head or "", path) is None}
