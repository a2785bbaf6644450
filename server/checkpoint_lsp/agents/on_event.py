"""What a hook does during a conversation, and what it tells the agent."""

from ..actions.autosave import Occasion, autosave_if_wanted
from ..actions.conversations import conversation_of, remember_reminded
from ..actions.safeguard import keep_uncommitted_notes
from ..actions.triggers import Trigger, is_closing, is_test, trigger_before
from ..actions.work import is_opted_in, remember_run
from ..workspace.view import Workspace
from .events import CONTEXT_THRESHOLDS, Event
from .hosts.base import EventKind
from .on_our_tool import after_our_tool
from .on_write import before_change, on_write

_LONGEST_REPLY = 6000


def respond(workspace: Workspace, event: Event, conversation: str | None) -> str:
    if event.kind is EventKind.BEFORE_TOOL:
        for path in event.threatened_paths:
            before_change(workspace, event, path)
    replies = [on_write(workspace, event, conversation, path) for path in event.written_paths]
    if event.kind is EventKind.AFTER_TOOL and conversation:
        replies.append(after_our_tool(workspace, event, conversation))
    if event.is_after_tool and is_test(event.command):
        remember_run(workspace, event.command, failed=event.failed)
    if trigger := _trigger(event):
        autosave_if_wanted(workspace, Occasion(trigger, conversation))
    if trigger is Trigger.BEFORE_RISKY_CHANGE:
        keep_uncommitted_notes(workspace)
    if conversation and event.kind is EventKind.COMPACT:
        remember_reminded(workspace, conversation, 0)
    if conversation and (event.kind is EventKind.PROMPT or event.is_after_tool):
        replies.append(_remind(workspace, event.context_percent, conversation))
    return "\n\n".join(filter(None, replies))[:_LONGEST_REPLY]


def _trigger(event: Event) -> Trigger | None:
    match event.kind:
        case EventKind.BEFORE_TOOL:
            return trigger_before(event.command)
        case EventKind.AFTER_TOOL | EventKind.TOOL_FAILED if is_test(event.command) and event.failed:
            return Trigger.ON_TEST_FAILURE
        case EventKind.PROMPT if is_closing(event.prompt):
            return Trigger.CLOSING_PHRASE
        case EventKind.COMPACT:
            return Trigger.BEFORE_COMPACTION
        case EventKind.END:
            return Trigger.SESSION_END
    return None


def _remind(workspace: Workspace, percent: float, conversation: str) -> str:
    """Once for each threshold that the context passes."""
    threshold = next((threshold for threshold in CONTEXT_THRESHOLDS if percent >= threshold), 0)
    if threshold <= conversation_of(workspace, conversation).reminded or not is_opted_in(workspace):
        return ""
    remember_reminded(workspace, conversation, threshold)
    autosave_if_wanted(workspace, Occasion(Trigger.CONTEXT, conversation))
    return (
        f"The context is {percent:.0f}% full, and compaction will lose detail. An autosave holds only facts, so this "
        "is a good moment to save a real checkpoint, with the next action and the reasons for decisions "
        "(checkpoint_save, or `checkpoint save`)."
    )
