"""Fitting a briefing's lines into a number of bytes, with untrusted text quoted and redacted."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..text.display import printable
from ..text.redaction import redact, truncate

MAX_BYTES = 8000

_MAX_SENTENCE = 500


class RankedLine(NamedTuple):
    rank: float
    text: str
    """It may span several lines, which are then kept or dropped together."""


class TextSection(NamedTuple):
    title: str
    lines: Sequence[RankedLine]
    lines_per_turn: int


def fit(sections: Sequence[TextSection], room: int) -> list[list[str]]:
    """Return the lines of each section that fit, under its title.

    The sections take lines in turn, the lowest ranks first, until the room is used up. Kept lines keep their order.
    """
    queues = [sorted(enumerate(section.lines), key=lambda each: each[1].rank) for section in sections]
    taken = [0] * len(sections)
    for _ in range(max(map(len, queues), default=0)):
        for number, (section, queue) in enumerate(zip(sections, queues, strict=True)):
            for _, line in queue[taken[number] : taken[number] + section.lines_per_turn]:
                frame = [] if taken[number] else titled(section.title, [_more(len(queue))])
                cost = size([line.text, *frame])
                if cost > room:
                    break
                room -= cost
                taken[number] += 1
    fitted = []
    for section, queue, count in zip(sections, queues, taken, strict=True):
        more = [_more(len(queue) - count)] if 0 < count < len(queue) else []
        fitted.append(titled(section.title, [line.text for _, line in sorted(queue[:count])] + more))
    return fitted


def titled(title: str, lines: Sequence[str]) -> list[str]:
    """Return the lines under a heading, or nothing if there are none."""
    return ["", f"## {title}", *lines] if lines else []


def quote(text: str) -> str:
    """Return untrusted text redacted, with `>` before each line."""
    return quote_redacted(redact(text))


def quote_redacted(text: str) -> str:
    """Return text that is already redacted with `>` before each line."""
    return "\n".join(f"> {printable(line)}".rstrip() for line in text.splitlines() or [""])


def one_line_redacted(text: str) -> str:
    """Return a sentence of ours on one line and redacted, since it may hold a name or a path from the note."""
    return truncate(text, _MAX_SENTENCE)


def size(lines: Iterable[str]) -> int:
    """Return the bytes that the lines take, with their line ends."""
    return sum(len(line.encode()) + 1 for line in lines)


def _more(count: int) -> str:
    return f"({count} more: `checkpoint restore --full`)"
