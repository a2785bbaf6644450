"""The plugin that Claude Code, Codex and Copilot CLI install, made from what `init` writes."""

import json

from checkpoint_lsp import __version__
from checkpoint_lsp.agents.setup import host_config
from checkpoint_lsp.agents.setup.installed import PLUGIN_CALL
from checkpoint_lsp.hosts import HOSTS
from tests.project import TOP

DESCRIPTION = "Briefs each conversation from the last one's notes and unsaved work. Needs `checkpoint` on PATH."
OTHER_HOSTS_TOOLS = {
    "PreToolUse": "apply_patch|.*checkpoint_save",
    "PostToolUse": "apply_patch|update_plan|sql|read_bash|read_powershell|.*checkpoint_(save|restore)",
}


def hooks():
    entries = HOSTS["claude"].hook_entries(PLUGIN_CALL)
    for event, tools in OTHER_HOSTS_TOOLS.items():
        entries[event]["matcher"] += f"|^({tools})$"
    return {"hooks": {event: [entry] for event, entry in entries.items()}}


def skill():
    lines = host_config.own_file("skill.md", None, "checkpoint").splitlines(keepends=True)
    return "".join(line for line in lines if not line.startswith("<!--"))


def plugin_files():
    named = {"name": "checkpoint", "description": DESCRIPTION}
    maker = {"name": "Checkpoint"}
    values = {
        ".claude-plugin/marketplace.json": named | {"owner": maker, "plugins": [named | {"source": "./plugin"}]},
        "plugin/.claude-plugin/plugin.json": named | {"version": __version__, "author": maker, "license": "MIT"},
        "plugin/hooks/hooks.json": hooks(),
        "plugin/.mcp.json": {"mcpServers": {"checkpoint": {"command": "checkpoint", "args": ["mcp"]}}},
    }
    texts = {path: json.dumps(value, indent=2) + "\n" for path, value in values.items()}
    return {TOP / path: text for path, text in (texts | {"plugin/skills/checkpoint/SKILL.md": skill()}).items()}
