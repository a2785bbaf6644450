"""A note cut into the blocks that a briefing can keep or give up, each with how much the next agent needs it."""

from collections.abc import Iterator
from enum import IntEnum, auto
from itertools import pairwise
from typing import NamedTuple

from ..note.language.done_markers import is_ticked
from ..note.language.headings import mentions, warns
from ..note.language.statuses import is_over
from ..note.model import Checkpoint, ItemKind, Section
from ..note.parser.dated_lines import dated_lines
from ..note.parser.step_log import logged_steps, present_steps
from ..note.roles import STEP_ROLES, Role
from ..text.lazy_regex import lazy_pattern
from ..text.source import Span

_STARTS_BLOCK = lazy_pattern(r"> ?[-*+] |[-*+•] |\d{1,3}[.)、]|\|")
_OPENS_WITH_WARNING = lazy_pattern(
    r"(?i)[-*+>\d.) ]*(?:[⚠🚨⛔❗]|(?:warning|caution|important|never|do not|don.t)\b|注意|禁止|주의)"
)
_FENCE = lazy_pattern(r"\s*(?:```|~~~)")
_NEWEST_DATED = 5
_LARGE = 700
"""The characters past which a block ends at the next line."""


class Priority(IntEnum):
    """The most needed first."""

    FIRST_STEP = auto()
    VITAL = auto()
    """Steps, blockers, warnings, constraints and failed attempts."""
    OLD_LESSON = auto()
    """The warnings, constraints and failed attempts of an older entry."""
    STATE = auto()
    WARNS = auto()
    """A line that warns, in a section that is otherwise less needed."""
    OTHER = auto()
    OLD_WARNS = auto()
    FINISHED = auto()
    FILE_LIST = auto()
    CODE = auto()
    OLD = auto()


_LESSONS = (Role.TRIED, Role.CONSTRAINTS)
_VITAL = (*STEP_ROLES, *_LESSONS, Role.NOW, Role.BLOCKERS, Role.QUESTIONS, Role.APPROVALS, Role.FORK, Role.PARTITIONS)
_STATE = (Role.TASK, Role.SUMMARY, Role.STATUS, Role.STATE, Role.PHASE, Role.DECISIONS)
_BY_ROLE = {
    **dict.fromkeys(_VITAL, Priority.VITAL),
    **dict.fromkeys(_STATE, Priority.STATE),
    **dict.fromkeys((Role.PROGRESS, Role.STEPS, Role.COSTS), Priority.FINISHED),
}


class Block(NamedTuple):
    lines: range
    """Counted from 0, with the blank lines and rulers after it."""
    title: str
    """The label of its section."""
    need: Priority
    heading: int | None
    """The number of the earlier piece under which it stands."""
    age: int
    """0, or in a log the place of its entry among the older ones."""
    opens_chapter: bool
    """Whether it is one of the outermost headings."""


class _Place(NamedTuple):
    """What the sections around a line say of it."""

    title: str = ""
    need: Priority = Priority.STATE
    heading_line: int | None = None
    is_lesson: bool = False
    lists_files: bool = False


def blocks_of(checkpoint: Checkpoint, shown: list[int]) -> list[Block]:
    """`shown` are the numbers of the lines that may be quoted."""
    note = _Note(checkpoint)
    pieces: list[Block] = []
    numbers: dict[int | None, int] = {}
    for lines in note.blocks(shown):
        first = lines.start
        heading = numbers.get(note.above.get(first, note.places[first].heading_line))
        numbers[first] = len(pieces)
        title = note.places[first].title or "the opening"
        age, opens_chapter = note.ages.get(first, 0), first in note.above and note.depths[first] < 2
        pieces.append(Block(lines, title, note.need(lines), heading, age, opens_chapter))
    return pieces


