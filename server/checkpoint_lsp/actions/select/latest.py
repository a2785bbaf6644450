"""Choosing "the latest checkpoint"."""

from datetime import datetime, timedelta

from ...briefing.model import Candidate, Choice, ChoiceReason, Flaw
from ...claims.merges import is_unmerged
from ...clock import now
from ...errors import CheckpointError
from ...note.detect.by_path import has_keyword
from ...note.model import Checkpoint, NoteSign
from ...rules.condition import Status, status_of
from ...workspace.locations import WORKING_NOTES
from ...workspace.workspace import Workspace
from ..check.check import check_text
from .catalog import Catalog
from .conversations import works_from

_RECENT = timedelta(days=14)
_MOST_LISTED = 5
_CLEARLY_NEWER = timedelta(hours=12)
_DOUBTS = {NoteSign.CONTENT: timedelta(hours=12), NoteSign.PLAN: timedelta(days=2)}
_CREDIT_FOR_CURRENT = timedelta(hours=12)
"""A file such as `CURRENT.md` is often written a little before the session's own log."""
_DOUBT_WITHOUT_STEPS = timedelta(hours=12)


def choose_latest(catalog: Catalog, conversation: str | None = None) -> Choice | None:
    """Choose the checkpoint that a bare `restore` gives, with the reason and the others."""
    workspace = catalog.workspace
    live = [checkpoint for checkpoint in reversed(catalog.checkpoints) if _is_live(catalog, checkpoint)]
    if not live:
        return None
    if len(live) == 1:
        best, why = Candidate(live[0]), ChoiceReason.ONLY_ONE
    else:
        best, why = _best(catalog, live, conversation)
    paths = [checkpoint.path for checkpoint in live]
    own = works_from(workspace, conversation, best.checkpoint.path) if conversation else None
    if own and own.path and own.path in paths:
        best, why = (
            Candidate(live[paths.index(own.path)]),
            ChoiceReason.CONVERSATIONS_OWN if own.own else ChoiceReason.BRIEFED_WITH,
        )
    at = paths.index(best.checkpoint.path)
    passed_over = [_candidate(workspace, newer, conversation) for newer in live[:at][:_MOST_LISTED]]
    return Choice(best, why, tuple(passed_over), tuple(live[at + 1 :][:_MOST_LISTED]))


def named_or_latest(catalog: Catalog, name: str | None) -> Checkpoint:
    """Return the named checkpoint, or else the latest. Raises CheckpointError."""
    if name:
        return catalog.find(name)
    if choice := choose_latest(catalog):
        return choice.chosen.checkpoint
    raise CheckpointError("There is no live checkpoint in this workspace.")


def is_recent(when: datetime) -> bool:
    """Whether a checkpoint is young enough to be offered unasked."""
    return now() - when <= _RECENT


def _is_live(catalog: Catalog, checkpoint: Checkpoint) -> bool:
    """Whether a checkpoint's work goes on. An autosave is over once the source of its next action is."""
    if checkpoint.is_done:
        return False
    source = checkpoint.header.carried_from
    if not (checkpoint.is_autosave and source):
        return True
    sources = [each for each in catalog.checkpoints if each.name == source]
    sources = sources or [each for each in catalog.archived if each.name == source]
    return not sources or not all(each.is_done for each in sources)


def _best(catalog: Catalog, live: list[Checkpoint], conversation: str | None) -> tuple[Candidate, ChoiceReason]:
    """Return the best located checkpoint, unless the best found note displaces it."""
    workspace = catalog.workspace
    located = [checkpoint for checkpoint in live if not checkpoint.found]
    found = sorted((each for each in live if each.found), key=lambda each: _standing(catalog, each), reverse=True)
    note = next((each for each in found if not _is_on_other_branch(workspace, each)), found[0] if found else None)
    if located:
        best, why = _least_flawed(workspace, located, conversation)
        if note is None or not _displaces(catalog, note, best):
            return best, why
    assert note
    return Candidate(note), ChoiceReason.CURRENT_NOTE


def _standing(catalog: Catalog, note: Checkpoint) -> datetime:
    """Return a found note's time, set back by how unsure it is that work goes on from this note."""
    assert note.found
    doubt = _DOUBTS.get(note.found.sign, timedelta())
    if has_keyword(note.name, "current"):
        doubt = -_CREDIT_FOR_CURRENT
    if not note.steps:
        doubt += _DOUBT_WITHOUT_STEPS
    return catalog.at_latest(note) - doubt


def _displaces(catalog: Catalog, note: Checkpoint, located: Candidate) -> bool:
    """Whether a found note is clearly newer. An autosave, which the briefing shows anyway, yields to any recent one."""
    saved = catalog.at_latest(located.checkpoint)
    if _is_on_other_branch(catalog.workspace, note):
        return False
    if located.checkpoint.is_autosave:
        return bool(note.steps) and _standing(catalog, note) > saved - _RECENT
    return (
        note.path not in WORKING_NOTES
        and min(_standing(catalog, note), catalog.at_latest(note)) > saved + _CLEARLY_NEWER
    )


def _is_on_other_branch(workspace: Workspace, checkpoint: Checkpoint) -> bool:
    """Whether a note is of another branch. For a found note, that branch must also be unmerged."""
    if not checkpoint.branch or workspace.git.branch in (None, checkpoint.branch):
        return False
    return not checkpoint.found or is_unmerged(workspace, checkpoint.branch)


def _least_flawed(
    workspace: Workspace, live: list[Checkpoint], conversation: str | None
) -> tuple[Candidate, ChoiceReason]:
    """Choose the checkpoint with the least against it, and of equals the newest."""
    flawed = []
    for checkpoint in live:
        candidate = _candidate(workspace, checkpoint, conversation)
        if not candidate.flaws:
            return candidate, ChoiceReason.NEWEST_ON_BRANCH if workspace.git.branch else ChoiceReason.NEWEST
        flawed.append(candidate)
    return min(flawed, key=lambda candidate: [flaw in candidate.flaws for flaw in Flaw]), ChoiceReason.LEAST_FLAWED


def _candidate(workspace: Workspace, checkpoint: Checkpoint, conversation: str | None) -> Candidate:
    flaws = []
    if status_of(check_text(workspace, checkpoint)) is Status.INCOMPLETE:
        flaws.append(Flaw.INCOMPLETE)
    if _is_on_other_branch(workspace, checkpoint):
        flaws.append(Flaw.OTHER_BRANCH)
    if checkpoint.is_autosave:
        flaws.append(Flaw.AUTOSAVE)
    if conversation and checkpoint.header.conversation not in (None, conversation):
        flaws.append(Flaw.OTHER_CONVERSATION)
    return Candidate(checkpoint, tuple(flaws))
