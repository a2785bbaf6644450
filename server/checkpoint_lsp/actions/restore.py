"""Restoring context: choosing a checkpoint, checking it, and briefing. Nothing in the work tree changes."""

from datetime import datetime, timedelta
from typing import NamedTuple

from ..briefing.choice import why_chosen
from ..briefing.model import Candidate, Choice, Material, Why
from ..briefing.resume import briefing
from ..document.model import Checkpoint
from ..rules.model import Checked
from .catalog import Catalog
from .check import now
from .latest import choose_latest
from .record import check_and_record


class Restored(NamedTuple):
    checked: Checked
    when: datetime
    reason: str
    briefing: str


def restore(catalog: Catalog, name: str | None = None, conversation: str | None = None) -> Restored | None:
    choice = Choice(Candidate(catalog.find(name)), Why.ASKED_FOR) if name else choose_latest(catalog, conversation)
    if choice is None:
        return None
    workspace, checkpoint = catalog.workspace, choice.chosen.checkpoint
    checked = check_and_record(workspace, checkpoint)
    autosave = _newer_autosave(catalog, checkpoint, conversation)
    mentioned = [checkpoint, autosave, *(candidate.checkpoint for candidate in choice.passed_over), *choice.older]
    times = {each.path: catalog.when(each) for each in mentioned if each}
    commits = workspace.git.commits_since(checkpoint.header.commit) if checkpoint.header.commit else 0
    text = briefing(Material(checked, choice, autosave, times, commits))
    return Restored(checked, times[checkpoint.path], why_chosen(choice), text)


def is_recent(when: datetime) -> bool:
    """Whether a checkpoint is young enough to be offered unasked."""
    return now() - when <= timedelta(days=14)


def _newer_autosave(catalog: Catalog, checkpoint: Checkpoint, conversation: str | None) -> Checkpoint | None:
    """The newest. A conversation gets its own, or else one that belongs to none."""
    paths = [other.path for other in catalog.checkpoints]
    if checkpoint.path not in paths:
        return None
    later = catalog.checkpoints[paths.index(checkpoint.path) + 1 :]
    autosaves = [
        other
        for other in reversed(later)
        if other.is_autosave and other.branch in (None, checkpoint.branch, catalog.workspace.git.branch)
    ]
    if conversation:
        own = [other for other in autosaves if other.header.conversation == conversation]
        autosaves = own + [other for other in autosaves if other.header.conversation is None]
    return autosaves[0] if autosaves else None
