"""An event as entries of the journal."""

from collections.abc import Callable
from pathlib import Path

from ...conversations.entries import Entry, EntryKind, EntryState
from ...conversations.users_words import briefed_id
from ...fs.read import relative
from ...hosts.base import EventKind
from ...hosts.call_entries import (
    announcing_entries,
    command_entries,
    edit_entries,
    known_todos,
    run_entry,
    subagent_entry,
    summary_entry,
    todo_entries,
)
from ...hosts.payload import as_text, first_text, first_value
from ...store.user import Capture, capture
from .events import HookEvent

ReadJournal = Callable[[], list[Entry]]
"""Reads the conversation's journal, which few events need."""


def entries_of(event: HookEvent, root: Path, seconds: float, read_journal: ReadJournal) -> list[Entry]:
    """Return an event's entries. `seconds` is how long its tool took."""
    match event.kind:
        case EventKind.PROMPT:
            return _prompt(event) or _finished_job(event, read_journal)
        case EventKind.BEFORE_TOOL:
            return announcing_entries(event)
        case EventKind.AFTER_TOOL | EventKind.TOOL_FAILED:
            entries = _shell_command(event) if event.command else _other_tool(event, read_journal)
            return [
                each._replace(seconds=each.seconds or seconds) for each in _from_root(entries, root)
            ] + _after_restore(event)
        case EventKind.REPLY:
            return [Entry(EntryKind.REPLY, event.host.message(event.payload) if capture() is Capture.WORDS else "")]
        case EventKind.COMPACTED:
            summary = summary_entry(first_text(event.payload, ("compact_summary",)))
            return [summary] if summary.text else []
    return []


def _prompt(event: HookEvent) -> list[Entry]:
    if not event.starts_turn:
        return []
    earlier = briefed_id(event.whole_prompt)
    briefed = [Entry(EntryKind.BRIEFED, state=EntryState.STARTED, id=earlier)] if earlier else []
    return [*briefed, Entry(EntryKind.REQUEST, event.prompt, id=event.conversation)]


def _from_root(entries: list[Entry], root: Path) -> list[Entry]:
    """Return the entries with each edit's path from the root, and without the edits outside it."""
    return [
        each._replace(text=path) if each.kind is EntryKind.EDIT else each
        for each in entries
        if (path := relative(root, Path(each.text)) if each.kind is EntryKind.EDIT else "") is not None
    ]


def _shell_command(event: HookEvent) -> list[Entry]:
    result = event.host.command_result(event.payload)
    entries = command_entries(event, result)
    if event.payload.get("is_interrupt"):
        return [each for each in entries if each.kind is not EntryKind.RUN]
    has_no_outcome = any(each.kind is EntryKind.RUN and each.state is EntryState.UNKNOWN for each in entries)
    was_denied = event.host.was_denied(event.payload)
    if was_denied is None:
        was_denied = result.code is None and has_no_outcome
    return [] if event.kind is EventKind.TOOL_FAILED and was_denied else entries


def _other_tool(event: HookEvent, read_journal: ReadJournal) -> list[Entry]:
    if event.kind is EventKind.TOOL_FAILED:
        return []
    host, result = event.host, first_value(event.payload, event.host.result_keys)
    entries = edit_entries(event) + _finished_job(event, read_journal)
    if event.is_subagents:
        return entries
    if event.starts_subagent and (figures := host.subagent_run(result)) is not None:
        return [subagent_entry(event, EntryState.DONE, as_text(figures.get("content")), figures)]
    todos = host.todos(event, result, lambda: known_todos(read_journal()))
    return entries + todo_entries(todos) + host.decisions(event, result)


def _after_restore(event: HookEvent) -> list[Entry]:
    if all(call.action != "restore" for call in event.our_calls):
        return []
    return [Entry(EntryKind.BRIEFED, id=briefed_id(event.host.output(event.payload)) or "")]


def _finished_job(event: HookEvent, read_journal: ReadJournal) -> list[Entry]:
    """Return the outcome of a background run. A host may reuse an id, so only a run without an outcome counts."""
    result = event.host.finished_job(event.payload)
    runs = [each for each in read_journal() if each.kind is EntryKind.RUN and each.id == result.job] if result else []
    return [run_entry(runs[-1].text, result)] if result and runs and runs[-1].state is EntryState.UNKNOWN else []
