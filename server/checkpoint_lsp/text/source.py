"""Spans, positions and edits. Offsets count code points; only LF, CRLF and CR end a line."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

_LINE_END = re.compile(r"(\r\n|\n|\r)")


class Span(NamedTuple):
    """A part of a text. The end is exclusive."""

    start: int
    end: int

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by)

    def covers(self, offset: int) -> bool:
        return self.start <= offset < self.end


class Edit(NamedTuple):
    """New text for a span."""

    span: Span
    text: str


class Hunk(NamedTuple):
    """Lines that differ between two texts. They count from 0, and the ends are exclusive."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


class Source:
    """A text with its lines."""

    def __init__(self, text: str) -> None:
        self.text = text
        if "\r" in text:
            parts = _LINE_END.split(text)
            self.lines, self.newline = parts[::2], parts[1]
            self.starts = [0, *accumulate(map(len, parts))][::2]
        else:  # the usual case, which needs no regular expression and is several times as quick
            self.lines, self.newline = text.split("\n"), "\n"
            self.starts = [0, *accumulate([len(line) + 1 for line in self.lines[:-1]])]

    def __getitem__(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def position(self, offset: int) -> tuple[int, int]:
        """Return the line and the column of an offset, both from 0."""
        line = bisect_right(self.starts, offset) - 1
        return line, min(offset - self.starts[line], len(self.lines[line]))

    def line_number(self, offset: int) -> int:
        """Return the line of an offset as people count, from 1."""
        return bisect_right(self.starts, offset)

    def line_span(self, line: int) -> Span:
        """Return the span of a line, without its line end."""
        return Span(self.starts[line], self.starts[line] + len(self.lines[line]))

    def lines_of(self, span: Span) -> range:
        """Return the lines that the span touches, from 0."""
        return range(self.position(span.start)[0], self.position(span.end - 1)[0] + 1)

    def lines_in(self, spans: Iterable[Span]) -> set[int]:
        """Return the lines that any of the spans touches, from 0."""
        return {line for span in spans for line in self.lines_of(span)}

    def line_end(self, offset: int) -> int:
        """Return the offset at which the line around an offset ends."""
        return self.line_span(self.position(offset)[0]).end

    def edit(self, start: int, end: int, text: str) -> Edit:
        """Return an edit whose LF line ends become those of this text."""
        return Edit(Span(start, end), text.replace("\n", self.newline))

    def without_lines(self, span: Span) -> Edit:
        """Return the edit that removes the lines that a span touches, with one line end."""
        first, last = self.position(span.start)[0], self.position(span.end)[0]
        if first:
            return Edit(Span(self.line_span(first - 1).end, self.line_span(last).end), "")
        return Edit(Span(0, [*self.starts, len(self.text)][last + 1]), "")

    def append(self, block: str) -> Edit:
        """Return an edit that adds a block at the end, after a blank line."""
        end = len(self.text)
        if self.text:
            block = ("\n" if self.text[-1] in "\r\n" else "\n\n") + block
        return self.edit(end, end, block + "\n")


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits that do not overlap. Insertions at one place keep their order."""
    parts, done = [], 0
    for span, new in sorted(edits, key=lambda edit: edit.span):
        parts += [text[done : span.start], new]
        done = span.end
    return "".join(parts) + text[done:]


def edit_between(old: str, new: str) -> list[Edit]:
    """Return one edit of whole lines that turns `old` into `new`, or none if they are equal."""
    a, b = (re.findall(r"[^\r\n]*(?:\r\n|\n|\r)|[^\r\n]+", text) for text in (old, new))
    head, tail = common_ends(a, b)
    start, kept = len("".join(a[:head])), len("".join(a[len(a) - tail :]))
    return [] if old == new else [Edit(Span(start, len(old) - kept), new[start : len(new) - kept])]


def common_ends(a: Sequence[object], b: Sequence[object]) -> tuple[int, int]:
    """Return how many items two sequences share at the start, and then at the end."""
    most = min(len(a), len(b))
    head = next((n for n in range(most) if a[n] != b[n]), most)
    return head, next((n for n in range(most - head) if a[-1 - n] != b[-1 - n]), most - head)
