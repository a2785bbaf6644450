"""Building a briefing from the facts: which sections it has, and in what order. A new section is added here."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from ..note.model import Checkpoint
from ..note.parser.dated_lines import dated_lines
from ..note.roles import Role
from ..text.format_time import age
from ..text.redaction import truncate
from .cautions import about_choice, about_encoding, about_git
from .choice import in_another_work_tree, why_chosen, why_found, why_passed_over
from .conventions import convention_sections
from .model import BriefingInput, BriefingOptions, ChoiceReason, Since, Unsaved
from .parts import Briefing, BriefingSection, FindingList, ListItem, MainNote, Quote, RelatedNote, Sentence
from .since import in_the_repository, since_then
from .task_and_action import from_journal, from_note
from .unsaved import unsaved_work
from .verdicts import urgent_findings


def note_briefing(facts: BriefingInput, options: BriefingOptions) -> Briefing:
    """Build the briefing of a note: what is next, what is no longer true, and then the note itself."""
    checked, checkpoint, task_and_action = facts.checked, facts.checked.checkpoint, from_note(facts, options)
    has_task = bool(task_and_action.journal_task)
    return Briefing(
        title=checkpoint.name,
        opening=[
            *about_choice(facts),
            *about_git(facts.since),
            *about_encoding(checkpoint),
            *_newest_entry(checkpoint),
        ],
        task_and_action=task_and_action,
        before_note=[
            _warnings(facts),
            since_then(checked, facts.since, full=options.full),
            unsaved_work(facts.unsaved, checked.now, options, has_note=True, has_task=has_task),
            *_from_autosave(facts),
            *convention_sections(checked),
        ],
        note=_main_note(facts),
        now=checked.now,
        after_note=[_other_checkpoints(facts)],
    )


def journal_briefing(
    unsaved: Sequence[Unsaved], since: Since, noted: Sequence[str], now: datetime, options: BriefingOptions
) -> Briefing:
    """Build the briefing of work that no note covers. `noted` are the lines that `note` left in an autosave."""
    task_and_action, branch = from_journal(unsaved, options), f" on {since.branch}" if since.branch else ""
    return Briefing(
        title="unsaved work",
        opening=[Sentence(f"No note covers this work{branch}. It is from the journal.", "quiet"), *about_git(since)],
        task_and_action=task_and_action,
        before_note=[
            in_the_repository(since, now),
            unsaved_work(unsaved, now, options, has_note=False, has_task=bool(task_and_action.journal_task)),
            BriefingSection("Noted", [Quote(line) for line in noted], lines_per_turn=2),
        ],
        note=None,
        now=now,
    )


def _main_note(facts: BriefingInput) -> MainNote:
    checkpoint = facts.checked.checkpoint
    return MainNote(
        checked=facts.checked,
        saved=f"{'Autosaved' if checkpoint.is_autosave else 'Saved'} {_age(facts, checkpoint)}",
        why_found=f"It was found {why_found(checkpoint.found)}." if checkpoint.found else "",
        why_chosen=why_chosen(facts.choice),
        is_from_history=facts.choice.why is ChoiceReason.FROM_HISTORY,
        related=[
            RelatedNote(f"From {each.path[-60:]} ({_age(facts, each)})", each, number < len(facts.working_notes))
            for number, each in enumerate(facts.working_notes + facts.companions)
        ],
    )


def _newest_entry(checkpoint: Checkpoint) -> Iterator[Sentence]:
    if entry := checkpoint.newest_entry:
        line = checkpoint.source.line_number(entry.span.start)
        yield Sentence(f'It is a running log. The newest entry is "{truncate(entry.title, 60)}", at line {line}.')


def _warnings(facts: BriefingInput) -> BriefingSection:
    elsewhere = [ListItem(in_another_work_tree(each, facts.checked.now)) for each in facts.elsewhere]
    findings = FindingList(facts.checked, urgent_findings(facts.checked))
    return BriefingSection("Warnings", [*elsewhere[:1], findings, *elsewhere[1:]], lines_per_turn=3)


def _from_autosave(facts: BriefingInput) -> Iterator[BriefingSection]:
    """Yield an autosave's lines. Its facts are left out where the journal or the note has newer ones."""
    autosave, checkpoint = facts.autosave, facts.checked.checkpoint
    if autosave is None:
        return
    is_newer = facts.times[autosave.path] >= facts.times[checkpoint.path]
    items = list(dated_lines(autosave))
    if is_newer and not any(work.files for work in facts.unsaved):
        items = list(dict.fromkeys([*items, *autosave.items(Role.BLOCKERS), *autosave.items(Role.FILES)]))
    if is_newer and autosave.header.carried_from != checkpoint.name:
        items = [*autosave.steps[:1], *items]
    title = f"From {'a newer' if is_newer else 'an earlier'} autosave ({_age(facts, autosave)})"
    yield BriefingSection(title, [Quote(item.text, is_item=True) for item in items if item.is_filled])


def _other_checkpoints(facts: BriefingInput) -> BriefingSection:
    newer = [
        f"{_name_and_age(facts, each.checkpoint)}, passed over: {why_passed_over(each, facts.choice)}"
        for each in facts.choice.passed_over
        if each.checkpoint is not facts.autosave
    ]
    older = [_name_and_age(facts, each) for each in facts.choice.older if not each.is_autosave]
    return BriefingSection("Other live checkpoints", [ListItem(line) for line in newer + older])


def _name_and_age(facts: BriefingInput, checkpoint: Checkpoint) -> str:
    return f"{checkpoint.path if checkpoint.found else checkpoint.name}, {_age(facts, checkpoint)}"


def _age(facts: BriefingInput, checkpoint: Checkpoint) -> str:
    return age(facts.times[checkpoint.path], facts.checked.now)
