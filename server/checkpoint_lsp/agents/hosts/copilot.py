"""Copilot, in VS Code's local harness and in its own. It also runs the hooks in Claude Code's settings."""

from .base import TIMEOUT, EventKind, Host, Payload
from .claude import Claude

_EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "PreCompact", "Stop")


class Copilot(Host):
    name = "copilot"
    signs = (
        ".github/copilot-instructions.md", ".github/hooks", ".github/instructions", ".github/prompts",
        ".vscode/mcp.json",
    )  # fmt: skip
    hooks_file = ".github/hooks/checkpoint.json"
    hooks_version = 1
    mcp_file = ".vscode/mcp.json"
    mcp_key = "servers"
    texts = ((".github/skills/checkpoint/SKILL.md", "skill.md"),)

    own_events = (("stop", EventKind.END),)  # the local harness has no SessionEnd
    event_keys = (*Host.event_keys, "hookEventName")
    conversation_keys = (*Host.conversation_keys, "sessionId")
    tool_keys = (*Host.tool_keys, "toolName")
    input_keys = (*Host.input_keys, "toolArgs")
    result_keys = (*Host.result_keys, "tool_result")
    shell_tools = (*Host.shell_tools, "run_in_terminal")
    path_keys = (*Host.path_keys, "filePath")
    edit_list_keys = (*Host.edit_list_keys, "replacements")
    old_text_keys = (*Host.old_text_keys, "oldString", "old_str")
    new_text_keys = (*Host.new_text_keys, "newString", "new_str", "code")

    def hook_entries(self, command: str) -> Payload:
        """A tool call is denied when a hook fails, so a teammate who lacks the command must not see it fail."""
        line = self.hook_line(command)
        handler = {
            "type": "command",
            "command": line,
            "bash": f"{line} || true",
            "powershell": f"try {{ & {line} }} catch {{}}; exit 0",
            "timeout": TIMEOUT,
        }
        return dict.fromkeys(_EVENTS, handler)

    def has_sent(self, payload: Payload, configured: Host) -> bool:
        return isinstance(configured, Claude) and "timestamp" in payload

    def reply(self, event_name: str, text: str) -> Payload:
        """Each harness reads one of the two forms."""
        return {"additionalContext": text, **(super().reply(event_name, text) or {})}
