"""Marking a conversation's work as finished."""

import time
from pathlib import Path

from ...briefing.conversation_model import ConversationWork
from ...notices import Message
from ...store.records import ConversationRecord
from ...store.store import Store
from ...workspace.workspace import Workspace


def dismiss(workspace: Workspace, work: ConversationWork) -> Message:
    """Mark a conversation as done, and return the message. Raises OSError."""
    close(workspace.store, work)
    name = work.conversation.short_id
    return Message(
        f"The conversation {name} of {work.conversation.title} is no longer offered, unless it goes on.",
        f"`checkpoint restore --conversation {name}` still gives it.",
    )


def close(store: Store, work: ConversationWork) -> None:
    """Record that all it has done so far is dealt with, here and in the work tree that holds its work."""
    _record(store, work, max(time.time(), work.conversation.time))


def reopen(store: Store, work: ConversationWork) -> None:
    """Take back `close`, so that the conversation is offered again while its work is unfinished."""
    _record(store, work, None)


def _record(store: Store, work: ConversationWork, closed: float | None) -> None:
    key = work.conversation.key
    for each in (store, *([Store(Path(work.work_tree))] if work.is_elsewhere else [])):
        each.conversations.put(key, (each.conversations.get(key) or ConversationRecord())._replace(closed=closed))
