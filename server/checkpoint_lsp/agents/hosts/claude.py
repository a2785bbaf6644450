"""Claude Code."""

import os
import re
from collections.abc import Callable

from . import hook_commands
from .base import CommandResult, EventKind, Host, HostFiles, McpFile, Todos
from .payload import Payload, as_object, first_text, transcript_backwards

_SHELL_AND_EDITS = "Bash|PowerShell|Write|Edit|MultiEdit|NotebookEdit"
_MATCHERS = {
    "SessionStart": None,
    "UserPromptSubmit": None,
    "PreToolUse": f"^({_SHELL_AND_EDITS}|mcp__.*__checkpoint_(save|note))$",
    "PostToolUse": f"^({_SHELL_AND_EDITS}|TodoWrite|TaskCreate|TaskUpdate|mcp__.*__checkpoint_(save|restore))$",
    "PostToolUseFailure": "Bash|PowerShell",
    "Stop": None,
    "PreCompact": None,
    "PostCompact": None,
    "SessionEnd": None,
}
_SKILL = ((".claude/skills/checkpoint/SKILL.md", "skill.md"),)
_INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_NOTICE = "<task-notification>"
"""The end of a background command comes as a prompt."""


class Claude(Host):
    name, title = "claude", "Claude Code"
    markers = (".claude", "CLAUDE.md")
    in_project = HostFiles(
        ".claude/settings.json",
        (McpFile(".mcp.json"),),
        _SKILL,
        ".claude/settings.local.json",
        "Claude Code asks you to approve the MCP server at its next start.",
    )
    for_user = HostFiles(".claude/settings.json", (McpFile(".claude.json"),), _SKILL)
    home, home_variable = ".claude", "CLAUDE_CONFIG_DIR"
    plugins_file = ".claude/settings.json"

    mcp_client, hides_mcp_text = "claude-code", True

    def user_file(self, path: str) -> str:
        is_moved_too = path == ".claude.json" and os.environ.get(self.home_variable)
        return super().user_file(f"{self.home}/{path}" if is_moved_too else path)

    def hook_entries(self, line: str) -> Payload:
        """Return entries that also work in Cursor and Copilot, which run them too."""
        entries: Payload = {}
        for event, matcher in _MATCHERS.items():
            guarded = hook_commands.for_cursor_too(line, before_tool=event == "PreToolUse")
            timeout = 3 if event == "SessionEnd" else hook_commands.TIMEOUT
            entries[event] = hook_commands.grouped({"type": "command", "command": guarded, "timeout": timeout}, matcher)
        return entries

    def context_percent(self, payload: Payload) -> float:
        """Return the stated share, or count it from the transcript. The window's size is never guessed."""
        window = as_object(payload.get("context_window"))
        stated, size = window.get("used_percentage"), window.get("context_window_size")
        if isinstance(stated, int | float):
            return stated
        is_subagent = "agent_id" in payload
        if not isinstance(size, int) or size <= 0 or is_subagent:
            return 0
        return 100 * _tokens_used(payload) / size

    def request(self, payload: Payload) -> str:
        prompt = super().request(payload)
        return "" if prompt.startswith(_NOTICE) else prompt

    def todos(self, payload: Payload, known: Callable[[], Todos]) -> Todos | None:
        if self.tool(payload) not in ("TaskCreate", "TaskUpdate"):
            return super().todos(payload, known)
        arguments, created = as_object(payload.get("tool_input")), as_object(payload.get("tool_response")).get("task")
        subject, status = (first_text(arguments, (key,)) for key in ("subject", "status"))
        name = arguments.get("taskId") or as_object(created).get("id") or subject
        return Todos([(str(name), subject, status)], is_whole=False)

    def command_result(self, payload: Payload) -> CommandResult:
        """Return how a command ended. One that failed has an event of its own."""
        if self.kind_of(payload) is EventKind.TOOL_FAILED:
            return super().command_result(payload)
        result = as_object(payload.get("tool_response"))
        job = first_text(result, ("backgroundTaskId",))
        return CommandResult(None if job or result.get("interrupted") else 0, self.output(payload), job)

    def finished_job(self, payload: Payload) -> CommandResult | None:
        notice = super().request(payload)[:4000]
        job, code = re.search(r"<task-id>(\w+)<", notice), re.search(r"exit code (\d{1,10})\)?</summary>", notice)
        return CommandResult(int(code[1]), job=job[1]) if notice.startswith(_NOTICE) and job and code else None


def _tokens_used(payload: Payload) -> int:
    """Return the last reply's input tokens. Nothing else of the transcript is read."""
    for entry in transcript_backwards(payload, '"usage"', "compact_boundary"):
        if entry.get("subtype") == "compact_boundary":
            return 0
        if entry.get("type") == "assistant" and not entry.get("isSidechain"):
            usage = as_object(as_object(entry.get("message")).get("usage"))
            return sum(count for key in _INPUT_COUNTS if isinstance(count := usage.get(key), int))
    return 0
