"""Recording an event in one workspace's store, and adding the work that follows from what is stored there.

Most events end here, so this runs no git and reads no note.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

from ...conversations.append import record, settles_last_failure
from ...conversations.entries import Entry, EntryKind, EntryState
from ...conversations.journal import Journals
from ...conversations.test_runs import checks_in, is_test
from ...conversations.triggers import LONG_SECONDS, Trigger
from ...hosts.base import EventKind
from ...store import marks
from ...store.records import ConversationRecord
from ...store.store import Store, key_of
from ...workspace.usual_places import files_at_usual_places
from .events import HookEvent
from .journal_entries import entries_of
from .subagents import is_subagent_running
from .work import Work

_UNANNOUNCED_SECONDS = 2
"""What a command counts as having taken if no hook saw it start."""


def observe(event: HookEvent, work: Work, root: Path, store: Store) -> tuple[float, Work]:
    """Record an event. Return the time of its entries, and its work as the workspace's store completes it."""
    key, journal, started = key_of(event.conversation), journal_of(event), _start_of_command(event)
    entries = entries_of(event, root, time.time() - started if started else 0, lambda: Journals(store).read(journal))
    runs = [entry for entry in entries if entry.kind is EntryKind.RUN]
    settles_failure = any(settles_last_failure(store, run) for run in runs)
    recorded_at = record(store, journal, event.host.name, entries)
    for call in event.our_calls:
        if key and event.kind is EventKind.BEFORE_TOOL and call.action != "restore":
            marks.record_caller(call.arguments, key)
    conversation = (store.conversations.get(key) if key else None) or ConversationRecord()
    return recorded_at, work._replace(
        trigger=work.trigger or _trigger_by_runs(event, runs, store),
        briefing=work.briefing or (conversation.compacted and _takes_briefing(event)),
        reminder=work.reminder if key and work.reminder > conversation.reminded else 0,
        touched=_touched_files(event, root, started, conversation.path) if started and event.command_may_write else (),
        settles_failure=settles_failure,
        committed_since=started if started and conversation.path and _has_committed(event, entries) else 0,
        first_delegation=bool(key) and _delegates(event) and not conversation.has_delegated,
    )


def journal_of(event: HookEvent) -> str:
    """Return the key of the event's journal. A host that names no conversation has one journal."""
    return key_of(event.conversation) or event.host.name


def _start_of_command(event: HookEvent) -> float | None:
    """Record the time before a tool that may write or commit, and return it afterwards."""
    if not event.is_timed:
        return None
    command = (event.conversation, event.command or event.edited_paths)
    if event.kind is EventKind.BEFORE_TOOL:
        marks.record_start(command)
        return None
    return marks.take_start(command) or time.time() - _UNANNOUNCED_SECONDS


def _has_committed(event: HookEvent, entries: list[Entry]) -> bool:
    """Whether the agent itself, and no subagent of its, has run a command that commits."""
    has_command = any(entry.kind is EntryKind.COMMIT for entry in entries)
    return has_command and not (event.is_subagents or is_subagent_running(event))


def _delegates(event: HookEvent) -> bool:
    return event.starts_subagent and not event.is_subagents and _is_answer_passed_on(event)


def _takes_briefing(event: HookEvent) -> bool:
    return _is_answer_passed_on(event) and event.kind in (EventKind.PROMPT, EventKind.AFTER_TOOL)


def _is_answer_passed_on(event: HookEvent) -> bool:
    return event.host.reply(event.name, "text") != event.host.reply(event.name, "")


def _trigger_by_runs(event: HookEvent, runs: list[Entry], store: Store) -> str:
    """Return the trigger of a test that has just failed, or of a check that is about to run and was slow before."""
    if any(run.state is EntryState.FAILED and is_test(run.text) for run in runs):
        return Trigger.ON_TEST_FAILURE
    checks = checks_in(event.command) if event.kind is EventKind.BEFORE_TOOL else ()
    slow = [run for run in Journals(store).runs(journal_of(event)) if run.seconds > LONG_SECONDS] if checks else []
    return Trigger.LONG_COMMAND if any(checks_in(run.text) == checks for run in slow) else ""


def _touched_files(event: HookEvent, root: Path, started: float, own_note: str | None) -> tuple[str, ...]:
    """Return the possible notes that changed while a command ran.

    They are among those that it names, that lie at a built-in location, or that the conversation works from.
    """
    named = list(map(event.place_of, event.named_paths))
    touched = []
    for file in [*named, *files_at_usual_places(root), *([os.path.join(root, own_note)] if own_note else [])]:
        with suppress(OSError, ValueError):
            status = os.stat(file)
            if max(status.st_mtime, status.st_ctime) >= started:  # a file that is moved keeps the first
                touched.append(os.path.normpath(file))
    return tuple(dict.fromkeys(touched))
