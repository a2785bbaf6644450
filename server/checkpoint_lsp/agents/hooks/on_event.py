"""What a hook does in a workspace during a conversation, and what it tells the agent."""

from ...actions.history.backup_notes import keep_uncommitted_notes
from ...actions.resume.unsaved_work import JournalSummary
from ...actions.save.autosave import AutosaveRequest, autosave_if_wanted, withdraw_failure
from ...actions.save.work_state import is_opted_in
from ...actions.select.catalog import Catalog
from ...actions.select.conversations import conversation_of, remember_compaction, remember_reminded
from ...briefing.cautions import about_config
from ...conversations.append import drop_words
from ...conversations.triggers import Trigger
from ...store.store import key_of
from ...workspace.workspace import Workspace
from ..hosts.base import EventKind
from .events import CONTEXT_THRESHOLDS, HookEvent
from .observe import Observed
from .on_our_tool import after_our_tool
from .on_write import after_command, before_change, on_write

_LONGEST_REPLY = 6000


def respond(workspace: Workspace, event: HookEvent, observed: Observed) -> str:
    conversation = key_of(event.conversation)
    if conversation and event.kind is EventKind.COMPACT:
        remember_compaction(workspace, conversation, owes_briefing=not event.host.starts_after_compaction)
    replies = _on_notes(workspace, event, observed, conversation)
    if workspace.config.problem and any(replies):
        replies.insert(0, about_config(workspace.config.problem))
    if observed.settles_failure:
        withdraw_failure(workspace)
    if observed.trigger:
        autosave_if_wanted(workspace, AutosaveRequest(observed.trigger, conversation))
    if observed.trigger is Trigger.BEFORE_RISKY_CHANGE:
        keep_uncommitted_notes(workspace)
    if conversation and event.takes_text:
        replies.append(_remind(workspace, event.context_percent, conversation))
    if conversation and event.kind is EventKind.END and not _has_changed_files(workspace, conversation):
        drop_words(workspace.store, conversation)
    return "\n\n".join(filter(None, replies))[:_LONGEST_REPLY]


def _has_changed_files(workspace: Workspace, conversation: str) -> bool:
    if JournalSummary(Catalog(workspace)).has_changed_files(conversation):
        return True
    return any(each.changed for each in workspace.store.log.read().versions if each.conversation == conversation)


def _on_notes(workspace: Workspace, event: HookEvent, observed: Observed, conversation: str | None) -> list[str]:
    if event.kind is EventKind.BEFORE_TOOL:
        for path in event.threatened_paths:
            before_change(workspace, event, path)
    replies = [on_write(workspace, event, conversation, path) for path in event.written_paths]
    replies += after_command(workspace, event, conversation, observed.touched_texts)
    if event.kind is EventKind.AFTER_TOOL and conversation:
        replies.append(after_our_tool(workspace, event, conversation))
    return replies


def _remind(workspace: Workspace, percent: float, conversation: str) -> str:
    """Once for each threshold that the context passes."""
    threshold = next((threshold for threshold in CONTEXT_THRESHOLDS if percent >= threshold), 0)
    if threshold <= conversation_of(workspace, conversation).reminded:
        return ""
    remember_reminded(workspace, conversation, threshold)
    if not is_opted_in(workspace):
        return ""
    autosave_if_wanted(workspace, AutosaveRequest(Trigger.CONTEXT, conversation))
    return (
        f"The context is {percent:.0f}% full, and compaction will lose detail. An autosave holds only facts, so this "
        "is a good moment to save a real checkpoint, with the next action and the reasons for decisions "
        "(checkpoint_save, or `checkpoint save`)."
    )
