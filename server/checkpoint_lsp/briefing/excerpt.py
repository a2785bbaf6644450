"""A note as its author wrote it, quoted within a number of bytes. Lines are never cut: whole blocks go."""

from collections import Counter
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import NamedTuple

from ..note.endings import is_data_file
from ..note.model import Checkpoint
from ..note.parser.escape import unescape_references
from ..text.mojibake import repair
from ..text.redaction import redact, truncate
from ..text.source import Source, Span
from ..text.string_escapes import with_unicode_decoded
from .blocks import Block, Priority, blocks_of
from .budget import quote, size
from .parts import Omitted
from .repeats import without_repeats

_MAX_TITLE = 40
_MAX_NAMED = 20
"""The chapters that get a notice of their own if they are left out."""
_AND_MORE = " and more"


class Excerpt(NamedTuple):
    """The quoted lines, with a notice for each gap, and what the gaps hold."""

    lines: list[str]
    omitted: tuple[Omitted, ...] = ()


def quoted_lines(checkpoint: Checkpoint, given: Collection[Span] = ()) -> dict[int, str]:
    """Return the note's lines quoted, by number from 0, without what says nothing new or a blank line after another.

    `given` are the places that the briefing has already quoted.
    """
    text, hidden = without_repeats(checkpoint, given)
    lines, is_after_blank = {}, True
    text = with_unicode_decoded(text) if is_data_file(checkpoint.path) else text
    for number, line in enumerate(Source(redact(text.removeprefix("\ufeff"))).lines):
        if number not in hidden and (line.strip() or not is_after_blank):
            lines[number] = quote(unescape_references(line) if checkpoint.has_header else repair(line))
            is_after_blank = not line.strip()
    if lines and is_after_blank:
        lines.popitem()
    return lines


def excerpt(checkpoint: Checkpoint, lines: Mapping[int, str], room: int) -> Excerpt:
    """Fit a note into `room` bytes. `lines` are its quoted lines, with any marks."""
    if size(list(lines.values())) <= room:
        return Excerpt(list(lines.values()))
    blocks = blocks_of(checkpoint, list(lines))
    texts = [[lines[number] for number in block.lines if number in lines] for block in blocks]
    chosen = _choose(blocks, list(map(size, texts)), room)
    shown, omitted = list[str](), []
    for number in range(len(blocks)):
        if number in chosen.kept:
            shown += texts[number]
        elif chosen.starts_gap(number):
            omitted.append(_omitted(checkpoint, blocks[number : chosen.end_of_gap(number)]))
            shown.append(_notice(omitted[-1]))
    return Excerpt(shown, tuple(omitted))


def _choose(blocks: list[Block], sizes: list[int], room: int) -> "_Selection":
    """Select the blocks to keep.

    Vital ones go in by turns, so that no long list crowds out another. Then whole sections do, and then what fits.
    """
    chosen, headings = _Selection(blocks, sizes, room), {block.heading for block in blocks}
    texts = [number for number in range(len(blocks)) if number not in headings]
    for number in _in_turns(blocks, [number for number in texts if blocks[number].priority <= Priority.VITAL]):
        chosen.take([number])
    chapters = [number for number, block in enumerate(blocks) if block.opens_chapter and not block.age]
    for number in chapters[:_MAX_NAMED]:
        chosen.start_notice_at(number)
    sections = _by_priority(blocks, texts)
    for numbers in sections:
        if not chosen.take(numbers) and blocks[numbers[0]].priority <= Priority.OTHER:
            chosen.take_first(numbers, share=4)
    for numbers in sections:
        chosen.take_first(numbers)
    return chosen


def _by_priority(blocks: list[Block], numbers: list[int]) -> list[list[int]]:
    """Group each section's blocks by priority, the most needed first. A line that warns stands alone."""
    groups: dict[tuple[Priority, int, int | None], list[int]] = {}
    for number in numbers:
        block = blocks[number]
        is_alone = block.priority in (Priority.WARNS, Priority.OLD_WARNS)
        groups.setdefault((block.priority, block.age, number if is_alone else block.heading), []).append(number)
    return [groups[key] for key in sorted(groups, key=lambda key: key[:2])]


def _in_turns(blocks: list[Block], numbers: list[int]) -> list[int]:
    """Order blocks by priority, and within that take one from each section in turn."""
    seen, turns = Counter[int | None](), {}
    for number in numbers:
        seen[blocks[number].heading] += 1
        turns[number] = seen[blocks[number].heading]
    return sorted(numbers, key=lambda number: (blocks[number].priority, turns[number]))


class _Selection:
    """The kept blocks, and the room that is left once each gap between them has its notice."""

    def __init__(self, blocks: list[Block], sizes: list[int], room: int) -> None:
        self._blocks, self._sizes = blocks, sizes
        self.kept: set[int] = set()
        self._named = {0}
        self._room = room - self._notice_from(0)

    def starts_gap(self, number: int) -> bool:
        return number not in self.kept and (number in self._named or number - 1 in self.kept)

    def end_of_gap(self, start: int) -> int:
        later = range(start + 1, len(self._blocks))
        return next((number for number in later if number in self.kept or number in self._named), later.stop)

    def start_notice_at(self, number: int) -> None:
        """Let a new notice start at this block, for as long as it is left out."""
        cost = 0 if number in self.kept or self.starts_gap(number) else self._notice_from(number)
        if cost <= self._room:
            self._room -= cost
            self._named.add(number)

    def take(self, numbers: list[int]) -> bool:
        """Keep all of these blocks with their headings, or none. Return whether they fit."""
        new = {each for number in numbers for each in self._with_headings(number)}
        cost = sum(self._sizes[number] for number in new)
        for number in new:
            if self.starts_gap(number):
                cost -= self._notice_from(number)
            if not any(number + 1 in others for others in (new, self.kept, self._named)):
                cost += self._notice_from(number + 1)
        if cost > self._room:
            return False
        self._room -= cost
        self.kept |= new
        return True

    def take_first(self, numbers: list[int], share: int = 1) -> None:
        """Keep as many from the start as fit into that share of the room."""
        floor = self._room - self._room // share
        for number in numbers:
            if self._room < floor or not self.take([number]):
                return

    def _with_headings(self, number: int | None) -> list[int]:
        chain = []
        while number is not None and number not in self.kept:
            chain.append(number)
            number = self._blocks[number].heading
        return chain

    def _notice_from(self, number: int) -> int:
        """Return the most bytes that the notice of a gap that starts there can take."""
        if number >= len(self._blocks):
            return 0
        block = self._blocks[number]
        return size(
            [_notice(Omitted(_title(block.title) + _AND_MORE, block.lines.start + 1, self._blocks[-1].lines.stop + 1))]
        )


def _omitted(checkpoint: Checkpoint, run: list[Block]) -> Omitted:
    last = max(number for number in run[-1].lines if checkpoint.source.lines[number].strip())
    more = _AND_MORE if any(block.title != run[0].title for block in run) else ""
    return Omitted(_title(run[0].title) + more, run[0].lines.start + 1, last + 1)


@lru_cache(maxsize=256)
def _title(label: str) -> str:
    return truncate(label, _MAX_TITLE)


def _notice(omitted: Omitted) -> str:
    return f"[Left out: {omitted.title}, {omitted.lines.words}]"
