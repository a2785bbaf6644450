"""What a host is. The defaults are the hook protocol that they share; each host overrides where it differs."""

import json
import os
import re
from enum import Enum, auto

Payload = dict[str, object]

TIMEOUT = 10


class EventKind(Enum):
    START = auto()
    PROMPT = auto()
    BEFORE_TOOL = auto()
    AFTER_TOOL = auto()
    TOOL_FAILED = auto()
    COMPACT = auto()
    END = auto()


_KINDS = {
    "sessionstart": EventKind.START,
    "userpromptsubmit": EventKind.PROMPT,
    "pretooluse": EventKind.BEFORE_TOOL,
    "posttooluse": EventKind.AFTER_TOOL,
    "posttoolusefailure": EventKind.TOOL_FAILED,
    "precompact": EventKind.COMPACT,
    "sessionend": EventKind.END,
}


class Host:
    name: str

    # What `init` writes.
    signs: tuple[str, ...] = ()
    """Paths in a project that show that the host is in use."""
    hooks_file: str | None = None
    local_hooks_file: str | None = None
    """One that is not committed, for a command that is a path of this machine."""
    hooks_version: int | None = None
    mcp_file: str | None = None
    mcp_key = "mcpServers"
    mcp_arguments: tuple[str, ...] = ()
    texts: tuple[tuple[str, str], ...] = ()
    """Whole files, each with the name of its text in `agents/`."""
    afterwards = ""
    """What is left for the user to do."""

    # How its payloads are read.
    own_events: tuple[tuple[str, EventKind], ...] = ()
    """Events beyond the shared ones, by lower-case name."""
    event_keys: tuple[str, ...] = ("hook_event_name",)
    conversation_keys: tuple[str, ...] = ("session_id",)
    tool_keys: tuple[str, ...] = ("tool_name",)
    input_keys: tuple[str, ...] = ("tool_input",)
    result_keys: tuple[str, ...] = ("tool_response",)
    shell_tools: tuple[str, ...] = ("bash", "powershell", "shell")
    path_keys: tuple[str, ...] = ("file_path", "path")
    edit_list_keys: tuple[str, ...] = ("edits",)
    old_text_keys: tuple[str, ...] = ("old_string",)
    new_text_keys: tuple[str, ...] = ("new_string",)

    def hook_entries(self, command: str) -> Payload:
        """What to list under each event in `hooks_file`."""
        return {}

    def hook_line(self, command: str) -> str:
        is_plain = re.fullmatch(r"[\w./:-]+", command)
        program = command if is_plain else '"' + re.sub(r'(["$`])', r"\\\1", command) + '"'
        return f"{program} hook --host {self.name}"

    def has_sent(self, payload: Payload, configured: "Host") -> bool:
        """Whether the payload shows that it comes from this host, whatever `--host` says."""
        return False

    def yields_to_own_hooks(self) -> bool:
        """Whether to keep silent in another host's hook, where this host's own is set up too."""
        return False

    def kind_of(self, event_name: str) -> EventKind | None:
        return (_KINDS | dict(self.own_events)).get(event_name.lower())

    def tool(self, payload: Payload) -> str:
        return first_text(payload, self.tool_keys)

    def folder(self, payload: Payload) -> str:
        return first_text(payload, ("cwd",)) or os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd()

    def context_percent(self, payload: Payload) -> float:
        """How full the context is, or 0 where the host does not tell."""
        return 0

    def reply(self, event_name: str, text: str) -> Payload | None:
        """The answer that adds text to the model's context. It never holds a decision."""
        return {"hookSpecificOutput": {"hookEventName": event_name, "additionalContext": text}}


def grouped_entries(line: str, tool_matchers: dict[str, str]) -> Payload:
    """Entries in which a matcher has a list of hooks."""
    entries: Payload = {}
    for event in ("SessionStart", "UserPromptSubmit", *tool_matchers, "PreCompact", "SessionEnd"):
        hooks = [{"type": "command", "command": line, "timeout": 3 if event == "SessionEnd" else TIMEOUT}]
        entries[event] = (
            {"matcher": tool_matchers[event], "hooks": hooks} if event in tool_matchers else {"hooks": hooks}
        )
    return entries


def texts_at(payload: Payload, keys: tuple[str, ...]) -> list[str]:
    return [value for key in keys if isinstance(value := payload.get(key), str)]


def first_text(payload: Payload, keys: tuple[str, ...]) -> str:
    return next(iter(texts_at(payload, keys)), "")


def as_object(value: object) -> Payload:
    """An object, which may come as JSON in a string. Anything else counts as an empty one."""
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except ValueError:
            return {}
    return value if isinstance(value, dict) else {}
