"""The briefing that a conversation gets when it starts, or goes on after compaction."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

from ...actions.resume.restore import restore_chosen
from ...actions.select.catalog import Catalog
from ...actions.select.conversations import remember_briefed
from ...actions.select.latest import choose_latest, is_recent
from ...briefing.budget import one_line_redacted
from ...briefing.cautions import about_config
from ...briefing.fallback import NO_NOTE_YET, unchecked_note
from ...briefing.model import BriefingOptions
from ...clock import now
from ...conversations.append import drop_old_journals
from ...errors import Unreadable
from ...store.store import key_of
from ...text.format_time import age
from ...text.redaction import redact
from ...workspace.workspace import Workspace
from .events import HookEvent, SetFallback

_ON_REQUEST = "`checkpoint restore` prints it if it is wanted."


class _DatedBriefing(NamedTuple):
    when: datetime
    text: str


def brief(workspaces: list[Workspace], event: HookEvent, set_fallback: SetFallback) -> str:
    """Return the briefing of the root with the newest work, after a line on any mistake in a config."""
    problems = (each.config.problem for each in workspaces)
    notice = next((f"{about_config(problem)}\n\n" for problem in problems if problem), "")
    options = BriefingOptions(after_compaction=event.follows_compaction, reserved=len(notice.encode()))
    briefings = list[_DatedBriefing]()

    def with_notice(words: Callable[[], str]) -> None:
        set_fallback(lambda: notice + words())

    for workspace in workspaces:
        catalog = Catalog(workspace, stop_at_deadline=True)
        if briefing := _briefing_of(
            catalog, key_of(event.conversation), options, _ignore if briefings else with_notice
        ):
            briefings.append(briefing)
            with_notice(lambda: redact(max(briefings).text))
    drop_old_journals()
    return (notice + (max(briefings).text if briefings else "")).strip()


def _ignore(words: Callable[[], str]) -> None:
    """Set no fallback, since another root's whole briefing is ready."""


def _unparsed_note(catalog: Catalog) -> str:
    for path in catalog.at_root[:1]:
        with suppress(Unreadable):
            return unchecked_note(path, catalog.workspace.read(path).text)
    return NO_NOTE_YET


def _briefing_of(
    catalog: Catalog, conversation: str | None, options: BriefingOptions, set_fallback: SetFallback
) -> _DatedBriefing | None:
    set_fallback(partial(_unparsed_note, catalog))
    choice, old = choose_latest(catalog, conversation), None
    if choice and not is_recent(when := catalog.when(choice.chosen.checkpoint)):
        saved = f"An old checkpoint, {choice.chosen.checkpoint.path}, was saved {age(when, now())}."
        choice, old = None, _DatedBriefing(when, one_line_redacted(f"{saved} {_ON_REQUEST}"))
    if choice:
        note = choice.chosen.checkpoint
        set_fallback(partial(unchecked_note, note.path, note.source.text, note.next_action))
    elif catalog.is_cut_short:
        old = old or _DatedBriefing(datetime.fromtimestamp(0, UTC), NO_NOTE_YET)
    result = restore_chosen(catalog, choice, conversation, options)
    if conversation:
        remember_briefed(catalog.workspace, conversation, choice.chosen.checkpoint if choice else None)
    if result is None:
        return old
    newest = max([result.when, *(work.time for work in result.unsaved)])
    if not is_recent(newest):
        return old or _DatedBriefing(
            newest, f"A conversation left unsaved work here {age(newest, now())}. {_ON_REQUEST}"
        )
    return _DatedBriefing(newest, f"{result.briefing}\n{old.text}" if old else result.briefing)
