"""Building a briefing from the facts: which sections it has, and in what order. A new section is added here."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime

from ..analysis.findings import Finding
from ..conversations.users_words import CARRY_ON, FINISHED, GO_AHEAD, GO_ON, MIND_THE_NEWS, ONLY_AT_THE_START
from ..note.commit import Commit
from ..note.dialects import Dialect
from ..note.model import Checkpoint
from ..note.parser.dated_lines import dated_lines
from ..note.roles import Role
from ..rules.overlaps import overlap
from ..rules.review_lines import is_in_doubt
from ..text.display import join_first, plural
from ..text.format_time import age
from ..text.redaction import truncate
from .cautions import about_choice, about_conversations, about_encoding, about_git, about_other_place
from .choice import in_another_work_tree, newer_elsewhere, why_chosen, why_found, why_passed_over
from .conventions import convention_sections
from .conversation import conversation_sections
from .model import BriefingInput, BriefingOptions, ChoiceReason, Conversations, Flaw, Since
from .offers import SAVE_BEFORE_DELEGATING, offer_for_doubts
from .parts import (
    Briefing,
    BriefingSection,
    Caution,
    CommitList,
    FindingList,
    ListItem,
    MainNote,
    Part,
    Quote,
    RelatedNote,
    Sentence,
    TaskAndAction,
)
from .since import in_the_repository, since_then
from .task_and_action import from_note
from .unsaved import about_conversation, about_place, other_work
from .verdicts import urgent_findings

_MAX_NEW_COMMITS = 10
_MAX_OVERLAPS = 3


def note_briefing(facts: BriefingInput, options: BriefingOptions) -> Briefing:
    """Build the briefing of a note: what is next, what is no longer true, and then the note itself.

    If a conversation leads, its sections come before all that.
    """
    checked, checkpoint, conversations = facts.checked, facts.checked.checkpoint, facts.conversations
    since = facts.since._replace(last_test=None) if conversations.leading else facts.since
    leading = from_note(checked)
    told = TaskAndAction([], []) if conversations.leading else leading
    happened = since_then(checked, _without_files_of(conversations, since), told.commits, full=options.full)
    of_note = Briefing(
        title=checkpoint.name,
        opening=[*about_choice(facts), *about_git(since), *about_encoding(checkpoint), *_newest_entry(checkpoint)],
        task_and_action=leading,
        before_note=[
            _warnings(facts, told.findings),
            happened._replace(if_empty="") if options.place else happened,
            other_work(conversations, checked.now, options),
            *_from_autosave(facts),
            *convention_sections(checked),
        ],
        note=_main_note(facts, options),
        now=checked.now,
        closing=_closing(options, is_finished=checkpoint.is_done and not conversations.leading),
        after_note=[_other_checkpoints(facts)],
        offers=list(_offers(facts, options)),
    )
    return _with_conversations(of_note, conversations, options, _saved_step(facts))


def conversation_briefing(
    conversations: Conversations, since: Since, noted: Sequence[str], now: datetime, options: BriefingOptions
) -> Briefing:
    """Build the briefing of work that no note covers. `noted` are the lines that `note` left in an autosave."""
    sections = [
        BriefingSection("Warnings", _overlaps(since)),
        BriefingSection("Noted", [Quote(line) for line in noted], lines_per_turn=2),
        in_the_repository(_without_files_of(conversations, since), now),
        other_work(conversations, now, options),
    ]
    briefing = Briefing("", list(about_git(since)), TaskAndAction([], []), sections, None, now, _closing(options))
    return _with_conversations(briefing, conversations, options)


def news_briefing(commits: Sequence[Commit], conversations: Conversations, now: datetime) -> Briefing:
    """Build what a resumed conversation is told: the commits and the other conversations since it was last active."""
    listed = [CommitList(plural(len(commits), "commit"), commits, commits[:_MAX_NEW_COMMITS], len(commits))]
    others = other_work(conversations, now, BriefingOptions(after_compaction=True))
    sections = [BriefingSection("Since this conversation was last active", listed if commits else []), others]
    return Briefing("what is new", [], TaskAndAction([], []), sections, None, now, MIND_THE_NEWS)


def _saved_step(facts: BriefingInput) -> str:
    """Return the note's next action, if the leading conversation has saved it since its last request."""
    checkpoint, work = facts.checked.checkpoint, facts.conversations.leading
    if not (work and work.digest.task and facts.choice.why is ChoiceReason.CONVERSATIONS_OWN):
        return ""
    is_newer = facts.times[checkpoint.path].timestamp() >= int(work.digest.task[-1].time)
    return checkpoint.next_action or "" if is_newer else ""


