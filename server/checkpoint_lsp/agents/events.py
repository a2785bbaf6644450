"""Each host's hook payload, read into one event. This runs on every tool call, so it imports almost nothing."""

import json
import os
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CONTEXT_THRESHOLDS = (85, 70)

_KINDS = {
    "sessionstart": "start",
    "userpromptsubmit": "prompt",
    "beforesubmitprompt": "prompt",
    "pretooluse": "before",
    "beforeshellexecution": "before",
    "posttooluse": "after",
    "posttoolusefailure": "after",
    "afterfileedit": "after",
    "aftershellexecution": "after",
    "precompact": "compact",
    "sessionend": "end",
}
_SHELLS = ("bash", "shell", "powershell", "run_in_terminal", "exec_command", "shell_command")
_NOTE_ENDINGS = (".md", ".markdown", ".mdx", ".txt", ".yaml", ".yml")
_TRANSCRIPT_TAIL = 256 * 1024


class Event:
    """A plain class, because importing dataclasses would double the cost of an event that needs no work."""

    def __init__(self, host: str, payload: "dict[str, Any]") -> None:
        self.payload = payload
        self.configured_host = host
        # Cursor and Copilot also run the hooks in Claude Code's settings.
        self.host = (
            "cursor"
            if "cursor_version" in payload
            else "copilot"
            if host == "claude" and "timestamp" in payload
            else host
        )
        self.name = self._text("hook_event_name", "hookEventName")
        is_copilots_end = self.host == "copilot" and self.name.lower() == "stop"  # its local harness has no SessionEnd
        self.kind = "end" if is_copilots_end else _KINDS.get(self.name.lower())
        self.is_failure_event = self.name.lower().endswith("failure")
        self.conversation = self._text("conversation_id", "session_id", "sessionId")
        self.tool = self._text("tool_name", "toolName")
        self.input = _as_object(payload.get("tool_input", payload.get("toolArgs", payload)))

    @property
    def folder(self) -> str:
        roots = self.payload.get("workspace_roots")
        root = roots[0] if isinstance(roots, list) and roots and isinstance(roots[0], str) else ""
        folder = (
            self._text("cwd")
            or root
            or os.environ.get("CURSOR_PROJECT_DIR")
            or os.environ.get("CLAUDE_PROJECT_DIR")
            or os.getcwd()
        )
        return folder[1:] if folder[:1] == "/" and folder[2:3] == ":" else folder  # Cursor writes /c:/...

    @property
    def command(self) -> str:
        command = self.input.get("command") if self.tool.lower() in _SHELLS or "shell" in self.name.lower() else None
        return " ".join(map(str, command)) if isinstance(command, list) else command if isinstance(command, str) else ""

    @property
    def written_notes(self) -> list[str]:
        """The files that the tool writes and that could be checkpoints."""
        tool = (self.tool or self.name).lower()
        if self.command:
            paths = (
                re.findall(r"(?:>|\btee(?: -a)?) *[\"']?([^\s\"'<>|;&]+)", self.command[:4000])
                if ">" in self.command or "tee " in self.command
                else []
            )
        elif any(word in tool for word in ("write", "edit", "create", "replace", "patch")):
            parts = [
                self.input,
                *(map(_as_object, listed) if isinstance(listed := self.input.get("replacements"), list) else ()),
            ]
            paths = [
                part[key]
                for part in parts
                for key in ("file_path", "filePath", "path")
                if isinstance(part.get(key), str)
            ]
            paths += (
                re.findall(r"(?m)^\*\*\* (?:Add File|Update File|Move to): (.+?)\r?$", self._patch)
                if self._patch
                else []
            )
        else:
            paths = []
        return [path for path in dict.fromkeys(paths) if path.lower().endswith(_NOTE_ENDINGS)]

    @property
    def written_texts(self) -> "tuple[list[str], list[str]] | None":
        """The texts that an edit took out and put in, or None if it wrote the whole file."""
        if self._patch:
            lines = self._patch.splitlines()
            return [line[1:] for line in lines if line[:1] == "-"], [line[1:] for line in lines if line[:1] == "+"]
        listed = self.input.get("edits", self.input.get("replacements"))
        parts = [self.input, *(map(_as_object, listed) if isinstance(listed, list) else ())]
        old, new = (
            [part[key] for part in parts for key in keys if isinstance(part.get(key), str)]
            for keys in (("old_string", "oldString", "old_str"), ("new_string", "newString", "new_str", "code"))
        )
        return ([], [self.command]) if self.command else (old, new) if new else None

    @property
    def failed(self) -> bool:
        if self.is_failure_event:
            return not self.payload.get("is_interrupt")
        result = next(
            (
                self.payload[key]
                for key in ("tool_response", "tool_output", "tool_result", "output")
                if key in self.payload
            ),
            "",
        )
        text = result if isinstance(result, str) else json.dumps(result)
        if code := re.search(r"(?i)exit(?:ed with)?[ _]?code\W{0,4}(-?\d+)", text):
            return int(code[1]) != 0
        return re.search(r"\b[1-9]\d* (?:failed|failing|failures?)\b|\bFAIL(?:ED)?\b", text) is not None

    @property
    def is_closing(self) -> bool:
        prompt = self._text("prompt").strip().lower()
        phrases = (
            r"\b(?:good ?night|see you tomorrow|signing off|done for (?:today|the day)|call it a (?:day|"
            r"night)|(?:good)?bye)\b|晚安|明天见|下班了"
        )
        is_alone = prompt.strip(" ./!") in ("exit", "logout", "log out", "quit")
        return (
            is_alone
            or re.search(rf"^\W*(?:{phrases})[^\w ]|(?:{phrases})\W*(?:all|everyone|claude)?\W*$", prompt[-200:])
            is not None
        )

    @property
    def context_percent(self) -> float:
        """How full the context is, or 0 where the host does not tell. The window's size is never guessed."""
        window = _as_object(self.payload.get("context_window"))
        stated, size = (
            window.get("used_percentage", self.payload.get("context_usage_percent")),
            window.get("context_window_size"),
        )
        if isinstance(stated, int | float):
            return stated
        if not isinstance(size, int) or size <= 0 or "agent_id" in self.payload:
            return 0
        return 100 * _tokens_used(self._text("transcript_path")) / size

    @property
    def _patch(self) -> str:
        patch = self.input.get("input", self.input.get("command")) if "patch" in self.tool.lower() else None
        return patch if isinstance(patch, str) else ""

    def _text(self, *keys: str) -> str:
        return next((self.payload[key] for key in keys if isinstance(self.payload.get(key), str)), "")


def _as_object(value: object) -> "dict[str, Any]":
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except ValueError:
            return {}
    return value if isinstance(value, dict) else {}


def _tokens_used(transcript: str) -> int:
    """From the last reply's usage figures. Nothing else of the transcript is looked at."""
    if not os.path.isfile(transcript):
        return 0
    with open(transcript, "rb") as stream:
        stream.seek(max(0, os.path.getsize(transcript) - _TRANSCRIPT_TAIL))
        lines = stream.read().split(b"\n")
    for line in reversed(lines):
        if b'"usage"' in line or b"compact_boundary" in line:
            entry = _as_object(line.decode("utf-8", "replace"))
            if entry.get("subtype") == "compact_boundary":
                return 0
            if entry.get("type") == "assistant" and not entry.get("isSidechain"):
                usage = _as_object(_as_object(entry.get("message")).get("usage"))
                return sum(
                    usage.get(key) or 0
                    for key in ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
                )
    return 0
