"""What the workspace remembers between saves: whether it wants autosaves, and the work last saved."""

import os
import time
from contextlib import suppress

from ...text.digest import digest
from ...workspace.workspace import Workspace


def is_opted_in(workspace: Workspace) -> bool:
    """By a config, `init` or a save, here or by a teammate."""
    if workspace.config.is_present or workspace.config.ledger_enabled or workspace.store.state().opted_in:
        return True
    return any(workspace.load(path).has_header for path in workspace.paths())


def set_opted_in(workspace: Workspace, opted_in: bool) -> None:
    workspace.store.set_state(workspace.store.state()._replace(opted_in=opted_in))


def work_digest(workspace: Workspace, changed: list[str]) -> str:
    """Changes whenever the commit, the branch or an uncommitted file does."""
    parts: list[object] = [workspace.git.head, workspace.git.branch]
    for path in workspace.without_bookkeeping(changed):
        parts.append(path)
        with suppress(OSError):
            status = os.lstat(workspace.root / path)
            parts += [status.st_size, status.st_mtime_ns]
    return digest(repr(parts))


def remember_saved_work(workspace: Workspace, path: str, changed: list[str]) -> None:
    """A save opts the workspace in to autosave, which then waits for further work."""
    store, work = workspace.store, work_digest(workspace, changed)
    store.set_state(store.state()._replace(opted_in=True, work=work, saved_path=path, saved_at=time.time()))
