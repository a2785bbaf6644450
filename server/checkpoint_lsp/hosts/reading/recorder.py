"""Turning what a reader sees in a transcript into a conversation's entries, in bounded time and memory."""

import math
import os
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from ...conversations.entries import Entry, EntryKind, EntryState, todo_list
from ...conversations.users_words import briefed_id, holds_briefing
from ...errors import Unreadable
from ...text.shortening import head_and_tail
from ..base import CommandResult, Host, Todos
from ..call_entries import announcing_entries, edit_entries, known_todos, subagent_entry, summary_entry, todo_entries
from ..payload import as_object
from ..tool_call import ToolCall
from .commands import ShellCommand, after_our_calls, interpreted
from .documents import DocumentReads
from .times import seconds_of

MOST_COMMANDS = 150
"""Only the last commands are interpreted, since that is slow and the earlier ones rarely matter."""

_LONGEST_TEXT = 100_000
_ALL_TEXTS = 8_000_000
_SHORTENED_TEXT = 600
"""In characters. Once all texts together are longer than their limit, the oldest are shortened."""
_MOST_UNANSWERED = 50
_OF_SUBAGENTS = (EntryKind.EDIT,)
_WORDS = (EntryKind.REQUEST, EntryKind.ANSWER, EntryKind.MESSAGE, EntryKind.PLAN, EntryKind.TODO, EntryKind.NEW_LIST)


class OutOfTime(Unreadable):
    def __init__(self) -> None:
        super().__init__("there was no time to read it here. `checkpoint restore` reads it")


