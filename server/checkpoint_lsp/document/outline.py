"""What the readers of Markdown and of YAML gather, before it becomes a Checkpoint."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from .model import Item, Section
from .roles import Role
from .text import Span


class Passage(NamedTuple):
    """A line in which to look for references."""

    offset: int
    text: str
    role: Role | None
    code: bool = False
    excused: bool = False
    """Whether it stands under a label such as "Deleted" or "Files to create"."""


@dataclass
class OpenSection:
    """A Section while it is being read."""

    role: Role | None
    label: str
    label_span: Span
    end: int
    depth: int = 0
    inside: Role | None = None
    inline: bool = False
    items: list[Item] = field(default_factory=list)

    def finished(self) -> Section:
        span = Span(self.label_span.start, max(self.end, self.label_span.end))
        return Section(
            self.role, self.label, self.label_span, span, self.depth, self.inside, self.inline, tuple(self.items)
        )


@dataclass
class Outline:
    sections: list[OpenSection] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    labels: set[str] = field(default_factory=set)
    unticked: list[Item] = field(default_factory=list)
    title: Item | None = None

    def reword(self, change: Callable[[str], str]) -> None:
        """Change the text of every item. Their spans stay."""
        for section in self.sections:
            section.items = [item._replace(text=change(item.text)) for item in section.items]

    def fields(self, role: Role) -> list[Item]:
        """The values of a one-line field, those of the file's top level first."""
        sections = [section for section in self.sections if section.role is role and section.items]
        if role is not Role.BRANCH:
            sections = [section for section in sections if section.inside in _AROUND_FIELDS]
        sections.sort(key=lambda section: section.inside is not None)
        return [section.items[0] for section in sections]


_AROUND_FIELDS = (None, Role.FILES, Role.STATE, Role.STATUS, Role.SUMMARY, Role.TASK)
