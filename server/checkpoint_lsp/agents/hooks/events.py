"""A hook's payload, read into one event. This runs on every tool call, so it imports almost nothing."""

import os
from collections.abc import Callable
from functools import cached_property

from ...conversations.shell_files import named_files, threatened_files, written_files
from ...conversations.users_words import BRIEFING_TITLE
from ...hosts.base import EventKind, Host
from ...hosts.payload import Payload, first_text, first_value
from ...hosts.tool_call import ToolCall
from ...note.endings import NOTE_ENDINGS

SetFallback = Callable[[Callable[[], str]], None]
"""Sets what a hook answers if nothing better is ready in time."""

_NOTE_ENDINGS = (*(ending for ending in NOTE_ENDINGS if ending != ".json"), "handoff.json")
"""Of the files that could be notes. Most JSON files are none."""
_WAITS = {"timeout": 0.001, "timeout_ms": 0.001, "yield_time_ms": 0.001, "initial_wait": 1}
"""The arguments by which an agent allows a command more time, each with its unit in seconds."""
_IN_BACKGROUND = ("run_in_background", "is_background", "isBackground", "background")


class HookEvent(ToolCall):
    """One event of a conversation, as a host reports it. The tool of an event that has none is nameless."""

    def __init__(self, host: Host, payload: Payload) -> None:
        super().__init__(host, host.tool(payload), first_value(payload, host.input_keys) or payload)
        self.payload = payload
        self.name = first_text(payload, host.event_keys)
        self.kind = host.kind_of(payload)
        self.conversation = host.conversation(payload)
        self.is_subagents = host.is_subagents(payload)
        self.whole_prompt = first_text(payload, ("prompt",)) if self.kind is EventKind.PROMPT else ""
        self.prompt = host.request(self.whole_prompt) if self.whole_prompt else ""
        """The user's own words in it."""
        self.is_first_prompt = False
        """Whether it stands in for a start event that has not been answered. `dispatch` finds that out."""

    @property
    def identity(self) -> object:
        """What is the same when one event reaches two hooks."""
        details = [self.payload.get(key) for key in ("tool_use_id", "source", "prompt", *self.host.input_keys)]
        return self.host.name, self.conversation, self.kind, self.tool, details

    @property
    def folder(self) -> str:
        """The folder that the tool's relative paths start from."""
        return os.path.abspath(self.host.folder(self.payload))

    @cached_property
    def context_percent(self) -> float:
        """How full the context is, or 0 if that is unknown or the event takes no text."""
        return self.host.context_percent(self.payload) if self.takes_text else 0

    @property
    def follows_compaction(self) -> bool:
        """Whether a briefing at this event is for a conversation that goes on after compaction."""
        return self.payload.get("source") == "compact" if self.kind is EventKind.START else not self.is_first_prompt

    @property
    def is_resumed(self) -> bool:
        return self.kind is EventKind.START and self.payload.get("source") == "resume"

    @property
    def starts_turn(self) -> bool:
        """Whether the user has asked for something, be it with no words or with a briefing of ours.

        A host's own notice does not count, nor does a subagent's prompt.
        """
        if self.kind is not EventKind.PROMPT or self.is_subagents:
            return False
        return bool(self.prompt or not self.whole_prompt or self.whole_prompt.lstrip('"').startswith(BRIEFING_TITLE))

    @property
    def is_after_tool(self) -> bool:
        return self.kind in (EventKind.AFTER_TOOL, EventKind.TOOL_FAILED)

    @property
    def takes_text(self) -> bool:
        """Whether the answer can add text to the context in mid-conversation."""
        return self.is_after_tool or self.kind is EventKind.PROMPT

    @cached_property
    def is_timed(self) -> bool:
        """Whether it matters when the tool ran: the files and commits of that time may be its work."""
        if self.command_may_write or "git" not in self.command:
            return self.command_may_write or (self.is_mcp and bool(self.edited_paths))
        from ...conversations.test_runs import makes_commit  # which a hook with no work does without

        return makes_commit(self.command)

    @property
    def seconds_allowed(self) -> float:
        """How long the agent expects its command to take, or 0."""
        if any(self.input.get(key) is True for key in _IN_BACKGROUND) or self.input.get("mode") == "async":
            return float("inf")
        waits = [wait * unit for key, unit in _WAITS.items() if isinstance(wait := self.input.get(key), int | float)]
        return max(waits, default=0)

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
        if self.patch:
            lines = self.patch.splitlines()
            return [line[1:] for line in lines if line[:1] == "-"], [line[1:] for line in lines if line[:1] == "+"]
        if self.command:
            return [], [self.command]
        added = self.in_edits(self.host.new_text_keys)
        return (self.in_edits(self.host.old_text_keys), added) if added else None


def _with_note_ending(paths: list[str]) -> tuple[str, ...]:
    return tuple(path for path in dict.fromkeys(paths) if path.lower().endswith(_NOTE_ENDINGS))
