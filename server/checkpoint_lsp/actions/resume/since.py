"""Gathering what has happened since a checkpoint, here and in the repository's other work trees."""

from contextlib import suppress
from datetime import datetime

from ...briefing.model import Elsewhere, HistoryGap, LastTest, Operation, Since, Upstream
from ...claims.past.note_history import NoteHistory
from ...conversations.entries import EntryKind, EntryState
from ...conversations.test_runs import is_test
from ...errors import CheckpointError
from ...fs.read import modified
from ...git.branches import ahead_and_behind, upstream_name
from ...git.operations import conflicted_files, operation_in_progress
from ...git.repository import Git
from ...note.model import Checkpoint
from ...text.display import well_formed
from ...workspace.work_trees import other_roots
from ...workspace.workspace import Workspace, memoized
from ..select.catalog import Catalog
from ..select.conversations import journals_of

_MAX_WORK_TREES = 5
_SECONDS_FOR_A_WORK_TREE = 0.3


def since(workspace: Workspace, checkpoint: Checkpoint) -> Since:
    """Return what has happened in the repository since the checkpoint, and what git is in the middle of."""
    return _history_since(workspace, checkpoint)._replace(operation=_operation(workspace.git))


def _history_since(workspace: Workspace, checkpoint: Checkpoint) -> Since:
    git, past, last_test = workspace.git, NoteHistory(workspace, checkpoint), _last_test(workspace)
    if git.top is None:
        return Since(last_test=last_test, gap=HistoryGap.NO_GIT)
    if workspace.seconds_left <= 0:
        return Since(last_test=last_test, gap=HistoryGap.OUT_OF_TIME)
    interval, upstream = past.since_note, _upstream(git)
    if git.problem:
        why = HistoryGap.GIT_FAILED if workspace.seconds_left > 0 else HistoryGap.OUT_OF_TIME
        return Since(last_test=last_test, gap=why, problem=git.problem)
    paths = [path for path in uncommitted_work(workspace) if path != checkpoint.path]
    commits, count = ((), None) if interval.is_cut_off else (interval.commits, interval.commit_count)
    gap = HistoryGap.SHALLOW if git.shallow_commits else None
    if workspace.seconds_left <= 0 or workspace.index.listing.is_late:
        gap = gap or HistoryGap.STATUS_LATE
    return Since(commits, count, tuple(map(well_formed, paths)), upstream, last_test, gap)


def present_state(workspace: Workspace) -> Since:
    """Return the repository's state, for when there is no note to count from."""
    git = workspace.git
    if git.top is None:
        return Since()
    paths = tuple(map(well_formed, uncommitted_work(workspace)))
    return Since(uncommitted=paths, upstream=_upstream(git), operation=_operation(git))


@memoized
def uncommitted_work(workspace: Workspace) -> list[str]:
    """Return the changed and untracked files, without our own."""
    if workspace.git.top is None:
        return []
    changed = [*workspace.status.changed(), *workspace.index.untracked]
    return workspace.without_bookkeeping(list(dict.fromkeys(changed)))


def newer_elsewhere(catalog: Catalog, chosen: Checkpoint | None) -> list[Elsewhere]:
    """Return each other work tree's newest live checkpoint, if it is newer than `chosen` and no copy of one here."""
    found = []
    here = {checkpoint.source.text for checkpoint in catalog.checkpoints}
    by_last_use = sorted(other_roots(catalog.workspace), key=lambda root: -modified(Git(root).folder or root, "index"))
    for root in by_last_use[:_MAX_WORK_TREES]:
        if catalog.workspace.seconds_left < _SECONDS_FOR_A_WORK_TREE:
            break
        with suppress(CheckpointError, OSError):
            other = Catalog(Workspace.at(root, deadline=catalog.workspace.deadline), stop_at_deadline=True)
            live = [each for each in other.checkpoints if not each.is_done and each.source.text not in here]
            if not live:
                continue
            newest = ([each for each in live if not each.is_autosave] or live)[-1]
            if chosen is None or other.when(newest) >= catalog.when(chosen):
                found.append(Elsewhere(newest, well_formed(str(root)), other.when(newest)))
    return sorted(found, key=lambda each: each.time, reverse=True)


def _last_test(workspace: Workspace) -> LastTest | None:
    runs = [each for entries in journals_of(workspace).values() for each in entries if each.kind is EntryKind.RUN]
    runs.sort(key=lambda run: run.time)
    run = next((run for run in reversed(runs) if is_test(run.text)), None)
    return run and LastTest(run.text, run.state or EntryState.UNKNOWN, datetime.fromtimestamp(run.time).astimezone())


def _operation(git: Git) -> Operation | None:
    subcommand = operation_in_progress(git)
    return Operation(subcommand, tuple(map(well_formed, conflicted_files(git)))) if subcommand else None


def _upstream(git: Git) -> Upstream | None:
    counts = ahead_and_behind(git)
    return counts and Upstream(upstream_name(git) if any(counts) else "", *counts)
