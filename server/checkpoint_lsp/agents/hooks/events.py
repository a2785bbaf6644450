"""A hook's payload, read into one event. This runs on every tool call, so it imports almost nothing."""

import os
import re
import shlex
from collections.abc import Callable
from functools import cached_property

from ...conversations.shell import may_write
from ...conversations.shell_files import named_files, threatened_files, written_files
from ...note.endings import NOTE_ENDINGS
from ..hosts.base import EventKind, Host
from ..hosts.payload import Payload, as_object, first_text, first_value, texts_at
from .our_calls import OurCall, in_command, in_tool

SetFallback = Callable[[Callable[[], str]], None]
"""Sets what a hook answers if nothing better is ready in time."""

_NOTE_ENDINGS = (*(ending for ending in NOTE_ENDINGS if ending != ".json"), "handoff.json")
"""Of the files that could be notes. Most JSON files are none."""
_EDITING_WORDS = ("write", "edit", "create", "replace", "patch")
_PATCH = "*** Begin Patch"
_WAITS = {"timeout": 0.001, "timeout_ms": 0.001, "yield_time_ms": 0.001, "initial_wait": 1}
"""The arguments by which an agent allows a command more time, each with its unit in seconds."""
_IN_BACKGROUND = ("run_in_background", "is_background", "isBackground")


class HookEvent:
    """One event of a conversation, as a host reports it.

    It is a plain class, because importing dataclasses would double the cost of an event that needs no work.
    """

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
        details = [self.payload.get(key) for key in ("tool_use_id", "source", "prompt", *self.host.input_keys)]
        return self.host.name, self.conversation, self.kind, self.tool, details

    @property
    def folder(self) -> str:
        """The folder that the tool's relative paths start from."""
        return self.host.folder(self.payload)

    def place_of(self, path: str) -> str:
        """Return the absolute path for one in the tool's input."""
        return os.path.abspath(os.path.join(self.folder, os.path.expanduser(path)))

    @cached_property
    def context_percent(self) -> float:
        """How full the context is, or 0 if that is unknown or the event takes no text."""
        return self.host.context_percent(self.payload) if self.takes_text else 0

    @property
    def follows_compaction(self) -> bool:
        """Whether a briefing at this event is for a conversation that goes on after compaction."""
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
        """Whether the answer can add text to the context in mid-conversation."""
        return self.is_after_tool or self.kind is EventKind.PROMPT

    @cached_property
    def command(self) -> str:
        """The shell command, if the tool runs one."""
        command = self.input.get("command") if self.tool.lower() in self.host.shell_tools else None
        if isinstance(command, list):
            return shlex.join(map(str, command))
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

    @cached_property
    def our_calls(self) -> list[OurCall]:
        """The saves, notes and restores that the tool makes, by MCP or in the shell."""
        return in_command(self.command) if self.command else in_tool(self.tool, self.input)

    @cached_property
    def edited_paths(self) -> list[str]:
        """The files that a tool other than the shell writes."""
        if self._patch:
            return re.findall(r"(?m)^\*\*\* (?:Add File|Update File|Move to): (.+?)\r?$", self._patch)
        return self._in_edits(self.host.path_keys) if self._tool_name_has(*_EDITING_WORDS) else []

    @cached_property
    def deleted_paths(self) -> list[str]:
        """The files that a tool other than the shell deletes."""
        if self._patch:
            return re.findall(r"(?m)^\*\*\* Delete File: (.+?)\r?$", self._patch)
        return self._in_edits(self.host.path_keys) if self._tool_name_has("delete") else []

    @property
    def written_paths(self) -> tuple[str, ...]:
        """The files that the tool is sure to write, and that could be notes."""
        return _with_note_ending([*self.edited_paths, *written_files(self.command)])

    @property
    def threatened_paths(self) -> tuple[str, ...]:
        """The possible notes that it writes, or may remove, move or copy over."""
        return _with_note_ending([*self.edited_paths, *self.deleted_paths, *threatened_files(self.command)])

    @property
    def named_paths(self) -> tuple[str, ...]:
        """The possible notes that a shell command gives to a program that may write."""
        return _with_note_ending(named_files(self.command))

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
        """The patch that is applied. Copilot CLI calls its tool "Edit", and gives the patch as the whole input."""
        if isinstance(self._arguments, str) and self._arguments.lstrip().startswith(_PATCH):
            return self._arguments
        return first_text(self.input, ("input", "command", "patchText")) if self._tool_name_has("patch") else ""

    def _tool_name_has(self, *words: str) -> bool:
        return any(word in self.tool.lower() for word in words)

    def _in_edits(self, keys: tuple[str, ...]) -> list[str]:
        """Return the texts under these keys, in the input and in each edit that it lists."""
        edits = [self.input]
        for key in self.host.edit_list_keys:
            if isinstance(listed := self.input.get(key), list):
                edits += map(as_object, listed)
        return [text for edit in edits for text in texts_at(edit, keys)]


def _with_note_ending(paths: list[str]) -> tuple[str, ...]:
    return tuple(path for path in dict.fromkeys(paths) if path.lower().endswith(_NOTE_ENDINGS))
