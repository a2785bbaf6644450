"""Which work files a restore would write, and which it would leave. Nothing is written here."""

import os
from collections.abc import Collection
from pathlib import PurePosixPath
from typing import NamedTuple

from ..claims.past.interval import changes_since
from ..disk import mode_of
from ..errors import CheckpointError, UnsavedChanges
from ..store.snapshots import Kept, Skipped, Snapshot, get_snapshot
from ..workspace.committed_files import CommittedFile, committed_files
from ..workspace.files import read_if_possible
from ..workspace.locations import WORKING_NOTES
from ..workspace.secret_files import is_secret_like
from ..workspace.swap import FileState
from ..workspace.uncommitted import uncommitted
from ..workspace.view import Workspace
from ..workspace.writing import writable

MAX_OVERWRITTEN = 64 * 1024 * 1024
WHY_SKIPPED = {
    Skipped.CREATED: "created since",
    Skipped.COMMITTED: "changed by commits since, so git has both states",
    Skipped.SECRET: "may hold secrets, which are never copied",
    Skipped.TOO_LARGE: "too large to keep",
    Skipped.TOO_MANY: "beyond the limit of one snapshot",
    Skipped.IGNORED: "ignored by git, so not kept",
    Skipped.NOT_A_FILE: "a symlink, a submodule or no regular file",
    Skipped.UNREADABLE: "could not be read",
    Skipped.FILTERED: "needs a git filter, which is never run; `git restore` runs it",
    Skipped.NO_COMMIT: "not in the snapshot, and the commit of the save is not known here",
}


class Source(NamedTuple):
    """Where the files come from."""

    snapshot: str
    name: str | None = None
    path: str | None = None
    """Those of its checkpoint, which is never among them."""
    is_undo: bool = False


class Plan(NamedTuple):
    source: Source
    files: dict[str, FileState | None]
    """What each file that differs is to become. None stands for no file."""
    skipped: dict[str, Skipped]


def plan(workspace: Workspace, source: Source, unsaved: Collection[str] = ()) -> Plan:
    """`unsaved` lists the files that have changes in an editor."""
    snapshot = get_snapshot(workspace.store, source.snapshot)
    if snapshot is None:
        raise CheckpointError("The snapshot is no longer in the store, so nothing is restored.")
    wanted = {path: _kept_state(workspace, path, kept) for path, kept in snapshot.files.items()}
    skipped = _never_kept(workspace, snapshot)
    if snapshot.is_of_whole_tree:
        for path, found in _clean_then(workspace, snapshot).items():
            if isinstance(found, Skipped):
                skipped[path] = found
            else:
                wanted[path] = found
    files = {}
    for path in sorted(wanted):
        if not _is_work(workspace, source, path):
            continue
        if path in unsaved:
            raise UnsavedChanges(path)
        if not _is_in_state(workspace, path, wanted[path]):
            refuse_obstacles(workspace, path)
            files[path] = wanted[path]
    return Plan(source, files, {path: skipped[path] for path in sorted(skipped) if _is_work(workspace, source, path)})


def refuse_obstacles(workspace: Workspace, path: str) -> None:
    file = workspace.root / path
    if writable(workspace.root, path) != file:
        raise CheckpointError(f"{path} is now reached through a symlink, so nothing is restored.")
    if file.is_dir():
        raise CheckpointError(f"{path} is now a folder, so nothing is restored. Move it away first.")
    for folder in PurePosixPath(path).parents:
        if (workspace.root / folder).is_file():
            raise CheckpointError(f"{folder} is now a file, and {path} needs a folder there. Nothing is restored.")


def _is_work(workspace: Workspace, source: Source, path: str) -> bool:
    return path != source.path and (path in WORKING_NOTES or not workspace.is_bookkeeping(path))


def _never_kept(workspace: Workspace, snapshot: Snapshot) -> dict[str, Skipped]:
    """A file that was deleted then only matters if it is there now."""
    skipped = {path: why for path, why in snapshot.skipped.items() if why is not Skipped.DELETED}
    deleted = snapshot.skipped.keys() - skipped.keys()
    return skipped | {path: Skipped.CREATED for path in deleted if os.path.lexists(workspace.root / path)}


def _clean_then(workspace: Workspace, snapshot: Snapshot) -> dict[str, FileState | Skipped]:
    """The files that the snapshot does not name, and that have changed since."""
    git, named = workspace.git, snapshot.files.keys() | snapshot.skipped.keys()
    changed = [path for path in uncommitted(git).paths if path not in named]
    committed = committed_files(git, snapshot.commit, changed, MAX_OVERWRITTEN) if snapshot.commit else None
    if snapshot.commit is None or committed is None:
        return dict.fromkeys(changed, Skipped.NO_COMMIT if git.head else Skipped.CREATED)
    found: dict[str, FileState | Skipped] = {
        change.path: Skipped.CREATED if change.status == "A" else Skipped.COMMITTED
        for change in changes_since(workspace, snapshot.commit)
        if change.path not in named
    }
    for path in changed:
        if any(str(folder) in git.submodules and str(folder) in named for folder in PurePosixPath(path).parents):
            found[path] = Skipped.NO_COMMIT  # that submodule was not at the commit which the snapshot's commit names
        elif path in committed:
            found[path] = _committed_state(workspace, path, committed[path])
        elif os.path.lexists(workspace.root / path):
            found[path] = Skipped.CREATED
    return found


def _committed_state(workspace: Workspace, path: str, committed: CommittedFile) -> FileState | Skipped:
    """What it overwrites would be copied into the store, which a secret never is."""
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


def _kept_state(workspace: Workspace, path: str, kept: Kept) -> FileState | None:
    if kept.blob is None:
        return None
    content = workspace.store.blob(kept.blob)
    if content is None:
        raise CheckpointError(f"The stored copy of {path} is missing or damaged, so nothing is restored.")
    return FileState(content, _likely_mode(workspace, path, kept.executable) if kept.mode is None else kept.mode)


def _likely_mode(workspace: Workspace, path: str, executable: bool | None) -> int:
    """Where only the executable bit is known: the file's present mode, or else what the workspace's folder allows."""
    file = workspace.root / path
    mode = (mode_of(file) if file.is_file() else None) or (mode_of(workspace.root) or 0o755) & 0o666
    if executable is None or os.name == "nt" or executable == bool(mode & 0o100):
        return mode
    return mode | (mode & 0o444) >> 2 if executable else mode & ~0o111


def _is_in_state(workspace: Workspace, path: str, state: FileState | None) -> bool:
    if state is None:
        return not os.path.lexists(workspace.root / path)
    return state == (read_if_possible(workspace.root, path, MAX_OVERWRITTEN), mode_of(workspace.root / path))
