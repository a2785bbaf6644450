"""The snapshots that hooks take: at each request, and before a command that may discard work.

They go into the private store alone. Hooks load this at every request, so it reads no note.
"""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...errors import CheckpointError
from ...git.status import Uncommitted
from ...notices import notify
from ...store.snapshots import Skipped, Snapshot, get_snapshot, put_snapshot
from ...store.versions import BY_HOOKS, FILE_RESTORES, Version, VersionEvent
from ...text.digest import digest
from ...text.redaction import truncate
from ...workspace.work_files import MAX_WITHOUT_GIT, work_files
from ...workspace.workspace import Workspace
from .snapshot import read_work, skipped_notices, store_error_notice
from .snapshot_diff import differing_paths
from .transaction import transaction

MOST_CHANGED = 50
"""The files that are named for one turn. The rest are counted."""
OUT_OF_TIME = "the hook ran out of time"

_UNEXPECTED = (Skipped.TOO_LARGE, Skipped.TOO_MANY, Skipped.NO_TIME, Skipped.UNREADABLE)
_NO_SNAPSHOT = "Checkpoint took no snapshot at this request, so `checkpoint rewind` cannot undo this turn alone"


class SnapshotReason(NamedTuple):
    """Why a hook takes a snapshot."""

    event: VersionEvent
    time: float
    host: str
    conversation: str
    summary: str = ""
    """The program that is about to run, without its arguments."""

    def version(self, workspace: Workspace) -> Version:
        """Return a new version for this reason, as yet without a snapshot."""
        new = Version(workspace.store.log.new_id(), self.time, self.event, summary=truncate(self.summary, 40))
        return new._replace(host=self.host, conversation=self.conversation)


def why_no_snapshots(workspace: Workspace) -> str | None:
    """Return why hooks take no snapshots here, or None if they do."""
    if not workspace.config.autosave.enabled:
        return "the config switches autosave off, as `enabled = false` under `[autosave]` does"
    if Path(os.path.realpath(os.path.expanduser("~"))).is_relative_to(workspace.root):
        return "the home folder is no project"
    return None


def take_hook_snapshot(workspace: Workspace, reason: SnapshotReason) -> None:
    """Take a hook's snapshot unless the history has it, and notify of what could not be kept."""
    changed = _present_work(workspace)
    if changed.problem:
        if workspace.git.top:
            record_failure(workspace, reason, changed.problem)
        elif _is_first_failure(workspace):
            record_failure(workspace, reason, f"a folder without git may have {MAX_WITHOUT_GIT:,} files at most")
        return
    try:
        with transaction(workspace, collect="when_full", seconds=workspace.seconds_left):
            snapshot = read_work(workspace, changed, workspace.store.put_blob)
            name = put_snapshot(workspace.store, snapshot)
            new = reason.version(workspace)._replace(
                snapshot=name, files=snapshot.file_count, branch=workspace.git.branch
            )
            if reason.event is VersionEvent.TURN:
                _add_turn(workspace, new, snapshot)
            else:
                _add_command(workspace, new)
    except OSError as error:
        notify(store_error_notice(_NO_SNAPSHOT, error))
    except CheckpointError:
        record_failure(workspace, reason, "another Checkpoint process held the store's lock")


def record_failure(workspace: Workspace, reason: SnapshotReason, why: str) -> None:
    """List a version without a snapshot, unless it has one by now. There is no time to wait for the lock."""
    with suppress(OSError):
        last = workspace.store.log.last_of(reason.event)
        if last and last.time == reason.time:
            return
        workspace.store.create()
        workspace.store.log.append(reason.version(workspace)._replace(problem=why))
    notify(f"{_NO_SNAPSHOT}: {why}.")


def end_turn(workspace: Workspace, conversation: str) -> None:
    """Record what a turn has changed when the agent replies, so that later edits by hand are not taken for its own."""
    turn = workspace.store.log.last_of(VersionEvent.TURN)
    if turn and turn.snapshot and turn.conversation == conversation:
        ended = with_changes_so_far(workspace, turn)
        with suppress(OSError, CheckpointError), transaction(workspace, seconds=workspace.seconds_left):
            if ended != turn and workspace.store.log.last_of(VersionEvent.TURN) == turn:
                workspace.store.log.append(ended)


def end_open_turn(workspace: Workspace) -> None:
    """Record the running turn's changes before a restore, which is not part of it. The caller holds the lock."""
    turn = workspace.store.log.last_of(VersionEvent.TURN)
    if turn and turn.changed is None and (ended := with_changes_so_far(workspace, turn)) != turn:
        with suppress(OSError):
            workspace.store.log.append(ended)


def with_changes_so_far(workspace: Workspace, turn: Version) -> Version:
    """Return the turn with the files that differ between its snapshot and the present, if that is known."""
    changed = _present_work(workspace)
    present = read_work(workspace, changed, digest) if changed.is_complete else None
    return _with_changes(turn, differing_paths(workspace, get_snapshot(workspace.store, turn.snapshot), present))


def _add_turn(workspace: Workspace, new: Version, snapshot: Snapshot) -> None:
    """List a turn. It replaces a last one that changed nothing, so that an unchanged work tree adds no version."""
    log = workspace.store.log
    last, restored = log.last_of(VersionEvent.TURN), log.last_of(*FILE_RESTORES)
    before = get_snapshot(workspace.store, last.snapshot) if last else None
    changed = differing_paths(workspace, before, snapshot)
    has_same_files = changed == [] and before and before.files.keys().isdisjoint(snapshot.skipped)
    if last and has_same_files and not last.changed and not (restored and restored.time > last.time):
        log.append(new._replace(id=last.id))
    elif last and changed is not None and last.changed is None:
        log.append(_with_changes(last, changed), new)
    else:
        log.append(new)
    already_reported = before.skipped if before and last and last.conversation == new.conversation else {}
    for line in skipped_notices(
        {p: why for p, why in snapshot.skipped.items() if why in _UNEXPECTED and p not in already_reported}
    ):
        notify(f"{line} `checkpoint rewind` cannot bring back what is left out.")


def _add_command(workspace: Workspace, new: Version) -> None:
    """List a command's snapshot, unless the same files were listed within the last day."""
    latest = (workspace.store.log.last_of(event) for event in BY_HOOKS)
    if not any(each and each.snapshot == new.snapshot and each.time > time.time() - 86400 for each in latest):
        workspace.store.log.append(new)


def _with_changes(turn: Version, changed: list[str] | None) -> Version:
    return turn if changed is None else turn._replace(changed=changed[:MOST_CHANGED], changed_count=len(changed))


def _is_first_failure(workspace: Workspace) -> bool:
    last = workspace.store.log.last_of(*BY_HOOKS)
    return last is None or last.problem is None


def _present_work(workspace: Workspace) -> Uncommitted:
    """Return the changed work files. HEAD is read first, so that the list is incomplete if git fails at that."""
    _ = workspace.git.head, workspace.git.branch
    changed = work_files(workspace)
    return changed._replace(paths=workspace.without_bookkeeping(changed.paths))
