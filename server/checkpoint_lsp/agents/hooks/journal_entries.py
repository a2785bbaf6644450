"""An event as entries of the journal."""

from collections.abc import Callable
from pathlib import Path

from ...conversations.test_runs import checks_in, only_checks, outcome
from ...fs.read import relative
from ...store.journal import EntryKind, EntryState, JournalEntry, todo_list
from ...store.user import Capture, capture
from ..hosts.base import CommandResult, EventKind, Todos
from ..hosts.payload import first_text
from .events import HookEvent

ReadJournal = Callable[[], list[JournalEntry]]
"""Reads the conversation's journal, which few events need."""

_STATES = {
    EntryState.OPEN: ("pending", "not-started", "blocked"),
    EntryState.STARTED: ("in_progress", "in-progress"),
    EntryState.DONE: ("done", "completed"),
    EntryState.DROPPED: ("cancelled", "deleted"),
}
"""The hosts' words for a to-do's state."""


def entries_of(event: HookEvent, root: Path, seconds: float, read_journal: ReadJournal) -> list[JournalEntry]:
    """Return an event's entries. `seconds` is how long its shell command took."""
    match event.kind:
        case EventKind.PROMPT:
            return (
                [JournalEntry(EntryKind.REQUEST, event.prompt)]
                if event.prompt.strip()
                else _finished_job(event, read_journal)
            )
        case EventKind.BEFORE_TOOL if any(call.action == "save" for call in event.our_calls):
            return [JournalEntry(EntryKind.SAVING)]
        case EventKind.AFTER_TOOL | EventKind.TOOL_FAILED if event.command:
            return _shell_command(event, seconds)
        case EventKind.AFTER_TOOL:
            return _edits(event, root) + _todos(event, read_journal) + _finished_job(event, read_journal)
        case EventKind.REPLY:
            return [
                JournalEntry(EntryKind.REPLY, event.host.message(event.payload) if capture() is Capture.WORDS else "")
            ]
        case EventKind.COMPACTED:
            return _summary(event)
    return []


def _edits(event: HookEvent, root: Path) -> list[JournalEntry]:
    files = (Path(event.place_of(each)) for each in event.edited_paths + event.deleted_paths)
    return [JournalEntry(EntryKind.EDIT, path) for file in dict.fromkeys(files) if (path := relative(root, file))]


def _shell_command(event: HookEvent, seconds: float) -> list[JournalEntry]:
    if not event.command_may_write:
        return []
    entries = [] if only_checks(event.command) else [JournalEntry(EntryKind.SHELL, seconds=seconds)]
    if not checks_in(event.command) or event.payload.get("is_interrupt"):
        return entries
    result = event.host.command_result(event.payload)
    run = _run(event.command, result)._replace(seconds=seconds)
    was_denied = event.kind is EventKind.TOOL_FAILED and result.code is None and run.state is EntryState.UNKNOWN
    return [] if was_denied else [*entries, run]


def _run(command: str, result: CommandResult) -> JournalEntry:
    return JournalEntry(EntryKind.RUN, command, outcome(command, result.code, result.output), result.job)


def _finished_job(event: HookEvent, read_journal: ReadJournal) -> list[JournalEntry]:
    """Return the outcome of a background run. A host may reuse an id, so only a run without an outcome counts."""
    result = event.host.finished_job(event.payload)
    runs = (
        [entry for entry in read_journal() if entry.kind is EntryKind.RUN and entry.id == result.job] if result else []
    )
    return [_run(runs[-1].text, result)] if result and runs and runs[-1].state is EntryState.UNKNOWN else []


def _todos(event: HookEvent, read_journal: ReadJournal) -> list[JournalEntry]:
    def known() -> Todos:
        return Todos(
            [(todo.id, todo.text, _STATES[todo.state or EntryState.OPEN][0]) for todo in todo_list(read_journal())]
        )

    todos = event.host.todos(event.payload, known)
    if todos is None:
        return []
    states = {word: state for state, words in _STATES.items() for word in words}
    entries = [JournalEntry(EntryKind.TODO, text, states.get(status), name) for name, text, status in todos.items]
    return [JournalEntry(EntryKind.NEW_LIST), *entries] if todos.is_whole else entries


def _summary(event: HookEvent) -> list[JournalEntry]:
    """Return a compaction's summary, without the model's reasoning before it."""
    text = first_text(event.payload, ("compact_summary",)).rpartition("<summary>")[2].partition("</summary>")[0]
    return [JournalEntry(EntryKind.SUMMARY, text)] if text.strip() else []
