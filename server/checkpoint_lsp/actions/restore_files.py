"""Bringing back work files, and undoing that. What is overwritten becomes a version before any file is written."""

import os
import time
from collections.abc import Collection
from contextlib import suppress

from ..disk import mode_of
from ..document.model import Checkpoint
from ..document.redaction import clipped
from ..document.text import some
from ..errors import CheckpointError, Unreadable, describe
from ..store.snapshots import Kept, Snapshot, get_snapshot, put_snapshot
from ..store.versions import Event, Stage, Version
from ..workspace.files import read_bytes
from ..workspace.swap import FileState, HalfDone, Swap, clear_staged, swap
from ..workspace.view import Workspace
from .file_plan import MAX_OVERWRITTEN, Plan, Source, plan, refuse_obstacles
from .history import read_history
from .tidy import transaction


def plan_restore(workspace: Workspace, checkpoint: Checkpoint, unsaved: Collection[str] = ()) -> Plan:
    name = checkpoint.header.snapshot
    if not name or get_snapshot(workspace.store, name) is None:
        raise CheckpointError(
            f"There is no snapshot of {checkpoint.name}'s files here. Snapshots stay on the machine that saved them."
        )
    return plan(workspace, Source(name, checkpoint.name, checkpoint.path), unsaved)


def plan_version(workspace: Workspace, version: Version, unsaved: Collection[str] = ()) -> Plan:
    if version.snapshot is None:
        raise CheckpointError(f"Version {version.id} holds no work files.")
    return plan(workspace, Source(version.snapshot, version.name, version.path), unsaved)


def plan_undo(workspace: Workspace, unsaved: Collection[str] = ()) -> Plan:
    """An undo of an undo redoes, unless that one was killed halfway."""
    last = read_history(workspace).last_restore
    if last is None:
        raise CheckpointError("There is no file restore to undo.")
    goes_on = last.event is Event.UNDO and last.stage is Stage.STARTED
    return plan(workspace, Source((last.target if goes_on else last.snapshot) or "", last.name, is_undo=True), unsaved)


def carry_out(workspace: Workspace, wanted: Plan) -> Version | None:
    """Gives the version that holds what was overwritten, if anything was."""
    with transaction(workspace):
        earlier = _after_a_kill(workspace, wanted.source)
        if not wanted.files:
            return None
        swaps = [Swap(workspace.root / path, _present(workspace, path), new) for path, new in wanted.files.items()]
        try:
            version = _keep(workspace, wanted, swaps, earlier)
        except OSError as error:
            raise CheckpointError(f"Nothing is restored: the files could not be kept. {describe(error)}") from error
        try:
            swap(swaps)
        except HalfDone as error:
            message = f"Only some files are restored. {describe(error)}. `checkpoint restore --undo` reverses this."
            raise CheckpointError(message) from error
        except OSError as error:
            _mark(workspace, version, Stage.CANCELLED)
            raise CheckpointError(f"Nothing is restored. {describe(error)}") from error
        _mark(workspace, version, Stage.FINISHED)
        return version


def _after_a_kill(workspace: Workspace, source: Source) -> dict[str, Kept]:
    """Clear up after a killed restore. If this one goes on with it, gives what that one has overwritten."""
    last = workspace.store.log.read().last_restore
    before = get_snapshot(workspace.store, last.snapshot) if last and last.stage is Stage.STARTED else None
    if last is None or before is None:
        return {}
    clear_staged({(workspace.root / path).parent for path in before.files})
    return dict(before.files) if last.target == source.snapshot else {}


def _present(workspace: Workspace, path: str) -> FileState | None:
    refuse_obstacles(workspace, path)  # again, since the user may have taken a while to agree
    if not os.path.lexists(workspace.root / path):
        return None
    try:
        return FileState(read_bytes(workspace.root, path, MAX_OVERWRITTEN), mode_of(workspace.root / path) or 0o600)
    except Unreadable as error:
        raise CheckpointError(f"{path} could not be kept for undo, because {error}. Nothing is restored.") from error


def _keep(workspace: Workspace, wanted: Plan, swaps: list[Swap], earlier: dict[str, Kept]) -> Version:
    store, source = workspace.store, wanted.source
    files = {
        path: Kept(store.put_blob(old.content, durable=True), old.mode) if old else Kept()
        for path, (_, old, _) in zip(wanted.files, swaps, strict=True)
    }
    before = Snapshot(earlier | files)
    version = Version(
        store.log.new_id(),
        time.time(),
        Event.UNDO if source.is_undo else Event.RESTORE,
        source.name,
        snapshot=put_snapshot(store, before, durable=True),
        files=before.file_count,
        summary=clipped("before it: " + some(sorted(before.files), 3), 80),
        target=source.snapshot,
        stage=Stage.STARTED,
    )
    store.log.append(version)
    return version


def _mark(workspace: Workspace, version: Version, stage: Stage) -> None:
    """If this is lost, the restore counts as killed, which an undo copes with."""
    with suppress(OSError):
        workspace.store.log.append(version._replace(stage=stage))
