"""A note cut into the blocks that a briefing can keep or give up, each with how much the next agent needs it."""

from collections.abc import Iterator
from enum import IntEnum, auto
from itertools import pairwise
from typing import NamedTuple

from ..note.language.done_markers import is_ticked
from ..note.language.phrases import mentions, opens_with_warning, warns
from ..note.language.statuses import is_over
from ..note.list_markers import BULLET, CJK_NUMBER, NUMBER
from ..note.model import Checkpoint, ItemKind, Section
from ..note.parser.dated_lines import dated_lines
from ..note.parser.step_log import logged_steps, present_steps
from ..note.roles import STEP_ROLES, Role
from ..text.lazy_regex import lazy_pattern
from ..text.source import Span

_STARTS_BLOCK = lazy_pattern(rf"(?:> ?)?{BULLET} |{NUMBER}|{CJK_NUMBER}|\|")
_FENCE = lazy_pattern(r"\s*(?:```|~~~)")
_NEWEST_DATED = 5
_LARGE = 700
"""The characters past which a block ends at the next line."""


class Priority(IntEnum):
    """How much the next agent needs a block. The lowest value is kept first."""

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
    """Lines of a note that are kept or left out together."""

    lines: range
    """Counted from 0, with the blank lines and rulers after it."""
    title: str
    """The label of its section."""
    priority: Priority
    heading: int | None
    """The number of the earlier block under which it stands."""
    age: int
    """0, or in a log the place of its entry among the older ones."""
    opens_chapter: bool
    """Whether it is one of the outermost headings."""


class _Surroundings(NamedTuple):
    """What the sections around a line say of it."""

    title: str = ""
    priority: Priority = Priority.STATE
    heading_line: int | None = None
    is_lesson: bool = False
    lists_files: bool = False


def blocks_of(checkpoint: Checkpoint, shown: list[int]) -> list[Block]:
    """Cut a note into blocks. `shown` are the numbers of the lines that may be quoted."""
    index = _LineIndex(checkpoint)
    blocks: list[Block] = []
    numbers: dict[int | None, int] = {}
    for lines in index.blocks(shown):
        first = lines.start
        heading = numbers.get(index.above.get(first, index.surroundings[first].heading_line))
        numbers[first] = len(blocks)
        title = index.surroundings[first].title or "the opening"
        age, opens_chapter = index.ages.get(first, 0), first in index.above and index.depths[first] < 2
        blocks.append(Block(lines, title, index.priority(lines), heading, age, opens_chapter))
    return blocks


class _LineIndex:
    """What is known of each line, by its number."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._source = source = checkpoint.source
        self.surroundings = [_Surroundings()] * len(source.lines)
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
        """Yield the lines of each heading, paragraph, table row, listing, or list item with those under it."""
        written = [number for number in shown if self._source.lines[number].strip("-=*_ \t")]
        starts = shown[:1]
        for previous, number in pairwise(written):
            if self._starts_block(number, previous, starts[-1]):
                starts.append(number)
        for start, end in zip(starts, [*starts[1:], len(self._source.lines)], strict=False):
            yield range(start, end)

    def priority(self, lines: range) -> Priority:
        first, around = lines.start, self.surroundings[lines.start]
        if not self._first.isdisjoint(lines):
            return Priority.FIRST_STEP
        is_warning = not self._is_code(first) and warns("\n".join(self._source.lines[first : lines.stop]))
        if first in self.ages:
            if around.is_lesson:
                return Priority.OLD_LESSON
            return Priority.OLD_WARNS if is_warning or around.priority is Priority.VITAL else Priority.OLD
        if not self._open.isdisjoint(lines) or (is_warning and opens_with_warning(self._source.lines[first])):
            return Priority.VITAL
        priority = self._priority_in_section(first)
        return min(priority, Priority.WARNS) if is_warning else priority

    def _priority_in_section(self, first: int) -> Priority:
        around = self.surroundings[first]
        if self._is_code(first):
            return around.priority if around.priority is Priority.VITAL else Priority.CODE
        if first in self._ticked and not around.is_lesson:
            return Priority.FINISHED
        return Priority.FILE_LIST if around.lists_files and first in self._citing else around.priority

    def _enter(self, section: Section, *, is_title: bool) -> None:
        """Record a section's lines. Sections come outermost first, so each finds the one around it there."""
        lines = self._source.lines_of(section.span)
        if not section.label or not lines:
            return
        outer = self.surroundings[lines.start]
        is_lesson = outer.is_lesson or section.role in _LESSONS or (not is_title and mentions(section.label, "warning"))
        priority = (
            Priority.VITAL if is_lesson else _priority_of(section, outer.priority if outer.title else Priority.OTHER)
        )
        around = _Surroundings(
            section.label, priority, lines.start, is_lesson, outer.lists_files or section.role is Role.FILES
        )
        if is_title:
            around = _Surroundings(heading_line=lines.start)
        elif section.inline:
            around = around._replace(title=outer.title or section.label, heading_line=outer.heading_line)
        if not section.inline:
            self.above.setdefault(lines.start, outer.heading_line)
        self.depths.setdefault(lines.start, section.depth)
        self.surroundings[lines.start : lines.stop] = [around] * len(lines)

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


def _priority_of(section: Section, inherited: Priority) -> Priority:
    if section.role in _BY_ROLE:
        return _BY_ROLE[section.role]
    if is_over(section.label) and inherited is not Priority.VITAL:
        return Priority.FINISHED
    return min(inherited, Priority.STATE) if mentions(section.label, "present") else inherited


def _failed_steps(checkpoint: Checkpoint) -> list[Span]:
    return [Span(step.title.span.start, step.end) for step in present_steps(logged_steps(checkpoint)) if step.failed]
