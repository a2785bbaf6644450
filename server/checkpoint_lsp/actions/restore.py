"""Restoring context: choosing a checkpoint, checking it, and briefing. Nothing in the work tree changes."""

from datetime import datetime, timedelta
from typing import NamedTuple

from ..document.model import Checkpoint
from ..errors import CheckpointError
from .briefing import briefing
from .catalog import Catalog
from .check import Report, check, now
from .latest import Choice, choose_latest

NOTHING = "There is no checkpoint to restore."


class Restored(NamedTuple):
    report: Report
    when: datetime
    reason: str
    briefing: str


def restore(catalog: Catalog, name: str | None = None, conversation: str | None = None) -> Restored | None:
    choice = (
        Choice(catalog.find(name), "It was asked for by name.", [], [])
        if name
        else choose_latest(catalog, conversation)
    )
    if choice is None:
        return None
    report = check(catalog.workspace, choice.checkpoint)
    text = briefing(catalog, choice, report, _newer_autosave(catalog, choice.checkpoint, conversation))
    return Restored(report, catalog.when(choice.checkpoint), choice.reason, text)


def is_recent(when: datetime) -> bool:
    """Whether a checkpoint is young enough to be offered unasked."""
    return now() - when <= timedelta(days=14)


def named_or_latest(catalog: Catalog, name: str | None) -> Checkpoint:
    if name:
        return catalog.find(name)
    if choice := choose_latest(catalog):
        return choice.checkpoint
    raise CheckpointError("There is no live checkpoint in this workspace.")


def _newer_autosave(catalog: Catalog, checkpoint: Checkpoint, conversation: str | None) -> Checkpoint | None:
    paths = [other.path for other in catalog.checkpoints]
    later = catalog.checkpoints[paths.index(checkpoint.path) + 1 :] if checkpoint.path in paths else []
    autosaves = [
        c
        for c in reversed(later)
        if c.is_autosave and c.branch in (None, checkpoint.branch, catalog.workspace.git.branch)
    ]
    owners = (conversation, None) if conversation else ()
    own = [c for owner in owners for c in autosaves if (c.header and c.header.conversation) == owner]
    return next(iter(own if conversation else autosaves), None)
