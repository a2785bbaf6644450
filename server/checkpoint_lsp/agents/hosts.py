"""Which files each host reads, and what `init` puts into them."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from . import merge

Change = Callable[[str | None, str | None], str | None]
"""From a file's text and the command (None to take us out), to its new text. None is no file."""

_SHELL_AND_EDITS = "Bash|PowerShell|Write|Edit|MultiEdit"


class Host(NamedTuple):
    signs: tuple[str, ...]
    """Paths in a project that show that the host is in use."""
    files: dict[str, Change]
    afterwards: str = ""


def _hook_command(command: str, host: str) -> str:
    program = command if re.fullmatch(r"[\w./:-]+", command) else '"' + re.sub(r'(["$`])', r"\\\1", command) + '"'
    return f"{program} hook --host {host}"


def _nested(host: str, tools: dict[str, str], command: str) -> dict[str, object]:
    matchers = {"SessionStart": "", "UserPromptSubmit": "", **tools, "PreCompact": "", "SessionEnd": ""}

    def entry(event: str) -> dict[str, object]:
        handler = {
            "type": "command",
            "command": _hook_command(command, host),
            "timeout": 3 if event == "SessionEnd" else 10,
        }
        return ({"matcher": matchers[event]} if matchers[event] else {}) | {"hooks": [handler]}

    return {event: entry(event) for event in matchers}


def _claude_hooks(command: str) -> dict[str, object]:
    tools = {
        "PreToolUse": _SHELL_AND_EDITS,
        "PostToolUse": f"^({_SHELL_AND_EDITS}|mcp__.*__checkpoint_(save|restore))$",
        "PostToolUseFailure": "Bash|PowerShell",
    }
    return _nested("claude", tools, command)


def _codex_hooks(command: str) -> dict[str, object]:
    tools = {"PreToolUse": "Bash|apply_patch", "PostToolUse": "Bash|apply_patch|checkpoint_(save|restore)"}
    return _nested("codex", tools, command)


def _cursor_hooks(command: str) -> dict[str, object]:
    matchers = {"preToolUse": "Shell|Write", "postToolUse": "Shell|Write|checkpoint_", "postToolUseFailure": "Shell"}
    handler = {"command": _hook_command(command, "cursor"), "timeout": 10}
    events = ("sessionStart", "beforeSubmitPrompt", *matchers, "preCompact", "sessionEnd")
    return {event: handler | ({"matcher": matchers[event]} if event in matchers else {}) for event in events}


def _copilot_hooks(command: str) -> dict[str, object]:
    """Copilot denies a tool call when a hook fails, so a teammate who lacks the command must not see it fail."""
    line = _hook_command(command, "copilot")
    handler = {
        "type": "command",
        "command": line,
        "bash": f"{line} || true",
        "powershell": f"try {{ & {line} }} catch {{}}; exit 0",
        "timeout": 10,
    }
    return dict.fromkeys(
        ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "PreCompact", "Stop"),
        handler,
    )


def _text(name: str) -> Change:
    return partial(merge.own_file, Path(__file__).with_name(name))


_SKILL = _text("skill.md")

HOSTS = {
    "claude": Host(
        (".claude", "CLAUDE.md"),
        {
            ".claude/settings.json": partial(merge.hooks, _claude_hooks, {}),
            ".mcp.json": partial(merge.mcp_json, "mcpServers", []),
            ".claude/skills/checkpoint/SKILL.md": _SKILL,
        },
        "Claude Code asks you to approve the MCP server at its next start.",
    ),
    "cursor": Host(
        (".cursor", ".cursorrules"),
        {
            ".cursor/hooks.json": partial(merge.hooks, _cursor_hooks, {"version": 1}),
            ".cursor/mcp.json": partial(merge.mcp_json, "mcpServers", ["--root", "${workspaceFolder}"]),
            ".cursor/rules/checkpoint.mdc": _text("rule.mdc"),
            ".cursor/skills/checkpoint/SKILL.md": _SKILL,
        },
    ),
    "copilot": Host(
        (
            ".github/copilot-instructions.md",
            ".github/hooks",
            ".github/instructions",
            ".github/prompts",
            ".vscode/mcp.json",
        ),
        {
            ".github/hooks/checkpoint.json": partial(merge.hooks, _copilot_hooks, {"version": 1}),
            ".vscode/mcp.json": partial(merge.mcp_json, "servers", []),
            ".github/skills/checkpoint/SKILL.md": _SKILL,
        },
    ),
    "codex": Host(
        (".codex",),
        {
            ".codex/hooks.json": partial(merge.hooks, _codex_hooks, {}),
            ".codex/config.toml": merge.mcp_toml,
            ".agents/skills/checkpoint/SKILL.md": _SKILL,
        },
        "Codex skips new hooks until you approve them in /hooks.",
    ),
    "openclaw": Host(("SOUL.md", ".openclaw"), {"skills/checkpoint/SKILL.md": _SKILL}),
}
