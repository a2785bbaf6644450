"""A note's lines as `review` lists them and `settle` takes them: each item with its kind."""

from enum import StrEnum, auto
from typing import NamedTuple

from .model import Checkpoint, Item, ItemKind, Section
from .parser.steps import items_under, open_items
from .roles import Role


class LineKind(StrEnum):
    """What a line is to whoever goes on with the work. The values are public."""

    STEP = auto()
    BLOCKER = auto()
    QUESTION = auto()
    CLAIM = auto()
    """Any line that is none of the others, which includes those that are finished."""


class NoteLine(NamedTuple):
    item: Item
    kind: LineKind
    section: Section | None = None
    """None for a step within a sentence or a prompt."""

    @property
    def is_open(self) -> bool:
        """Whether it is a step, a blocker or a question that still stands."""
        return self.kind is not LineKind.CLAIM

    @property
    def is_introduction(self) -> bool:
        """Whether it only introduces a list, as "To do:" does."""
        return self.item.kind is ItemKind.LEAD and not self.item.is_listed and self.item.depth >= 0

    @property
    def children(self) -> tuple[Item, ...]:
        """The items that stand under it."""
        return items_under(self.section.items, self.item) if self.section else ()


def lines_of(checkpoint: Checkpoint) -> list[NoteLine]:
    """Return every item that says something, in the author's order, without the lines of code."""
    kinds = {} if checkpoint.is_instructions else _open_kinds(checkpoint)
    lines = {item.span: NoteLine(item, kinds[item.span.start]) for item in checkpoint.open_work}
    for section in checkpoint.sections:
        for item in section.items:
            if item.kind is not ItemKind.CODE and item.is_filled:
                lines[item.span] = NoteLine(item, kinds.get(item.span.start, LineKind.CLAIM), section)
    return [lines[span] for span in sorted(lines)]


def _open_kinds(checkpoint: Checkpoint) -> dict[int, LineKind]:
    """Return the kind of each open item, by its start. The work that is under way counts among the steps."""
    kinds = dict.fromkeys((item.span.start for item in checkpoint.open_work), LineKind.STEP)
    kinds |= {item.span.start: LineKind.BLOCKER for item in checkpoint.items(Role.BLOCKERS) if item.span.start in kinds}
    for role, kind in (
        (Role.NOW, LineKind.STEP),
        (Role.QUESTIONS, LineKind.QUESTION),
        (Role.APPROVALS, LineKind.QUESTION),
    ):
        for section in checkpoint.of_role(role):
            if not any(entry.span.covers(section.span.start) for entry in checkpoint.older_entries):
                items = [each for each in open_items(section.items) if role is not Role.APPROVALS or each.cells]
                kinds |= dict.fromkeys((item.span.start for item in items), kind)
    return kinds
