"""Keeping notes that an agent's own tools are about to overwrite or remove. Nothing in the work tree changes.

This takes the lock and no `transaction`: a hook has no time to collect garbage before an autosave that may follow.
"""

import time
from contextlib import suppress

from ...fs.content import normalise
from ...fs.read import read_if_possible
from ...text.digest import digest
from ...workspace.discovery import is_note
from ...workspace.locations import WORKING_NOTES
from ...workspace.secret_files import is_secret_like
from ...workspace.workspace import Workspace
from ..select.catalog import Catalog
from .write import NotKept, keep_text


def keep_note(workspace: Workspace, path: str) -> None:
    """Keep the file's present text as a version, if the file is a note."""
    if (workspace.root / path).is_file() and not is_secret_like(path):
        if workspace.is_bookkeeping(path) or is_note(workspace, path):
            with workspace.store.lock(), suppress(NotKept):
                keep_text(workspace, path)


def keep_uncommitted_notes(workspace: Workspace) -> None:
    """Keep every uncommitted note before a command that may destroy any. The newest go first, as time may run out."""
    git, paths = workspace.git, [*WORKING_NOTES, *(each.path for each in reversed(Catalog(workspace).checkpoints))]
    contents = {path: content for path in paths if (content := read_if_possible(workspace.root, path))}
    if not contents:
        return
    if git.head:
        git.prefetch_blobs((git.head, path) for path in contents)
    with workspace.store.lock(), suppress(NotKept):
        day_ago = time.time() - 86400
        already_kept = {
            (each.path, each.text) for each in workspace.store.log.read().versions if each.kept_since > day_ago
        }
        for path, content in contents.items():
            is_committed = git.head and normalise(git.content(git.head, path) or b"") == normalise(content)
            if not is_committed and (path, digest(content)) not in already_kept and workspace.seconds_left > 0:
                keep_text(workspace, path)
