"""An agent starts its first subagent. The `team` convention wants the plan saved by then."""

from ...actions.select.conversations import conversation_of, remember
from ...briefing.offers import SAVE_BEFORE_DELEGATING
from ...conversations.entries import EntryKind, of_kind
from ...conversations.journal import Journals
from ...note.dialects import TEMPLATES, Dialect
from ...workspace.workspace import Workspace


def on_first_delegation(workspace: Workspace, conversation: str) -> str:
    """Return the reminder to save, where a team checkpoint is kept and this conversation has not saved."""
    own = conversation_of(workspace, conversation).path
    remember(workspace, conversation, has_delegated=True)
    paths = filter(None, [own, *TEMPLATES[Dialect.TEAM].locations])
    is_kept = Dialect.TEAM in (workspace.config.dialect, *(workspace.load(path).dialect for path in paths))
    has_saved = is_kept and of_kind(Journals(workspace.store).read(conversation), EntryKind.SAVED)
    return SAVE_BEFORE_DELEGATING if is_kept and not has_saved else ""
