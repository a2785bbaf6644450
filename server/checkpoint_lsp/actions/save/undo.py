"""Taking back what one command did to a checkpoint, for as long as the history has it."""

from collections.abc import Collection
from dataclasses import replace

from ...errors import CheckpointError
from ...note.model import Checkpoint
from ...note.names import name_of
from ...store.garbage import expiry_time
from ...store.versions import Version, VersionEvent
from ...workspace.locations import ARCHIVE
from ...workspace.workspace import Workspace
from ..history.query import read_history, read_log, version_of
from ..history.revert import revert
from ..history.transaction import transaction
from ..history.write import keep_text, remove_text
from ..select.catalog import Catalog
from .headers import editable_header, with_header

_REMOVALS = (VersionEvent.DELETE, VersionEvent.DONE, VersionEvent.PRUNE)


def can_undo(version: Version) -> bool:
    """A restore of files is undone by restoring its own version's files. Autosaves are nobody's doing."""
    if version.work_tree:
        return False
    if version.event in _REMOVALS or version.stage:
        return True
    is_recent = version.time > expiry_time()
    return bool(version.previous) and is_recent and version.event is not VersionEvent.AUTOSAVE


def last_version(workspace: Workspace, path: str) -> str | None:
    """The id by which the command that has just written or removed this file is undone."""
    last = next((version for version in reversed(read_history(workspace).versions) if version.path == path), None)
    return last.id if last and can_undo(last) else None


def undo(workspace: Workspace, version_id: str, unsaved: Collection[str] = (), *, force: bool = False) -> str:
    """Without `force`, nothing that was written since is replaced."""
    with transaction(workspace):
        version = version_of(workspace, version_id, history=read_log(workspace))
        before = _version_before(workspace, version)
        if not revert(workspace, before, unsaved, expected=None if force else version.text):
            return f"{version.path} already has that text."
        if version.event is VersionEvent.DONE and version.path:
            _remove_from_archive(workspace, workspace.load(version.path), unsaved)
    return f"Brought back {version.path}." if version.event in _REMOVALS else f"{version.path} is as it was before."


def unarchive(workspace: Workspace, path: str, unsaved: Collection[str] = ()) -> str:
    """To where it came from, if the history knows that."""
    if not path.startswith(ARCHIVE + "/"):
        raise CheckpointError(f"{path} is not in the archive.")
    with transaction(workspace):
        archived = workspace.load(path)
        header = replace(editable_header(archived), done=None)
        closings = [each for each in workspace.store.log.read().versions if each.event is VersionEvent.DONE]
        homes = [each.path for each in closings if each.path and each.name == archived.name]
        home = homes[-1] if homes else f"memory/checkpoints/{name_of(path)}.md"
        if (workspace.root / home).exists():
            raise CheckpointError(f"{archived.name} stays archived, because there is another {home} now.")
        header = replace(header, name=None if name_of(home) == archived.name else archived.name)
        kept = keep_text(workspace, path)
        reopened = workspace.store.put_blob(archived.encoding.encode(with_header(archived, header)), durable=True)
        revert(workspace, kept._replace(path=home, text=reopened), unsaved)
        remove_text(workspace, path)
    return f"Brought back {home}."


def _version_before(workspace: Workspace, version: Version) -> Version:
    """Return the version with the text that its command replaced or removed."""
    if version.event in _REMOVALS or version.path is None:
        return version
    if workspace.store.blob(version.previous) is None:
        raise CheckpointError(f"The history has no text from before version {version.id}.")
    return version._replace(text=version.previous)


def _remove_from_archive(workspace: Workspace, live: Checkpoint, unsaved: Collection[str]) -> None:
    """A copy that has been edited there stays."""
    for archived in reversed(Catalog(workspace).archived):
        if archived.name == live.name and archived.body == live.body and archived.path not in unsaved:
            remove_text(workspace, archived.path)
            return
