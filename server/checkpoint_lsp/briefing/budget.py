"""Fitting a briefing's lines into a number of bytes, with untrusted text quoted and redacted."""

from collections.abc import Sequence
from typing import NamedTuple

from ..text.redaction import redact, truncate
from ..text.source import printable

MAX_BYTES = 8000

_LONGEST_REMARK = 500


class Part(NamedTuple):
    title: str
    lines: list[str]
    lines_per_turn: int = 1
    order: Sequence[int] = ()
    """Each line's place among those that fit, if that is not the order in which they are taken."""

    @property
    def whole(self) -> list[str]:
        return ["", f"## {self.title}", *self.lines] if self.lines else []


def fit(parts: list[Part], room: int) -> list[Part]:
    """Let the parts take lines in turn until the room is used up."""
    taken = [0] * len(parts)
    for _ in range(max((len(part.lines) for part in parts), default=0)):
        for number, part in enumerate(parts):
            for line in part.lines[taken[number] : taken[number] + part.lines_per_turn]:
                frame = [] if taken[number] else ["", f"## {part.title}", _more(len(part.lines))]
                cost = size([line, *frame])
                if cost > room:
                    break
                room -= cost
                taken[number] += 1
    fitted = []
    for part, count in zip(parts, taken, strict=True):
        more = [_more(len(part.lines) - count)] if 0 < count < len(part.lines) else []
        placed = sorted(zip(part.order or range(count), part.lines[:count], strict=False))
        fitted.append(Part(part.title, [line for _, line in placed] + more))
    return fitted


def quote(text: str) -> str:
    return "\n".join(f"> {printable(line)}".rstrip() for line in redact(text).splitlines() or [""])


def one_line_redacted(text: str) -> str:
    """One of our own sentences, which may hold a name or a path from the note."""
    return truncate(text, _LONGEST_REMARK)


def size(lines: list[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)


def _more(count: int) -> str:
    return f"({count} more: `checkpoint restore --full`)"
