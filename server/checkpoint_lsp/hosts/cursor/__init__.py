"""Cursor. It also runs the hooks in Claude Code's settings."""

import os
import re

from .. import hook_commands
from ..base import (
    POWERSHELL,
    CommandResult,
    Comments,
    EventKind,
    HookRunner,
    Host,
    HostFiles,
    Launcher,
    McpFile,
    Passing,
)
from ..payload import Payload, as_object, first_text, first_value

_MATCHERS = {
    "sessionStart": None,
    "beforeSubmitPrompt": None,
    "preToolUse": "Shell|Write|Delete|checkpoint_save|checkpoint_note|checkpoint_settle",
    "postToolUse": "Shell|Write|Delete|checkpoint_",
    "postToolUseFailure": "Shell",
    "afterAgentResponse": None,
    "stop": None,
    "preCompact": None,
    "sessionEnd": None,
}
_IMPLIED_TOOLS = {"beforeshellexecution": "Shell", "aftershellexecution": "Shell", "afterfileedit": "Write"}
_MCP = (McpFile(".cursor/mcp.json", "mcpServers", ("--root", "${workspaceFolder}"), Comments.WITH_TRAILING_COMMAS),)
_PLUGIN = ".cursor/checkpoint-extension/checkpoint"
_PLUGIN_TEXTS = {
    ".cursor-plugin/plugin.json": "cursor_plugin.json",
    "rules/checkpoint.mdc": "rule.mdc",
    "skills/checkpoint/SKILL.md": "skill.md",
}
"""It has no MCP server, since the extension registers that by itself."""
_TAKE_TEXT = ("sessionstart", "beforesubmitprompt", "posttooluse")
_NOT_FOUND = r"(?i)(?:command not found(?:: \S+)?|: not found|unknown command: \S+)\Z"
_SKILL = (".cursor/skills/checkpoint/SKILL.md", "skill.md")
_FOLLOW_UPS = (
    "Briefly inform the user about the task result",
    "The beginning of the above subagent result is already visible",
)
"""How the prompts start that Cursor sends in the user's place when work in the background ends."""


