"""Which checkpoint each agent conversation works from. Losing these records does no harm."""

from contextlib import suppress

from ..document.model import Checkpoint
from ..store.records import Conversation
from ..store.store import digest
from ..workspace.view import Workspace


def key_of(host_id: str) -> str | None:
    """What stands for a host's id of a conversation, which is not stored."""
    return digest(host_id)[:8] if host_id else None


def conversation_of(workspace: Workspace, key: str) -> Conversation:
    return workspace.store.conversations.get(key) or Conversation()


def works_from(workspace: Workspace, key: str, latest: str) -> str | None:
    """What it saved or restored. What it was only briefed with holds if the latest is another conversation's own."""
    conversation = conversation_of(workspace, key)
    if conversation.own or conversation.path is None:
        return conversation.path
    is_taken = any(other.own and other.path == latest for other in workspace.store.conversations.all().values())
    return conversation.path if is_taken else None


def remember_own(workspace: Workspace, key: str | None, checkpoint: Checkpoint) -> None:
    if key and not checkpoint.is_autosave:
        _put(workspace, key, conversation_of(workspace, key)._replace(path=checkpoint.path, own=True))


def remember_briefed(workspace: Workspace, key: str, checkpoint: Checkpoint) -> None:
    old = conversation_of(workspace, key)
    _put(workspace, key, Conversation(checkpoint.path, own=old.own and old.path == checkpoint.path))


def remember_reminded(workspace: Workspace, key: str, threshold: int) -> None:
    old = conversation_of(workspace, key)
    if old.reminded != threshold:
        _put(workspace, key, old._replace(reminded=threshold))


def _put(workspace: Workspace, key: str, conversation: Conversation) -> None:
    with suppress(OSError):
        workspace.store.conversations.put(key, conversation)
