"""Taking back what one command did to a checkpoint, for as long as the history has it."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache

from ...errors import CheckpointError
from ...fs.read import read_if_possible
from ...note.model import Checkpoint
from ...note.names import name_of
from ...store.garbage import expiry_time
from ...store.versions import Stage, Version, VersionEvent
from ...text.digest import digest
from ...workspace.locations import is_archived
from ...workspace.workspace import Workspace
from ..save.headers import editable_header, with_header
from ..select.catalog import Catalog
from .query import read_history, read_log, version_of
from .revert import revert
from .transaction import transaction
from .write import keep_text, remove_text

_REMOVALS = (VersionEvent.DELETE, VersionEvent.DONE, VersionEvent.PRUNE)


def can_undo(version: Version) -> bool:
    """Whether `undo`, or for a file restore the restore of its version's files, can take back this version.

    Autosaves are not offered, since no user made them.
    """
    if version.work_tree:
        return False
    if version.event in _REMOVALS or version.stage:
        return True
    is_recent = version.time > expiry_time()
    return bool(version.previous) and is_recent and version.event is not VersionEvent.AUTOSAVE


def undoable(workspace: Workspace, versions: list[Version]) -> list[Version]:
    """Return the versions that can be undone, without those whose action has been reversed already."""
    reversals = [each for each in versions if each.event in (VersionEvent.UNDELETE, VersionEvent.UNDO)]
    present = cache(lambda path: digest(read_if_possible(workspace.root, path) or b""))

    def is_reversed(version: Version) -> bool:
        later = [each for each in reversals if each.time > version.time and each.path == version.path]
        if version.path is None:
            return any(each.target == version.snapshot and each.stage is Stage.FINISHED for each in later)
        if version.event in _REMOVALS:
            return bool(later) or present(version.path) == version.text
        return version.previous in (present(version.path), *(each.text for each in later))

    return [each for each in versions if can_undo(each) and not is_reversed(each)]


def last_version(workspace: Workspace, path: str) -> str | None:
    """Return the id that undoes the command which has just written or removed this file."""
    last = next((version for version in reversed(read_history(workspace).versions) if version.path == path), None)
    return last.id if last and can_undo(last) else None


def undo(workspace: Workspace, version_id: str, unsaved: Collection[str] = (), *, force: bool = False) -> str:
    """Take back the command that made this version. Without `force`, ask before replacing what was written since."""
    with transaction(workspace):
        version = version_of(workspace, version_id, history=read_log(workspace))
        before = _version_before(workspace, version)
        if not revert(workspace, before, unsaved, expected=None if force else version.text):
            return f"{version.path} already has that text."
        if version.event is VersionEvent.DONE and version.path:
            remove_from_archive(workspace, workspace.load(version.path), unsaved)
    return f"Brought back {version.path}." if version.event in _REMOVALS else f"{version.path} is as it was before."


def unarchive(workspace: Workspace, path: str, unsaved: Collection[str] = ()) -> str:
    """Move an archived checkpoint back to where it came from, or to the default folder if the history lacks that."""
    if not is_archived(path):
        raise CheckpointError(f"{path} is not in the archive.")
    with transaction(workspace):
        archived = workspace.load(path)
        header = replace(editable_header(archived), done=None)
        done_versions = [each for each in workspace.store.log.read().versions if each.event is VersionEvent.DONE]
        origins = [each.path for each in done_versions if each.path and each.name == archived.name]
        origin = origins[-1] if origins else f"memory/checkpoints/{name_of(path)}.md"
        if (workspace.root / origin).exists():
            raise CheckpointError(f"{archived.name} stays archived, because there is another {origin} now.")
        header = replace(header, name=None if name_of(origin) == archived.name else archived.name)
        kept = keep_text(workspace, path)
        reopened = workspace.store.put_blob(archived.encoding.encode(with_header(archived, header)), durable=True)
        revert(workspace, kept._replace(path=origin, text=reopened), unsaved)
        remove_text(workspace, path)
    return f"Brought back {origin}."


def _version_before(workspace: Workspace, version: Version) -> Version:
    """Return the version with the text that its command replaced or removed."""
    if version.event in _REMOVALS or version.path is None:
        return version
    if workspace.store.blob(version.previous) is None:
        raise CheckpointError(f"The history has no text from before version {version.id}.")
    return version._replace(text=version.previous)


def remove_from_archive(workspace: Workspace, live: Checkpoint, unsaved: Collection[str]) -> None:
    """Remove the archived copy of a checkpoint that is live again, unless the copy has been edited."""
    for archived in reversed(Catalog(workspace).archived):
        if archived.name == live.name and archived.body == live.body and archived.path not in unsaved:
            remove_text(workspace, archived.path)
            return
