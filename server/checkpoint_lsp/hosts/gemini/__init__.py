"""Gemini CLI."""

import os
import re

from .. import hook_commands
from ..base import CommandResult, EventKind, Host, HostFiles, Launcher, McpFile
from ..payload import Payload
from ..tool_call import EDITING_WORDS

_TOOLS = f"run_shell_command|write_file|replace|invoke_agent|mcp_.*({'|'.join(EDITING_WORDS)}).*"
_MATCHERS = {
    "SessionStart": None,
    "BeforeAgent": None,
    "BeforeTool": f"^({_TOOLS}|.*checkpoint_(save|note))$",
    "AfterTool": f"^({_TOOLS}|write_todos|ask_user|exit_plan_mode|.*checkpoint_(save|restore))$",
    "AfterAgent": None,
    "PreCompress": "manual",
    "SessionEnd": None,
}


class Gemini(Host):
    name, title = "gemini", "Gemini CLI"
    markers = (".gemini", "GEMINI.md")
    in_project = for_user = HostFiles(
        ".gemini/settings.json",
        (McpFile(".gemini/settings.json"),),
        ((".gemini/skills/checkpoint/SKILL.md", "skill.md"),),
        afterwards="Gemini CLI runs hooks and MCP servers only in a folder that you trust.",
    )
    home = ".gemini"

    launcher = Launcher(title, ("gemini",), "npm install -g @google/gemini-cli", ("-i",), ("--resume", "{}"))
    starts_after_compaction = False
    mcp_client = "gemini-cli-mcp-client"

    own_events = (
        ("beforeagent", EventKind.PROMPT),
        ("beforetool", EventKind.BEFORE_TOOL),
        ("aftertool", EventKind.AFTER_TOOL),
        ("afteragent", EventKind.REPLY),
        ("precompress", EventKind.COMPACT),
    )
    output_keys = ("llmContent",)
    message_keys = ("prompt_response",)
    shell_tools = ("run_shell_command",)
    todo_tools = ("write_todos",)
    subagent_tools = ("invoke_agent", "delegate_to_agent")

    def user_file(self, path: str) -> str:
        return os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), path)

    def hook_entries(self, line: str) -> Payload:
        handler = {"name": "checkpoint", "type": "command", "command": hook_commands.in_any_shell(line)}
        timed: Payload = {**handler, "timeout": hook_commands.TIMEOUT * 1000}
        return {event: hook_commands.grouped(timed, matcher) for event, matcher in _MATCHERS.items()}

    def kind_of(self, payload: Payload) -> EventKind | None:
        """Return the event's kind. An automatic compaction has none, since one is announced before every request."""
        kind = super().kind_of(payload)
        return None if kind is EventKind.COMPACT and payload.get("trigger") != "manual" else kind

    def command_result(self, payload: Payload) -> CommandResult:
        """Return how a command ended. The last lines give an exit code only if that is not 0."""
        output, found, _ = self.output(payload).rpartition("\nProcess Group PGID:")
        last_lines = (output if found else self.output(payload))[-400:]
        if code := re.search(r"(?m)^Exit Code: (-?\d{1,10})$", last_lines):
            return CommandResult(int(code[1]), output)
        has_ended_well = found and not re.search(r"(?m)^(?:Signal|Error|Background PIDs):", last_lines)
        return CommandResult(0, output) if has_ended_well else CommandResult(None, self.output(payload))
