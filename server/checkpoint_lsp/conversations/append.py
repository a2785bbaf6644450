"""Writing to a conversation's journal, as far as the user has allowed."""

import time
from contextlib import suppress

from ..store.store import Store
from ..store.user import Capture, capture
from .entries import Entry, EntryKind, EntryState, without_words
from .journal import Journals
from .shell import LONGEST
from .test_runs import checks_in, outcome, still_failing

EDITOR = "editor"
"""The host of the commands that ran in the editor's terminal."""
_TERMINAL = "terminal"
"""The journal of the last failed terminal command that is no test or build."""
_LONGEST = {
    EntryKind.REQUEST: 6000,
    EntryKind.ANSWER: 2000,
    EntryKind.PLAN: 6000,
    EntryKind.TODO: 300,
    EntryKind.REPLY: 3000,
    EntryKind.SUMMARY: 4000,
    EntryKind.RUN: 300,
    EntryKind.SUBAGENT: 300,
}
"""In bytes."""
_MOST_AT_ONCE = 200
_LONGEST_DETAIL = 1000
_FAILURE_SECONDS = 86400


def record(store: Store, key: str, host: str, entries: list[Entry]) -> float:
    """Append the entries as far as the user allows, and return the time that they are given."""
    choice, now = capture(), time.time()
    if choice is Capture.FACTS:
        entries = without_words(entries)
    if entries and choice is not Capture.OFF:
        with suppress(OSError):
            Journals(store).append(key, [_as_stored(entry, now, host) for entry in entries[:_MOST_AT_ONCE]])
    return now


def remember_terminal_run(store: Store, command: str, code: int | None) -> bool:
    """Record a command of the editor's terminal, and return whether it settles the last failure.

    No output is seen. Any failed command counts, but of those that are no test or build only the last is kept.
    """
    if not checks_in(command):
        if code:
            with suppress(OSError):
                Journals(store).remove(_TERMINAL)
            record(store, _TERMINAL, EDITOR, [Entry(EntryKind.RUN, command, EntryState.FAILED)])
        return False
    run = Entry(EntryKind.RUN, command, outcome(command, code, ""))
    is_settled = settles_last_failure(store, run)
    record(store, EDITOR, EDITOR, [run])
    return is_settled


def last_failed_command(store: Store) -> str | None:
    """Return the newest command in the journals that failed and has not passed since."""
    return _last_failure(store, _recent_runs(store))


def settles_last_failure(store: Store, run: Entry) -> bool:
    """Whether a run that is about to be recorded withdraws the last failed command."""
    if run.state is not EntryState.PASSED:
        return False
    runs = _recent_runs(store)
    failed = _last_failure(store, runs)
    return failed is not None and failed != _last_failure(store, [*runs, _as_stored(run, time.time(), "")])


def _recent_runs(store: Store) -> list[Entry]:
    """Return the runs of every journal that may hold the last failure, oldest first."""
    runs = list[Entry]()
    for key, written in Journals(store).last_written().items() if capture() is not Capture.OFF else ():
        if written < _last_pass(runs) - _FAILURE_SECONDS:
            break
        runs += Journals(store).runs(key)
    return sorted(runs, key=lambda run: run.time)


def _last_failure(store: Store, runs: list[Entry]) -> str | None:
    """Return the newest failed command. Any pass withdraws one that is a day older, or that is no test or build."""
    passed = _last_pass(runs)
    failing = still_failing((run for run in runs if run.time > passed - _FAILURE_SECONDS), root=str(store.root))
    return next((run.text for run in reversed(failing) if run.time > passed or checks_in(run.text)), None)


def _last_pass(runs: list[Entry]) -> float:
    return max((run.time for run in runs if run.state is EntryState.PASSED), default=0)


def drop_words(store: Store, key: str) -> None:
    """Remove all but the runs from a journal, for a conversation that has ended and changed nothing."""
    runs = Journals(store).runs(key)
    with suppress(OSError):
        Journals(store).remove(key)
        if runs:
            Journals(store).append(key, runs)


def drop_old_journals() -> None:
    """Remove expired journals in every work tree, since the user may never come back to one."""
    for store in Store.every():
        with suppress(OSError):
            Journals(store).drop_old()


def _as_stored(entry: Entry, now: float, host: str) -> Entry:
    """Return the entry as it is stored: redacted, clipped, and with its time and host."""
    name = entry.id.encode("utf-8", "replace")[:80].decode("utf-8", "ignore")
    text = _stored_text(entry.text, _LONGEST[entry.kind], entry.kind) if entry.kind in _LONGEST else entry.text
    detail = _stored_text(entry.detail, _LONGEST_DETAIL)
    return Entry(entry.kind, text, entry.state, name, round(entry.seconds, 3), now, host, detail, entry.usage)


def _stored_text(text: str, limit: int, kind: EntryKind | None = None) -> str:
    if not text:
        return ""
    from ..text.display import within_bytes
    from ..text.redaction import redact_command
    from ..text.shortening import redacted_ends

    if kind is EntryKind.RUN:
        return within_bytes(redact_command(text.strip()[:LONGEST]), limit)
    return redacted_ends(text.strip(), limit)
