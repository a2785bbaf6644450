"""Writing to a conversation's journal, as far as the user has allowed."""

import time
from contextlib import suppress

from ..store.journal import EntryKind, EntryState, JournalEntry
from ..store.store import Store
from ..store.user import Capture, capture
from .test_runs import checks_in, outcome, settles

_EDITOR = "editor"
_LONGEST = {
    EntryKind.REQUEST: 2000,
    EntryKind.TODO: 300,
    EntryKind.REPLY: 1500,
    EntryKind.SUMMARY: 4000,
    EntryKind.RUN: 300,
}
"""In bytes."""
_MOST_AT_ONCE = 200
_REDACTED_BEYOND = 2000
"""A secret that the limit cuts in two must still be recognised."""
_FAILURE_STANDS = 86400


def record(store: Store, key: str, host: str, entries: list[JournalEntry]) -> float:
    """Append the entries, and give the time under which they stand."""
    choice, moment = capture(), time.time()
    if choice is Capture.FACTS:
        entries = without_words(entries)
    if entries and choice is not Capture.OFF:
        with suppress(OSError):
            store.journals.append(key, [_fit(entry, moment, host) for entry in entries[:_MOST_AT_ONCE]])
    return moment


def last_failed_command(store: Store) -> str | None:
    return None if capture() is Capture.OFF else store.state().failed_command


def remember_run(store: Store, run: JournalEntry) -> bool:
    """Keep the last failed command, which autosaves name, until it is settled. Says whether this run settles it."""
    state, command = store.state(), _fit_text(run)
    if run.state is EntryState.FAILED and capture() is not Capture.OFF:
        store.set_state(state._replace(failed_command=command, failed_at=time.time()))
    elif run.state is EntryState.PASSED and state.failed_command:
        is_moot = state.failed_at < time.time() - _FAILURE_STANDS or not checks_in(state.failed_command)
        if is_moot or settles(command, state.failed_command):
            store.set_state(state._replace(failed_command=None, failed_at=0))
            return True
    return False


def remember_terminal_run(store: Store, command: str, code: int | None) -> bool:
    """For the editor's terminal, of which any failed command counts and no output is seen."""
    checks = checks_in(command)
    run = JournalEntry(
        EntryKind.RUN,
        command,
        outcome(command, code, "") if checks else EntryState.FAILED if code else EntryState.UNKNOWN,
    )
    record(store, _EDITOR, _EDITOR, [run] if checks else [])
    return remember_run(store, run)


def without_words(entries: list[JournalEntry]) -> list[JournalEntry]:
    """That a turn began or ended is a fact."""
    facts = [entry for entry in entries if entry.kind not in (EntryKind.TODO, EntryKind.NEW_LIST, EntryKind.SUMMARY)]
    return [entry._replace(text="") if entry.kind in (EntryKind.REQUEST, EntryKind.REPLY) else entry for entry in facts]


def drop_words(store: Store, key: str) -> None:
    """Of a conversation that has ended and changed nothing, only the runs stay."""
    runs = [entry for entry in store.journals.read(key) if entry.kind is EntryKind.RUN]
    with suppress(OSError):
        store.journals.remove(key)
        if runs:
            store.journals.append(key, runs)


def drop_old_journals() -> None:
    """In every work tree, since the user may never come back to one."""
    for store in Store.every():
        with suppress(OSError):
            store.journals.drop_old()


def _fit(entry: JournalEntry, moment: float, host: str) -> JournalEntry:
    name = entry.id.encode("utf-8", "replace")[:80].decode("utf-8", "ignore")
    return entry._replace(text=_fit_text(entry), id=name, seconds=round(entry.seconds, 3), time=moment, host=host)


def _fit_text(entry: JournalEntry) -> str:
    if not entry.text or entry.kind not in _LONGEST:
        return entry.text
    from ..text.redaction import redact, redact_command
    from ..text.source import within_bytes

    limit = _LONGEST[entry.kind]
    text = entry.text.strip()[: limit + _REDACTED_BEYOND]
    return within_bytes(redact_command(text) if entry.kind is EntryKind.RUN else redact(text), limit)
