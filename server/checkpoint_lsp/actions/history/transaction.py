"""Writing to the history: under the store's lock, after the migration, and with garbage collected when it is due."""

import math
import posixpath
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal

from ...conversations.append import drop_old_journals
from ...errors import CheckpointError
from ...git.committed_files import matches_on_any_branch
from ...store import garbage
from ...store.drafts import Drafts
from ...store.erasing import blobs_of, erase_store
from ...store.owner import Owner
from ...store.store import Store
from ...store.versions import BY_HOOKS, Version
from ...workspace.locations import location_folders
from ...workspace.notes import located_and_archived
from ...workspace.workspace import Workspace
from .migration import migrate, needs_migration

_NAMES_A_SNAPSHOT = "^ +snapshot: *.?[0-9a-f]{20}"


@contextmanager
def transaction(
    workspace: Workspace, *, collect: Literal["always", "daily", "when_full"] = "daily", seconds: float = math.inf
) -> Iterator[None]:
    """Hold the store's lock, which is not re-entrant, waiting up to `seconds` for it.

    An old store is migrated first. `collect` says when garbage is collected afterwards.
    """
    store = workspace.store
    with store.lock(seconds=seconds):
        migrate(workspace)
        yield
        state = store.state()
        size, store.added = state.size + store.added, 0
        if collect == "always" or (collect == "daily" and _is_collection_due(workspace)) or size > garbage.MAX_STORE:
            _collect_garbage(workspace)
        elif size != state.size:
            store.set_state(state._replace(size=size))


def collect_garbage_daily(workspace: Workspace) -> None:
    """Collect garbage if a day has passed. This serves workspaces whose notes no command ever writes."""
    if _is_collection_due(workspace):
        with transaction(workspace):
            pass


def _is_collection_due(workspace: Workspace) -> bool:
    return workspace.store.state().tidied < time.time() - 86400


def _collect_garbage(workspace: Workspace) -> None:
    """Collect garbage in every store. It is recorded first, so that a hook that times out does not repeat it."""
    store = workspace.store
    store.set_state(store.state()._replace(tidied=time.time(), size=0))
    drop_old_journals()
    if not needs_migration(store):  # after a failed migration, content that no version lists yet is no garbage
        with suppress(OSError):
            history = store.log.read()
            needed = _needed_snapshots(workspace, history.versions)
            size = garbage.collect_garbage(store, history, needed, lambda path: (workspace.root / path).exists())
            store.set_state(store.state()._replace(size=size))
    for orphan, owner in store.orphans.items():
        with suppress(OSError):
            _expire_orphan(workspace, orphan, owner)
    for other in Store.every():  # the user may never come back to its workspace
        with suppress(OSError, CheckpointError):
            if other.folder != store.folder:
                garbage.drop_expired_turns(other)


def _expire_orphan(workspace: Workspace, orphan: Store, owner: Owner) -> None:
    """Remove a work tree's store 30 days after git has removed the work tree. What checkpoints need moves here."""
    if not owner.missed:
        owner._replace(missed=time.time()).write(orphan.folder)
        return
    common, name = workspace.git.common_folder, owner.work_tree.rpartition(" ")[0]
    is_removed = common and name and not (common / "worktrees" / name).exists()
    if not is_removed or owner.missed > garbage.expiry_time() or Drafts(orphan).is_any_edited():
        return
    history = orphan.log.read()
    if not history.has_later_format:
        needed = _needed_snapshots(workspace, history.versions)
        moved = [each for each in history.versions if each.snapshot in needed and each.event not in BY_HOOKS]
        workspace.store.copy_blobs(blobs_of(orphan, moved))
        workspace.store.log.append(*(each._replace(work_tree=owner.root) for each in moved))
        erase_store(orphan)


def _needed_snapshots(workspace: Workspace, versions: list[Version]) -> set[str]:
    """Return the snapshots that a checkpoint names here, on any branch or in a stash. If git fails, return all."""
    versions = [version for version in versions if version.event not in BY_HOOKS]
    paths = {version.path for version in versions if version.path and version.snapshot}
    here = list(located_and_archived(workspace))
    here += [workspace.load(path) for path in paths - {each.path for each in here} if (workspace.root / path).exists()]
    needed = {checkpoint.header.snapshot for checkpoint in here if checkpoint.header.snapshot}
    every = {name for version in versions for name in (version.snapshot, version.header_snapshot) if name}
    every |= workspace.store.old_snapshots.all().keys()
    if every <= needed:
        return needed
    places = {posixpath.dirname(path) or path for path in paths} | location_folders(workspace.root, workspace.config)
    lines = matches_on_any_branch(workspace.git, _NAMES_A_SNAPSHOT, sorted(places - {""}))
    return needed | (every if lines is None else {line[-20:] for line in lines})
