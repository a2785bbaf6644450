"""What a conversation is told when it starts, or goes on after compaction."""

from datetime import datetime
from typing import NamedTuple

from ..actions.capture import drop_old_journals
from ..actions.catalog import Catalog
from ..actions.check import now
from ..actions.conversations import remember_briefed
from ..actions.latest import choose_latest, is_recent
from ..actions.restore import restore_chosen
from ..briefing.budget import plain
from ..briefing.model import Delivery
from ..document.times import age
from ..store.store import key_of
from ..workspace.view import Workspace
from .events import Event

_ON_REQUEST = "`checkpoint restore` prints it if it is wanted."


class _Offer(NamedTuple):
    when: datetime
    text: str


def brief(workspaces: list[Workspace], event: Event) -> str:
    """Of several roots, from the one with the newest work."""
    drop_old_journals()
    delivery = Delivery(after_compaction=event.follows_compaction)
    offers = [_offer(Catalog(workspace), key_of(event.conversation), delivery) for workspace in workspaces]
    return max(filter(None, offers)).text if any(offers) else ""


def _offer(catalog: Catalog, conversation: str | None, delivery: Delivery) -> _Offer | None:
    choice, old = choose_latest(catalog, conversation), None
    if choice and not is_recent(when := catalog.when(choice.chosen.checkpoint)):
        saved = f"An old checkpoint, {choice.chosen.checkpoint.path}, was saved {age(when, now())}."
        choice, old = None, _Offer(when, plain(f"{saved} {_ON_REQUEST}"))
    result = restore_chosen(catalog, choice, conversation, delivery)
    if conversation:
        remember_briefed(catalog.workspace, conversation, choice.chosen.checkpoint if choice else None)
    if result is None:
        return old
    newest = max([result.when, *(work.time for work in result.unsaved)])
    if not is_recent(newest):
        return old or _Offer(newest, f"A conversation left unsaved work here {age(newest, now())}. {_ON_REQUEST}")
    return _Offer(newest, f"{result.briefing}\n{old.text}" if old else result.briefing)
