"""The parts of a briefing that quote the checkpoint and its parents."""

import re
from collections.abc import Iterable, Iterator

from ..claims.parent import PARENT
from ..document import plan
from ..document.model import Checkpoint, Item, ItemKind
from ..document.roles import Role
from ..rules.content import unconfirmed_items
from ..rules.model import Checked
from .budget import Part, plain, quote

_MOST_ITEMS = 100


def quoted_parts(checked: Checked) -> Iterator[Part]:
    checkpoint = checked.checkpoint
    parents = [parent for verdict in PARENT.among(checked.verdicts) for parent in verdict.evidence.parents]
    stack = [*reversed(parents), checkpoint]
    yield Part("Ask the user first", [quote(f"- {_question(item)}") for item in unconfirmed_items(checkpoint)[:3]])
    for title, items in _work(checkpoint):
        yield Part(title, _quoted(checked, items))
    for title, role in (("Decisions", Role.DECISIONS), ("Tried, and failed", Role.TRIED)):
        yield Part(title, _quoted(checked, checkpoint.items(role)) + _inherited(stack, role))
    for title, items in _background(checkpoint):
        yield Part(title, _quoted(checked, items))
    if ids := plan.issue_ids(checkpoint):
        yield Part("Issues to look up", [quote(", ".join(ids))])
    if parents:
        yield Part("Stack", [plain(" → ".join(each.name for each in stack))])


def _work(checkpoint: Checkpoint) -> Iterator[tuple[str, Iterable[Item]]]:
    yield "Phase", checkpoint.items(Role.PHASE)
    yield "In progress", checkpoint.items(Role.NOW)
    yield "Progress", checkpoint.items(Role.PROGRESS)
    yield "Blockers", checkpoint.items(Role.BLOCKERS)
    yield "Pending approvals", map(_whole_row, plan.approvals(checkpoint))
    yield "Open fork points", plan.open_forks(checkpoint)
    yield "Later steps", [item for item in checkpoint.steps[len(checkpoint.first_step) :] if not item.cells]
    listed = checkpoint.steps[:_MOST_ITEMS]
    unblocked = [task.item for task in plan.unblocked(checkpoint) if task.item.cells or task.item not in listed]
    yield "Unblocked remaining work", map(_whole_row, unblocked)


def _background(checkpoint: Checkpoint) -> Iterator[tuple[str, Iterable[Item]]]:
    yield "Constraints", checkpoint.items(Role.CONSTRAINTS)
    yield "Open questions", [item for item in checkpoint.items(Role.QUESTIONS) if "UNCONFIRMED" not in item.text]
    yield "Files and context", [item for item in checkpoint.items(Role.FILES) if item.kind is not ItemKind.CODE]


def _quoted(checked: Checked, items: Iterable[Item]) -> list[str]:
    stale = [finding.span.start for finding in checked.findings if finding.about_staleness]
    lines = []
    for item in [item for item in items if item.is_filled][:_MOST_ITEMS]:
        mark = "[STALE] " if any(item.span.start <= at < item.span.end for at in stale) else ""
        box = "[ ] " if item.checked is False else ""
        lines.append(quote(f"- {mark}{box}{item.text}"))
    return lines


def _inherited(stack: list[Checkpoint], role: Role) -> list[str]:
    """What only the parents say, each from the nearest one that does."""
    nearest = {text: each for each in stack for text in each.texts(role)[:50]}
    return [quote(f"- {text} (from {each.name})") for text, each in nearest.items() if each is not stack[-1]]


def _question(item: Item) -> str:
    doubted = re.sub(r"[`*(\[]*UNCONFIRMED[`*)\]:]*", "", item.text).strip(" :-—")
    return doubted if doubted.endswith(("?", "？")) else f"Can you confirm this: {doubted.rstrip('.')}?"


def _whole_row(item: Item) -> Item:
    details = [f"{column}: {value}" for column, value in item.cells if value and value not in item.text]
    return item._replace(text=f"{item.text} ({', '.join(details)})") if details else item
