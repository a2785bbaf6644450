"""Claude Code."""

import os

from .base import Host, Payload, as_object, first_text, grouped_entries

_SHELL_AND_EDITS = "Bash|PowerShell|Write|Edit|MultiEdit"
_TRANSCRIPT_TAIL = 256 * 1024
_INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class Claude(Host):
    name = "claude"
    signs = (".claude", "CLAUDE.md")
    hooks_file = ".claude/settings.json"
    local_hooks_file = ".claude/settings.local.json"
    mcp_file = ".mcp.json"
    texts = ((".claude/skills/checkpoint/SKILL.md", "skill.md"),)
    afterwards = "Claude Code asks you to approve the MCP server at its next start."

    def hook_entries(self, command: str) -> Payload:
        matchers = {
            "PreToolUse": _SHELL_AND_EDITS,
            "PostToolUse": f"^({_SHELL_AND_EDITS}|mcp__.*__checkpoint_(save|restore))$",
            "PostToolUseFailure": "Bash|PowerShell",
        }
        return grouped_entries(self.hook_line(command), matchers)

    def context_percent(self, payload: Payload) -> float:
        """The window's size is never guessed."""
        window = as_object(payload.get("context_window"))
        stated, size = window.get("used_percentage"), window.get("context_window_size")
        if isinstance(stated, int | float):
            return stated
        is_subagent = "agent_id" in payload
        if not isinstance(size, int) or size <= 0 or is_subagent:
            return 0
        return 100 * _tokens_used(first_text(payload, ("transcript_path",))) / size


def _tokens_used(transcript: str) -> int:
    """From the last reply's usage figures. Nothing else of the transcript is looked at."""
    if not os.path.isfile(transcript):
        return 0
    with open(transcript, "rb") as stream:
        stream.seek(max(0, os.path.getsize(transcript) - _TRANSCRIPT_TAIL))
        lines = stream.read().split(b"\n")
    for line in reversed(lines):
        if b'"usage"' not in line and b"compact_boundary" not in line:
            continue
        entry = as_object(line.decode("utf-8", "replace"))
        if entry.get("subtype") == "compact_boundary":
            return 0
        if entry.get("type") == "assistant" and not entry.get("isSidechain"):
            usage = as_object(as_object(entry.get("message")).get("usage"))
            return sum(count for key in _INPUT_COUNTS if isinstance(count := usage.get(key), int))
    return 0