class Cursor(Host):
    name, title = "cursor", "Cursor"
    markers = (".cursor", ".cursorrules")
    in_project = HostFiles(".cursor/hooks.json", _MCP, ((".cursor/rules/checkpoint.mdc", "rule.mdc"), _SKILL))
    for_user = HostFiles(".cursor/hooks.json", _MCP, (_SKILL,))
    for_extension = HostFiles(
        f"{_PLUGIN}/hooks/hooks.json", texts=tuple((f"{_PLUGIN}/{path}", name) for path, name in _PLUGIN_TEXTS.items())
    )
    home = ".cursor"
    hooks_version = 1
    hooks_comments = Comments.ALLOWED
    plugin_folders = (".cursor/plugins/local/checkpoint", ".cursor/plugins/cache/*/checkpoint/*")

    launcher = Launcher(
        "Cursor's command line", ("cursor-agent", "agent"), "see cursor.com/cli", resume=("--resume", "{}")
    )
    start_event = "sessionStart"
    version_programs = ("cursor", "cursor-agent")
    waits_for_start = False
    repeats_start_text = True
    mcp_client = "cursor"
    starts_after_compaction = False
    ends_with_reply = True  # a chat stays open for days

    own_events = (
        ("beforesubmitprompt", EventKind.PROMPT),
        ("beforeshellexecution", EventKind.BEFORE_TOOL),
        ("aftershellexecution", EventKind.AFTER_TOOL),
        ("afterfileedit", EventKind.AFTER_TOOL),
        ("afteragentresponse", EventKind.REPLY),
    )
    conversation_keys = ("conversation_id", *Host.conversation_keys)
    result_keys = (*Host.result_keys, "tool_output", "output", "error_message")
    message_keys = ("text",)
    shell_tools = (*Host.shell_tools, "run_terminal_cmd", "run_terminal_command_v2")
    read_tools = (*Host.read_tools, "readfile", "read_file", "read_file_v2")
    todo_tools = (*Host.todo_tools, "todo_write")
    subagent_tools = (*Host.subagent_tools, "subagent", "task_v2")
    path_keys = (*Host.path_keys, "relativeWorkspacePath")

    def hook_entries(self, line: str) -> Payload:
        entries: Payload = {}
        for event, matcher in _MATCHERS.items():
            guarded = hook_commands.for_cursor_too(line, before_tool=event == "preToolUse")
            entries[event] = {"command": guarded, "timeout": hook_commands.TIMEOUT} | (
                {"matcher": matcher} if matcher else {}
            )
        return entries

    def hook_runners(self) -> list[HookRunner]:
        """Return the editor's way and the command line's, which does not use fish."""
        if os.name == "nt":
            return [HookRunner(POWERSHELL[::-1], passing=Passing.PIPELINE)]
        users = os.environ.get("SHELL") or "sh"
        with_here_documents = (users,) if users.endswith("zsh") else ("bash", "sh")
        return [
            HookRunner((users, "sh"), place="Cursor's editor"),
            HookRunner(with_here_documents, passing=Passing.HERE_DOCUMENT, place="Cursor's command line"),
        ]

    def start_payload(self, conversation: str, folder: str) -> Payload:
        common = {"hook_event_name": self.start_event, "conversation_id": conversation, "cursor_version": ""}
        return {**common, "workspace_roots": [folder]}

    def has_sent(self, payload: Payload, configured: Host) -> bool:
        return "cursor_version" in payload

    def yields_to_own_hooks(self) -> bool:
        return True

    def tool(self, payload: Payload) -> str:
        return super().tool(payload) or _IMPLIED_TOOLS.get(first_text(payload, self.event_keys).lower(), "")

    def folder(self, payload: Payload) -> str:
        return self.open_folders(payload)[0]

    def open_folders(self, payload: Payload) -> list[str]:
        """Return the one root that a tool works in, or all the workspace's roots for any other event."""
        listed = payload.get("workspace_roots")
        roots = [local_path(root) for root in listed if isinstance(root, str)] if isinstance(listed, list) else []
        file = local_path(first_text(as_object(payload.get("tool_input", payload)), self.path_keys))
        holding = [root for root in roots if _comparable(file).startswith(_comparable(root + "/"))]
        working = [local_path(folder)] if (folder := first_text(payload, ("cwd",))) else []
        return holding[:1] or working or roots or [os.environ.get("CURSOR_PROJECT_DIR") or super().folder(payload)]

    def context_percent(self, payload: Payload) -> float:
        stated = payload.get("context_usage_percent")
        return stated if isinstance(stated, int | float) else 0

    def request(self, prompt: str) -> str:
        return "" if prompt.lstrip().startswith(_FOLLOW_UPS) else super().request(prompt)

    def command_result(self, payload: Payload) -> CommandResult:
        """Return how a command ended. A tool's result is JSON in a string."""
        if self.kind_of(payload) is EventKind.TOOL_FAILED:
            return _failure(payload)
        result = as_object(first_value(payload, self.result_keys))
        if isinstance(code := first_value(result, ("exitCode", "exit_code")), int):
            return CommandResult(code, self.output({"output": result}))
        return super().command_result({"output": result} if result else payload)

    def was_denied(self, payload: Payload) -> bool:
        return payload.get("failure_type") == "permission_denied"

    def reply(self, event_name: str, text: str) -> Payload:
        """Return an answer even without text, since Cursor may take silence for a refusal."""
        answer: Payload = {"continue": True} if event_name.lower() == "beforesubmitprompt" else {}
        return answer | ({"additional_context": text} if text and event_name.lower() in _TAKE_TEXT else {})


def _failure(payload: Payload) -> CommandResult:
    """Return how a command failed. The message is its output, and names the exit code only if there was none."""
    message = first_text(payload, ("error_message",))
    if payload.get("failure_type", "error") != "error" or payload.get("is_interrupt"):
        return CommandResult(None, message)
    if code := re.fullmatch(r"(?i)[a-z ]{0,40}\bexit(?:ed with)? code:? (-?\d{1,10})\W*", message):
        return CommandResult(int(code[1]))
    is_missing = "\n" not in message.strip() and re.search(_NOT_FOUND, message.strip()[-200:])
    return CommandResult(127 if is_missing else 1, message)


def _comparable(path: str) -> str:
    """Normalise a path for comparing. On Windows a drive's letter comes in either case."""
    return os.path.normcase(path).replace("\\", "/")


def local_path(path: str) -> str:
    """Return a path without the slash that Cursor writes before a Windows drive."""
    return path[1:] if path[:1] == "/" and path[2:3] == ":" else path
