"""Copying work files into the store."""

import os
import stat
from collections.abc import Iterable, Mapping

from ..disk import TEMPORARY
from ..store.snapshots import Kept, Skipped, Snapshot, put_snapshot
from ..workspace.content import normalise
from ..workspace.files import read_if_possible
from ..workspace.secret_files import is_secret_like
from ..workspace.view import Workspace

MAX_FILE = 2 * 1024 * 1024
MAX_SNAPSHOT = 32 * 1024 * 1024
MAX_FILES = 1000


def take_snapshot(workspace: Workspace, paths: Iterable[str], copies: Mapping[str, list[str]]) -> str | None:
    """`paths` must take in all that is uncommitted. A failure gives None: it must not fail the save."""
    files, skipped, room = dict[str, Kept](), dict[str, Skipped](), MAX_SNAPSHOT
    commit = None if workspace.git.problem else workspace.git.head
    try:
        for path in dict.fromkeys(paths):
            if workspace.is_checkpoint(path) or path.endswith(TEMPORARY):
                continue
            found = _read(workspace, path, room) if len(files) < MAX_FILES else Skipped.TOO_MANY
            if isinstance(found, Skipped):
                skipped[path] = found
            else:
                content, mode = found
                files[path] = Kept(workspace.store.put_blob(content), mode)
                room -= len(content)
        snapshot = Snapshot(files, skipped, commit, copies, is_of_whole_tree=True)
        return put_snapshot(workspace.store, snapshot) if files or commit or copies else None
    except OSError:
        return None


def _read(workspace: Workspace, path: str, room: int) -> tuple[bytes, int] | Skipped:
    """The content and the mode, or why they are not kept."""
    try:
        status = os.lstat(workspace.root / path)
    except OSError:
        return Skipped.DELETED
    if is_secret_like(path):
        return Skipped.SECRET
    if not stat.S_ISREG(status.st_mode):
        return Skipped.NOT_A_FILE
    if status.st_size > min(MAX_FILE, room):
        return Skipped.TOO_LARGE if status.st_size > MAX_FILE else Skipped.TOO_MANY
    content = read_if_possible(workspace.root, path, MAX_FILE)
    if content is None:
        return Skipped.UNREADABLE
    if b"PRIVATE KEY-----\n" in normalise(content[:4096]):
        return Skipped.SECRET
    return Skipped.IGNORED if workspace.is_ignored(path) else (content, stat.S_IMODE(status.st_mode))
