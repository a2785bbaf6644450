"""Giving the events of a Copilot CLI conversation to a recorder."""

import re
from contextlib import suppress
from pathlib import Path

from ...conversations.entries import Entry, EntryKind, EntryState
from ..base import CommandResult
from ..call_entries import edit_entries
from ..payload import Payload, as_int, as_object, as_objects, first_text, first_value
from ..reading.files import first_bytes, json_lines
from ..reading.model import UnknownFormat
from ..reading.recorder import Recorder
from ..tool_call import ToolCall
from . import result_in

_BULK = re.compile(
    rb'\{"type": ?"(?:hook\.|model\.|skill\.|permission\.|system\.message|assistant\.(?:reasoning|turn_start)|'
    rb"session\.(?:usage|binary|shutdown))"
)
"""Events that repeat others, or that tell nothing."""
_KNOWN = ("session.", "user.", "assistant.", "tool.")
_SHELL_READERS = ("read_bash", "read_powershell", "write_bash", "write_powershell")
_SHELL_STOPPERS = ("stop_bash", "stop_powershell")
_REFUSAL = "The user rejected this tool call. User feedback:"
_LONGEST_PLAN = 100_000
_CLOCK_SECONDS = 2
"""How much later than its event a file may seem to have been written."""


class CopilotReplay:
    """Gives the events of one file to a recorder."""

    def __init__(self, recorder: Recorder, file: Path) -> None:
        self._recorder, self._file, self._plan_file = recorder, file, file.with_name("plan.md")
        self._has_replied = self._has_proposed = False
        self._ended: dict[str, int | None] = {}
        """The exit codes of the background commands whose output the agent may be about to read."""
        self._stopped: set[str] = set()
        self._reports: dict[str, str] = {}
        """Each subagent's last message, by the call that started it."""
        self._figures: dict[str, Payload] = {}
        """What each subagent cost, until its call returns."""

    def read(self) -> None:
        """Read the whole file. Raises Unreadable or OSError."""
        is_known = False
        for event in json_lines(self._file, lambda line: not _BULK.match(line)):
            kind, data = first_text(event, ("type",)), as_object(event.get("data"))
            is_known = is_known or (kind.startswith(_KNOWN) and "data" in event)
            self._recorder.at(event.get("timestamp"))
            if kind == "subagent.completed":
                self._subagent_completed(first_text(data, ("toolCallId",)), data)
            elif event.get("agentId") or data.get("parentToolCallId"):
                self._take_subagents(kind, data)
            else:
                self._take(kind, data)
        self._report_ended()
        if not is_known:
            raise UnknownFormat

    def _take(self, kind: str, data: Payload) -> None:
        recorder = self._recorder
        match kind:
            case "tool.execution_start":
                self._has_replied = False
                self._start(data)
            case "tool.execution_complete":
                self._complete(data)
            case "assistant.message":
                recorder.agent(first_text(data, ("content",)))
                self._has_replied = not data.get("toolRequests")
            case "assistant.turn_end" if self._has_replied:  # it follows each of the model's answers
                self._end_turn()
            case "user.message" if data.get("source") in (None, "user") and not data.get("isAutopilotContinuation"):
                self._report_ended()
                recorder.user(first_text(data, ("content",)))
                recorder.attached(*(first_text(each, ("path",)) for each in as_objects(data.get("attachments"))))
            case "system.notification":
                self._notified(as_object(data.get("kind")))
            case "human_response.recorded" if data.get("actor") == "host_automation":
                recorder.refused(data.get("toolCallId"))
            case "abort":
                self._end_turn()
                if data.get("reason") == "autopilot_credit_limit":
                    recorder.limit()
            case _:
                self._session_event(kind.removeprefix("session."), data)

    def _session_event(self, kind: str, data: Payload) -> None:
        recorder = self._recorder
        match kind:
            case "start" | "resume" | "context_changed":
                context = as_object(data.get("context")) or data
                recorder.move_to(context.get("cwd"), context.get("branch"))
            case "compaction_complete" if data.get("success"):
                recorder.compacted(first_text(data, ("summaryContent",)))
            case "plan_changed" if not self._has_proposed and (plan := self._plan()):
                recorder.add(Entry(EntryKind.PLAN, plan, EntryState.OPEN, detail=str(self._plan_file)))
            case "task_complete" if data.get("success") is not False and data.get("outcome") != "continue":
                recorder.agent(first_text(data, ("summary",)))
                self._end_turn()
            case "error":
                self._has_replied = False
                if data.get("errorType") in ("rate_limit", "quota") or data.get("statusCode") in (402, 429):
                    self._report_ended()
                    recorder.limit(first_text(data, ("message",)))

    def _take_subagents(self, kind: str, data: Payload) -> None:
        if kind == "assistant.message" and (text := first_text(data, ("content",))):
            self._reports[first_text(data, ("parentToolCallId",))] = text
        elif kind in ("tool.execution_start", "tool.execution_complete"):
            with self._recorder.subagent():
                (self._start if kind.endswith("start") else self._complete)(data)

    def _subagent_completed(self, name: str, figures: Payload) -> None:
        report, call = self._reports.pop(name, ""), self._recorder.pending(name)
        if call and _is_in_background(call):
            self._recorder.result(name, CommandResult(0, report), figures)
        elif call:
            self._figures[name] = figures

    def _start(self, data: Payload) -> None:
        tool, arguments = first_text(data, ("toolName",)), data.get("arguments")
        if tool not in _SHELL_READERS:
            self._report_ended()
        if server := first_text(data, ("mcpServerName",)):
            tool = f"mcp__{server}__{first_text(data, ('mcpToolName',)) or tool}"
        elif tool == "str_replace_editor":  # one tool that also views
            tool = first_text(as_object(arguments), ("command",))
        elif tool == "exit_plan_mode":
            self._has_proposed, plan = True, self._plan() or first_text(as_object(arguments), ("summary",))
            arguments = {"summary": plan}
            self._recorder.add(Entry(EntryKind.PLAN, plan, EntryState.OPEN))
        self._recorder.call(data.get("toolCallId"), tool, arguments)

    def _complete(self, data: Payload) -> None:
        recorder, name = self._recorder, data.get("toolCallId")
        call, output = recorder.pending(name), first_text(as_object(data.get("result")), ("content",))
        if call is None:
            return
        if data.get("success") is False:
            error = first_text(as_object(data.get("error")), ("message",))
            if error.startswith(_REFUSAL):
                recorder.refused(name, error.removeprefix(_REFUSAL))
            else:
                recorder.failed(name, error)
            recorder.add(*recorder.host.decisions(call, error))
        elif call.command:
            result = _shell_result(output, data)
            self._stopped.discard(result.job)
            recorder.result(name, result)
        elif call.tool in (*_SHELL_READERS, *_SHELL_STOPPERS):
            recorder.refused(name)
            self._shell_seen(call, _shell_result(output, data))
        elif not _is_in_background(call):
            recorder.result(name, CommandResult(0, output), self._figures.pop(str(name), None))
            known = {each.text for each in edit_entries(call)}
            for path in (first_text(each, ("path",)) for each in as_objects(data.get("fileEdits"))):
                if path and call.place_of(path) not in known:
                    recorder.edited(path)

    def _shell_seen(self, call: ToolCall, result: CommandResult) -> None:
        job = str(first_value(call.input, ("shellId", "sessionId")))
        if call.tool in _SHELL_STOPPERS:
            self._stopped.add(job)
            self._recorder.job_reported(CommandResult(None, job=job), is_over=True)
        else:
            code = self._ended.pop(job, None)
            self._recorder.job_reported(CommandResult(code if result.code is None else result.code, result.output, job))

    def _notified(self, notice: Payload) -> None:
        """Keep a background command's exit code. For one that the agent has stopped, Copilot reports a success."""
        if notice.get("type") == "shell_completed" and (job := str(notice.get("shellId"))) not in self._stopped:
            self._ended[job] = as_int(notice.get("exitCode"))

    def _report_ended(self) -> None:
        for job, code in self._ended.items():
            self._recorder.job_reported(CommandResult(code, job=job))
        self._ended.clear()

    def _end_turn(self) -> None:
        self._has_replied = False
        self._report_ended()
        self._recorder.turn_ended()

    def _plan(self) -> str:
        """Return plan.md, unless it has been changed since the present event."""
        with suppress(OSError):
            if self._plan_file.stat().st_mtime <= self._recorder.time + _CLOCK_SECONDS:
                return first_bytes(self._plan_file, _LONGEST_PLAN).decode("utf-8-sig", "replace").strip()
        return ""


def _is_in_background(call: ToolCall) -> bool:
    return call.starts_subagent and call.input.get("mode") == "background"


def _shell_result(output: str, data: Payload) -> CommandResult:
    result = result_in(output) or CommandResult(None, output)
    if result.job:
        return result._replace(output=output.rstrip().rpartition("\n")[0])
    code = as_int(as_object(data.get("shellExecution")).get("exitCode"))
    return result if code is None else result._replace(code=code)
