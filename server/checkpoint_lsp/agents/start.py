"""What a conversation is told when it starts, or starts again after compaction."""

from ..actions.catalog import Catalog
from ..actions.restore import is_recent, restore
from ..document.dates import age
from ..document.secrets import redact
from ..document.text import one_line
from ..workspace.view import Workspace


def brief(workspace: Workspace, conversation: str | None) -> str:
    result = restore(Catalog(workspace), None, conversation)
    if result is None:
        return ""
    checkpoint = result.report.checkpoint
    if not is_recent(result.when):
        old = age(result.when, result.report.facts.now)
        return one_line(
            redact(
                f"An old checkpoint, {checkpoint.path}, was saved {old}. `checkpoint restore` prints it "
                "if it is wanted."
            ),
            400,
        )
    if conversation:
        record = workspace.store.read("conversations", conversation) or {}
        is_own = record.get("own") and record.get("path") == checkpoint.path
        workspace.store.update("conversations", conversation, path=checkpoint.path, own=bool(is_own), reminded=None)
    return result.briefing
