"""Restoring context: choosing a checkpoint, checking it, and briefing. Nothing in the work tree changes."""

import posixpath

from ...briefing.choice import NOTHING, ONLY_UNSAVED, in_another_work_tree, why_chosen
from ...briefing.model import (
    Briefing,
    BriefingInput,
    BriefingOptions,
    Candidate,
    Choice,
    Restored,
    Why,
)
from ...briefing.resume import briefing
from ...briefing.unsaved import is_taken_up, journal_briefing
from ...clock import now
from ...note.language.conventions import convention_of
from ...note.model import Checkpoint
from ...note.parser.dated_lines import dated_lines
from ...workspace import globs
from ...workspace.locations import WORKING_NOTES
from ..check.record_baselines import check_and_record
from ..save.autosaved_lines import loose_lines
from ..select.catalog import Catalog
from ..select.conversations import is_taken
from ..select.latest import choose_latest
from .since import at_present, newer_elsewhere, since
from .unsaved_work import JournalSummary

_USUAL = BriefingOptions()
_ROUNDING = 1e-5
"""A datetime holds a file's time only to the microsecond."""


def restore(
    catalog: Catalog, name: str | None = None, conversation: str | None = None, delivery: BriefingOptions = _USUAL
) -> Restored | None:
    catalog.workspace.status.start()
    choice = Choice(Candidate(catalog.find(name)), Why.ASKED_FOR) if name else choose_latest(catalog, conversation)
    return restore_chosen(catalog, choice, conversation, delivery)


def restore_chosen(
    catalog: Catalog, choice: Choice | None, conversation: str | None, delivery: BriefingOptions
) -> Restored | None:
    workspace, note = catalog.workspace, choice.chosen.checkpoint if choice else None
    unsaved = tuple(JournalSummary(catalog, note).unsaved(conversation, with_all_of_own=delivery.after_compaction))
    has_lead = bool(unsaved) and is_taken_up(unsaved[0], delivery)
    if choice is None or note is None:
        if not has_lead:
            return None
        facts = at_present(workspace)
        text = journal_briefing(unsaved, facts, [], now(), delivery)
        return Restored(None, unsaved[0].time, ONLY_UNSAVED, text, (), facts, unsaved)
    material = _material(catalog, choice, conversation, delivery)
    material = material._replace(unsaved=unsaved, is_cut_short=catalog.is_cut_short)
    holds_only_facts = note.is_autosave and not note.next_action and choice.why is not Why.ASKED_FOR
    if has_lead and holds_only_facts:
        noted = [line.text for line in dated_lines(note)]
        text, omitted = Briefing(journal_briefing(unsaved, at_present(workspace), noted, now(), delivery), ())
    else:
        text, omitted = briefing(material, delivery)
    when = material.times[note.path]
    return Restored(material.checked, when, why_chosen(choice), text, omitted, material.since, unsaved, material)


def why_nothing(catalog: Catalog) -> str:
    """A new work tree lacks the checkpoints that were never committed."""
    return " ".join([NOTHING, *(in_another_work_tree(each, now()) for each in newer_elsewhere(catalog, None)[:1])])


def _material(catalog: Catalog, choice: Choice, conversation: str | None, delivery: BriefingOptions) -> BriefingInput:
    workspace, checkpoint = catalog.workspace, choice.chosen.checkpoint
    checked = check_and_record(workspace, checkpoint)
    autosave = _autosave(catalog, checkpoint, conversation if delivery.after_compaction else None)
    notes, companions = _newer_working_notes(catalog, checkpoint), _companion(catalog, checkpoint)
    passed_over = [candidate.checkpoint for candidate in choice.passed_over]
    times = {
        each.path: catalog.when(each)
        for each in (checkpoint, autosave, *notes, *companions, *passed_over, *choice.older)
        if each
    }
    happened, elsewhere = since(workspace, checkpoint), tuple(newer_elsewhere(catalog, checkpoint))
    is_anothers = (
        delivery.after_compaction and choice.why is not Why.CONVERSATIONS_OWN and is_taken(workspace, checkpoint.path)
    )
    return BriefingInput(
        checked, choice, autosave, times, happened, elsewhere, tuple(notes), tuple(companions), (), is_anothers
    )


def _newer_working_notes(catalog: Catalog, checkpoint: Checkpoint) -> list[Checkpoint]:
    saved = catalog.saved_at(checkpoint)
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


def _autosave(catalog: Catalog, checkpoint: Checkpoint, conversation: str | None) -> Checkpoint | None:
    """The newest that is newer, or that has lines which nobody has saved. After compaction, none of another's."""
    paths = [other.path for other in catalog.checkpoints]
    if checkpoint.path not in paths:
        return None
    later = catalog.checkpoints[paths.index(checkpoint.path) + 1 :]
    later = [each for each, _ in loose_lines(catalog) if each.path != checkpoint.path] + later
    autosaves = [
        other
        for other in reversed(later)
        if other.is_autosave and other.branch in (None, checkpoint.branch, catalog.workspace.git.branch)
    ]
    if conversation:
        own = [other for other in autosaves if other.header.conversation == conversation]
        autosaves = own + [other for other in autosaves if other.header.conversation is None]
    return autosaves[0] if autosaves else None
