"""Choosing "the latest checkpoint"."""

from functools import cache
from typing import NamedTuple

from ..document.model import Checkpoint
from .catalog import Catalog
from .check import check_text


class Choice(NamedTuple):
    checkpoint: Checkpoint
    reason: str
    passed_over: list[tuple[Checkpoint, str]]
    """Newer ones, each with why it lost."""
    others: list[Checkpoint]
    """Older live ones, newest first."""


def choose_latest(catalog: Catalog, conversation: str | None = None) -> Choice | None:
    workspace = catalog.workspace
    if likely := workspace.last_modified():  # while git lists the files, fill the rules' caches for the likely winner
        check_text(workspace, workspace.load(likely))
    live = [checkpoint for checkpoint in reversed(catalog.checkpoints) if not checkpoint.is_done]
    live = [
        checkpoint for checkpoint in live if not (checkpoint.is_autosave and _carries_done_work(catalog, checkpoint))
    ]
    by_path = {checkpoint.path: checkpoint for checkpoint in live}

    @cache
    def flaws(path: str) -> tuple[str, ...]:
        """In the order in which they count; empty where there is none."""
        checkpoint = by_path[path]
        is_incomplete = check_text(workspace, checkpoint).status == "incomplete"
        is_elsewhere = checkpoint.branch and workspace.git.branch not in (None, checkpoint.branch)
        is_foreign = checkpoint.header and checkpoint.header.conversation not in (None, conversation)
        return (
            "incomplete" if is_incomplete else "",
            f"on branch {checkpoint.branch}" if is_elsewhere else "",
            "an autosave" if checkpoint.is_autosave else "",
            "another conversation's" if conversation and is_foreign else "",
        )

    flawless = next((checkpoint for checkpoint in live if not any(flaws(checkpoint.path))), None)
    best = flawless or min(live, key=lambda checkpoint: [bool(flaw) for flaw in flaws(checkpoint.path)], default=None)
    if best is None:
        return None
    if own := by_path.get(_conversations_own(catalog, conversation, best) or ""):
        best, reason = own, "This conversation has been working from it."
    elif len(live) == 1:
        reason = "It is the only live checkpoint."
    elif best is flawless:
        reason = "It is the newest complete checkpoint" + (" for this branch." if workspace.git.branch else ".")
    else:
        reason = f"It is {', '.join(filter(None, flaws(best.path)))}, but there is no better one."
    at = next(number for number, checkpoint in enumerate(live) if checkpoint is best)
    passed_over = [(c, next(filter(None, flaws(c.path)), "not this conversation's")) for c in live[:at][:5]]
    return Choice(best, reason, passed_over, live[at + 1 :])


def carried_from(source: str) -> str:
    """How an autosave labels a next action that is not its own."""
    return f"Carried forward from {source}: "


def _carries_done_work(catalog: Catalog, autosave: Checkpoint) -> bool:
    def is_source(checkpoint: Checkpoint) -> bool:
        return (autosave.next_action or "").startswith(carried_from(checkpoint.name))

    sources = [*filter(is_source, catalog.checkpoints)] or [*filter(is_source, catalog.archived)]
    return bool(sources) and all(source.is_done for source in sources)


def _conversations_own(catalog: Catalog, conversation: str | None, best: Checkpoint) -> str | None:
    """What the conversation saved or restored. What it was only briefed with holds against others' saves alone."""
    store = catalog.workspace.store
    record = store.read("conversations", conversation) if conversation else None
    if record is None or record.get("own"):
        return record.get("path") if record else None
    is_taken = any(
        other.get("own") and other.get("path") == best.path for other in store.read_all("conversations").values()
    )
    return record.get("path") if is_taken else None
