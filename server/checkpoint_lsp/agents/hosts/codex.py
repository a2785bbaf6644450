"""Codex. It refuses a reply with any key that it does not know."""

import os

from . import hook_commands
from .base import CommandResult, Host, HostFiles, McpFile
from .claude import Claude
from .payload import Payload, as_object, first_text, transcript_backwards

_MATCHERS = {
    "SessionStart": None,
    "UserPromptSubmit": None,
    "PreToolUse": "Bash|apply_patch|.*checkpoint_(save|note)",
    "PostToolUse": "Bash|apply_patch|update_plan|checkpoint_(save|restore)",
    "Stop": None,
    "PreCompact": None,
    "SessionEnd": None,
}


class Codex(Host):
    name, title = "codex", "Codex"
    markers = (".codex",)
    in_project = for_user = HostFiles(
        ".codex/hooks.json",
        (McpFile(".codex/config.toml", "mcp_servers"),),
        ((".agents/skills/checkpoint/SKILL.md", "skill.md"),),
        afterwards="Codex skips new hooks until you approve them in /hooks.",
    )
    home, home_variable = ".codex", "CODEX_HOME"
    plugins_file = ".codex/config.toml"

    mcp_client, hides_mcp_text = "codex-mcp-client", True

    shell_tools = (*Host.shell_tools, "exec_command", "shell_command")
    todo_tools = ("update_plan",)

    def hook_entries(self, line: str) -> Payload:
        handler = {
            "type": "command",
            "command": hook_commands.in_posix_shell(line),
            "commandWindows": hook_commands.in_powershell(line),
        }
        return {
            event: hook_commands.grouped(
                {**handler, "timeout": 3 if event == "SessionEnd" else hook_commands.TIMEOUT}, matcher
            )
            for event, matcher in _MATCHERS.items()
        }

    def has_sent(self, payload: Payload, configured: Host) -> bool:
        """Whether Codex is running the plugin's hooks, which are Claude Code's. It sets one more variable for them."""
        is_its_log = os.path.basename(first_text(payload, ("transcript_path",))).startswith("rollout-")
        is_its_plugin = "PLUGIN_ROOT" in os.environ and "CLAUDE_PROJECT_DIR" not in os.environ
        return isinstance(configured, Claude) and (is_its_log or is_its_plugin)

    def project(self) -> None:
        """Return None: its working folder never changes."""

    def command_result(self, payload: Payload) -> CommandResult:
        """Return how a command ended. The exit code is in its log, and not in the payload."""
        call = first_text(payload, ("tool_use_id",))
        for entry in transcript_backwards(payload, call) if call else ():
            item = as_object(as_object(entry.get("payload")).get("item"))
            if item.get("id") == call and isinstance(code := item.get("exit_code"), int):
                return CommandResult(code, self.output(payload))
        return super().command_result(payload)