def _with_conversations(
    briefing: Briefing, conversations: Conversations, options: BriefingOptions, saved_step: str = ""
) -> Briefing:
    opening = [*about_other_place(options.place), *briefing.opening, *about_conversations(conversations, options)]
    work = conversations.leading
    if work is None:
        return briefing._replace(opening=opening)
    is_own = work.conversation.key == conversations.own
    about = "It is this conversation's own record." if is_own else about_conversation(work, briefing.now)
    about += "" if work.is_unfinished or is_own else " It left nothing unfinished."
    all_of_it = f"`checkpoint restore --conversation {work.conversation.short_id} --full` gives every message whole."
    lines: list[Part] = [Sentence(about, "quiet"), *map(Caution, about_place(work))]
    lines += [Sentence("", advice=all_of_it)] if work.has_words and not options.full else []
    return briefing._replace(
        title="unsaved work" if work.is_unfinished or is_own else "the last conversation",
        opening=[*lines, *opening],
        conversation=conversation_sections(work, options, is_own=is_own, saved_step=saved_step),
    )


def _without_files_of(conversations: Conversations, since: Since) -> Since:
    """Return the facts without the uncommitted files that the leading conversation's section names."""
    named = set(conversations.leading.unsaved_paths) if conversations.leading else set()
    others = tuple(path for path in since.uncommitted if path not in named)
    return since._replace(uncommitted=others, are_others=len(others) < len(since.uncommitted))


def _closing(options: BriefingOptions, *, is_finished: bool = False) -> str:
    ask = FINISHED if is_finished else GO_AHEAD
    if options.is_repeated:
        return f"{ONLY_AT_THE_START} {ask}"
    return CARRY_ON if options.after_compaction else GO_ON if options.goes_on else ask


def _offers(facts: BriefingInput, options: BriefingOptions) -> Iterator[str]:
    """Yield what the agent could do for the note, if that is a file of this work tree that someone wrote."""
    checked = facts.checked
    can_settle = not (options.place or checked.checkpoint.is_autosave or facts.choice.why is ChoiceReason.FROM_HISTORY)
    if can_settle and is_in_doubt(checked):
        yield offer_for_doubts(checked.checkpoint)
    if can_settle and options.for_agent and checked.checkpoint.dialect is Dialect.TEAM:
        yield SAVE_BEFORE_DELEGATING


def _main_note(facts: BriefingInput, options: BriefingOptions) -> MainNote:
    checkpoint, is_from_history = facts.checked.checkpoint, facts.choice.why is ChoiceReason.FROM_HISTORY
    return MainNote(
        checked=facts.checked,
        saved=f"{'Autosaved' if checkpoint.is_autosave else 'Saved'} {_age(facts, checkpoint)}",
        why_found=f"It was found {why_found(checkpoint.found)}." if checkpoint.found else "",
        why_chosen=why_chosen(facts.choice),
        is_from_history=is_from_history,
        is_from_file=not (is_from_history or (options.place and not options.place.work_tree)),
        related=[
            RelatedNote(f"From {each.path[-60:]} ({_age(facts, each)})", each, number < len(facts.working_notes))
            for number, each in enumerate(facts.working_notes + facts.companions)
        ],
    )


def _newest_entry(checkpoint: Checkpoint) -> Iterator[Sentence]:
    if entry := checkpoint.newest_entry:
        line = checkpoint.source.line_number(entry.span.start)
        yield Sentence(f'It is a running log. The newest entry is "{truncate(entry.title, 60)}", at line {line}.')


