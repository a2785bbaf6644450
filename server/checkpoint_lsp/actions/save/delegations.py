"""Filling a `team` checkpoint's logs from the subagents that a conversation has run."""

from datetime import datetime

from ...briefing.conversation_model import ConversationWork
from ...conversations.entries import Entry, EntryState
from ...note.model import Checkpoint
from ...note.writer.team_logs import UNNAMED, Delegation, not_logged, with_delegation
from ...text.display import plural
from ...text.redaction import truncate
from ...workspace.workspace import Workspace
from .headers import start_update

_MOST_RUNS = 50
_LONGEST_TASK, _LONGEST_REPORT = 100, 400


def with_delegations(
    workspace: Workspace, checkpoint: Checkpoint, work: ConversationWork
) -> tuple[Checkpoint, list[str]]:
    """Add the runs that have ended and are not logged yet, and return remarks on that."""
    runs = [_delegation(each, has_words=work.has_words) for each in work.conversation.entries if each.usage]
    new, update = not_logged(checkpoint, runs[-_MOST_RUNS:]), start_update(workspace, checkpoint)
    count = plural(len(new), "subagent run")
    for run in new:
        logged = with_delegation(update, run)
        if logged is None:
            return checkpoint, [f"{count} could not be added to the logs as they are laid out."]
        update = logged
    return update.checkpoint, [f"Added to the cost log and the step log: {count}."] if new else []


def _delegation(entry: Entry, *, has_words: bool) -> Delegation:
    assert entry.usage
    agent, model = truncate(entry.usage.agent), truncate(entry.usage.model)
    return Delegation(
        task=(truncate(entry.text, _LONGEST_TASK) if has_words else "") or agent or UNNAMED,
        ended=datetime.fromtimestamp(entry.time).astimezone() if entry.seconds else None,
        has_failed=None if entry.state is EntryState.UNKNOWN else entry.state is EntryState.FAILED,
        agent=agent,
        model=model,
        tokens=entry.usage.tokens,
        seconds=entry.seconds,
        report=truncate(entry.detail, _LONGEST_REPORT) if has_words else "",
    )
