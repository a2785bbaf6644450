"""What the readers of Markdown and of YAML gather, before it becomes a Checkpoint."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...text.source import Span
from ..model import Item, Section
from ..roles import Role


class Passage(NamedTuple):
    """A line in which to search for references."""

    offset: int
    text: str
    role: Role | None
    code: bool = False
    excused: bool = False
    """Whether it stands under a label such as "Deleted" or "Files to create"."""
    offsets: tuple[int, ...] = ()
    """Where each character stands after `offset`, if escapes make the written text longer."""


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

    @property
    def span(self) -> Span:
        return Span(self.label_span.start, max(self.end, self.label_span.end))

    def finished(self) -> Section:
        return Section(
            self.role, self.label, self.label_span, self.span, self.depth, self.inside, self.inline, tuple(self.items)
        )


@dataclass
class Outline:
    """The sections, lines and labels of a note, or of a part of one."""

    sections: list[OpenSection] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    labels: set[str] = field(default_factory=set)
    unticked: list[Item] = field(default_factory=list)
    title: Item | None = None

    def map_texts(self, change: Callable[[str], str]) -> None:
        """Change the text of every item. Their spans stay."""
        for section in self.sections:
            section.items = [
                item if (new := change(item.text)) == item.text else item._replace(text=new) for item in section.items
            ]

    def fields(self, role: Role) -> list[Item]:
        """Return the values of a one-line field, those of the file's top level first."""
        sections = [section for section in self.sections if section.role is role and section.items]
        if role is not Role.BRANCH:
            sections = [section for section in sections if section.inside in _AROUND_FIELDS]
        sections.sort(key=lambda section: section.inside is not None)
        return [section.items[0] for section in sections]

    def is_title(self, section: OpenSection) -> bool:
        return self.title is not None and section.label_span.covers(self.title.span.start)

    def end_of_heading_around(self, offset: int) -> int:
        """Return where the innermost section that began before the offset ends, or else where the text does."""
        around = [each.end for each in self.sections if each.label and each.span.start < offset < each.end]
        return around[-1] if around else max(section.end for section in self.sections)

    def split(self, spans: Sequence[Span]) -> list["Outline"]:
        """Return what stands in none of the spans, then what stands in each. They must not overlap."""
        if not spans:
            return [self]
        parts = [Outline() for _ in range(len(spans) + 1)]
        in_order = sorted((span, number) for number, span in enumerate(spans, 1))

        def part_at(offset: int) -> Outline:
            span, number = in_order[bisect_right(in_order, offset, key=lambda pair: pair[0].start) - 1]
            return parts[number if span.covers(offset) else 0]

        for section in self.sections:
            part = part_at(section.span.start)
            part.sections.append(replace(section, items=[i for i in section.items if part_at(i.span.start) is part]))
        for passage in self.passages:
            part_at(passage.offset).passages.append(passage)
        for item in self.unticked:
            part_at(item.span.start).unticked.append(item)
        if self.title:
            part_at(self.title.span.start).title = self.title
        return parts


_AROUND_FIELDS = (None, Role.FILES, Role.STATE, Role.STATUS, Role.SUMMARY, Role.TASK)
