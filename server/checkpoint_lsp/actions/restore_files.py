"""Bringing back code from a snapshot, and undoing that. The undo record is written before any file is."""

import os
import stat
from collections.abc import Collection
from typing import NamedTuple

from ..document.model import Checkpoint
from ..errors import CheckpointError, Unreadable, UnsavedChanges
from ..store.records import Snapshot, Stage, Undo
from ..store.store import digest
from ..workspace.files import read_bytes, read_if_possible
from ..workspace.view import Workspace
from ..workspace.writing import writable, write_file
from .snapshot import store_snapshot

_MAX_UNDONE = 64 * 1024 * 1024


class Plan(NamedTuple):
    snapshot: str
    paths: list[str]
    """The files that differ from the snapshot."""
    undoing: bool = False


def plan_restore(workspace: Workspace, checkpoint: Checkpoint, unsaved: Collection[str] = ()) -> Plan:
    name = checkpoint.header.snapshot
    if not name or workspace.store.snapshots.get(name) is None:
        raise CheckpointError(
            f"There is no snapshot of {checkpoint.name}'s files here. Snapshots stay on the machine that saved them."
        )
    return _plan(workspace, name, unsaved)


def plan_undo(workspace: Workspace, unsaved: Collection[str] = ()) -> Plan:
    last = workspace.store.undo()
    if last is None:
        raise CheckpointError("There is no file restore to undo.")
    name = last.restored if last.stage is Stage.UNDOING else last.snapshot
    return _plan(workspace, name, unsaved)._replace(undoing=True)


def carry_out(workspace: Workspace, plan: Plan) -> None:
    store = workspace.store
    with store.lock():
        target = _snapshot(workspace, plan.snapshot)
        contents = {path: _content(workspace, path, target.files[path]) for path in plan.paths}
        before = {path: _keep_present(workspace, path) for path in plan.paths}
        last = store.undo()
        if last and last.stage is not Stage.FINISHED and last.restored == plan.snapshot:  # going on after a kill
            before = _snapshot(workspace, last.snapshot).files | before
        undo = Undo(
            store_snapshot(workspace, before), plan.snapshot, Stage.UNDOING if plan.undoing else Stage.RESTORING
        )
        store.set_undo(undo)
        for path, content in contents.items():
            _put_back(workspace, path, content, path in target.executable)
        store.set_undo(undo._replace(stage=Stage.FINISHED))


def _plan(workspace: Workspace, name: str, unsaved: Collection[str]) -> Plan:
    paths = []
    for path, blob in _snapshot(workspace, name).files.items():
        if path in unsaved:
            raise UnsavedChanges(path)
        if _is_same(workspace, path, blob) or workspace.is_checkpoint(path):
            continue
        if writable(workspace.root, path) != workspace.root / path:
            raise CheckpointError(f"{path} is now reached through a symlink, so nothing is restored.")
        paths.append(path)
    return Plan(name, sorted(paths))


def _is_same(workspace: Workspace, path: str, blob: str | None) -> bool:
    if blob is None:
        return not os.path.lexists(workspace.root / path)
    content = read_if_possible(workspace.root, path, _MAX_UNDONE)
    return content is not None and digest(content) == blob


def _snapshot(workspace: Workspace, name: str) -> Snapshot:
    if snapshot := workspace.store.snapshots.get(name):
        return snapshot
    raise CheckpointError("The snapshot is no longer in the store, so nothing is restored.")


def _content(workspace: Workspace, path: str, blob: str | None) -> bytes | None:
    content = workspace.store.blob(blob)
    if blob and content is None:
        raise CheckpointError(f"The stored copy of {path} is missing or damaged, so nothing is restored.")
    return content


def _keep_present(workspace: Workspace, path: str) -> str | None:
    if not os.path.lexists(workspace.root / path):
        return None
    try:
        return workspace.store.put_blob(read_bytes(workspace.root, path, _MAX_UNDONE), durable=True)
    except Unreadable as error:
        raise CheckpointError(f"{path} could not be kept for undo, because {error}. Nothing is restored.") from error


def _put_back(workspace: Workspace, path: str, content: bytes | None, executable: bool) -> None:
    file = writable(workspace.root, path)
    if content is None:
        file.unlink(missing_ok=True)
        return
    write_file(workspace.root, path, content)
    if executable:
        file.chmod(file.stat().st_mode | stat.S_IXUSR)
