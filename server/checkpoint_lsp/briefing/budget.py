"""Fitting a briefing's lines into a number of bytes, with untrusted text quoted and redacted."""

from typing import NamedTuple

from ..document.secrets import redact
from ..document.text import one_line, printable

_LINE_BYTES = 400


class Part(NamedTuple):
    title: str
    lines: list[str]
    lines_per_turn: int = 1


def fit(parts: list[Part], room: int) -> list[str]:
    """Let the parts take lines in turn until the room is used up."""
    taken = [0] * len(parts)
    for _ in range(max((len(part.lines) for part in parts), default=0)):
        for number, part in enumerate(parts):
            for line in part.lines[taken[number] : taken[number] + part.lines_per_turn]:
                frame = [] if taken[number] else ["", f"## {part.title}", _more(99999)]
                cost = size([line, *frame])
                if cost > room:
                    break
                room -= cost
                taken[number] += 1
    lines = []
    for part, count in zip(parts, taken, strict=True):
        if count:
            lines += ["", f"## {part.title}", *part.lines[:count]]
        if 0 < count < len(part.lines):
            lines.append(_more(len(part.lines) - count))
    return lines


def quote(text: str, most: int = _LINE_BYTES) -> str:
    return _clip("\n".join(f"> {printable(line)}" for line in redact(text).splitlines()), most)


def plain(text: str) -> str:
    return _clip(one_line(redact(text), _LINE_BYTES), _LINE_BYTES)


def size(lines: list[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)


def _more(count: int) -> str:
    return f"({count} more in the file)"


def _clip(text: str, most: int) -> str:
    raw = text.encode()
    return text if len(raw) <= most else raw[: most - 3].decode("utf-8", "ignore").rstrip("\n") + "…"
