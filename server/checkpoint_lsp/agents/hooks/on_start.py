"""The briefing that a conversation gets when it starts, or goes on after compaction."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...actions.conversations.overview import recent_work
from ...actions.resume.leading import conversations_for
from ...actions.resume.news import is_new_to, news
from ...actions.resume.restore import restore_chosen
from ...actions.select.catalog import Catalog
from ...actions.select.conversations import conversation_of, remember, remember_briefed
from ...actions.select.latest import choose_latest, is_recent
from ...briefing.budget import one_line_redacted
from ...briefing.cautions import about_config
from ...briefing.choice import only_merged
from ...briefing.fallback import NO_NOTE_YET, unchecked_note
from ...briefing.model import BriefingOptions, Choice, Conversations, Flaw
from ...briefing.offers import SAVE_BEFORE_DELEGATING, advice_after_compactions
from ...clock import now
from ...conversations.append import drop_old_journals, record
from ...conversations.entries import Entry, EntryKind
from ...errors import Unreadable
from ...note.dialects import Dialect
from ...store.store import key_of
from ...text.format_time import age
from ...text.redaction import redact
from ...workspace.workspace import Workspace
from .events import HookEvent, SetFallback
from .observe import journal_of

_TOO_MANY_COMPACTIONS = 3
_ON_REQUEST = "`checkpoint restore` prints it if it is wanted."


class _DatedBriefing(NamedTuple):
    when: datetime
    text: str


def brief(workspaces: list[Workspace], event: HookEvent, set_fallback: SetFallback) -> str:
    """Return the briefing of the root with the newest work, after a line on any mistake in a config."""
    problems = (each.config.problem for each in workspaces)
    notice = next((f"{about_config(problem)}\n\n" for problem in problems if problem), "")
    notice += max(_count_compaction(each, event) for each in workspaces)
    options = BriefingOptions(
        after_compaction=event.follows_compaction,
        reserved=len(notice.encode()),
        for_agent=True,
        is_repeated=event.host.repeats_start_text and not (event.follows_compaction or event.is_first_prompt),
    )
    briefings = list[_DatedBriefing]()

    def with_notice(words: Callable[[], str]) -> None:
        set_fallback(lambda: notice + words())

    for workspace in workspaces:
        catalog = Catalog(workspace.standing_in(Path(event.folder)), stop_at_deadline=True)
        if briefing := _briefing_of(catalog, event, options, _ignore if briefings else with_notice):
            briefings.append(briefing)
            with_notice(lambda: redact(max(briefings).text))
    drop_old_journals()
    return (notice + (max(briefings).text if briefings else _without_briefing(workspaces, event))).strip()


def _without_briefing(workspaces: list[Workspace], event: HookEvent) -> str:
    """Return the reminder that a team checkpoint's briefing would give, if the config asks for such checkpoints."""
    is_wanted = any(each.config.dialect is Dialect.TEAM for each in workspaces)
    return SAVE_BEFORE_DELEGATING if is_wanted and not event.is_resumed else ""


def _count_compaction(workspace: Workspace, event: HookEvent) -> str:
    """Count a compaction. From the third on, return the `ledger` convention's advice where a ledger is kept."""
    key = key_of(event.conversation)
    if not (key and event.follows_compaction):
        return ""
    record = conversation_of(workspace, key)
    remember(workspace, key, compactions=(count := (record.compactions or 0) + 1))
    if count < _TOO_MANY_COMPACTIONS:
        return ""
    is_kept = workspace.config.ledger_enabled or (record.path and workspace.load(record.path).dialect is Dialect.LEDGER)
    return f"{advice_after_compactions(count)}\n\n" if is_kept else ""


def _ignore(words: Callable[[], str]) -> None:
    """Set no fallback, since another root's whole briefing is ready."""


def _unparsed_note(catalog: Catalog) -> str:
    for path in catalog.at_root[:1]:
        with suppress(Unreadable):
            return unchecked_note(path, catalog.workspace.read(path).text)
    return NO_NOTE_YET


def _briefing_of(
    catalog: Catalog, event: HookEvent, options: BriefingOptions, set_fallback: SetFallback
) -> _DatedBriefing | None:
    set_fallback(partial(_unparsed_note, catalog))
    own = key_of(event.conversation)
    choice, old = choose_latest(catalog, own), None
    if choice and (old := _only_named(catalog, choice)):
        choice = None
        options = options._replace(reserved=options.reserved + len(old.text.encode()) + 1)
    note = choice.chosen.checkpoint if choice else None
    if note:
        set_fallback(partial(unchecked_note, note.path, note.source.text, note.next_action))
    elif catalog.is_cut_short:
        old = old or _DatedBriefing(datetime.fromtimestamp(0, UTC), NO_NOTE_YET)
    overview = recent_work(catalog, note, for_agent=True, own=own)
    told = conversations_for(catalog, overview, choice, own, options)
    if own and event.is_resumed and not (choice and is_new_to(catalog, choice, overview, own)):
        text = news(catalog, overview, told, options)
        remember_briefed(catalog.workspace, own, note, has_text=bool(text))
        return _DatedBriefing(now(), text) if text else None
    told = told._replace(leading=None, others=tuple(told.all)) if event.is_resumed else _without_old(told)
    result = restore_chosen(catalog, choice, told, options)
    if own:
        remember_briefed(catalog.workspace, own, note, has_text=bool(result))
    if result is None:
        return old or _pointer(told, overview.problems)
    if told.leading and told.leading.conversation.key != own:
        briefed = Entry(EntryKind.BRIEFED, id=told.leading.conversation.short_id)
        record(catalog.workspace.store, journal_of(event), event.host.name, [briefed])
    newest = max([result.when, *(work.time for work in told.all)])
    return _DatedBriefing(newest, f"{result.briefing}\n{old.text}" if old else result.briefing)


def _only_named(catalog: Catalog, choice: Choice) -> _DatedBriefing | None:
    """Return one line in place of the briefing, for a note that is merged or too old to be offered unasked."""
    note, when = choice.chosen.checkpoint, catalog.when(choice.chosen.checkpoint)
    if Flaw.MERGED in choice.chosen.flaws:
        return _DatedBriefing(when, only_merged(note))
    saved = f"An old checkpoint, {note.path}, was saved {age(when, now())}."
    is_in_use = is_recent(when) or _was_settled_recently(catalog, note.path)
    return None if is_in_use else _DatedBriefing(when, one_line_redacted(f"{saved} {_ON_REQUEST}"))


def _was_settled_recently(catalog: Catalog, path: str) -> bool:
    """Whether a plan is still being worked through, although settling leaves its date alone."""
    state = catalog.workspace.store.state()
    return state.settled_path == path and is_recent(datetime.fromtimestamp(state.settled or 0, UTC))


def _without_old(told: Conversations) -> Conversations:
    """Keep a conversation that is too old to be offered unasked from leading."""
    is_old = told.leading and not is_recent(told.leading.time)
    return told._replace(leading=None, others=tuple(told.all)) if is_old else told


def _pointer(told: Conversations, problems: list[str]) -> _DatedBriefing | None:
    """Return one line on work that is old or on another branch, or on a transcript that could not be read."""
    if not told.others or (told.own and told.others[0].conversation.key == told.own):
        return _DatedBriefing(datetime.fromtimestamp(0, UTC), one_line_redacted(problems[0])) if problems else None
    work = told.others[0]
    place = f"on the branch {work.other_branch}" if work.other_branch else "here"
    line = f"A conversation left unsaved work {place} {age(work.time, now())}. {_ON_REQUEST}"
    return _DatedBriefing(work.time, one_line_redacted(line))