class Recorder:
    """Takes a transcript's records in order. Values may be of any type, as JSON gives them."""

    def __init__(self, host: Host, folder: str = "", deadline: float = math.inf) -> None:
        self.host, self._deadline = host, deadline
        self.first_folder = self.folder = folder
        self.branch = ""
        self.time = 0.0
        """That of the last record which had one."""
        self.reads = DocumentReads()
        self._items: list[Entry | ShellCommand | None] = []
        self._calls: dict[str, tuple[ToolCall, float]] = {}
        """The calls that have no result yet, each with its start."""
        self._jobs: dict[str, int] = {}
        self._commands, self._texts, self._characters = deque[int](), deque[int](), 0
        self._todos: list[Entry] = []
        self._in_subagent = False

    def at(self, stamp: object) -> None:
        """Set the time of what follows, from ISO 8601 or from seconds or milliseconds. Raises OutOfTime."""
        if time.monotonic() > self._deadline:
            raise OutOfTime
        self.time = max(self.time, seconds_of(stamp))

    def move_to(self, folder: object, branch: object = None) -> None:
        """Set the folder that the agent works in from now on, and its branch."""
        if self._in_subagent:
            self.folder = folder if isinstance(folder, str) and folder else self.folder
            return
        if isinstance(folder, str) and folder != self.folder and os.path.isabs(folder) and "\0" not in folder:
            self.first_folder, self.folder = self.first_folder or folder, folder
        if isinstance(branch, str) and branch not in ("", "HEAD"):
            self.branch = branch

    def user(self, prompt: str, *, is_unsure: bool = False) -> None:
        """Record a prompt. What a host or we put into it is taken out. `is_unsure`: a hook may have written it."""
        words, earlier = self.host.request(prompt), briefed_id(prompt)
        if earlier:
            self.add(Entry(EntryKind.BRIEFED, state=EntryState.STARTED, id=earlier))
        if words or holds_briefing(prompt):
            self._forget_calls()
            self.add(Entry(EntryKind.REQUEST, words, EntryState.UNKNOWN if is_unsure else None))
        self.attached(*self.host.attached_files(words[:_LONGEST_TEXT]))

    def attached(self, *paths: str) -> None:
        """Record files that the user has given with a prompt."""
        if not self._in_subagent:
            self.reads.add(ToolCall(self.host, "", None, self.folder), paths, self.time)

    def agent(self, text: str) -> None:
        if text.strip():
            self.add(Entry(EntryKind.MESSAGE, text.strip()))

    def compacted(self, summary: str = "") -> None:
        self.add(summary_entry(summary))

    def turn_ended(self) -> None:
        """Record that the agent has finished its reply, or that the user has stopped it."""
        self._forget_calls()
        self.add(Entry(EntryKind.REPLY))

    def limit(self, message: str = "") -> None:
        self.add(Entry(EntryKind.LIMIT, message))

    def edited(self, path: str) -> None:
        """Record a file that the host itself lists as written."""
        self.add(Entry(EntryKind.EDIT, ToolCall(self.host, "", None, self.folder).place_of(path)))

    def todos(self, todos: Todos | None) -> None:
        if todos and not self._in_subagent:
            entries = todo_entries(todos)
            self._todos = todo_list([*self._todos, *entries])
            self.add(*entries)

    def call(self, name: object, tool: str, arguments: object) -> ToolCall:
        """Record that a tool is called. `name` is the host's id for the call."""
        call = ToolCall(self.host, tool, arguments, self.folder)
        self._calls[str(name)] = call, self.time
        if not self._in_subagent:
            self.reads.follow(call, self.time)
        if len(self._calls) > _MOST_UNANSWERED:
            del self._calls[next(iter(self._calls))]
        return call

    def call_for_reads(self, tool: str, arguments: object) -> None:
        """Record only what a call reads. It makes no entry, and gets no result."""
        if not self._in_subagent:
            self.reads.follow(ToolCall(self.host, tool, arguments, self.folder), self.time)

    def pending(self, name: object) -> ToolCall | None:
        """Return the call with this id, if it has no result yet."""
        return self._calls[str(name)][0] if str(name) in self._calls else None

    def result(self, name: object, result: CommandResult, data: object = None) -> None:
        """Record that a call has run, even as a command that failed. `data` is the tool's structured result."""
        if str(name) not in self._calls:
            return
        call, started = self._calls.pop(str(name))
        seconds, given = self.time - started, result.output if data is None else data
        if call.command:
            self._add_command(ShellCommand.of(call, started, self.time, result, is_subagents=self._in_subagent))
        elif call.starts_subagent:
            is_known = result.code is not None or result.output
            state = EntryState.FAILED if result.code else EntryState.DONE if is_known else EntryState.UNKNOWN
            entry = subagent_entry(call, state, result.output, None if result.job else as_object(data))
            self.add(entry._replace(seconds=entry.seconds or seconds))
        else:
            self.add(*(each._replace(seconds=seconds) for each in edit_entries(call)))
            self.add(*self.host.decisions(call, given), *after_our_calls(call, result))
            self.todos(self.host.todos(call, given, lambda: known_todos(self._todos)))

    def failed(self, name: object, error: str) -> None:
        """Record that a call ended in an error. Of tools other than the shell, only a subagent's leaves an entry."""
        if (call := self.pending(name)) and call.starts_subagent:
            self.result(name, CommandResult(1, error))
        self.refused(name)

    def refused(self, name: object, users_words: str = "") -> None:
        """Record that a call did not run, with what the user said on refusing it."""
        self._calls.pop(str(name), None)
        if users_words.strip():
            self.add(Entry(EntryKind.ANSWER, users_words.strip()))

    def job_reported(self, result: CommandResult | None, *, is_over: bool = False) -> None:
        """Record more output of a command that was left running, and its end if that has a code or `is_over`."""
        at = self._jobs.get(result.job) if result else None
        if result and at is not None and isinstance(command := self._items[at], ShellCommand):
            self._items[at] = None
            self._add_command(command.continued(result._replace(job="") if is_over else result, self.time))

    @contextmanager
    def subagent(self, *, is_apart: bool = False) -> Iterator[None]:
        """Keep only the edits and commands of what is recorded meanwhile, since nothing else is the conversation's own.

        `is_apart`: the records have a file of their own, and so their own times. If it is unreadable, no more is lost.
        """
        before, self._in_subagent = (self._in_subagent, self.folder, self.time, self._calls), True
        if is_apart:
            self.time, self._calls = 0, {}
        try:
            yield
        except OutOfTime:
            raise
        except (Unreadable, OSError):
            if not is_apart:
                raise
        finally:
            self._in_subagent, self.folder = before[:2]
            if is_apart:
                self.time, self._calls = before[2:]

    @property
    def position(self) -> int:
        """The place that `rewind` can go back to."""
        return len(self._items)

    def rewind(self, position: int) -> None:
        """Drop the words since a position, as when the user takes back a message. The files may have stayed edited."""
        for at in range(position, len(self._items)):
            if isinstance(item := self._items[at], Entry) and item.kind in _WORDS:
                self._items[at] = None

    def add(self, *entries: Entry) -> None:
        """Record entries at the present time."""
        for entry in entries:
            if self._in_subagent and entry.kind not in _OF_SUBAGENTS:
                continue
            if entry.kind is EntryKind.EDIT:
                self.reads.end_start()
            self._items.append(_shortened(entry, _LONGEST_TEXT)._replace(time=self.time))
            if (size := min(len(entry.text) + len(entry.detail), _LONGEST_TEXT)) > _SHORTENED_TEXT:
                self._texts.append(len(self._items) - 1)
                self._characters += size
                self._shorten_oldest()

    def entries(self) -> list[Entry]:
        """Return all that was recorded, oldest first, ending with the calls that never got a result."""
        of_commands = iter(interpreted([item for item in self._items if isinstance(item, ShellCommand)]))
        entries = list[Entry]()
        for item in filter(None, self._items):
            entries += next(of_commands) if isinstance(item, ShellCommand) else [item]
        for call, started in self._calls.values():
            entries += (each._replace(time=self.time, seconds=self.time - started) for each in _unanswered(call))
        return sorted(entries, key=lambda entry: entry.time)

    def _add_command(self, command: ShellCommand) -> None:
        self._items.append(command)
        if command.is_running:
            self._jobs[command.result.job] = len(self._items) - 1
        if not command.may_be_ours:
            self._commands.append(len(self._items) - 1)
        if len(self._commands) > MOST_COMMANDS:
            self._items[self._commands.popleft()] = None

    def _forget_calls(self) -> None:
        if not self._in_subagent:
            self._calls.clear()

    def _shorten_oldest(self) -> None:
        while self._characters > _ALL_TEXTS and self._texts:
            at = self._texts.popleft()
            if isinstance(entry := self._items[at], Entry):
                self._characters -= min(len(entry.text) + len(entry.detail), _LONGEST_TEXT)
                self._items[at] = _shortened(entry, _SHORTENED_TEXT)


def _unanswered(call: ToolCall) -> list[Entry]:
    """Return what is known of a call with no result. An edit may have been made, or may have waited for approval."""
    if ours := announcing_entries(call):
        return ours
    if call.command:
        return ShellCommand.of(call, 0, 0, CommandResult(None))._replace(is_running=True).entries()
    if call.starts_subagent:
        return [subagent_entry(call, EntryState.STARTED)]
    return [each._replace(state=EntryState.UNKNOWN) for each in edit_entries(call)]


def _shortened(entry: Entry, limit: int) -> Entry:
    if len(entry.text) + len(entry.detail) <= limit:
        return entry
    return entry._replace(text=head_and_tail(entry.text, limit), detail=head_and_tail(entry.detail, limit))
