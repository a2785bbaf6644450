"""The plugin that Claude Code, Codex, Copilot CLI and Cursor install, made from what `init` writes."""

import json

from checkpoint_lsp import __version__
from checkpoint_lsp.agents.setup import host_config
from checkpoint_lsp.hosts import HOSTS, hook_commands
from tests.project import TOP

DESCRIPTION = "Briefs each conversation from the last one's notes and unsaved work. Needs `checkpoint` on PATH."
OTHER_HOSTS_TOOLS = {
    "PreToolUse": "apply_patch|.*checkpoint_save",
    "PostToolUse": "apply_patch|update_plan|sql|read_bash|read_powershell|.*checkpoint_(save|restore)",
}


def entries_of(name):
    return HOSTS[name].hook_entries(hook_commands.call("checkpoint", name, "plugin"))


def hooks():
    entries = entries_of("claude")
    for event, tools in OTHER_HOSTS_TOOLS.items():
        entries[event]["matcher"] += f"|^({tools})$"
    return {"hooks": {event: [entry] for event, entry in entries.items()}}


def unmarked(name):
    lines = host_config.own_file(name, None, "checkpoint").splitlines(keepends=True)
    return "".join(line for line in lines if not line.startswith("<!--"))


def plugin_files():
    named = {"name": "checkpoint", "description": DESCRIPTION}
    maker = {"name": "Checkpoint"}
    manifest = named | {"version": __version__, "author": maker, "license": "MIT"}
    server = {"command": "checkpoint", "args": ["mcp", *HOSTS["cursor"].for_user.mcp[0].arguments]}
    values = {
        ".cursor-plugin/marketplace.json": {
            "name": "checkpoint",
            "owner": maker,
            "plugins": [named | {"source": "plugin"}],
        },
        "plugin/.cursor-plugin/plugin.json": manifest | {"hooks": "./hooks/cursor.json", "mcpServers": "./mcp.json"},
        "plugin/hooks/cursor.json": {
            "version": 1,
            "hooks": {key: [each] for key, each in entries_of("cursor").items()},
        },
        "plugin/mcp.json": {"mcpServers": {"checkpoint": server}},
        ".claude-plugin/marketplace.json": named | {"owner": maker, "plugins": [named | {"source": "./plugin"}]},
        "plugin/.claude-plugin/plugin.json": manifest,
        "plugin/hooks/hooks.json": hooks(),
        "plugin/.mcp.json": {"mcpServers": {"checkpoint": {"command": "checkpoint", "args": ["mcp"]}}},
    }
    texts = {path: json.dumps(value, indent=2) + "\n" for path, value in values.items()}
    texts |= {
        "plugin/skills/checkpoint/SKILL.md": unmarked("skill.md"),
        "plugin/rules/checkpoint.mdc": unmarked("rule.mdc"),
    }
    return {TOP / path: text for path, text in texts.items()}
