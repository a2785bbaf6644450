"""The work files that went together with a checkpoint, as after `git clean`."""

import os
from collections.abc import Collection

from ...store.snapshots import get_snapshot
from ...store.versions import Version
from ...workspace.workspace import Workspace
from .query import read_history
from .restore_files import plan_version
from .restore_plan import RestorePlan

_MOST_SEARCHED = 50


def plan_lost_files(workspace: Workspace, note: Version, unsaved: Collection[str] = ()) -> RestorePlan | None:
    """Plan to bring back the work as it last was, or return None if no snapshot is stored.

    That is the newest snapshot since the note's own that has a file which is now missing, or else the note's own.
    """
    versions = sorted(read_history(workspace).versions, key=lambda each: each.time)
    first_with: dict[str | None, Version] = {}  # a later version of a note may only repeat its snapshot
    for each in versions:
        if each.snapshot and not each.stage and (each.branch, each.work_tree) == (note.branch, note.work_tree):
            first_with.setdefault(each.snapshot, each)
    taken = first_with.get(note.snapshot, note).time
    newest = [each for each in reversed(first_with.values()) if each.time > taken][:_MOST_SEARCHED]
    source = next((each for each in newest if _has_missing_file(workspace, each)), note)
    return plan_version(workspace, source, unsaved) if get_snapshot(workspace.store, source.snapshot) else None


def only_missing(workspace: Workspace, planned: RestorePlan) -> RestorePlan:
    """Return the part of a plan that replaces and removes nothing."""
    missing = [path for path, new in planned.files.items() if new and not os.path.lexists(workspace.root / path)]
    return planned._replace(files={path: planned.files[path] for path in missing})


def _has_missing_file(workspace: Workspace, version: Version) -> bool:
    snapshot = get_snapshot(workspace.store, version.snapshot)
    held = [path for path, kept in snapshot.files.items() if kept.blob] if snapshot else []
    return any(not os.path.lexists(workspace.root / path) for path in workspace.without_bookkeeping(held))
