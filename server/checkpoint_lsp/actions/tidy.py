"""Dropping from the store what no checkpoint needs."""

import time

from ..store.garbage import collect_garbage
from ..workspace.view import Workspace


def tidy(workspace: Workspace) -> None:
    """The caller holds the lock."""
    store = workspace.store
    in_use = {each.header.snapshot for each in workspace.load_with_archive() if each.header.snapshot}
    collect_garbage(store, in_use, workspace.git.branch, lambda path: (workspace.root / path).exists())
    store.set_state(store.state()._replace(tidied=time.time()))


def tidy_daily(workspace: Workspace) -> None:
    """After a write by hand or by an agent, for workspaces in which no save ever tidies."""
    if workspace.store.state().tidied < time.time() - 86400:
        with workspace.store.lock():
            tidy(workspace)
