"""Codex. It refuses a reply with any key that it does not know."""

from .base import Host, Payload, grouped_entries


class Codex(Host):
    name = "codex"
    signs = (".codex",)
    hooks_file = ".codex/hooks.json"
    mcp_file = ".codex/config.toml"
    texts = ((".agents/skills/checkpoint/SKILL.md", "skill.md"),)
    afterwards = "Codex skips new hooks until you approve them in /hooks."

    shell_tools = (*Host.shell_tools, "exec_command", "shell_command")

    def hook_entries(self, command: str) -> Payload:
        matchers = {"PreToolUse": "Bash|apply_patch", "PostToolUse": "Bash|apply_patch|checkpoint_(save|restore)"}
        return grouped_entries(self.hook_line(command), matchers)
