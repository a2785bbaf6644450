"""A shell command of a transcript. It is kept as it was seen, and interpreted only if it is among the last."""

import re
from typing import NamedTuple

from ...conversations.entries import Entry, EntryKind, EntryState
from ...conversations.failure_reports import failure_report, shows_error
from ...conversations.shell import LONGEST, OUR_PROGRAM
from ...conversations.test_runs import is_run
from ...conversations.users_words import briefed_id
from ...text.shortening import head_and_tail
from ..base import CommandResult
from ..call_entries import command_entries
from ..tool_call import ToolCall

_LONGEST_OUTPUT = 40_000
_MOST_RUNS, _LAST_OF_ANY_KIND = 20, 8
_OUTCOMES = (EntryState.PASSED, EntryState.FAILED)
_OUR_CALL = re.compile(rf"{OUR_PROGRAM}\S{{0,8}} (?:save|restore|resume)\b")


class ShellCommand(NamedTuple):
    """A command, with as much of its result as is known."""

    call: ToolCall
    started: float
    ended: float
    result: CommandResult
    is_running: bool
    is_subagents: bool

    @staticmethod
    def of(
        call: ToolCall, started: float, ended: float, result: CommandResult, *, is_subagents: bool = False
    ) -> "ShellCommand":
        """Return the command without the parts of a long line or output that are never read."""
        short = ToolCall(call.host, call.tool, {"command": call.command[: LONGEST + 1]}, call.command_folder)
        is_running = bool(result.job) and result.code is None
        output = head_and_tail(result.output, _LONGEST_OUTPUT)
        return ShellCommand(short, started, ended, result._replace(output=output), is_running, is_subagents)

    @property
    def may_be_ours(self) -> bool:
        return OUR_PROGRAM in self.call.command and _OUR_CALL.search(self.call.command) is not None

    def continued(self, later: CommandResult, time: float) -> "ShellCommand":
        """Return the command with the further output, and the exit code if there is one."""
        whole = later._replace(output=self.result.output + later.output)
        return ShellCommand.of(self.call, self.started, time, whole, is_subagents=self.is_subagents)

    def entries(self) -> list[Entry]:
        entries = command_entries(self.call, self.result)
        if not self.is_subagents:
            entries += after_our_calls(self.call, self.result)
            runs = [each for each in entries if each.kind is EntryKind.RUN]
            did_not_start = runs and runs[0].state is EntryState.UNKNOWN and self.result.code
            if did_not_start or (not runs and self._is_worth_telling(entries)):
                entries.append(self._as_other_command())
        return [self._timed(each) for each in entries]

    def _is_worth_telling(self, entries: list[Entry]) -> bool:
        """Whether it does more than read. A search that finds nothing also fails, and harmlessly."""
        return bool(entries) or self.call.command_may_write or self.is_running

    def _as_other_command(self) -> Entry:
        command, (code, output, job) = self.call.command, self.result
        if code or shows_error(output):
            report = "\n".join(filter(None, [failure_report(output), f"(exit code {code})" if code else ""]))
            return Entry(EntryKind.COMMAND, command, EntryState.FAILED, job, detail=report)
        return Entry(EntryKind.COMMAND, command, EntryState.UNKNOWN if code is None else EntryState.PASSED, job)

    def _timed(self, entry: Entry) -> Entry:
        is_open = self.is_running and entry.kind in (EntryKind.RUN, EntryKind.COMMAND)
        state = EntryState.STARTED if is_open and entry.state is not EntryState.FAILED else entry.state
        return entry._replace(state=state, time=self.ended, seconds=self.ended - self.started)


def interpreted(commands: list[ShellCommand]) -> list[list[Entry]]:
    """Return the entries of each command. Reading an output is slow, so only those that can still matter are read.

    They are the last of each test or build, up to a limit, and the last few commands of any kind.
    """
    results, decided = list[list[Entry]](), set[str]()
    for age, each in enumerate(reversed(commands)):
        line = each.call.command
        is_open_run = line not in decided and len(decided) < _MOST_RUNS and is_run(line)
        is_read = age < _LAST_OF_ANY_KIND or is_open_run or each.may_be_ours
        results.append((each if is_read else each._replace(result=CommandResult(None, job=each.result.job))).entries())
        if any(entry.kind is EntryKind.RUN and entry.state in _OUTCOMES for entry in results[-1]):
            decided.add(line)
    return results[::-1]


def after_our_calls(call: ToolCall, result: CommandResult) -> list[Entry]:
    """Return the entries of a call's finished saves and restores."""
    actions, entries = {each.action for each in call.our_calls}, []
    if "save" in actions and (saved := re.search(r"(?:^|[\s\"])Saved ([^\n]{1,300}?\.\w+)\.", result.output)):
        entries.append(Entry(EntryKind.SAVED, saved[1]))
    if "restore" in actions:
        entries.append(Entry(EntryKind.BRIEFED, id=briefed_id(result.output) or ""))
    return entries
