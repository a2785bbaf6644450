"""What the workspace remembers between saves: whether it wants autosaves, and the work last saved."""

import os
import time
from contextlib import suppress

from ...text.digest import digest
from ...workspace.notes import located_notes
from ...workspace.workspace import Workspace
from ..set_up_choice import chosen_commands


def is_opted_in(workspace: Workspace) -> bool:
    """Whether autosaves are wanted here: there is a config, or `init` or a save has run, here or at a teammate's."""
    if workspace.config.is_present or workspace.config.ledger_enabled or workspace.store.state().opted_in:
        return True
    return bool(chosen_commands(workspace.git)) or any(each.has_header for each in located_notes(workspace))


def set_opted_in(workspace: Workspace, opted_in: bool) -> None:
    workspace.store.set_state(workspace.store.state()._replace(opted_in=opted_in))


def work_digest(workspace: Workspace, changed: list[str]) -> str:
    """Return a digest of HEAD, the branch, and each uncommitted file's path, size, mtime and ctime.

    The ctime shows a write that puts back the old mtime, as `cp -p` does. No file is read, since hooks ask this often.
    """
    parts: list[object] = [workspace.git.head, workspace.git.branch]
    for path in workspace.without_bookkeeping(changed):
        parts.append(path)
        with suppress(OSError):
            status = os.lstat(workspace.root / path)
            parts += [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    return digest(repr(parts))


def remember_saved_work(workspace: Workspace, path: str, work: str) -> None:
    """Record a save and its `work_digest`. That opts in to autosaves, which then wait for further work."""
    store = workspace.store
    store.set_state(store.state()._replace(opted_in=True, work=work, saved_path=path))


def remember_settled(workspace: Workspace, path: str) -> None:
    """Record that a note has just been settled, which shows that it is the one in use."""
    workspace.store.set_state(workspace.store.state()._replace(settled_path=path, settled=time.time()))
