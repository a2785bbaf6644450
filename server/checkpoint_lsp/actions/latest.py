"""Choosing "the latest checkpoint"."""

from ..briefing.model import Candidate, Choice, Flaw, Why
from ..document.model import Checkpoint
from ..errors import CheckpointError
from ..rules.model import Status
from ..workspace.view import Workspace
from .catalog import Catalog
from .check import check_text
from .conversations import works_from

_MOST_LISTED = 5


def choose_latest(catalog: Catalog, conversation: str | None = None) -> Choice | None:
    workspace = catalog.workspace
    live = [checkpoint for checkpoint in reversed(catalog.checkpoints) if _is_live(catalog, checkpoint)]
    if not live:
        return None
    if len(live) == 1:
        best, why = Candidate(live[0]), Why.ONLY_ONE
    else:
        best, why = _least_flawed(workspace, live, conversation)
    paths = [checkpoint.path for checkpoint in live]
    own = works_from(workspace, conversation, best.checkpoint.path) if conversation else None
    if own and own in paths:
        best, why = Candidate(live[paths.index(own)]), Why.CONVERSATIONS_OWN
    at = paths.index(best.checkpoint.path)
    passed_over = [_candidate(workspace, newer, conversation) for newer in live[:at][:_MOST_LISTED]]
    return Choice(best, why, tuple(passed_over), tuple(live[at + 1 :][:_MOST_LISTED]))


def named_or_latest(catalog: Catalog, name: str | None) -> Checkpoint:
    if name:
        return catalog.find(name)
    if choice := choose_latest(catalog):
        return choice.chosen.checkpoint
    raise CheckpointError("There is no live checkpoint in this workspace.")


def _is_live(catalog: Catalog, checkpoint: Checkpoint) -> bool:
    """An autosave is over once the checkpoint from which it took its next action is."""
    if checkpoint.is_done:
        return False
    source = checkpoint.header.carried_from
    if not (checkpoint.is_autosave and source):
        return True
    sources = [each for each in catalog.checkpoints if each.name == source]
    sources = sources or [each for each in catalog.archived if each.name == source]
    return not sources or not all(each.is_done for each in sources)


def _least_flawed(workspace: Workspace, live: list[Checkpoint], conversation: str | None) -> tuple[Candidate, Why]:
    """Of equals, the newest."""
    flawed = []
    for checkpoint in live:
        candidate = _candidate(workspace, checkpoint, conversation)
        if not candidate.flaws:
            return candidate, Why.NEWEST_ON_BRANCH if workspace.git.branch else Why.NEWEST
        flawed.append(candidate)
    return min(flawed, key=lambda candidate: [flaw in candidate.flaws for flaw in Flaw]), Why.LEAST_FLAWED


def _candidate(workspace: Workspace, checkpoint: Checkpoint, conversation: str | None) -> Candidate:
    flaws = []
    if check_text(workspace, checkpoint).status is Status.INCOMPLETE:
        flaws.append(Flaw.INCOMPLETE)
    if checkpoint.branch and workspace.git.branch not in (None, checkpoint.branch):
        flaws.append(Flaw.OTHER_BRANCH)
    if checkpoint.is_autosave:
        flaws.append(Flaw.AUTOSAVE)
    if conversation and checkpoint.header.conversation not in (None, conversation):
        flaws.append(Flaw.OTHER_CONVERSATION)
    return Candidate(checkpoint, tuple(flaws))