def _warnings(facts: BriefingInput, given: Collection[Finding]) -> BriefingSection:
    now = facts.checked.now
    elsewhere = [ListItem(in_another_work_tree(each, now), newer_elsewhere(each, now)) for each in facts.elsewhere]
    urgent = [each for each in urgent_findings(facts.checked) if each not in given]
    findings = FindingList(facts.checked, urgent, facts.since)
    reported = {each.span for each in findings.findings if each.rule == overlap.name}
    marked = {claim.asserts for claim, _, _ in facts.checked.verdicts.elsewhere if claim.span in reported}
    parts = [*_overlaps(facts.since, marked), *elsewhere[:1], findings, *elsewhere[1:]]
    return BriefingSection("Warnings", parts, lines_per_turn=3)


def _overlaps(since: Since, marked: Collection[str] = ()) -> list[Part]:
    """Return a line for each work tree that has changed the same files, without those that a finding names."""
    shared = [(each, [path for path in each.paths if path not in marked]) for each in since.overlaps]
    shared = [(each, paths) for each, paths in shared if paths]
    items: list[Part] = [
        ListItem(
            f"The work tree {each.label} ({each.root}) has also changed {join_first(paths)}.",
            f"The work tree `{each.label}` has also changed {join_first(paths)}.",
        )
        for each, paths in shared[:_MAX_OVERLAPS]
    ]
    if more := len(shared[_MAX_OVERLAPS:]):
        overlaps = f"shows the overlaps with {plural(more, 'more work tree')}."
        items.append(ListItem(f"`checkpoint status` {overlaps}", f"The side bar {overlaps}"))
    return items


def _from_autosave(facts: BriefingInput) -> Iterator[BriefingSection]:
    """Yield an autosave's lines. Its facts are left out where the journal or the note has newer ones."""
    autosave, checkpoint = facts.autosave, facts.checked.checkpoint
    if autosave is None:
        return
    is_newer = facts.times[autosave.path] >= facts.times[checkpoint.path]
    items = list(dated_lines(autosave))
    if is_newer and not any(work.files for work in facts.conversations.all):
        items = list(dict.fromkeys([*items, *autosave.items(Role.BLOCKERS), *autosave.items(Role.FILES)]))
    if is_newer and autosave.header.carried_from != checkpoint.name:
        items = [*autosave.steps[:1], *items]
    title = f"From {'a newer' if is_newer else 'an earlier'} autosave ({_age(facts, autosave)})"
    yield BriefingSection(title, [Quote(item.text, is_item=True) for item in items if item.is_filled])


def _other_checkpoints(facts: BriefingInput) -> BriefingSection:
    newer = [
        f"{_name_and_age(facts, each.checkpoint)}, passed over: {why_passed_over(each, facts.choice)}"
        for each in facts.choice.passed_over
        if each.checkpoint not in facts.choice.close
    ]
    older = [_name_and_age(facts, each) for each in facts.choice.older if each not in facts.choice.close]
    has_merged = any(Flaw.MERGED in each.flaws and not each.checkpoint.found for each in facts.choice.passed_over)
    offer = [Sentence("", advice="`checkpoint done --merged` closes those of merged branches.")] if has_merged else []
    return BriefingSection("Other live checkpoints", [*map(ListItem, newer + older), *offer])


def _name_and_age(facts: BriefingInput, checkpoint: Checkpoint) -> str:
    """Return what `restore` takes for this checkpoint, and its age. That is the path where a name is ambiguous."""
    choice = facts.choice
    shown = [choice.chosen.checkpoint, *(each.checkpoint for each in choice.passed_over), *choice.older]
    has_namesake = any(each.name == checkpoint.name and each.path != checkpoint.path for each in shown)
    return f"{checkpoint.path if checkpoint.found or has_namesake else checkpoint.name}, {_age(facts, checkpoint)}"


def _age(facts: BriefingInput, checkpoint: Checkpoint) -> str:
    return age(facts.times[checkpoint.path], facts.checked.now)
