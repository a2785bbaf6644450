"""Briefing a conversation with its first prompt, in a host that does not wait for the start hook or may not run it."""

from pathlib import Path

from ...conversations.journal import Journals
from ...hosts.base import EventKind
from ...store import marks
from ...store.store import Store
from .events import HookEvent
from .observe import journal_of


def is_first_prompt(event: HookEvent, roots: list[Path]) -> bool:
    """Whether the event is a prompt that needs the briefing: nothing of its conversation has been seen or answered."""
    if event.host.waits_for_start or not (event.starts_turn and event.conversation):
        return False
    if marks.is_started(_answered(event)):
        return False
    return not any(journal_of(event) in Journals(Store(root)).last_written() for root in roots)


def record_answered(event: HookEvent) -> None:
    """Record that the conversation has had its chance of a briefing. Each prompt renews that, as marks expire."""
    if not event.host.waits_for_start and event.kind in (EventKind.START, EventKind.PROMPT):
        marks.record_start(_answered(event))


def _answered(event: HookEvent) -> tuple[str, str]:
    return "start answered", event.conversation
