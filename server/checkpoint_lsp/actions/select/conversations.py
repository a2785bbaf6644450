"""What is known of each agent conversation: its journal, and the checkpoint that it works from."""

import time
from contextlib import suppress
from typing import Any

from ...conversations.entries import Entry, without_words
from ...conversations.journal import Journals
from ...note.model import Checkpoint
from ...store.records import ConversationRecord
from ...store.user import Capture, capture
from ...workspace.workspace import Workspace, memoized


@memoized
def journals_of(workspace: Workspace) -> dict[str, list[Entry]]:
    """Return each conversation's journal, the newest first, without what the user no longer wants kept."""
    choice = capture()
    read = {} if choice is Capture.OFF else Journals(workspace.store).read_all()
    allowed = {key: each if choice is Capture.WORDS else without_words(each) for key, each in read.items()}
    return dict(sorted((each for each in allowed.items() if each[1]), key=lambda each: -each[1][-1].time))


def conversation_of(workspace: Workspace, key: str) -> ConversationRecord:
    return workspace.store.conversations.get(key) or ConversationRecord()


def own_paths(workspace: Workspace, key: str | None) -> tuple[str, ...]:
    """Return the checkpoints that a conversation has saved or restored."""
    return conversation_of(workspace, key).own_paths if key else ()


def works_from(workspace: Workspace, key: str, latest: str) -> ConversationRecord | None:
    """Return a conversation's record if it has a checkpoint to go on from.

    One that it was only briefed with counts if the latest is another conversation's own.
    """
    conversation = conversation_of(workspace, key)
    return conversation if conversation.own or (conversation.path and is_taken(workspace, latest)) else None


def is_taken(workspace: Workspace, path: str) -> bool:
    """Whether it is some conversation's own."""
    return any(other.own and other.path == path for other in workspace.store.conversations.all().values())


def remember_own(workspace: Workspace, key: str | None, checkpoint: Checkpoint) -> None:
    """Record that a conversation has saved or restored a checkpoint."""
    if key and not checkpoint.is_autosave:
        old = conversation_of(workspace, key)
        earlier = tuple(path for path in old.own_paths if path != checkpoint.path)
        _change(workspace, key, old._replace(path=checkpoint.path, own=True, earlier=earlier))


def remember_briefed(workspace: Workspace, key: str, checkpoint: Checkpoint | None, *, has_text: bool) -> None:
    """Record the checkpoint that a conversation was briefed with. Without `has_text` there was nothing to tell."""
    old, path = conversation_of(workspace, key), checkpoint.path if checkpoint else None
    earlier = tuple(each for each in old.own_paths if each != path)
    new = old._replace(path=path, own=path in old.own_paths, earlier=earlier, reminded=0, compacted=False)
    _change(workspace, key, new._replace(briefed=time.time() if has_text else old.briefed))


def remember(workspace: Workspace, key: str, **fields: Any) -> None:
    """Change fields of a conversation's record."""
    _change(workspace, key, conversation_of(workspace, key)._replace(**fields))


def _change(workspace: Workspace, key: str, conversation: ConversationRecord) -> None:
    if conversation != ConversationRecord() or conversation != conversation_of(workspace, key):
        with suppress(OSError):
            workspace.store.conversations.put(key, conversation)
