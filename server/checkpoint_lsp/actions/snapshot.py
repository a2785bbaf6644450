"""Copying work files into the store."""

import json
import os
import time
from collections.abc import Iterable

from ..store.records import Snapshot
from ..store.store import digest
from ..workspace.content import normalise
from ..workspace.files import read_if_possible
from ..workspace.secret_files import is_secret_like
from ..workspace.view import Workspace

MAX_FILE = 2 * 1024 * 1024
MAX_SNAPSHOT = 32 * 1024 * 1024
MAX_FILES = 1000


def take_snapshot(workspace: Workspace, paths: Iterable[str]) -> str | None:
    """Copy the files that may be kept. A failure gives None: it must not fail the save."""
    files, baselines, room = dict[str, str | None](), [], MAX_SNAPSHOT
    try:
        for path in dict.fromkeys(paths):
            if len(files) == MAX_FILES:
                break
            content = _content_to_keep(workspace, path, min(MAX_FILE, room))
            if content is not None:
                files[path] = workspace.store.put_blob(content)
                baselines.append(workspace.store.put_blob(normalise(content)))
                room -= len(content)
        return store_snapshot(workspace, files, baselines) if files else None
    except OSError:
        return None


def store_snapshot(workspace: Workspace, files: dict[str, str | None], baselines: Iterable[str] = ()) -> str:
    """Store the record of files whose blobs are there. Gives its name."""
    executable = [path for path, blob in files.items() if blob and _is_executable(workspace, path)]
    name = digest(json.dumps([files, executable], sort_keys=True))
    snapshot = Snapshot(time.time(), workspace.git.branch, files, executable, list(baselines))
    workspace.store.snapshots.put(name, snapshot)
    return name


def _content_to_keep(workspace: Workspace, path: str, limit: int) -> bytes | None:
    if is_secret_like(path) or workspace.is_checkpoint(path) or os.path.islink(workspace.root / path):
        return None
    content = read_if_possible(workspace.root, path, limit)
    if content is None or b"PRIVATE KEY-----\n" in normalise(content[:4096]) or workspace.is_ignored(path):
        return None
    return content


def _is_executable(workspace: Workspace, path: str) -> bool:
    return os.name != "nt" and os.access(workspace.root / path, os.X_OK)
