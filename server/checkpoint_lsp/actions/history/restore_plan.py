"""Which work files a restore or a rewind would write, and which it would leave. Nothing is written here."""

import os
from collections.abc import Collection
from pathlib import PurePosixPath
from typing import NamedTuple

from ...errors import CheckpointError, UnsavedChanges
from ...fs.read import read_if_possible, walk
from ...fs.write import mode_of
from ...git.committed_files import CommittedFile, committed_files, hidden_from_status
from ...git.log import paths_between
from ...git.status import Uncommitted
from ...notices import notify
from ...store.snapshots import Skipped, Snapshot, SnapshotFile, get_snapshot
from ...store.versions import VersionEvent
from ...workspace.atomic_replace import FileState
from ...workspace.locations import WORKING_NOTES
from ...workspace.secret_files import is_secret_like
from ...workspace.work_files import work_files
from ...workspace.workspace import Workspace
from ...workspace.writing import writable
from .new_files import MAX_OVERWRITTEN, NewFiles

PlannedState = FileState | Skipped | None
"""What a file is to become, or why it is left alone. None stands for no file."""


class RestoreSource(NamedTuple):
    """Where the files come from."""

    snapshot: str
    event: VersionEvent = VersionEvent.RESTORE
    """One of `FILE_RESTORES`."""
    name: str | None = None
    path: str | None = None
    """With `name`, the checkpoint that the snapshot belongs to. Its own file is never restored."""
    time: float = 0
    branch: str | None = None
    version: str | None = None
    title: str = ""
    """What the question to the user calls it."""
    remarks: tuple[str, ...] = ()
    """What else the user should know before agreeing."""

    def is_of_other_branch(self, workspace: Workspace) -> bool:
        return self.branch not in (None, workspace.git.branch)


class RestorePlan(NamedTuple):
    """What a restore, a rewind or an undo would write, remove and leave alone."""

    source: RestoreSource
    files: dict[str, FileState | None]
    """What each file that differs is to become. None stands for no file."""
    skipped: dict[str, Skipped]
    differs: bool
    """Whether any file is known to differ, even one that cannot be brought back."""
    commit: str | None
    """The snapshot's commit."""


def plan(workspace: Workspace, source: RestoreSource, unsaved: Collection[str] = ()) -> RestorePlan:
    """Compare the work tree with a snapshot. `unsaved` lists the files that have changes in an editor."""
    snapshot = get_snapshot(workspace.store, source.snapshot)
    if snapshot is None:
        raise CheckpointError("The snapshot is no longer in the store, so nothing is restored.")
    targets: dict[str, PlannedState] = {
        path: _kept_state(workspace, path, kept) for path, kept in snapshot.files.items()
    }
    present = _present_work(workspace, source, snapshot)
    if present:
        targets |= _not_copied(workspace, source, snapshot, present.paths, targets)
    targets = {path: targets[path] for path in sorted(targets) if _is_work(workspace, source, path)}
    known_to_differ = {path: why for path, why in targets.items() if isinstance(why, Skipped)}
    files = _to_write(workspace, {path: each for path, each in targets.items() if not isinstance(each, Skipped)})
    for path in files:
        refuse_obstacles(workspace, path, files)
    for path in unsaved:
        if path in targets.keys() - known_to_differ.keys() and (
            path in files or source.event is not VersionEvent.REWIND
        ):
            raise UnsavedChanges(path)
    never_kept = {path: why for path, why in _never_kept(workspace, snapshot) if _is_work(workspace, source, path)}
    is_any_gone = not all(os.path.lexists(workspace.root / path) for path in never_kept)
    folders = {
        folder: Skipped.NOT_ENTERED for folder in (present.nested if present else ()) if folder not in snapshot.skipped
    }
    skipped = dict(sorted((never_kept | folders | known_to_differ).items()))
    return RestorePlan(source, files, skipped, bool(files or known_to_differ or is_any_gone), snapshot.commit)


def refuse_obstacles(workspace: Workspace, path: str, files: dict[str, FileState | None]) -> None:
    """Refuse a path that cannot be written, even after the planned removals among `files`."""
    file = workspace.root / path
    if writable(workspace.root, path) != file:
        raise CheckpointError(
            f"{path} is now reached through a symlink, so nothing is restored. Remove the link first."
        )
    if files[path] is None:
        return

    def stays(other: str) -> bool:
        return other not in files or files[other] is not None

    if file.is_dir() and any(map(stays, walk(workspace.root, [f"{path}/"], lambda _: False)[0])):
        raise CheckpointError(f"{path} is now a folder, so nothing is restored. Move it away first.")
    for folder in map(str, PurePosixPath(path).parents):
        if (workspace.root / folder).is_file() and stays(folder):
            raise CheckpointError(f"{folder} is now a file, and {path} needs a folder there. Nothing is restored.")


def _to_write(workspace: Workspace, wanted: dict[str, FileState | None]) -> dict[str, FileState | None]:
    """Return the files that differ.

    Where the disk ignores case, removing `A.py` removes `a.py`, which is therefore written anew.
    """
    differing_paths = {path for path, state in wanted.items() if not _is_in_state(workspace, path, state)}
    removed = {path.casefold() for path in differing_paths if wanted[path] is None}
    return {
        path: state
        for path, state in wanted.items()
        if path in differing_paths or (state and path.casefold() in removed)
    }


def _is_work(workspace: Workspace, source: RestoreSource, path: str) -> bool:
    """Whether the path may be restored: any but checkpoints, and for a rewind also the working notes."""
    is_restored_note = path in WORKING_NOTES and source.event is not VersionEvent.REWIND
    return path != source.path and (is_restored_note or not workspace.is_bookkeeping(path))


