"""A conversation, whether it was read from its host's transcript or from our journal."""

import re
from enum import StrEnum
from typing import NamedTuple

from ..text.redaction import redact
from .entries import Entry, EntryKind

_SHOWN_ID = 13
"""The first eight digits of some hosts' ids only count minutes."""
_SILENT_SECONDS = 180
_NOT_WORK = (EntryKind.SUMMARY, EntryKind.SAVED, EntryKind.BRIEFED)
"""These can also happen between two turns."""


class State(StrEnum):
    """Where a conversation stands."""

    WORKING = "working"
    CUT_OFF = "cut-off"
    RATE_LIMITED = "rate-limited"
    ENDED = "ended"


class DocumentRead(NamedTuple):
    """The first time that a conversation read a file with a note's ending, or was given it by the user."""

    path: str
    time: float
    is_at_start: bool
    """Whether that was among its first calls, and before its first edit."""


class Conversation(NamedTuple):
    """What happened in one conversation, and where."""

    host: str
    title: str
    """The name of the host's program, for people."""
    id: str
    """The host's. Where a journal lacks it, the key stands for it."""
    key: str
    """Its name in our store."""
    entries: list[Entry]
    """Oldest first, and never empty. The paths of edits are absolute."""
    first_folder: str
    last_folder: str
    branch: str = ""
    """The last that its transcript names."""
    is_running: bool = False
    resume: tuple[str, ...] = ()
    """The arguments by which its host reopens it, if the host still has it and can."""
    reads: tuple[DocumentRead, ...] = ()
    """Oldest first, with absolute paths. They are no entries, since they say nothing of how far the work has come."""
    is_known_stopped: bool = False
    """Whether its host marks the conversations that are running, and has not marked this one."""

    @property
    def short_id(self) -> str:
        """The start of its id, which is safe to put on a command line."""
        return self.id[:_SHOWN_ID].rstrip("-") if is_plain_id(self.id) else self.key

    @property
    def shown_id(self) -> str:
        """Its id, or the start of one that looks like a secret and would be redacted."""
        return self.id if is_plain_id(self.id) and redact(self.id) == self.id else self.short_id

    @property
    def time(self) -> float:
        """When it was last active."""
        return self.entries[-1].time

    @property
    def last_step(self) -> Entry:
        """The entry that tells how it stopped."""
        return next((each for each in reversed(self.entries) if each.kind not in _NOT_WORK), self.entries[-1])

    @property
    def is_mid_turn(self) -> bool:
        return self.last_step.kind is not EntryKind.REPLY

    @property
    def state(self) -> State:
        if self.last_step.kind is EntryKind.LIMIT:
            return State.RATE_LIMITED
        if self.is_running:
            return State.WORKING
        return State.CUT_OFF if self.is_mid_turn else State.ENDED

    def may_be_running(self, now: float) -> bool:
        """Whether it counts as cut off only because its host does not tell, while it was active a moment ago."""
        return self.state is State.CUT_OFF and not self.is_known_stopped and now - self.time < _SILENT_SECONDS


def is_plain_id(name: str) -> bool:
    """Whether an id could be taken for nothing else on a command line. It comes from a file that anything may write."""
    return re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,99}", name) is not None
