"""A hook's payload, read into one event. This runs on every tool call, so it imports almost nothing."""

import json
import re

from .hosts.base import EventKind, Host, Payload, as_object, first_text, texts_at

CONTEXT_THRESHOLDS = (85, 70)

_EDITING_WORDS = ("write", "edit", "create", "replace", "patch")
_TEXT_ENDINGS = (".md", ".markdown", ".mdx", ".txt", ".yaml", ".yml", "handoff.json")
_CHANGES_FILES = (
    r"\b(?:rm|mv|cp|del|unlink|truncate|install|rsync|checkout|restore|python[\d.]*|node|tee)\b|"
    r"\b(?:sed|perl) +(?:-\w+ +)*-[\w-]*i|(?i:\b(?:(?:Set|Clear)-Content|Out-File|(?:Remove|Move|Copy|New)-Item)\b)"
)


class Event:
    """A plain class, because importing dataclasses would double the cost of an event that needs no work."""

    def __init__(self, host: Host, payload: Payload) -> None:
        self.host, self._payload = host, payload
        self.name = first_text(payload, host.event_keys)
        self.kind = host.kind_of(self.name)
        self.conversation = first_text(payload, host.conversation_keys)
        self.prompt = first_text(payload, ("prompt",))
        self.tool = host.tool(payload)
        self.input = as_object(next((payload[key] for key in host.input_keys if key in payload), payload))

    @property
    def folder(self) -> str:
        return self.host.folder(self._payload)

    @property
    def context_percent(self) -> float:
        return self.host.context_percent(self._payload)

    @property
    def follows_compaction(self) -> bool:
        return self._payload.get("source") == "compact"

    @property
    def is_after_tool(self) -> bool:
        return self.kind in (EventKind.AFTER_TOOL, EventKind.TOOL_FAILED)

    @property
    def command(self) -> str:
        """The shell command, if the tool runs one."""
        command = self.input.get("command") if self.tool.lower() in self.host.shell_tools else None
        if isinstance(command, list):
            return " ".join(map(str, command))
        return command if isinstance(command, str) else ""

    @property
    def written_paths(self) -> list[str]:
        """The files that the tool writes and that could be checkpoints."""
        paths = []
        if ">" in self.command or "tee " in self.command:
            paths = re.findall(r"(?:>|\btee(?: -a)?) *[\"']?([^\s\"'<>|;&]+)", self.command[:4000])
        elif any(word in self.tool.lower() for word in _EDITING_WORDS):
            paths = self._in_edits(self.host.path_keys)
            if self._patch:
                paths += re.findall(r"(?m)^\*\*\* (?:Add File|Update File|Move to): (.+?)\r?$", self._patch)
        return [path for path in dict.fromkeys(paths) if path.lower().endswith(_TEXT_ENDINGS)]

    @property
    def threatened_paths(self) -> list[str]:
        """Those that it writes, and any that it may remove, move or copy over."""
        paths = re.findall(r"(?m)^\*\*\* Delete File: (.+?)\r?$", self._patch)
        if "delete" in self.tool.lower():
            paths += self._in_edits(self.host.path_keys)
        if self.command and re.search(_CHANGES_FILES, self.command[:4000]):
            paths += map("".join, re.findall(r"'([^'\"]+)'|\"([^'\"]+)\"", self.command[:4000]))
            paths += re.findall(r"""[^\s'"<>|;&(),]+""", self.command[:4000])
        others = [path for path in paths if path.lower().endswith(_TEXT_ENDINGS)]
        return list(dict.fromkeys([*self.written_paths, *others]))

    @property
    def written_texts(self) -> tuple[list[str], list[str]] | None:
        """The texts that an edit took out and put in, or None if it wrote the whole file."""
        if self._patch:
            lines = self._patch.splitlines()
            return [line[1:] for line in lines if line[:1] == "-"], [line[1:] for line in lines if line[:1] == "+"]
        if self.command:
            return [], [self.command]
        added = self._in_edits(self.host.new_text_keys)
        return (self._in_edits(self.host.old_text_keys), added) if added else None

    @property
    def failed(self) -> bool:
        if self.kind is EventKind.TOOL_FAILED:
            return not self._payload.get("is_interrupt")
        result = next((self._payload[key] for key in self.host.result_keys if key in self._payload), "")
        text = result if isinstance(result, str) else json.dumps(result)
        if code := re.search(r"(?i)exit(?:ed with)?[ _]?code\W{0,4}(-?\d+)", text):
            return int(code[1]) != 0
        return re.search(r"\b[1-9]\d* (?:failed|failing|failures?)\b|\bFAIL(?:ED)?\b", text) is not None

    @property
    def _patch(self) -> str:
        return first_text(self.input, ("input", "command")) if "patch" in self.tool.lower() else ""

    def _in_edits(self, keys: tuple[str, ...]) -> list[str]:
        """The texts under these keys, in the input and in each edit that it lists."""
        edits = [self.input]
        for key in self.host.edit_list_keys:
            if isinstance(listed := self.input.get(key), list):
                edits += map(as_object, listed)
        return [text for edit in edits for text in texts_at(edit, keys)]
