"""The end of a checkpoint's life: done, deleted or pruned. Each can be undone."""

from dataclasses import replace

from ..document.header import write_header
from ..document.model import Checkpoint
from ..document.text import apply_edits
from ..errors import CheckpointError
from ..rules.names import kebab
from ..workspace.files import read_bytes, unused_path, writable, write_file
from ..workspace.locations import ARCHIVE
from ..workspace.snapshots import KEPT_DAYS, move_to_trash
from ..workspace.view import Workspace
from .catalog import Catalog
from .check import now
from .edit import editable_header
from .stack import ancestors
from .stamp import tidy


def done(workspace: Workspace, checkpoint: Checkpoint) -> str:
    """Mark it done and move it to the archive. Says where it went, and what to go back to."""
    header = editable_header(checkpoint)
    _require_checkpoint(workspace, checkpoint)
    if checkpoint.path.startswith(ARCHIVE + "/"):
        return f"{checkpoint.name} is already done."
    parent = next((parent for parent in ancestors(workspace, checkpoint)[0] if not parent.is_done), None)
    with workspace.store.lock():
        stored = workspace.read(checkpoint.path)
        target = unused_path(workspace.root, f"{ARCHIVE}/{kebab(checkpoint.name, 30) or 'checkpoint'}")
        marked = replace(header, name=checkpoint.name, done=now().isoformat(timespec="seconds"))
        text = apply_edits(checkpoint.source.text, [write_header(checkpoint.source, marked)])
        write_file(workspace.root, target, stored.encoding.encode(text), exclusive=True)
        _discard(workspace, checkpoint)
    back = f" Back to {parent.name}: `checkpoint restore {parent.name}`." if parent else ""
    return f"{checkpoint.name} is done, and archived as {target}.{back}"


def delete(workspace: Workspace, checkpoint: Checkpoint) -> str:
    _require_checkpoint(workspace, checkpoint)
    with workspace.store.lock():
        _discard(workspace, checkpoint)
        tidy(workspace)
    return f"Deleted {checkpoint.path}. `checkpoint undelete {checkpoint.name}` brings it back, for {KEPT_DAYS} days."


def undelete(workspace: Workspace, name: str) -> str:
    """Bring back the newest deleted or overwritten text of that name or path. What it replaces can come back too."""
    with workspace.store.lock():
        trash = workspace.store.read_all("trash")
        found = [key for key, record in trash.items() if name in (record["name"], record["path"])]
        key = max(found, key=lambda key: trash[key]["time"], default=None)
        content = workspace.store.blob(trash[key]["blob"]) if key else None
        if key is None or content is None:
            names = ", ".join(sorted({record["name"] for record in trash.values()})) or "nothing"
            raise CheckpointError(f'No deleted checkpoint is called "{name}". The trash holds: {names}.')
        path = trash[key]["path"]
        if (workspace.root / path).exists():
            keep_copy(workspace, workspace.load(path))
        write_file(workspace.root, path, content)
        workspace.store.remove("trash", key)
    return f"Brought back {path}."


def surplus(catalog: Catalog, keep: int) -> list[Checkpoint]:
    """The automatic checkpoints beyond the newest `keep`."""
    automatic = [checkpoint for checkpoint in catalog.checkpoints if checkpoint.is_autosave]
    return automatic[: max(0, len(automatic) - keep)]


def prune(workspace: Workspace, keep: int) -> list[Checkpoint]:
    with workspace.store.lock():
        pruned = surplus(Catalog(workspace), keep)
        for checkpoint in pruned:
            _discard(workspace, checkpoint)
        tidy(workspace)
    return pruned


def keep_copy(workspace: Workspace, checkpoint: Checkpoint) -> None:
    content = read_bytes(workspace.root, checkpoint.path)
    move_to_trash(
        workspace, checkpoint.path, checkpoint.name, content, checkpoint.header.snapshot if checkpoint.header else None
    )


def _discard(workspace: Workspace, checkpoint: Checkpoint) -> None:
    writable(workspace.root, checkpoint.path)
    keep_copy(workspace, checkpoint)
    (workspace.root / checkpoint.path).unlink()


def _require_checkpoint(workspace: Workspace, checkpoint: Checkpoint) -> None:
    """A path may name any file, and removing code is not this tool's job."""
    if not (workspace.is_checkpoint(checkpoint.path) or checkpoint.path.startswith(ARCHIVE + "/")):
        raise CheckpointError(f"{checkpoint.path} is not at a checkpoint location, so it is left alone.")
