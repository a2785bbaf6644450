"""The end of a checkpoint's life: done, deleted or pruned. Each can be undone."""

from dataclasses import replace

from ...claims.parent import chain_of
from ...clock import now
from ...errors import CheckpointError
from ...fs.read import read_if_possible
from ...fs.write import mode_of
from ...note.model import Checkpoint
from ...note.names import kebab
from ...notices import Message
from ...store.garbage import KEPT_DAYS
from ...store.versions import Version, VersionEvent, VersionHistory
from ...text.digest import digest
from ...text.display import join_first
from ...text.redaction import truncate
from ...workspace.locations import ARCHIVE, is_archived
from ...workspace.workspace import Workspace
from ...workspace.writing import unused_path, write_file
from ..history.query import read_log, version_of, versions_of
from ..history.revert import revert
from ..history.transaction import transaction
from ..history.undo import remove_from_archive
from ..history.write import remove_text
from ..select.catalog import Catalog
from ..select.used_notes import is_listed_note
from .headers import editable_header, with_header
from .noted_lines import autosaves_with_unsaved_lines


def done(workspace: Workspace, checkpoint: Checkpoint) -> Message:
    """Mark a checkpoint done and move it to the archive. Return a message with its new path and its parent."""
    with transaction(workspace):
        checkpoint = workspace.load(checkpoint.path)  # another command may have added to it meanwhile
        require_closable(workspace, checkpoint)
        if is_archived(checkpoint.path):
            return Message(f"{checkpoint.name} is already done.")
        parent = next((parent for parent in chain_of(workspace, checkpoint).parents if not parent.is_done), None)
        target = unused_path(workspace.root, f"{ARCHIVE}/{kebab(checkpoint.name, 30) or 'checkpoint'}")
        marked = replace(editable_header(checkpoint), name=checkpoint.name, done=now().isoformat(timespec="seconds"))
        content = checkpoint.encoding.encode(with_header(checkpoint, marked))
        write_file(workspace.root, target, content, mode=mode_of(workspace.root / checkpoint.path), exclusive=True)
        try:
            remove_text(workspace, checkpoint.path, VersionEvent.DONE)
        except (CheckpointError, OSError):
            (workspace.root / target).unlink()
            raise
    text = f"{checkpoint.name} is done, and archived as {target}."
    if parent is None:
        return Message(text)
    return Message(f"{text} It was a part of {parent.name}.", f"`checkpoint restore {parent.name}` goes back to that.")


def require_closable(workspace: Workspace, checkpoint: Checkpoint) -> None:
    """Refuse a file that `done` cannot archive. Raises CheckpointError."""
    editable_header(checkpoint)
    _require_removable(workspace, checkpoint)


def delete(workspace: Workspace, checkpoint: Checkpoint) -> Message:
    _require_removable(workspace, checkpoint)
    with transaction(workspace):
        remove_text(workspace, checkpoint.path, VersionEvent.DELETE)
    hint = f"`checkpoint undelete {checkpoint.name}` brings it back, for {KEPT_DAYS} days."
    return Message(f"Deleted {checkpoint.path}.", hint)


def undelete(
    workspace: Workspace, name: str, version_id: str | None = None, unsaved: frozenset[str] = frozenset()
) -> str:
    """Bring back the text of that version, or else the one that was last replaced. The present text is kept too."""
    with transaction(workspace):
        history = read_log(workspace)
        if version_id is None:
            version = _last_replaced(workspace, history, name)
        else:
            version = version_of(workspace, version_id, name, history)
        if not revert(workspace, version, unsaved):
            return f"{version.path} already has that text."
        if version.path and not is_archived(version.path):
            remove_from_archive(workspace, workspace.load(version.path), unsaved)
    return f"Brought back {version.path}."


def surplus_autosaves(catalog: Catalog, keep: int | None = None) -> list[Checkpoint]:
    """Return the autosaves beyond the newest `keep`, or beyond the configured number.

    One is left out if it holds a noted line that is nowhere else, or if git tracks it.
    """
    if keep is None:
        keep = catalog.workspace.config.autosave.keep
    old = catalog.autosaves[: max(0, len(catalog.autosaves) - int(keep))]
    needed = {each.path for each in autosaves_with_unsaved_lines(catalog)} if old else set()
    return [each for each in old if each.path not in needed and not catalog.workspace.git.tracks(each.path)]


def prune(workspace: Workspace, keep: int | None) -> list[Checkpoint]:
    """Delete the surplus autosaves, collect garbage, and return the deleted ones."""
    with transaction(workspace, collect="always"):
        pruned = surplus_autosaves(Catalog(workspace, with_found=False), keep)
        for checkpoint in pruned:
            remove_text(workspace, checkpoint.path, VersionEvent.PRUNE)
    return pruned


def _last_replaced(workspace: Workspace, history: VersionHistory, name: str) -> Version:
    """Return the checkpoint's newest version whose text is not in its file now.

    That covers a file removed by something else, such as `git clean`. This work tree's versions come before those of a
    removed work tree.
    """
    for version in reversed(versions_of(workspace, history, name)):
        if version.path:
            present = read_if_possible(workspace.root, version.path)
            if present is None or digest(present) != version.text:
                return version
    names = sorted({each.name for each in history.versions if each.name and each.text and each.replaced})
    raise CheckpointError(
        f'No deleted or overwritten checkpoint is called "{truncate(name)}". '
        f"The history has earlier texts of: {join_first(names, 20) or 'nothing'}."
    )


def _require_removable(workspace: Workspace, checkpoint: Checkpoint) -> None:
    """Refuse a file that is not a checkpoint: a path may name any file, and this tool removes no code."""
    if not (is_listed_note(workspace, checkpoint.path) or is_archived(checkpoint.path)):
        raise CheckpointError(f"{checkpoint.path} is not at a checkpoint location, so it is left alone.")
