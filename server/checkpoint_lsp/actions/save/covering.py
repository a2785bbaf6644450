"""Which checkpoints a conversation was saved in, and which conversations a save covers."""

import time
from contextlib import suppress
from pathlib import Path

from ...briefing.conversation_model import ConversationWork
from ...conversations.entries import EntryKind, of_kind
from ...fs.read import modified
from ...workspace.workspace import Workspace
from ..conversations.close import close
from ..select.conversations import conversation_of, remember
from .from_conversation import unfinished_work


def saved_paths(workspace: Workspace, work: ConversationWork) -> list[str]:
    """Return the files that a conversation saved or wrote, and the checkpoint that it was saved in, newest first."""
    written = [
        (each.time, each.text if each.kind is EntryKind.SAVED else workspace.relative(Path(each.text)))
        for each in of_kind(work.conversation.entries, EntryKind.SAVED, EntryKind.EDIT)
        if each.kind is EntryKind.SAVED or each.text.endswith(".md")
    ]
    record = conversation_of(workspace, work.conversation.key)
    written.append((record.closed or 0, record.saved_in))
    return [path for _, path in sorted(written, key=lambda each: -each[0]) if path]


def other_unfinished_work(workspace: Workspace, work: ConversationWork | None) -> list[ConversationWork]:
    """Return the unfinished conversations here, other than that one."""
    return [each for each in unfinished_work(workspace) if not work or each.conversation.key != work.conversation.key]


def cover(workspace: Workspace, work: ConversationWork, path: str) -> None:
    """Record that a conversation's work so far is saved in that checkpoint."""
    with suppress(OSError):
        close(workspace.store, work)
    remember(workspace, work.conversation.key, saved_in=path)


def leave_unfinished(workspace: Workspace, others: list[ConversationWork], path: str) -> None:
    """Record that the save of that checkpoint was not about these conversations, even if it names their files."""
    saved = max(time.time(), modified(workspace.root, path))
    for work in others:
        remember(workspace, work.conversation.key, left_out=saved)
