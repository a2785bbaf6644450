"""Choosing the version that `rewind` goes back to, and saying what that undoes."""

from collections.abc import Collection, Iterator

from ...errors import CheckpointError
from ...store.versions import Stage, Version, VersionEvent
from ...text.display import join_first, plural
from ...workspace.workspace import Workspace
from .query import read_history, version_of, with_turn_details
from .restore_plan import RestorePlan
from .revert import plan_revert
from .turns import why_no_snapshots


def plan_rewind(workspace: Workspace, version_id: str | None, unsaved: Collection[str] = ()) -> RestorePlan:
    """Plan the way back to that version, or else to the newest turn whose files differ from the present."""
    history = read_history(workspace)
    versions = with_turn_details(workspace, sorted(history.versions, key=lambda each: each.time))
    turns = list(turns_to_undo([each for each in versions if not each.work_tree]))
    if version_id is not None:
        version = version_of(workspace, version_id, history=history._replace(versions=versions))
        return _with_remarks(workspace, plan_revert(workspace, version, VersionEvent.REWIND, unsaved), turns)
    last = history.last_restore
    unfinished = last.rewound_to if last and last.stage is Stage.STARTED else None  # it was killed
    for turn in filter(lambda turn: turn.snapshot, turns):
        planned = plan_revert(workspace, turn, VersionEvent.REWIND, unsaved)
        if planned.differs or turn.id == unfinished:
            return _with_remarks(workspace, planned, turns)
    raise CheckpointError(_why_nothing(workspace, turns, versions))


def turns_to_undo(versions: list[Version]) -> Iterator[Version]:
    """Yield the turns that have led to the present files, newest first. The versions must be in order of time.

    Turns that a rewind has undone are left out, or a second rewind would bring back what the first has removed.
    """
    led_to: dict[str | None, Version | None] = {}
    before_turn: dict[str, Version | None] = {}
    latest: Version | None = None
    before_restore: Version | None = None
    for version in versions:
        if version.event is VersionEvent.TURN:
            before_turn[version.id], latest = latest, version
        elif version.event is VersionEvent.UNDO:
            latest, before_restore = before_restore, latest
        elif version.stage:
            before_restore = latest
            if version.rewound_to:
                latest = led_to.get(version.rewound_to)
        led_to[version.id] = before_restore if version.stage else latest
    while latest:
        yield latest
        latest = before_turn[latest.id]


def _with_remarks(workspace: Workspace, planned: RestorePlan, turns: list[Version]) -> RestorePlan:
    source, remarks = planned.source, []
    undone = [turn for turn in turns if turn.time >= source.time]
    if later := sum(turn.id != source.version and turn.changed != [] for turn in undone):
        remarks.append(f"This also undoes {plural(later, 'later turn')}.")
    is_all_listed = all(turn.changed is not None and len(turn.changed) == turn.changed_count for turn in undone)
    by_turns = {path for turn in undone for path in turn.changed or ()}
    others = [path for path in planned.files if path not in by_turns]
    if others and is_all_listed and any(turn.id == source.version for turn in undone):
        remarks.append(f"Warning: changed outside these turns, by you or by another agent: {join_first(others)}.")
    return planned._replace(source=source._replace(remarks=(*source.remarks, *remarks)))


def _why_nothing(workspace: Workspace, turns: list[Version], versions: list[Version]) -> str:
    if failed := [turn for turn in turns if turn.problem]:
        return f"There is no snapshot to go back to. The hook took none at turn {failed[0].id}: {failed[0].problem}."
    if inherited := [each for each in versions if each.event is VersionEvent.TURN and each.work_tree and each.snapshot]:
        last = inherited[-1]
        return (
            "No turn in this work tree has changed a file. `checkpoint history` lists turns of "
            f"{last.work_tree}, a work tree that is gone, and `checkpoint rewind ID` takes one of those."
        )
    if turns:
        return "There is nothing to rewind: the files are as they were at each turn that has not been undone."
    if why := why_no_snapshots(workspace):
        return f"There is no turn to rewind. Hooks take no snapshots here, because {why}."
    return "There is no turn to rewind. Once `checkpoint init` has set up an agent, each request takes a snapshot."
