"""Bringing back code from a snapshot, and undoing that. The undo record is written before any file is."""

import os
import stat
from collections.abc import Collection
from typing import NamedTuple

from ..document.model import Checkpoint
from ..errors import CheckpointError, UnsavedChanges
from ..workspace.files import Unreadable, read_bytes, read_if_possible, writable, write_file
from ..workspace.snapshots import record_snapshot
from ..workspace.store import Record, digest
from ..workspace.view import Workspace

_MAX_UNDONE = 64 * 1024 * 1024


class Plan(NamedTuple):
    snapshot: str
    paths: list[str]
    """The files that differ from the snapshot."""
    undoing: bool = False


def plan_restore(workspace: Workspace, checkpoint: Checkpoint, unsaved: Collection[str] = ()) -> Plan:
    name = checkpoint.header and checkpoint.header.snapshot
    if not name or workspace.store.read("snapshots", name) is None:
        raise CheckpointError(
            f"There is no snapshot of {checkpoint.name}'s files here. Snapshots stay on the machine that saved them."
        )
    return _plan(workspace, name, unsaved)


def plan_undo(workspace: Workspace, unsaved: Collection[str] = ()) -> Plan:
    last = workspace.store.read("undo", "last")
    if last is None:
        raise CheckpointError("There is no file restore to undo.")
    return _plan(workspace, last["restored" if last["stage"] == "undoing" else "snapshot"], unsaved)._replace(
        undoing=True
    )


def carry_out(workspace: Workspace, plan: Plan) -> None:
    store = workspace.store
    with store.lock():
        target = _snapshot(workspace, plan.snapshot)
        contents = {path: _content(workspace, path, target["files"][path]) for path in plan.paths}
        before = {path: _keep_present(workspace, path) for path in plan.paths}
        last = store.read("undo", "last")
        if last and last["stage"] != "finished" and last["restored"] == plan.snapshot:  # going on after a kill
            before = _snapshot(workspace, last["snapshot"])["files"] | before
        record = {"snapshot": record_snapshot(workspace, before), "restored": plan.snapshot}
        store.write("undo", "last", record | {"stage": "undoing" if plan.undoing else "restoring"}, durable=True)
        for path, content in contents.items():
            _put_back(workspace, path, content, path in target["executable"])
        store.write("undo", "last", record | {"stage": "finished"}, durable=True)


def _plan(workspace: Workspace, name: str, unsaved: Collection[str]) -> Plan:
    paths = []
    for path, blob in _snapshot(workspace, name)["files"].items():
        content = read_if_possible(workspace.root, path, _MAX_UNDONE)
        is_same = (
            digest(content) == blob
            if content is not None
            else blob is None and not os.path.lexists(workspace.root / path)
        )
        if path in unsaved:
            raise UnsavedChanges(path)
        if not is_same and not workspace.is_checkpoint(path):
            if writable(workspace.root, path) != workspace.root / path:
                raise CheckpointError(f"{path} is now reached through a symlink, so nothing is restored.")
            paths.append(path)
    return Plan(name, sorted(paths))


def _snapshot(workspace: Workspace, name: str) -> Record:
    if record := workspace.store.read("snapshots", name):
        return record
    raise CheckpointError("The snapshot is no longer in the store, so nothing is restored.")


def _content(workspace: Workspace, path: str, blob: str | None) -> bytes | None:
    content = workspace.store.blob(blob) if blob else None
    if blob and content is None:
        raise CheckpointError(f"The stored copy of {path} is missing or damaged, so nothing is restored.")
    return content


def _keep_present(workspace: Workspace, path: str) -> str | None:
    if not os.path.lexists(workspace.root / path):
        return None
    try:
        return workspace.store.put(read_bytes(workspace.root, path, _MAX_UNDONE), durable=True)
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
