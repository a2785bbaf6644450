"""What an event means for one workspace: its entries in the journal, and whether anything else is due.

Most events end here, so this runs no git and reads no note.
"""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...conversations.append import record, settles_last_failure
from ...conversations.test_runs import checks_in, is_test
from ...conversations.triggers import FILES_IN_A_REFACTOR, LONG_SECONDS, Trigger, is_closing, trigger_before
from ...store import marks
from ...store.journal import EntryKind, EntryState, JournalEntry
from ...store.records import Conversation
from ...store.store import Store, key_of
from ...workspace.usual_places import files_at_usual_places
from ..hosts.base import EventKind
from .events import CONTEXT_THRESHOLDS, HookEvent
from .journal_entries import entries_of

_UNANNOUNCED_SECONDS = 2
"""What a command counts as having taken if no hook saw it start."""


class Observed(NamedTuple):
    trigger: Trigger | None = None
    wants_briefing: bool = False
    touched_texts: tuple[str, ...] = ()
    """Files that changed while a shell command ran, and that could be checkpoints."""
    settles_failure: bool = False
    has_more_to_do: bool = False
    time: float = 0
    """That of its entries in the journal."""

    @property
    def needs_workspace(self) -> bool:
        return any(self._replace(time=0))


def observe(event: HookEvent, root: Path, store: Store) -> Observed:
    key, started = key_of(event.conversation), _start_of_command(event)
    journal = journal_of(event)
    entries = entries_of(event, root, time.time() - started if started else 0, lambda: store.journals.read(journal))
    runs = [entry for entry in entries if entry.kind is EntryKind.RUN]
    settles_failure = any(settles_last_failure(store, run) for run in runs)
    moment = record(store, journal, event.host.name, entries)
    for arguments in event.our_writes if key and event.kind is EventKind.BEFORE_TOOL else ():
        marks.record_caller(arguments, key or "")
    conversation = (store.conversations.get(key) if key else None) or Conversation()
    return Observed(
        trigger=_trigger(event, runs) or _trigger_by_last_run(event, store, journal),
        wants_briefing=event.kind is EventKind.START or (conversation.compacted and _takes_briefing(event)),
        touched_texts=_touched_texts(event, root, started, conversation.path) if started else (),
        settles_failure=settles_failure,
        has_more_to_do=_has_more_to_do(event, conversation),
        time=moment,
    )


def journal_of(event: HookEvent) -> str:
    """A host that names no conversation has one journal."""
    return key_of(event.conversation) or event.host.name


def _start_of_command(event: HookEvent) -> float | None:
    """Notes it before a command that may write, and gives it afterwards."""
    if not event.command_may_write:
        return None
    command = (event.conversation, event.command)
    if event.kind is EventKind.BEFORE_TOOL:
        marks.record_start(command)
        return None
    return marks.take_start(command) or time.time() - _UNANNOUNCED_SECONDS


def _takes_briefing(event: HookEvent) -> bool:
    is_passed_on = event.host.reply(event.name, "text") != event.host.reply(event.name, "")
    return is_passed_on and event.kind in (EventKind.PROMPT, EventKind.AFTER_TOOL)


def _has_more_to_do(event: HookEvent, conversation: Conversation) -> bool:
    if event.kind is EventKind.BEFORE_TOOL:
        return bool(event.threatened_paths)
    is_reminder_due = any(event.context_percent >= each > conversation.reminded for each in CONTEXT_THRESHOLDS)
    return is_reminder_due or (event.kind is EventKind.AFTER_TOOL and bool(event.is_ours or event.written_paths))


def _trigger(event: HookEvent, runs: list[JournalEntry]) -> Trigger | None:
    if any(run.state is EntryState.FAILED and is_test(run.text) for run in runs):
        return Trigger.ON_TEST_FAILURE
    match event.kind:
        case EventKind.BEFORE_TOOL:
            return _trigger_before_tool(event)
        case EventKind.PROMPT if is_closing(event.prompt):
            return Trigger.CLOSING_PHRASE
        case EventKind.COMPACT:
            return Trigger.BEFORE_COMPACTION
        case EventKind.END:
            return Trigger.SESSION_END
        case EventKind.REPLY if event.host.ends_with_reply:
            return Trigger.SESSION_END
    return None


def _trigger_before_tool(event: HookEvent) -> Trigger | None:
    if event.deleted_paths:
        return Trigger.BEFORE_RISKY_CHANGE
    if len(set(event.edited_paths)) >= FILES_IN_A_REFACTOR:
        return Trigger.BEFORE_REFACTOR
    if not event.command:
        return None
    return trigger_before(event.command) or (Trigger.LONG_COMMAND if event.seconds_allowed > LONG_SECONDS else None)


def _trigger_by_last_run(event: HookEvent, store: Store, journal: str) -> Trigger | None:
    checks = checks_in(event.command) if event.kind is EventKind.BEFORE_TOOL else ()
    slow = [each for each in store.journals.read(journal) if each.seconds > LONG_SECONDS] if checks else []
    return Trigger.LONG_COMMAND if any(checks_in(each.text) == checks for each in slow) else None


def _touched_texts(event: HookEvent, root: Path, started: float, own_note: str | None) -> tuple[str, ...]:
    """Of those that the command names, that lie at a built-in location, or that the conversation works from."""
    named = list(map(event.place_of, event.named_paths))
    touched = []
    for file in [*named, *files_at_usual_places(root), *([os.path.join(root, own_note)] if own_note else [])]:
        with suppress(OSError, ValueError):
            status = os.stat(file)
            if max(status.st_mtime, status.st_ctime) >= started:  # a file that is moved keeps the first
                touched.append(os.path.normpath(file))
    return tuple(dict.fromkeys(touched))
