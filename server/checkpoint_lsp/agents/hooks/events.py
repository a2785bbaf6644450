"""A hook's payload, read into one event. This runs on every tool call, so it imports almost nothing."""

import os
import re
from collections.abc import Callable
from functools import cached_property

from ...conversations.shell import LONGEST, calls_in, may_write
from ...note.endings import NOTE_ENDINGS
from ..hosts.base import EventKind, Host
from ..hosts.payload import Payload, as_object, first_text, first_value, texts_at

SetFallback = Callable[[Callable[[], str]], None]
"""Takes what a hook is to say if nothing better is ready in time."""

CONTEXT_THRESHOLDS = (85, 70)
TEXT_ENDINGS = (*(ending for ending in NOTE_ENDINGS if ending != ".json"), "handoff.json")
"""Of the files that could be checkpoints."""

_EDITING_WORDS = ("write", "edit", "create", "replace", "patch")
_PATCH = "*** Begin Patch"
_CHANGES_FILES = (
    r"\b(?:rm|mv|cp|del|unlink|truncate|install|rsync|checkout|restore|python[\d.]*|node|tee)\b|"
    r"\b(?:sed|perl) +(?:-\w+ +)*-[\w-]*i|(?i:\b(?:(?:Set|Clear)-Content|Out-File|(?:Remove|Move|Copy|New)-Item)\b)"
)
_WAITS = {"timeout": 0.001, "timeout_ms": 0.001, "yield_time_ms": 0.001, "initial_wait": 1}
"""The arguments by which an agent allows a command more time, each with its unit in seconds."""
_IN_BACKGROUND = ("run_in_background", "is_background", "isBackground")