def _never_kept(workspace: Workspace, snapshot: Snapshot) -> list[tuple[str, Skipped]]:
    """Return the files that the snapshot left out. A folder that it did not enter is listed only once it is gone."""
    return [
        (path, why)
        for path, why in snapshot.skipped.items()
        if why is not Skipped.DELETED and not (why is Skipped.NOT_ENTERED and (workspace.root / path).exists())
    ]


def _not_copied(
    workspace: Workspace, source: RestoreSource, snapshot: Snapshot, present: list[str], kept: dict[str, PlannedState]
) -> dict[str, PlannedState]:
    """Plan the files that differ now and have no copy in the snapshot, because they were committed or absent."""
    git = workspace.git
    uncommitted = _unnamed(snapshot, present)
    deleted = [path for path, why in snapshot.skipped.items() if why is Skipped.DELETED and _exists(workspace, path)]
    by_commits = paths_between(git, snapshot.commit, git.head) if snapshot.commit or snapshot.names_all else None
    if by_commits is None:
        return dict.fromkeys(
            [*uncommitted, *deleted], Skipped.NO_COMMIT if git.head or snapshot.commit else Skipped.CREATED
        )
    only_committed = _unnamed(snapshot, by_commits) - uncommitted
    only_committed -= hidden_from_status(git, sorted(only_committed))
    targets: dict[str, PlannedState] = {}
    if source.event is not VersionEvent.REWIND and source.is_of_other_branch(workspace):  # its commits are no damage
        targets, only_committed = dict.fromkeys(only_committed, Skipped.COMMITTED), set()
    paths = sorted(uncommitted | only_committed)
    committed = committed_files(git, snapshot.commit, paths + deleted, MAX_OVERWRITTEN) if snapshot.commit else {}
    if committed is None:
        return targets | dict.fromkeys(paths + deleted, Skipped.NO_COMMIT)
    moved = tuple(f"{folder}/" for folder in git.submodules if folder in snapshot.skipped)
    for path in paths:
        if path.startswith(moved):  # that submodule was not at the commit which the snapshot's commit names
            targets[path] = Skipped.NO_COMMIT
        elif path in committed:
            targets[path] = _committed_state(workspace, path, committed[path])
    created = [path for path in paths if path not in targets and _exists(workspace, path)]
    new = NewFiles(workspace, snapshot, kept | targets)
    if source.event is VersionEvent.REWIND:
        return targets | new.after_rewind(created + deleted, source.time)
    return targets | new.after_restore(created, {path: committed.get(path) for path in deleted})


def _present_work(workspace: Workspace, source: RestoreSource, snapshot: Snapshot) -> Uncommitted | None:
    """List the files that may have changed, unless the snapshot says nothing of files that it does not name."""
    if not (snapshot.is_of_whole_tree and (workspace.git.top or snapshot.commit or snapshot.names_all)):
        return None
    present = work_files(workspace)
    if not present.is_complete:
        why = present.problem
        if source.event is VersionEvent.REWIND:
            raise CheckpointError(f"Nothing is rewound, because the changed files cannot be listed: {why}.")
        notify(f"Only the snapshot's own copies are restored, because the changed files cannot be listed: {why}.")
    return present


def _unnamed(snapshot: Snapshot, paths: list[str]) -> set[str]:
    """Return the paths that the snapshot neither holds nor lists as left out."""
    folders = tuple(path for path, why in snapshot.skipped.items() if why is Skipped.NOT_ENTERED)
    return {path for path in paths if not path.startswith(folders)} - snapshot.files.keys() - snapshot.skipped.keys()


def _committed_state(workspace: Workspace, path: str, committed: CommittedFile) -> FileState | Skipped:
    """Return a file's committed state, or why it is left alone.

    A secret is left alone because the file that is overwritten would be copied into the store.
    """
    file = workspace.root / path
    if is_secret_like(path):
        return Skipped.SECRET
    if not committed.is_regular:
        return Skipped.NOT_A_FILE
    if committed.is_filtered:
        return Skipped.FILTERED
    if max(committed.size, file.stat().st_size if file.is_file() else 0) > MAX_OVERWRITTEN:
        return Skipped.TOO_LARGE
    if committed.content is None:
        return Skipped.UNREADABLE
    return FileState(committed.content, _likely_mode(workspace, path, committed.executable))


def _kept_state(workspace: Workspace, path: str, kept: SnapshotFile) -> FileState | None:
    if kept.blob is None:
        return None
    content = workspace.store.blob(kept.blob)
    if content is None:
        raise CheckpointError(f"The stored copy of {path} is missing or damaged, so nothing is restored.")
    return FileState(content, _likely_mode(workspace, path, kept.executable) if kept.mode is None else kept.mode)


def _likely_mode(workspace: Workspace, path: str, executable: bool | None) -> int:
    """Return a mode from the executable bit and the file's present mode, or else the workspace folder's."""
    file = workspace.root / path
    mode = (mode_of(file) if file.is_file() else None) or (mode_of(workspace.root) or 0o755) & 0o666
    if executable is None or os.name == "nt" or executable == bool(mode & 0o100):
        return mode
    return mode | (mode & 0o444) >> 2 if executable else mode & ~0o111


def _exists(workspace: Workspace, path: str) -> bool:
    """Whether there is something at that path other than a plain folder."""
    file = workspace.root / path
    return file.is_symlink() or (file.exists() and not file.is_dir())


def _is_in_state(workspace: Workspace, path: str, state: FileState | None) -> bool:
    if state is None:
        return not _exists(workspace, path)
    return state == (read_if_possible(workspace.root, path, MAX_OVERWRITTEN), mode_of(workspace.root / path))
