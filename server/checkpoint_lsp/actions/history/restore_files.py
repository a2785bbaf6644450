"""Bringing back work files, and undoing that. What is overwritten becomes a version before any file is written."""

import os
import time
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime

from ...clock import now
from ...errors import CheckpointError, Unreadable, describe
from ...fs.read import read_bytes
from ...fs.write import mode_of
from ...note.model import Checkpoint
from ...store.snapshots import Snapshot, SnapshotFile, get_snapshot, put_snapshot
from ...store.versions import Stage, Version, VersionEvent
from ...text.display import join_first, plural
from ...text.format_time import age
from ...text.redaction import truncate
from ...workspace.atomic_replace import FileState, HalfDone, Swap, clear_staged, swap
from ...workspace.workspace import Workspace
from ..select.catalog import Catalog
from .new_files import MAX_OVERWRITTEN
from .query import read_history
from .restore_plan import RestorePlan, RestoreSource, plan, refuse_obstacles
from .revert import plan_revert
from .transaction import transaction
from .turns import end_open_turn


def plan_restore(workspace: Workspace, checkpoint: Checkpoint, unsaved: Collection[str] = ()) -> RestorePlan:
    """Plan to bring back the work files of a checkpoint's snapshot."""
    name = checkpoint.header.snapshot
    if not name or get_snapshot(workspace.store, name) is None:
        raise CheckpointError(
            f"There is no snapshot of {checkpoint.name}'s files here. Snapshots stay on the machine that saved them."
        )
    saved = Catalog(workspace).when(checkpoint).timestamp()
    source = RestoreSource(name, VersionEvent.RESTORE, checkpoint.name, checkpoint.path, saved, checkpoint.branch)
    return plan(workspace, source._replace(title=f"checkpoint {checkpoint.name}, saved"), unsaved)


def plan_version(workspace: Workspace, version: Version, unsaved: Collection[str] = ()) -> RestorePlan:
    """Plan to bring back a version's work files, as `restore --from ID --files` does."""
    return plan_revert(workspace, version, VersionEvent.RESTORE, unsaved)


def plan_undo(workspace: Workspace, unsaved: Collection[str] = ()) -> RestorePlan:
    """Plan to reverse the last restore or rewind. Undoing an undo redoes, unless that undo was killed halfway."""
    last = read_history(workspace).last_restore
    if last is None:
        raise CheckpointError("There is no file restore or rewind to undo.")
    if last.event is VersionEvent.UNDO and last.stage is Stage.STARTED:
        last = last._replace(snapshot=last.target or "")
    return plan_revert(workspace, last, VersionEvent.UNDO, unsaved)


def describe_plan(workspace: Workspace, planned: RestorePlan) -> list[str]:
    """Return the lines that open the question: what is brought back, from when and from which branch."""
    source = planned.source
    when = age(datetime.fromtimestamp(source.time, UTC), now())
    branch = f" on branch {source.branch}" if source.branch else ""
    lines = [f"The files go back to {source.title} {when}{branch}."]
    if source.is_of_other_branch(workspace):
        here = f"branch {workspace.git.branch}" if workspace.git.branch else "no branch"
        lines.append(f"Warning: that is another branch. This work tree is on {here}, and stays there.")
    elif planned.files and planned.commit not in (None, workspace.git.head):
        lines.append("HEAD has moved since. It stays where it is, but what the later commits changed goes back too.")
    return [*lines, *source.remarks]


def has_warning(workspace: Workspace, planned: RestorePlan) -> bool:
    """Whether there is more to say of a plan than what it brings back."""
    return len(describe_plan(workspace, planned)) > 1


def describe_outcome(applied: RestorePlan) -> str:
    """Return a sentence on what an applied plan has written and removed."""
    removed = sum(state is None for state in applied.files.values())
    counts = {"wrote": len(applied.files) - removed, "removed": removed}
    return " and ".join(f"{verb} {plural(count, 'file')}" for verb, count in counts.items() if count).capitalize() + "."


def apply_plan(workspace: Workspace, planned: RestorePlan) -> Version | None:
    """Write and remove the planned files. Return the version that holds what was overwritten, if anything was."""
    with transaction(workspace):
        earlier = _recover_from_kill(workspace, planned)
        if not planned.files:
            return None
        swaps = [
            Swap(workspace.root / path, _present_state(workspace, path, planned), new)
            for path, new in planned.files.items()
        ]
        end_open_turn(workspace)
        try:
            version = _keep_overwritten(workspace, planned, swaps, earlier)
        except OSError as error:
            raise CheckpointError(f"Nothing is restored: the files could not be kept. {describe(error)}") from error
        try:
            swap(workspace.root, swaps)
        except HalfDone as error:
            message = f"Only some files are restored. {describe(error)}. This can be undone."
            raise CheckpointError(message, "`checkpoint restore --undo` does that.") from error
        except OSError as error:
            _record_stage(workspace, version, Stage.CANCELLED)
            raise CheckpointError(f"Nothing is restored. {describe(error)}") from error
        _record_stage(workspace, version, Stage.FINISHED)
        return version


def _recover_from_kill(workspace: Workspace, planned: RestorePlan) -> dict[str, SnapshotFile]:
    """Clean up after a killed restore. If this one continues it, return what that one has overwritten."""
    last = workspace.store.log.read().last_restore
    before = get_snapshot(workspace.store, last.snapshot) if last and last.stage is Stage.STARTED else None
    if last is None or before is None:
        return {}
    clear_staged(workspace.root, [workspace.root / path for path in before.files])
    if last.target != planned.source.snapshot:
        return {}
    if not planned.files:
        _record_stage(workspace, last, Stage.FINISHED)
    return dict(before.files)


def _present_state(workspace: Workspace, path: str, planned: RestorePlan) -> FileState | None:
    refuse_obstacles(workspace, path, planned.files)  # again, since the user may have taken a while to agree
    if not os.path.lexists(workspace.root / path) or (workspace.root / path).is_dir():
        return None
    try:
        return FileState(read_bytes(workspace.root, path, MAX_OVERWRITTEN), mode_of(workspace.root / path) or 0o600)
    except Unreadable as error:
        raise CheckpointError(f"{path} could not be kept for undo, because {error}. Nothing is restored.") from error


def _keep_overwritten(
    workspace: Workspace, planned: RestorePlan, swaps: list[Swap], earlier: dict[str, SnapshotFile]
) -> Version:
    """Store the files that are about to be overwritten, and list their version as started."""
    store, source = workspace.store, planned.source
    files = {
        path: SnapshotFile(store.put_blob(old.content, durable=True), old.mode) if old else SnapshotFile()
        for path, (_, old, _) in zip(planned.files, swaps, strict=True)
    }
    before = Snapshot(earlier | files)
    version = Version(
        store.log.new_id(),
        time.time(),
        source.event,
        source.name,
        snapshot=put_snapshot(store, before, durable=True),
        files=before.file_count,
        summary=truncate("before it: " + join_first(sorted(before.files), 3), 80),
        target=source.snapshot,
        stage=Stage.STARTED,
        branch=workspace.git.branch,
        rewound_to=source.version if source.event is VersionEvent.REWIND else None,
    )
    store.log.append(version)
    return version


def _record_stage(workspace: Workspace, version: Version, stage: Stage) -> None:
    """Record how far a restore has come. If this write fails, the restore counts as killed, which an undo handles."""
    with suppress(OSError):
        workspace.store.log.append(version._replace(stage=stage))
