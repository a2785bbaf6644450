"""Reading the journals: what each conversation did that has been neither saved nor committed."""

import math
import posixpath
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from ...briefing.model import Unsaved
from ...briefing.relevance import changed_among
from ...conversations.entries import Entry, EntryKind, EntryState, todo_list
from ...conversations.test_runs import still_failing
from ...fs.read import modified
from ...note.commit import Commit
from ...note.model import Checkpoint
from ...text.display import well_formed
from ..select.catalog import Catalog
from ..select.conversations import journals_of
from .since import uncommitted_work

_MAX_CONVERSATIONS = 5
_MAX_COMMITS = 100
_MAX_REQUESTS = 5
_MAX_FAILURES = 5
_SHORT_REQUEST = 25
"""One with fewer bytes, such as "yes, go on", says little without the one before it."""
_HOOK_DELAY = 0.1
"""The seconds from when a hook takes a command's duration to the time of its entry."""
_SAVE_DELAY = 120


class _SaveTime(NamedTuple):
    path: str
    time: float


class _JournalEdit(NamedTuple):
    time: float
    path: str


class JournalSummary:
    """A workspace's journals, read once. `note` is the checkpoint that a briefing is about."""

    def __init__(self, catalog: Catalog, note: Checkpoint | None = None) -> None:
        self._catalog, self._workspace, self._note = catalog, catalog.workspace, note
        self._entries = journals_of(catalog.workspace)

    def unsaved(self, own: str | None = None, *, with_all_of_own: bool = False) -> list[Unsaved]:
        """Return each conversation's unsaved work: that of `own` first, then the newest.

        `with_all_of_own` includes `own` even if it has only requests, and changed nothing.
        """
        keys = sorted(self._entries, key=lambda key: key != own)
        found = (self._work(key, is_own=key == own, even_if_unchanged=with_all_of_own and key == own) for key in keys)
        return list(islice(filter(None, found), _MAX_CONVERSATIONS))

    def being_saved(self, now: float) -> Unsaved | None:
        """Return the work of the conversation that has just asked for a save, or else the newest that is unsaved."""
        asked = [(each.time, key) for key, entries in self._entries.items() for each in _of(entries, EntryKind.SAVING)]
        if asked and max(asked)[0] > now - _SAVE_DELAY:
            return self._work(max(asked)[1], is_own=True, even_if_unchanged=True)
        return next(iter(self.unsaved()), None)

    def has_changed_files(self, key: str) -> bool:
        """Whether the conversation has changed any file that is not a note."""
        return key in self._entries and bool(self._edits(key))

    def _work(self, key: str, *, is_own: bool, even_if_unchanged: bool) -> Unsaved | None:
        entries, saved = self._entries[key], self._last_saved(key)
        edits = self._edits(key) if entries[-1].time > saved else []
        if not (edits or even_if_unchanged):
            return None
        pending = [edit for edit in edits if edit.time > saved and self._is_uncommitted(edit)]
        first = pending[0].time if pending else math.inf
        finished = [edit.time for edit in edits if self._was_committed(edit)] + [
            each.committed for each in self._commits
        ]
        begin = max([saved, *(time for time in finished if time < first)])
        todos = todo_list(entries)
        open_todos = [todo for todo in todos if todo.state is not EntryState.DONE]
        if not (pending or even_if_unchanged or (open_todos and max(todo.time for todo in todos) > begin + 1)):
            return None
        work = Unsaved(
            host=entries[-1].host,
            time=datetime.fromtimestamp(entries[-1].time).astimezone(),
            is_own=is_own,
            requests=_requests(entries, begin, first),
            todos=tuple(
                todo.text for todo in sorted(open_todos, key=lambda todo: todo.state is not EntryState.STARTED)
            ),
            done=tuple(todo.text for todo in todos if todo.state is EntryState.DONE and todo.time > saved),
            files=tuple(dict.fromkeys(well_formed(edit.path) for edit in reversed(pending))),
            failed=self._failed(key, begin),
            message=_last_message(entries),
            summary=next((each.text for each in reversed(_of(entries, EntryKind.SUMMARY)) if each.time > begin), ""),
            is_mid_turn=entries[-1].kind is not EntryKind.REPLY,
        )
        return work if work.requests or work.todos or work.files or work.failed else None

    def _edits(self, key: str) -> list[_JournalEdit]:
        """Return a conversation's edits, oldest first. Writing a note does not count."""
        entries = self._entries[key]
        edits = [
            *(_JournalEdit(each.time, each.text) for each in _of(entries, EntryKind.EDIT)),
            *self._edits_by_shell(key),
        ]
        notes = {each.text for each in _of(entries, EntryKind.SAVED)} | {self._note.path if self._note else ""}
        work = set(self._workspace.without_bookkeeping(list({edit.path for edit in edits} - notes)))
        return sorted(edit for edit in edits if edit.path in work)

    def _edits_by_shell(self, key: str) -> Iterator[_JournalEdit]:
        """Yield the uncommitted files that last changed while one of its commands ran."""
        commands = _of(self._entries[key], EntryKind.SHELL)
        for path, changed in self._changed_by_no_tool.items() if commands else ():
            during = (each for each in commands if each.time - each.seconds - _HOOK_DELAY <= changed <= each.time)
            if command := next(during, None):
                yield _JournalEdit(command.time, path)

    @cached_property
    def _changed_by_no_tool(self) -> dict[str, float]:
        edits = sorted(
            (each.time, each.text) for entries in self._entries.values() for each in _of(entries, EntryKind.EDIT)
        )
        last_edited = {path: time for time, path in edits}
        times = {path: self._last_changed(path) for path in self._uncommitted}
        return {path: time for path, time in times.items() if time > last_edited.get(path, 0)}

    def _last_changed(self, path: str) -> float:
        """Return a file's modification time, or for a deleted file that of its folder."""
        while path and not (self._workspace.root / path).exists():
            path = posixpath.dirname(path)
        return modified(self._workspace.root, path)

    @cached_property
    def _uncommitted(self) -> set[str]:
        return set(uncommitted_work(self._workspace))

    def _is_uncommitted(self, edit: _JournalEdit) -> bool:
        """Whether this edit is uncommitted. Its file may have been committed, and changed again by someone else."""
        if self._workspace.git.top is None or self._workspace.git.problem:
            return True
        return edit.path in self._uncommitted and not self._was_committed(edit)

    def _was_committed(self, edit: _JournalEdit) -> bool:
        """Whether a commit followed the edit. A commit's time has whole seconds, so within one the file decides."""
        committed = self._last_commits.get(edit.path, 0)
        if committed != int(edit.time):
            return committed > edit.time
        return edit.path not in self._uncommitted or self._last_changed(edit.path) > edit.time

    @cached_property
    def _commits(self) -> list[Commit]:
        """The commits since the oldest journal began, newest first."""
        start = min(entries[0].time for entries in self._entries.values())
        return self._workspace.history.latest(_MAX_COMMITS, since=start)

    @cached_property
    def _last_commits(self) -> dict[str, int]:
        """When each file that a conversation may have edited was last committed."""
        edited = {each.text for entries in self._entries.values() for each in _of(entries, EntryKind.EDIT)}
        paths = edited | self._uncommitted
        return {path: commit.committed for commit in reversed(self._commits) for path in changed_among(paths, commit)}

    def _last_saved(self, key: str) -> float:
        """Return the time of its own last save, or of any other that no concurrent conversation made."""
        note = self._note.path if self._note else None
        own = _of(self._entries[key], EntryKind.SAVED)
        times = [each.time for each in own if each.text == note or self._workspace.is_checkpoint(each.text)]
        return max([0, *times, *(save.time for save in self._saves if not self._is_by_concurrent(save, key))])

    @cached_property
    def _saves(self) -> list[_SaveTime]:
        state, note = self._workspace.store.state(), self._note
        saves = [_SaveTime(state.saved_path, state.saved_at)] if state.saved_path else []
        return saves + ([_SaveTime(note.path, self._catalog.saved_at(note))] if note and not note.is_autosave else [])

    def _is_by_concurrent(self, save: _SaveTime, key: str) -> bool:
        last_seen = self._entries[key][-1].time
        for other, entries in self._entries.items():
            if other != key and entries[0].time < last_seen:
                for each in _of(entries, EntryKind.SAVED):
                    if each.text == save.path and abs(each.time - save.time) < _SAVE_DELAY:
                        return True
        return False

    def _failed(self, key: str, begin: float) -> tuple[str, ...]:
        """Return the commands that still fail, newest first. A pass in any conversation counts."""
        failures = [each for each in _of(self._entries[key], EntryKind.RUN) if each.state is EntryState.FAILED]
        failures = [each for each in failures if each.time > begin]
        if not failures:
            return ()
        passes = [each for entries in self._entries.values() for each in entries if each.state is EntryState.PASSED]
        failing = still_failing(sorted(failures + passes, key=lambda each: each.time))
        return tuple(each.text for each in reversed(failing[-_MAX_FAILURES:]))


def _of(entries: list[Entry], kind: EntryKind) -> list[Entry]:
    return [entry for entry in entries if entry.kind is kind]


def _requests(entries: list[Entry], begin: float, first_edit: float) -> tuple[str, ...]:
    """Return the requests since the work began, with the one that led to its first edit. Of many, the middle is cut."""
    requests = [each for each in _of(entries, EntryKind.REQUEST) if each.text]
    before_edit = sum(each.time <= first_edit for each in requests)
    start = max(min(sum(each.time <= begin for each in requests), before_edit - 1), 0)
    while start and len(requests[start].text.encode("utf-8", "replace")) < _SHORT_REQUEST:
        start -= 1
    texts = list(dict.fromkeys(each.text for each in requests[start:]))
    return tuple(texts[:1] + texts[1:][1 - _MAX_REQUESTS :])


def _last_message(entries: list[Entry]) -> str:
    """Return the agent's last message, unless a request came after it."""
    messages = [each for each in entries if each.kind in (EntryKind.REQUEST, EntryKind.REPLY) and each.text]
    return messages[-1].text if messages and messages[-1].kind is EntryKind.REPLY else ""
