"""Choosing the version that `rewind` goes back to, and saying what that undoes."""

from collections.abc import Collection, Iterator
from itertools import dropwhile

from ...errors import CheckpointError
from ...notices import Message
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
    turns = list(_turns_to_undo([each for each in versions if not each.work_tree]))
    if version_id is not None:
        version = version_of(workspace, version_id, history=history._replace(versions=versions))
        return _with_remarks(workspace, plan_revert(workspace, version, VersionEvent.REWIND, unsaved), turns)
    last = history.last_restore
    unfinished = last.rewound_to if last and last.stage is Stage.STARTED else None  # it was killed
    for turn in filter(lambda turn: turn.snapshot, turns):
        planned = plan_revert(workspace, turn, VersionEvent.REWIND, unsaved)
        if planned.differs or turn.id == unfinished:
            return _with_remarks(workspace, planned, turns)
    raise CheckpointError(*_why_nothing(workspace, turns, versions))


def rewindable_turns(workspace: Workspace, versions: list[Version]) -> list[Version]:
    """Return the turns to choose from, newest first: those that changed a file, and that no rewind has undone."""
    own = sorted((each for each in versions if not each.work_tree), key=lambda each: each.time)
    turns = [each for each in _turns_to_undo(own) if each.snapshot and each.changed != []]
    return list(dropwhile(lambda turn: not plan_revert(workspace, turn, VersionEvent.REWIND).differs, turns))


def _turns_to_undo(versions: list[Version]) -> Iterator[Version]:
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


def _why_nothing(workspace: Workspace, turns: list[Version], versions: list[Version]) -> Message:
    if failed := next((turn for turn in turns if turn.problem), None):
        return Message(f"There is no snapshot to go back to. The hook took none at turn {failed.id}: {failed.problem}.")
    if inherited := [each for each in versions if each.event is VersionEvent.TURN and each.work_tree and each.snapshot]:
        return Message(
            "No turn in this work tree has changed a file. "
            f"The history has turns of {inherited[-1].work_tree}, a work tree that is gone.",
            "`checkpoint history` lists them, and `checkpoint rewind ID` takes one.",
        )
    if turns:
        return Message("There is nothing to rewind: the files are as they were at each turn that has not been undone.")
    if why := why_no_snapshots(workspace):
        return Message(f"There is no turn to rewind. Hooks take no snapshots here, because {why}.")
    return Message(
        "There is no turn to rewind. Once an agent is set up, each request takes a snapshot.",
        "`checkpoint init` sets one up.",
    )
