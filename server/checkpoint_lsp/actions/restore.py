"""Restoring context: choosing a checkpoint, checking it, and briefing. Nothing in the work tree changes."""

import posixpath
from datetime import datetime
from typing import NamedTuple

from ..briefing.choice import NOTHING, in_another_work_tree, why_chosen
from ..briefing.model import Candidate, Choice, Delivery, Material, Omitted, Since, Why
from ..briefing.resume import briefing
from ..document.conventions import convention_of
from ..document.model import Checkpoint
from ..rules.model import Checked
from ..workspace import globs
from ..workspace.files import modified
from ..workspace.locations import WORKING_NOTES
from .catalog import Catalog
from .check import now
from .latest import choose_latest
from .record import check_and_record
from .since import newer_elsewhere, since

_USUAL = Delivery()
_ROUNDING = 1e-5
"""A datetime holds a file's time only to the microsecond."""


class Restored(NamedTuple):
    checked: Checked
    when: datetime
    reason: str
    briefing: str
    omitted: tuple[Omitted, ...]
    since: Since


def restore(
    catalog: Catalog, name: str | None = None, conversation: str | None = None, delivery: Delivery = _USUAL
) -> Restored | None:
    catalog.workspace.index.listing.start_comparing()
    choice = Choice(Candidate(catalog.find(name)), Why.ASKED_FOR) if name else choose_latest(catalog, conversation)
    return restore_chosen(catalog, choice, conversation, delivery) if choice else None


def restore_chosen(catalog: Catalog, choice: Choice, conversation: str | None, delivery: Delivery) -> Restored:
    workspace, checkpoint = catalog.workspace, choice.chosen.checkpoint
    checked = check_and_record(workspace, checkpoint)
    autosave = _newer_autosave(catalog, checkpoint, conversation)
    notes, companions = _newer_working_notes(catalog, checkpoint), _companion(catalog, checkpoint)
    passed_over = [candidate.checkpoint for candidate in choice.passed_over]
    times = {
        each.path: catalog.when(each)
        for each in (checkpoint, autosave, *notes, *companions, *passed_over, *choice.older)
        if each
    }
    happened, elsewhere = since(workspace, checkpoint), newer_elsewhere(catalog, checkpoint)
    material = Material(checked, choice, autosave, times, happened, tuple(elsewhere), tuple(notes), tuple(companions))
    text, omitted = briefing(material, delivery)
    return Restored(checked, times[checkpoint.path], why_chosen(choice), text, omitted, happened)


def why_nothing(catalog: Catalog) -> str:
    """A new work tree lacks the checkpoints that were never committed."""
    return " ".join([NOTHING, *(in_another_work_tree(each, now()) for each in newer_elsewhere(catalog, None)[:1])])


def _newer_working_notes(catalog: Catalog, checkpoint: Checkpoint) -> list[Checkpoint]:
    """A stated time has no seconds to speak of, so within a minute of it the checkpoint's file decides."""
    saved, written = catalog.when(checkpoint).timestamp(), modified(catalog.workspace.root, checkpoint.path)
    if saved < written < saved + 60:
        saved = written
    notes = _readable(catalog, [path for path in WORKING_NOTES if path != checkpoint.path])
    return [each for each in notes if catalog.when(each).timestamp() > saved + _ROUNDING]


def _companion(catalog: Catalog, checkpoint: Checkpoint) -> list[Checkpoint]:
    convention = convention_of(checkpoint.path)
    if convention is None or convention.companion is None:
        return []
    return _readable(catalog, [posixpath.join(posixpath.dirname(checkpoint.path), convention.companion)])


def _readable(catalog: Catalog, paths: list[str]) -> list[Checkpoint]:
    workspace = catalog.workspace
    wanted = [path for path in paths if not globs.matches(path, workspace.config.exclude)]
    return [each for each in map(workspace.load, wanted) if each.source.text.strip()]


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
