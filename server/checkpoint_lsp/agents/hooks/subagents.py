"""Telling a subagent's events from its conversation's, in hosts whose payloads do not."""

import time

from ...hosts.base import EventKind
from ...store import marks
from .events import HookEvent

_PROMPT_SECONDS = 5
"""VS Code sends a subagent's prompt right after the event that announces the subagent."""


def is_unmarked_subagents(event: HookEvent) -> bool:
    """Whether an event follows the start of a subagent in such a way that it must be the subagent's."""
    announced, called = ("subagent announced", event.conversation), _called(event)
    if event.kind is EventKind.SUBAGENT_START:
        marks.record_start(announced)
    elif event.kind is EventKind.PROMPT:
        if time.time() - (marks.take_start(announced) or 0) < _PROMPT_SECONDS:
            return True
        marks.take_start(called)
    elif event.starts_subagent and event.kind is EventKind.BEFORE_TOOL:
        marks.record_start(called)
    elif event.starts_subagent:
        marks.take_start(called)
    elif event.tool.lower() in event.host.todo_tools:
        return is_subagent_running(event)
    return False


def is_subagent_running(event: HookEvent) -> bool:
    """Whether the conversation has called a subagent that has not returned."""
    return marks.is_started(_called(event))


def _called(event: HookEvent) -> tuple[str, str]:
    return "subagent called", event.conversation
