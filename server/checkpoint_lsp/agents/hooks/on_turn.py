"""A hook's part in `rewind`: a snapshot at a request and before a risky command, and a turn's changes at its end."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ...conversations.risky_commands import folders_at_risk
from ...fs.root import marked_root
from ...hosts.base import EventKind
from ...notices import collecting_notices
from ...store.user import Capture, capture
from ...store.versions import VersionEvent
from .events import HookEvent, SetFallback
from .observe import journal_of

MOST_ROOTS = 8

_TELL_THE_USER = "Tell the user this in one sentence, and go on with the request."


def keep_work(
    event: HookEvent, at_risk: str, times: dict[Path, float], deadline: float, set_fallback: SetFallback
) -> str:
    """Take the snapshots that the event calls for, and return a message about those that are incomplete.

    `times` has each workspace's root with the time of the event in its journal.
    """
    if not (event.starts_turn or at_risk or event.kind is EventKind.REPLY):
        return ""
    from ...actions.history import turns
    from ...text.redaction import sanitize
    from ...workspace.workspace import Workspace

    roots = dict.fromkeys([*times, *(_other_roots(event) if at_risk else ())])
    opened = [Workspace.at(root, deadline=deadline) for root in list(roots)[:MOST_ROOTS]]
    workspaces = [each for each in opened if not turns.why_no_snapshots(each)]
    if event.kind is EventKind.REPLY:
        for workspace in workspaces:
            turns.end_turn(workspace, journal_of(event))
        return ""
    kind = VersionEvent.TURN if event.starts_turn else VersionEvent.COMMAND
    summary = "" if capture() is Capture.OFF else at_risk

    def for_each(act: Callable[[Workspace, turns.SnapshotReason], None]) -> str:
        with collecting_notices() as notices:
            for workspace in workspaces:
                time = times.get(workspace.root, max(times.values()))
                act(workspace, turns.SnapshotReason(kind, time, event.host.name, journal_of(event), summary))
        return sanitize("\n".join([*notices, _TELL_THE_USER])) if notices and event.starts_turn else ""

    set_fallback(partial(for_each, partial(turns.record_failure, why=turns.OUT_OF_TIME)))
    message = for_each(turns.take_hook_snapshot)
    set_fallback(lambda: message)
    return message


def _other_roots(event: HookEvent) -> list[Path]:
    """Return the other workspaces that the command reaches, as with `git -C` or `git worktree remove`."""
    start = event.command_folder
    return list(filter(None, map(marked_root, map(Path, folders_at_risk(event.command, start)))))
