"""An event as entries of the journal."""

import re
from collections.abc import Callable
from pathlib import Path

from ...conversations.test_runs import checks_in, only_checks, outcome
from ...fs.read import relative
from ...store.journal import EntryKind, EntryState, JournalEntry, todo_list
from ...store.user import Capture, capture
from ..hosts.base import Ending, EventKind, Todos
from ..hosts.payload import first_text
from .events import HookEvent

Earlier = Callable[[], list[JournalEntry]]
"""Reads the conversation's journal, which few events need."""

_STATES = {
    EntryState.OPEN: ("pending", "not-started", "blocked"),
    EntryState.STARTED: ("in_progress", "in-progress"),
    EntryState.DONE: ("done", "completed"),
    EntryState.DROPPED: ("cancelled", "deleted"),
}
"""The hosts' words for a to-do's state."""


def entries_of(event: HookEvent, root: Path, seconds: float, earlier: Earlier) -> list[JournalEntry]:
    """`seconds` is how long its shell command took."""
    match event.kind:
        case EventKind.PROMPT:
            return (
                [JournalEntry(EntryKind.REQUEST, event.prompt)]
                if event.prompt.strip()
                else _finished_job(event, earlier)
            )
        case EventKind.BEFORE_TOOL if event.is_ours and _is_save(event):
            return [JournalEntry(EntryKind.SAVING)]
        case EventKind.AFTER_TOOL | EventKind.TOOL_FAILED if event.command:
            return _shell_command(event, seconds)
        case EventKind.AFTER_TOOL:
            return _edits(event, root) + _todos(event, earlier) + _finished_job(event, earlier)
        case EventKind.REPLY:
            return [
                JournalEntry(EntryKind.REPLY, event.host.message(event.payload) if capture() is Capture.WORDS else "")
            ]
        case EventKind.COMPACTED:
            return _summary(event)
    return []


def _is_save(event: HookEvent) -> bool:
    return event.tool.endswith("checkpoint_save") or bool(re.search(r"checkpoint\S* +save\b", event.command))


def _edits(event: HookEvent, root: Path) -> list[JournalEntry]:
    files = (Path(event.place_of(each)) for each in event.edited_paths + event.deleted_paths)
    return [JournalEntry(EntryKind.EDIT, path) for file in dict.fromkeys(files) if (path := relative(root, file))]


def _shell_command(event: HookEvent, seconds: float) -> list[JournalEntry]:
    if not event.command_may_write:
        return []
    entries = [] if only_checks(event.command) else [JournalEntry(EntryKind.SHELL, seconds=seconds)]
    if not checks_in(event.command) or event.payload.get("is_interrupt"):
        return entries
    ending = event.host.ending(event.payload)
    run = _run(event.command, ending)._replace(seconds=seconds)
    was_denied = event.kind is EventKind.TOOL_FAILED and ending.code is None and run.state is EntryState.UNKNOWN
    return [] if was_denied else [*entries, run]


def _run(command: str, ending: Ending) -> JournalEntry:
    return JournalEntry(EntryKind.RUN, command, outcome(command, ending.code, ending.output), ending.job)


def _finished_job(event: HookEvent, earlier: Earlier) -> list[JournalEntry]:
    """A host may give the same id to a later command, so only a run that is still open counts."""
    ending = event.host.finished_job(event.payload)
    runs = [entry for entry in earlier() if entry.kind is EntryKind.RUN and entry.id == ending.job] if ending else []
    return [_run(runs[-1].text, ending)] if ending and runs and runs[-1].state is EntryState.UNKNOWN else []


def _todos(event: HookEvent, earlier: Earlier) -> list[JournalEntry]:
    def known() -> Todos:
        return Todos([(todo.id, todo.text, _STATES[todo.state or EntryState.OPEN][0]) for todo in todo_list(earlier())])

    todos = event.host.todos(event.payload, known)
    if todos is None:
        return []
    states = {word: state for state, words in _STATES.items() for word in words}
    entries = [JournalEntry(EntryKind.TODO, text, states.get(status), name) for name, text, status in todos.items]
    return [JournalEntry(EntryKind.NEW_LIST), *entries] if todos.is_whole else entries


def _summary(event: HookEvent) -> list[JournalEntry]:
    """The model's reasoning may stand before it."""
    text = first_text(event.payload, ("compact_summary",)).rpartition("<summary>")[2].partition("</summary>")[0]
    return [JournalEntry(EntryKind.SUMMARY, text)] if text.strip() else []