class _Note:
    """What is known of each line, by its number."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._source = source = checkpoint.source
        self.places = [_Place()] * len(source.lines)
        self.above: dict[int, int | None] = {}
        """For each heading, the one above it."""
        self.depths: dict[int, int] = {}
        """For each line that opens a section, its depth."""
        for section in checkpoint.sections:
            is_first = section.role is None and section.label_span.covers(checkpoint.title.start)
            self._enter(section, is_title=is_first and not source[section.label_span].startswith("##"))
        entries = enumerate(checkpoint.older_entries, 1)
        self.ages = {line: age for age, entry in entries for line in source.lines_of(entry.span)}
        items = [item for section in checkpoint.sections for item in section.items]
        self._code = {self._line(item.span) for item in items if item.kind is ItemKind.CODE}
        self._ticked = {self._line(item.span) for item in items if item.is_listed and is_ticked(item)}
        vital = [*checkpoint.steps, *dated_lines(checkpoint)[-_NEWEST_DATED:]]
        self._open = source.lines_in([*(item.span for item in vital), *_failed_steps(checkpoint)])
        self._first = source.lines_in(step.span for step in checkpoint.first_step)
        self._citing = {self._line(reference.span) for reference in checkpoint.references}

    def blocks(self, shown: list[int]) -> Iterator[range]:
        """A heading, a paragraph, a table's row, a listing, or a list's item with those under it."""
        written = [number for number in shown if self._source.lines[number].strip("-=*_ \t")]
        starts = shown[:1]
        for previous, number in pairwise(written):
            if self._starts_block(number, previous, starts[-1]):
                starts.append(number)
        for start, end in zip(starts, [*starts[1:], len(self._source.lines)], strict=False):
            yield range(start, end)

    def need(self, lines: range) -> Priority:
        first, place = lines.start, self.places[lines.start]
        if not self._first.isdisjoint(lines):
            return Priority.FIRST_STEP
        is_warning = not self._is_code(first) and warns("\n".join(self._source.lines[first : lines.stop]))
        if first in self.ages:
            if place.is_lesson:
                return Priority.OLD_LESSON
            return Priority.OLD_WARNS if is_warning or place.need is Priority.VITAL else Priority.OLD
        if not self._open.isdisjoint(lines) or (is_warning and _OPENS_WITH_WARNING.match(self._source.lines[first])):
            return Priority.VITAL
        need = self._need_in_section(first)
        return min(need, Priority.WARNS) if is_warning else need

    def _need_in_section(self, first: int) -> Priority:
        place = self.places[first]
        if self._is_code(first):
            return place.need if place.need is Priority.VITAL else Priority.CODE
        if first in self._ticked and not place.is_lesson:
            return Priority.FINISHED
        return Priority.FILE_LIST if place.lists_files and first in self._citing else place.need

    def _enter(self, section: Section, *, is_title: bool) -> None:
        """Sections come outermost first, so each finds the one around it in `places`."""
        lines = self._source.lines_of(section.span)
        if not section.label or not lines:
            return
        outer = self.places[lines.start]
        is_lesson = outer.is_lesson or section.role in _LESSONS or (not is_title and mentions(section.label, "warning"))
        need = Priority.VITAL if is_lesson else _need_of(section, outer.need if outer.title else Priority.OTHER)
        place = _Place(section.label, need, lines.start, is_lesson, outer.lists_files or section.role is Role.FILES)
        if is_title:
            place = _Place(heading_line=lines.start)
        elif section.inline:
            place = place._replace(title=outer.title or section.label, heading_line=outer.heading_line)
        if not section.inline:
            self.above.setdefault(lines.start, outer.heading_line)
        self.depths.setdefault(lines.start, section.depth)
        self.places[lines.start : lines.stop] = [place] * len(lines)

    def _starts_block(self, number: int, previous: int, start: int) -> bool:
        text = self._source.lines[number]
        if number in self.depths or previous in self.above or self.ages.get(number) != self.ages.get(previous):
            return True
        is_large = self._source.starts[number] - self._source.starts[start] > _LARGE
        if self._is_code(number):
            return not self._is_code(previous) and not text[0].isspace()
        if text[0].isspace():
            return is_large and _STARTS_BLOCK.match(text.lstrip()) is not None
        return is_large or previous < number - 1 or self._is_code(previous) or _STARTS_BLOCK.match(text) is not None

    def _is_code(self, number: int) -> bool:
        return number in self._code or _FENCE.match(self._source.lines[number]) is not None

    def _line(self, span: Span) -> int:
        return self._source.position(span.start)[0]


def _need_of(section: Section, inherited: Priority) -> Priority:
    if section.role in _BY_ROLE:
        return _BY_ROLE[section.role]
    if is_over(section.label) and inherited is not Priority.VITAL:
        return Priority.FINISHED
    return min(inherited, Priority.STATE) if mentions(section.label, "present") else inherited


def _failed_steps(checkpoint: Checkpoint) -> list[Span]:
    return [Span(step.title.span.start, step.end) for step in present_steps(logged_steps(checkpoint)) if step.failed]
