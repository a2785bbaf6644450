"""Joining Codex's tool calls to their results. A result may come as an event, as the tool's output, or as both."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from ..base import CommandResult
from ..payload import Payload, as_int, as_object, as_objects, as_text, first_text, first_value, texts_at
from ..reading.recorder import Recorder
from ..tool_call import ToolCall
from .outputs import printed_results, result_of
from .scripts import calls_in

_POLL = "write_stdin"
_PRINTING = ("exec_command", "shell_command", _POLL)
_IN_SCRIPT = "exec-"
"""How the id of a call starts that a script has made."""
_STILL_RUNNING = re.compile(r"Script running with cell ID (\w+)")
_PATCHED_FILE = re.compile(r"(?m)^(\*\*\* [\w ]+: )(.+)")
_MOST_CELLS = 20


@dataclass
class _Cell:
    """A script of the `exec` tool. The recorder is told of the calls in it, and not of the script itself."""

    calls: dict[str, ToolCall]
    printed: list[str] = field(default_factory=list)


class Calls:
    """Gives the tool calls of one thread to a recorder."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._cells: dict[str, _Cell] = {}
        """The unfinished scripts: by their call's id, and by the id of the cell once they have outlasted that call."""
        self._jobs: set[str] = set()
        """The ids of the commands that were left running."""
        self._subagents: dict[str, Payload] = {}
        """The arguments that each unfinished subagent was started with."""

    def start(self, item: Payload) -> None:
        name, tool = first_text(item, ("call_id", "id")), _tool_name(item)
        arguments = first_value(item, ("arguments", "input", "action"))
        if tool == "exec" and isinstance(arguments, str):
            inner = {f"{name}/{number}": call for number, call in enumerate(calls_in(arguments))}
            self._keep(name, _Cell({key: self._call(key, *call) for key, call in inner.items()}))
        else:
            self._call(name, tool, arguments)

    def output(self, item: Payload) -> None:
        recorder, name, output = self._recorder, first_text(item, ("call_id",)), item.get("output")
        call = recorder.pending(name)
        cell = self._cells.pop(f"#{call.input.get('cell_id')}" if call and call.tool == "wait" else name, None)
        if cell:
            recorder.refused(name)
            self._cell_printed(cell, [output] if isinstance(output, str) else _texts(output))
        elif call:
            self._answered(name, call, as_text(output) or first_text(as_object(output), ("content",)))

    def ended(self, event: Payload) -> None:
        """Record the end of a call, if the event is one."""
        match event.get("type"):
            case "exec_command_end" | "CommandExecution":
                self._command_ended(event)
            case "patch_apply_end" | "FileChange":
                self._patch_ended(event)
            case "mcp_tool_call_end" | "McpToolCall":
                self._mcp_ended(event)

    def subagent_reported(self, agent: str, status: object) -> None:
        """Record a subagent's report or error, if its status is that it has ended."""
        ending = next((key for key in ("completed", "errored") if key in as_object(status)), None)
        if ending and agent in self._subagents:
            arguments = self._subagents.pop(agent)
            if not self._recorder.pending(agent):
                self._recorder.call(agent, "spawn_agent", arguments)
            self._recorder.result(agent, CommandResult(int(ending == "errored"), as_text(as_object(status)[ending])))

    def _command_ended(self, event: Payload) -> None:
        recorder, name, job = self._recorder, first_text(event, ("call_id", "id")), str(event.get("process_id"))
        output = first_text(event, ("aggregated_output",)) or "\n".join(texts_at(event, ("stdout", "stderr")))
        result = CommandResult(as_int(event.get("exit_code")), output)
        if job in self._jobs and not recorder.pending(name):
            self._jobs.remove(job)
            self._job_reported(job, result)
            return
        if name.startswith(_IN_SCRIPT):
            command = ToolCall(recorder.host, "shell", event).command
            if not (name := self._in_cell(lambda call: call.command == command)):
                recorder.call(name, "shell", {"command": command})
        if event.get("status") == "declined":
            recorder.refused(name)
        elif (call := recorder.pending(name)) and call.command:
            recorder.result(name, result)

    def _patch_ended(self, event: Payload) -> None:
        name = first_text(event, ("call_id", "id"))
        self._recorder.refused(self._in_cell(lambda call: bool(call.patch)) if name.startswith(_IN_SCRIPT) else name)
        if event.get("success") or event.get("status") == "completed":
            for path, change in as_object(event.get("changes")).items():
                for each in (path, *texts_at(as_object(change), ("move_path",))):
                    self._recorder.edited(each)

    def _mcp_ended(self, event: Payload) -> None:
        name, given = first_text(event, ("call_id", "id")), as_object(event.get("result"))
        if name.startswith(_IN_SCRIPT):
            tool = first_text(as_object(event.get("invocation")) or event, ("tool",))
            name = self._in_cell(lambda call: call.is_mcp and call.tool.endswith(tool))
        result = as_object(given.get("Ok", given))
        if "content" in result and not result.get("isError"):
            self._recorder.result(name, CommandResult(0, as_text(result["content"])))
        else:
            self._recorder.refused(name)

    def _call(self, name: str, tool: str, arguments: object) -> ToolCall:
        """Record a call. Older versions apply a patch as a shell command, whose paths start from its own folder."""
        call = self._recorder.call(name, tool, arguments)
        if call.command.startswith("apply_patch") and "*** Begin Patch" in call.command:
            placed = _PATCHED_FILE.sub(lambda line: line[1] + _place(call, line[2]), call.command)
            return self._recorder.call(name, "apply_patch", {"input": placed})
        return call

    def _answered(self, name: str, call: ToolCall, output: str) -> None:
        recorder = self._recorder
        if call.command or call.tool == _POLL:
            self._command_answered(name, call, result_of(output))
        elif call.patch:
            result = result_of(output) or CommandResult(0 if output.startswith("Success") else 1)
            self._settle(name, has_run=not result.code)
        elif call.starts_subagent:
            recorder.refused(name)
            if agent := first_text(as_object(output), ("agent_id", "task_name")):
                self._subagents[agent] = {"description": first_text(call.input, ("task_name", "agent_type"))} | {
                    key: first_text(call.input, (key,)) for key in ("agent_type", "model")
                }
                recorder.call(agent, call.tool, self._subagents[agent])
        else:
            recorder.result(name, CommandResult(0, output))
            if call.tool in ("wait", "wait_agent"):
                for agent, status in as_object(as_object(output).get("status")).items():
                    self.subagent_reported(agent, status)

    def _command_answered(self, name: str, call: ToolCall, result: CommandResult | None) -> None:
        if result is None or call.tool == _POLL:
            self._recorder.refused(name)
        if result and call.tool == _POLL:
            self._job_reported(str(call.input.get("session_id")), result)
        elif result and self._recorder.pending(name):
            if result.job:
                self._jobs.add(result.job)
            self._recorder.result(name, result)

    def _job_reported(self, job: str, result: CommandResult) -> None:
        self._recorder.job_reported(result._replace(job=job), is_over=not result.job)

    def _cell_printed(self, cell: _Cell, blocks: list[str]) -> None:
        status, _, first = (blocks or [""])[0].partition("Output:\n")
        cell.printed += [first, *blocks[1:]] if first else blocks[1:]
        if running := _STILL_RUNNING.match(status):
            self._keep(f"#{running[1]}", cell)
            return
        commands = {name: call for name, call in cell.calls.items() if call.tool in _PRINTING}
        is_complete = status.startswith("Script completed")
        results = printed_results(cell.printed, len(commands)) if is_complete and commands else []
        for (name, call), result in zip(commands.items(), results, strict=False):
            self._command_answered(name, call, result)
        if is_complete and not results:
            self._as_one_command(commands, "\n".join(cell.printed))
        for name in cell.calls:
            self._settle(name, has_run=is_complete)

    def _settle(self, name: str, *, has_run: bool) -> None:
        if has_run:
            self._recorder.result(name, CommandResult(0))
        else:
            self._recorder.refused(name)

    def _as_one_command(self, commands: dict[str, ToolCall], output: str) -> None:
        """Record a script's commands together, since it is not known which of them printed what."""
        left = [call for name, call in commands.items() if call.command and self._recorder.pending(name)]
        for name in commands:
            self._recorder.refused(name)
        if left:
            self._recorder.call("", "shell", {"command": "\n".join(each.command for each in left)})
            self._recorder.result("", CommandResult(None, output))

    def _in_cell(self, fits: Callable[[ToolCall], bool]) -> str:
        """Return the name of the first such call of an unfinished script that has no result yet, or nothing."""
        calls = (each for cell in reversed(self._cells.values()) for each in cell.calls.items())
        return next((name for name, call in calls if self._recorder.pending(name) and fits(call)), "")

    def _keep(self, name: str, cell: _Cell) -> None:
        self._cells[name] = cell
        if len(self._cells) > _MOST_CELLS:
            del self._cells[next(iter(self._cells))]


def _tool_name(item: Payload) -> str:
    """Return the name of a call's tool. That of an MCP server's starts with `mcp`, as in hooks."""
    name, group = first_text(item, ("name",)) or "shell", first_text(item, ("namespace",))
    if group.startswith("mcp"):
        return f"{group.rstrip('_')}__{name}"
    return f"mcp__{name}" if "__" in name and not name.startswith("mcp") else name


def _place(call: ToolCall, path: str) -> str:
    return ToolCall(call.host, "", None, call.command_folder).place_of(path)


def _texts(blocks: object) -> list[str]:
    return [text for block in as_objects(blocks) for text in texts_at(block, ("text",))]
