"""Giving OpenCode's messages and their parts to a recorder, whichever store they come from."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ...conversations.entries import Entry, EntryKind, EntryState
from ..base import CommandResult
from ..payload import Payload, as_int, as_object, first_text
from ..reading.model import UnknownFormat
from ..reading.plan_drafts import PlanDrafts
from ..reading.recorder import Recorder
from ..reading.times import seconds_of
from . import tool_name, without_element

SESSION_ID = re.compile(r"\w[\w-]*")

_LIMITS = re.compile(r"(?i)quota|(?:rate|usage|free|go|budget)[ _-]?limit|too.many.requests")
_APPROVED = re.compile(r"The plan at (.{1,1000}) has been approved")
_USERS_COMMAND = "The following tool was executed by the user"
_ATTACHED = "Called the Read tool with the following input: "
"""How the text starts that stands for a file which the user attached."""
_REFUSALS = ("The user rejected permission", "The user dismissed", "The user declined")
_FEEDBACK = "with the following feedback: "


class Message(NamedTuple):
    """A message in the shape of 1.x."""

    id: object
    created: object
    info: Payload
    parts: Iterable[Payload]


class OpenCodeReplay:
    """Takes the messages of one session."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder, self._drafts = recorder, PlanDrafts()
        self._ending: list[tuple[float, str, Payload]] = []
        """The end, id and state of each call whose result is still to be recorded. Calls may overlap."""
        self._printed: dict[str, str] = {}
        """The output so far of the commands that have no result."""
        self._is_in_turn = self._is_refused = self._is_users_command = self._overflowed = self._repeats_prompt = False

    def read(self, messages: Iterable[Message], revert: Payload) -> None:
        """Record the messages. `revert` names the first that the user has undone. Raises UnknownFormat."""
        recorder, undone, roles = self._recorder, None, set()
        for message in messages:
            role = first_text(message.info, ("role",))
            roles.add(role)
            recorder.at(message.created)
            recorder.move_to(as_object(message.info.get("path")).get("cwd"))
            is_undone = bool(revert) and message.id == revert.get("messageID")
            undone = recorder.position if is_undone else undone
            if role == "user":
                self._user(message.parts)
            elif role == "assistant" and not self._is_users_command:
                self._assistant(message.info, message.parts)
            elif role == "job":
                self._job_ended(message.info)
            elif role == "idle":
                self._end_turn()
            self._is_users_command &= role == "user"
            undone = recorder.position if is_undone and revert.get("partID") else undone
        if roles and roles.isdisjoint(("user", "assistant", "idle", "location")):
            raise UnknownFormat
        for name, output in self._printed.items():
            if (call := recorder.pending(name)) and not call.our_calls:
                recorder.result(name, CommandResult(None, output, name))
        if undone is not None:
            recorder.rewind(undone)

    def _user(self, parts: Iterable[Payload]) -> None:
        typed, is_repeated = [], self._repeats_prompt
        self._is_users_command = self._repeats_prompt = False
        for part in parts:
            kind, text = part.get("type"), first_text(part, ("text",))
            if kind == "compaction":
                self._overflowed = part.get("overflow") is True
            elif kind == "subtask" and (command := first_text(part, ("command",))):
                typed.append(f"/{command}")
            elif kind == "attached":
                self._recorder.attached(text)
            elif part.get("synthetic"):
                self._hosts_text(text)
            elif kind == "text" and not part.get("ignored"):
                typed.append(text)
        if typed and not is_repeated:
            self._is_in_turn = True
            self._recorder.user("\n".join(typed))

    def _hosts_text(self, text: str) -> None:
        """Take a text that OpenCode has added to a message of the user's."""
        self._is_users_command |= text == _USERS_COMMAND
        if file := _APPROVED.match(text):
            self._recorder.add(Entry(EntryKind.PLAN, self._drafts.text_of(file[1]), EntryState.STARTED, detail=file[1]))
        elif text.startswith(_ATTACHED):
            self._recorder.attached(first_text(as_object(text.removeprefix(_ATTACHED)), ("filePath",)))

    def _assistant(self, info: Payload, parts: Iterable[Payload]) -> None:
        error, completed = as_object(info.get("error")), as_object(info.get("time")).get("completed")
        has_calls = self._is_refused = False
        if info.get("summary") is not True:
            self._is_in_turn = True
            has_calls = self._steps(parts)
        elif not error and (completed or info.get("finish")):
            texts = (first_text(part, ("text",)) for part in parts if part.get("type") == "text")
            self._recorder.compacted("\n".join(texts))
            self._repeats_prompt = self._overflowed  # the request that was too large is then sent again
            return
        self._recorder.at(completed)
        if error:
            self._error(error)
        elif self._is_refused or (completed and not has_calls and info.get("finish") not in ("tool-calls", "unknown")):
            self._end_turn()

    def _job_ended(self, notice: Payload) -> None:
        output, job = without_element(first_text(notice, ("text",)), "shell"), first_text(notice, ("shellID",))
        self._recorder.job_reported(CommandResult(as_int(notice.get("exit")), output, job), is_over=True)

    def _end_turn(self) -> None:
        if self._is_in_turn:
            self._recorder.turn_ended()
        self._is_in_turn = False

    def _error(self, error: Payload) -> None:
        details = as_object(error.get("data")) or error
        kind, message = first_text(error, ("name", "type")), first_text(details, ("message",))
        if "abort" in kind.lower():
            self._end_turn()
        elif details.get("statusCode", details.get("status")) in (402, 429) or _LIMITS.search(f"{kind} {message:.300}"):
            self._is_in_turn = False
            self._recorder.limit(message)

    def _steps(self, parts: Iterable[Payload]) -> bool:
        """Record the agent's words and calls, and return whether there was a call."""
        has_calls = False
        for part in parts:
            if part.get("type") == "tool":
                has_calls = True
                self._start(part)
            elif part.get("type") == "text" and not (part.get("synthetic") or part.get("ignored")):
                self._advance(seconds_of(as_object(part.get("time")).get("start")))
                self._recorder.agent(first_text(part, ("text",)))
        self._advance(max((end for end, _, _ in self._ending), default=0))
        return has_calls

    def _advance(self, time: float) -> None:
        """Go on to a time, and record the results that came until then."""
        self._ending.sort(key=lambda each: each[0])
        while self._ending and self._ending[0][0] <= time:
            end, name, state = self._ending.pop(0)
            self._recorder.at(end)
            self._finish(name, state)
        self._recorder.at(time)

    def _start(self, part: Payload) -> None:
        name, state = str(part.get("callID")), as_object(part.get("state"))
        time = as_object(state.get("time"))
        self._advance(seconds_of(time.get("start")))
        call = self._recorder.call(name, tool_name(first_text(part, ("tool",))), state.get("input"))
        if call.tool == "plan_exit" and (plan := self._drafts.newest()):
            self._recorder.add(Entry(EntryKind.PLAN, plan, EntryState.OPEN))
        if state.get("status") in ("completed", "error"):
            self._ending.append((seconds_of(time.get("end")), name, state))
        elif call.command and (output := _output_of(state)):
            self._printed[name] = output

    def _finish(self, name: str, state: Payload) -> None:
        recorder, metadata, output = self._recorder, as_object(state.get("metadata")), _output_of(state)
        call, error = recorder.pending(name), first_text(state, ("error",))
        if call is None:
            return
        if state["status"] == "error" and not (call.command and output):
            self._is_refused |= error.startswith(_REFUSALS) and _FEEDBACK not in error
            if error.startswith(_REFUSALS):
                recorder.refused(name, error.partition(_FEEDBACK)[2])
            else:
                recorder.failed(name, error)
        elif call.command:
            job = (first_text(metadata, ("shellID",)) or name) if metadata.get("status") == "running" else ""
            recorder.result(name, CommandResult(as_int(metadata.get("exit")), output, job))
        elif not call.starts_subagent:
            self._drafts.follow(call)
            recorder.result(name, CommandResult(0, output), metadata)
        elif metadata.get("status") != "running" and 'state="running"' not in output[:200]:
            output = without_element(output, "subagent")
            report = output.partition("<task_result>")[2].rpartition("</task_result>")[0]
            recorder.result(name, CommandResult(0, (report or output.partition("<task_metadata>")[0]).strip()))


def _output_of(state: Payload) -> str:
    return first_text(state, ("output",)) or first_text(as_object(state.get("metadata")), ("output",))
