"""What a hook does in a workspace during a conversation, and what it tells the agent."""

from ...actions.history.backup_notes import keep_uncommitted_notes
from ...actions.save.autosave import AutosaveRequest, autosave_if_wanted, withdraw_failure
from ...actions.save.work_state import is_opted_in
from ...actions.select.conversations import remember
from ...briefing.cautions import about_config
from ...conversations.append import drop_words
from ...conversations.triggers import Trigger
from ...store.store import key_of
from ...workspace.workspace import Workspace
from .events import HookEvent
from .on_commit import after_commit
from .on_delegation import on_first_delegation
from .on_our_tool import after_our_call
from .on_write import after_command, before_change, on_write
from .work import Work

_LONGEST_REPLY = 6000


def respond(workspace: Workspace, event: HookEvent, work: Work) -> str:
    """Do all of an event's work but the briefing, and return the text for the agent."""
    conversation = key_of(event.conversation)
    if work.compaction and conversation:
        remember(workspace, conversation, reminded=0, compacted=not event.host.starts_after_compaction)
    replies = _on_notes(workspace, event, work, conversation)
    if workspace.config.problem and any(replies):
        replies.insert(0, about_config(workspace.config.problem))
    if work.settles_failure:
        withdraw_failure(workspace)
    if work.trigger:
        autosave_if_wanted(workspace, AutosaveRequest(work.trigger, conversation))
    if work.trigger == Trigger.BEFORE_RISKY_CHANGE:
        keep_uncommitted_notes(workspace)
    if work.reminder and conversation:
        remember(workspace, conversation, reminded=work.reminder)
        replies.append(_remind(workspace, event.context_percent, conversation))
    if work.end and conversation and not _has_changed_files(workspace, conversation):
        drop_words(workspace.store, conversation)
    return "\n\n".join(filter(None, replies))[:_LONGEST_REPLY]


def _has_changed_files(workspace: Workspace, conversation: str) -> bool:
    """Whether the conversation has changed a file that is no note, by its entries or its snapshots."""
    from ...actions.conversations.overview import has_edits

    if has_edits(workspace, conversation):
        return True
    return any(each.changed for each in workspace.store.log.read().versions if each.conversation == conversation)


def _on_notes(workspace: Workspace, event: HookEvent, work: Work, conversation: str | None) -> list[str]:
    for path in work.threatened:
        before_change(workspace, event, path)
    replies = [on_write(workspace, event, conversation, path) for path in work.written]
    replies += after_command(workspace, event, conversation, work.touched)
    if work.our_call and conversation:
        replies.append(after_our_call(workspace, event, conversation, work.our_call))
    if work.committed_since and conversation:
        replies.append(after_commit(workspace, conversation, work.committed_since))
    if work.first_delegation and conversation:
        replies.append(on_first_delegation(workspace, conversation))
    return replies


def _remind(workspace: Workspace, percent: float, conversation: str) -> str:
    """Autosave, and return the request for a real checkpoint."""
    if not is_opted_in(workspace):
        return ""
    autosave_if_wanted(workspace, AutosaveRequest(Trigger.CONTEXT, conversation))
    return (
        f"The context is {percent:.0f}% full, and compaction will lose detail. An autosave holds only facts, so this "
        "is a good moment to save a real checkpoint, with the next action and the reasons for decisions "
        "(checkpoint_save, or `checkpoint save`)."
    )
