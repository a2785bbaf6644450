"""Restoring context: choosing a checkpoint or a conversation, and briefing. Nothing in the work tree changes."""

import posixpath

from ...briefing.build import conversation_briefing, note_briefing
from ...briefing.choice import (
    LAST_CONVERSATION,
    NAMED_CONVERSATION,
    NOTHING,
    ONLY_UNSAVED,
    SEE_STATUS,
    in_another_work_tree,
    why_chosen,
)
from ...briefing.model import (
    BriefingInput,
    BriefingOptions,
    Candidate,
    Choice,
    ChoiceReason,
    Conversations,
    Flaw,
    Place,
    Since,
)
from ...briefing.parts import Briefing
from ...briefing.restored import Restored
from ...briefing.text_printer import briefing_text
from ...clock import now
from ...conversations.entries import EntryKind, of_kind
from ...errors import UsageError
from ...note.language.conventions import convention_of
from ...note.model import Checkpoint
from ...note.parser.dated_lines import dated_lines
from ...notices import notify
from ...rules.condition import is_thin
from ...rules.model import Checked
from ...store.user import chosen_capture
from ...workspace import globs
from ...workspace.locations import WORKING_BUFFER, WORKING_NOTES
from ..check.record_baselines import check_and_record
from ..conversations.overview import calling_conversation, named_work, recent_work
from ..lines_of_work.branch_notes import BranchNote, has_other_lines
from ..lines_of_work.by_name import TreeNote, find_anywhere
from ..save.noted_lines import unsaved_noted_lines
from ..select.catalog import Catalog
from ..select.conversations import is_taken
from ..select.latest import choose_latest
from .leading import conversations_for, last_conversation
from .newer_notes import newer_elsewhere
from .restore_branch import branch_briefing
from .since import present_state, since

_DEFAULTS = BriefingOptions()
_ROUNDING = 1e-5
"""A datetime holds a file's time only to the microsecond."""


def restore(
    catalog: Catalog, name: str | None = None, conversation: str | None = None, options: BriefingOptions = _DEFAULTS
) -> Restored | None:
    """Brief on the named checkpoint, on the conversation whose id starts so, on both, or else on the current work.

    Return None if there is nothing to restore. Raises CheckpointError.
    """
    catalog.workspace.status.start()
    found = find_anywhere(catalog, name) if name else TreeNote(catalog, None)
    if isinstance(found, BranchNote):
        if conversation is not None:
            raise UsageError(f"{found.checkpoint.name} is only on a branch, so it does not go with a conversation.")
        options = options._replace(place=Place(found.branch.name))
        return restored_from(*branch_briefing(catalog.workspace, found, options), options)
    options = options._replace(place=found.place or options.place)
    return _in_work_tree(found.catalog, found.checkpoint, conversation, options)


def _in_work_tree(
    catalog: Catalog, note: Checkpoint | None, conversation: str | None, options: BriefingOptions
) -> Restored | None:
    choice = Choice(Candidate(note), ChoiceReason.ASKED_FOR) if note else None
    if conversation is not None:
        work = named_work(catalog, conversation, for_agent=options.for_agent)
        named = Conversations(work, is_unchosen=chosen_capture() is None)
        return _restored(catalog, choice, named, options, NAMED_CONVERSATION)
    caller = calling_conversation(catalog.workspace, EntryKind.RESTORING, for_agent=options.for_agent)
    choice = choice or choose_latest(catalog, caller and caller.key)
    overview = recent_work(catalog, choice and choice.chosen.checkpoint, for_agent=options.for_agent)
    options = options._replace(
        after_compaction=bool(caller and not note and of_kind(caller.entries, EntryKind.SUMMARY))
    )
    told = conversations_for(catalog, overview, choice, caller and caller.key, options)
    if choice or told.leading:
        return _restored(catalog, choice, told, options, ONLY_UNSAVED)
    if last := last_conversation(overview, told):
        return _restored(catalog, None, last, options, LAST_CONVERSATION)
    for problem in overview.problems:
        notify(problem)
    return None


def restore_chosen(
    catalog: Catalog, choice: Choice | None, conversations: Conversations, options: BriefingOptions
) -> Restored | None:
    """Brief on a checkpoint and on conversations that are already chosen. None if neither gives a task."""
    return _restored(catalog, choice, conversations, options, ONLY_UNSAVED) if choice or conversations.leading else None