class HookEvent:
    """A plain class, because importing dataclasses would double the cost of an event that needs no work."""

    def __init__(self, host: Host, payload: Payload) -> None:
        self.host, self.payload = host, payload
        self.name = first_text(payload, host.event_keys)
        self.kind = host.kind_of(payload)
        self.conversation = first_text(payload, host.conversation_keys)
        self.prompt = host.request(payload) if self.kind is EventKind.PROMPT else ""
        self.tool = host.tool(payload)
        self._arguments = first_value(payload, host.input_keys) or payload
        self.input = as_object(self._arguments)

    @property
    def identity(self) -> object:
        """What is the same when one event reaches two hooks."""
        told = [self.payload.get(key) for key in ("tool_use_id", "source", "prompt", *self.host.input_keys)]
        return self.host.name, self.conversation, self.kind, self.tool, told

    @property
    def folder(self) -> str:
        return self.host.folder(self.payload)

    def place_of(self, path: str) -> str:
        """Where a path in the tool's input is."""
        return os.path.abspath(os.path.join(self.folder, os.path.expanduser(path)))

    @cached_property
    def context_percent(self) -> float:
        return self.host.context_percent(self.payload) if self.takes_text else 0

    @property
    def follows_compaction(self) -> bool:
        return self.kind is not EventKind.START or self.payload.get("source") == "compact"

    @property
    def starts_turn(self) -> bool:
        """Whether the user has asked for something, be it with no words. A host's own notice does not count."""
        return self.kind is EventKind.PROMPT and bool(self.prompt or not first_text(self.payload, ("prompt",)))

    @property
    def is_after_tool(self) -> bool:
        return self.kind in (EventKind.AFTER_TOOL, EventKind.TOOL_FAILED)

    @property
    def takes_text(self) -> bool:
        """Whether the model can be told something in mid-conversation."""
        return self.is_after_tool or self.kind is EventKind.PROMPT

    @cached_property
    def command(self) -> str:
        """The shell command, if the tool runs one."""
        command = self.input.get("command") if self.tool.lower() in self.host.shell_tools else None
        if isinstance(command, list):
            return " ".join(map(str, command))
        return command if isinstance(command, str) else ""

    @cached_property
    def command_may_write(self) -> bool:
        return bool(self.command) and may_write(self.command)

    @property
    def seconds_allowed(self) -> float:
        """How long the agent expects its command to take, or 0."""
        if any(self.input.get(key) is True for key in _IN_BACKGROUND) or self.input.get("mode") == "async":
            return float("inf")
        waits = [wait * unit for key, unit in _WAITS.items() if isinstance(wait := self.input.get(key), int | float)]
        return max(waits, default=0)

    @property
    def is_ours(self) -> bool:
        """Whether it may be a call of one of our tools or commands."""
        return "checkpoint" in self.tool or "checkpoint" in self.command

    @property
    def our_writes(self) -> list[list[str]]:
        """The arguments of each `save` or `note` that the tool calls."""
        if self.tool.endswith(("checkpoint_save", "checkpoint_note")):
            values = [each for value in self.input.values() for each in (value if isinstance(value, list) else [value])]
            return [[value for value in values if isinstance(value, str)]]
        calls = [call.words for call in calls_in(self.command)] if self.is_ours else []
        return [list(words[1:]) for words in calls if "checkpoint" in words[0] and words[1:2] in (("save",), ("note",))]

    @cached_property
    def edited_paths(self) -> list[str]:
        """The files that a tool other than the shell writes."""
        if self._patch:
            return re.findall(r"(?m)^\*\*\* (?:Add File|Update File|Move to): (.+?)\r?$", self._patch)
        return self._in_edits(self.host.path_keys) if self._is_called(*_EDITING_WORDS) else []

    @cached_property
    def deleted_paths(self) -> list[str]:
        if self._patch:
            return re.findall(r"(?m)^\*\*\* Delete File: (.+?)\r?$", self._patch)
        return self._in_edits(self.host.path_keys) if self._is_called("delete") else []

    @cached_property
    def written_paths(self) -> list[str]:
        """The files that the tool is sure to write, and that could be checkpoints."""
        paths = self.edited_paths
        if ">" in self.command or "tee " in self.command:
            paths = re.findall(r"(?:>|\btee(?: -a)?) *[\"']?([^\s\"'<>|;&]+)", self.command[:LONGEST])
        return _could_be_notes(paths)

    @cached_property
    def threatened_paths(self) -> list[str]:
        """Those that it writes, and any that it may remove, move or copy over."""
        named = self.named_paths
        is_threat = named and re.search(_CHANGES_FILES, self.command[:LONGEST])
        return _could_be_notes([*self.written_paths, *self.deleted_paths, *(named if is_threat else ())])

    @cached_property
    def named_paths(self) -> list[str]:
        """The words of a shell command that could be checkpoints."""
        command = self.command[:LONGEST]
        if not any(ending in command.lower() for ending in TEXT_ENDINGS):
            return []
        quoted = map("".join, re.findall(r"'([^'\"]+)'|\"([^'\"]+)\"", command))
        return _could_be_notes([*quoted, *re.findall(r"""[^\s'"<>|;&(),]+""", command)])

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

    @cached_property
    def _patch(self) -> str:
        """Copilot CLI calls its patch tool "Edit", and gives the patch as the whole input."""
        if isinstance(self._arguments, str) and self._arguments.lstrip().startswith(_PATCH):
            return self._arguments
        return first_text(self.input, ("input", "command", "patchText")) if self._is_called("patch") else ""

    def _is_called(self, *words: str) -> bool:
        return any(word in self.tool.lower() for word in words)

    def _in_edits(self, keys: tuple[str, ...]) -> list[str]:
        """The texts under these keys, in the input and in each edit that it lists."""
        edits = [self.input]
        for key in self.host.edit_list_keys:
            if isinstance(listed := self.input.get(key), list):
                edits += map(as_object, listed)
        return [text for edit in edits for text in texts_at(edit, keys)]


def _could_be_notes(paths: list[str]) -> list[str]:
    return [path for path in dict.fromkeys(paths) if path.lower().endswith(TEXT_ENDINGS)]
