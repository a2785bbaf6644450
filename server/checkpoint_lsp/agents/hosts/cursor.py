"""Cursor. It also runs the hooks in Claude Code's settings."""

import os

from .base import TIMEOUT, EventKind, Host, Payload, first_text

_MATCHERS = {"preToolUse": "Shell|Write", "postToolUse": "Shell|Write|checkpoint_", "postToolUseFailure": "Shell"}
_IMPLIED_TOOLS = {"beforeshellexecution": "Shell", "aftershellexecution": "Shell", "afterfileedit": "Write"}


class Cursor(Host):
    name = "cursor"
    signs = (".cursor", ".cursorrules")
    hooks_file = ".cursor/hooks.json"
    hooks_version = 1
    mcp_file = ".cursor/mcp.json"
    mcp_arguments = ("--root", "${workspaceFolder}")
    texts = ((".cursor/rules/checkpoint.mdc", "rule.mdc"), (".cursor/skills/checkpoint/SKILL.md", "skill.md"))

    own_events = (
        ("beforesubmitprompt", EventKind.PROMPT),
        ("beforeshellexecution", EventKind.BEFORE_TOOL),
        ("aftershellexecution", EventKind.AFTER_TOOL),
        ("afterfileedit", EventKind.AFTER_TOOL),
    )
    conversation_keys = ("conversation_id", *Host.conversation_keys)
    result_keys = (*Host.result_keys, "tool_output", "output")

    def hook_entries(self, command: str) -> Payload:
        handler: Payload = {"command": self.hook_line(command), "timeout": TIMEOUT}
        entries: Payload = {}
        for event in ("sessionStart", "beforeSubmitPrompt", *_MATCHERS, "preCompact", "sessionEnd"):
            entries[event] = handler | {"matcher": _MATCHERS[event]} if event in _MATCHERS else handler
        return entries

    def has_sent(self, payload: Payload, configured: Host) -> bool:
        return "cursor_version" in payload

    def yields_to_own_hooks(self) -> bool:
        return True

    def tool(self, payload: Payload) -> str:
        return super().tool(payload) or _IMPLIED_TOOLS.get(first_text(payload, self.event_keys).lower(), "")

    def folder(self, payload: Payload) -> str:
        roots = payload.get("workspace_roots")
        root = roots[0] if isinstance(roots, list) and roots and isinstance(roots[0], str) else ""
        folder = (
            first_text(payload, ("cwd",)) or root or os.environ.get("CURSOR_PROJECT_DIR") or super().folder(payload)
        )
        return folder[1:] if folder[:1] == "/" and folder[2:3] == ":" else folder  # it writes /c:/...

    def context_percent(self, payload: Payload) -> float:
        stated = payload.get("context_usage_percent")
        return stated if isinstance(stated, int | float) else 0

    def reply(self, event_name: str, text: str) -> Payload | None:
        return {"additional_context": text} if event_name.lower() in ("sessionstart", "posttooluse") else None