def _restored(
    catalog: Catalog, choice: Choice | None, conversations: Conversations, options: BriefingOptions, reason: str
) -> Restored:
    """Brief on the checkpoint, or for this reason on a conversation alone. An autosave of bare facts adds its lines."""
    workspace, work = catalog.workspace, conversations.leading
    if choice is None:
        assert work
        present = Since() if work.is_elsewhere else present_state(workspace)
        parts = conversation_briefing(conversations, present, [], now(), options)
        return Restored(
            None, work.time, reason, parts, *briefing_text(parts, options), present, conversations, options.place
        )
    facts, note = _gather(catalog, choice, conversations.own, options), choice.chosen.checkpoint
    facts = facts._replace(conversations=conversations, is_cut_short=catalog.is_cut_short)
    if work and Flaw.AUTOSAVE in choice.chosen.flaws and not note.next_action:
        noted = [line.text for line in dated_lines(note)]
        parts = conversation_briefing(conversations, present_state(workspace), noted, now(), options)
        return restored_from(facts, parts, options)
    return restored_from(facts, note_briefing(facts, options), options)


def restored_from(facts: BriefingInput, parts: Briefing, options: BriefingOptions) -> Restored:
    """Print the briefing, and return it with the facts about its checkpoint."""
    when, (text, omitted) = facts.times[facts.checked.checkpoint.path], briefing_text(parts, options)
    return Restored(
        facts.checked,
        when,
        why_chosen(facts.choice),
        parts,
        text,
        omitted,
        facts.since,
        facts.conversations,
        options.place,
    )


def why_nothing(catalog: Catalog) -> str:
    """Say that there is no checkpoint, and whether another work tree has one, which may never have been committed."""
    elsewhere = [in_another_work_tree(each, now()) for each in newer_elsewhere(catalog, None)[:1]]
    return " ".join([NOTHING, *elsewhere, *([SEE_STATUS] if has_other_lines(catalog.workspace) else [])])


def _gather(catalog: Catalog, choice: Choice, conversation: str | None, options: BriefingOptions) -> BriefingInput:
    workspace, checkpoint = catalog.workspace, choice.chosen.checkpoint
    checked = check_and_record(workspace, checkpoint)
    autosave = _autosave(catalog, checkpoint, conversation if options.after_compaction else None)
    notes, companions = _working_notes(catalog, checked), _companion(catalog, checkpoint)
    passed_over = [candidate.checkpoint for candidate in choice.passed_over]
    times = {
        each.path: catalog.when(each)
        for each in (checkpoint, autosave, *notes, *companions, *passed_over, *choice.older, *choice.close)
        if each
    }
    happened = since(workspace, checkpoint)
    elsewhere = () if options.place else tuple(newer_elsewhere(catalog, checkpoint))
    belongs_to_another = (
        options.after_compaction
        and choice.why is not ChoiceReason.CONVERSATIONS_OWN
        and is_taken(workspace, checkpoint.path)
    )
    return BriefingInput(
        checked,
        choice,
        autosave,
        times,
        happened,
        elsewhere,
        tuple(notes),
        tuple(companions),
        belongs_to_another=belongs_to_another,
    )


def _working_notes(catalog: Catalog, checked: Checked) -> list[Checkpoint]:
    """Return the working notes that are newer than the checkpoint, and beside a thin one the buffer at any age."""
    saved, always = catalog.saved_at(checked.checkpoint), [WORKING_BUFFER] if is_thin(checked) else []
    notes = _readable(catalog, [path for path in WORKING_NOTES if path != checked.checkpoint.path])
    return [each for each in notes if each.path in always or catalog.when(each).timestamp() > saved + _ROUNDING]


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
    """Return the newest autosave that is newer than the checkpoint, or that has lines which nobody has saved.

    With a `conversation`, the autosaves of other conversations are passed over.
    """
    paths = [other.path for other in catalog.checkpoints]
    if checkpoint.path not in paths:
        return None
    later = [each for each in catalog.checkpoints[paths.index(checkpoint.path) + 1 :] if each in catalog.autosaves]
    later = [each for each, _ in unsaved_noted_lines(catalog) if each.path != checkpoint.path] + later
    branches = (None, checkpoint.branch, catalog.workspace.git.branch)
    autosaves = [other for other in reversed(later) if other.branch in branches]
    if conversation:
        own = [other for other in autosaves if other.header.conversation == conversation]
        autosaves = own + [other for other in autosaves if other.header.conversation is None]
    return autosaves[0] if autosaves else None
