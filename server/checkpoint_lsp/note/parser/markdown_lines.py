"""Markdown, one line at a time.

Checkpoints mix Markdown with XML-style tags and loose indentation, under which a CommonMark parser sees raw HTML
or code. So blocks are recognised here and the parser reads each line's inline markup. A line's result is cached, so
a keystroke costs one line.
"""

import re
from collections.abc import Iterator
from enum import StrEnum, auto
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import pyromark

from ...text.lazy_regex import lazy_pattern
from ...text.source import Source, Span
from ..list_markers import CJK_NUMBER, LIST_MARKER

_FENCE = lazy_pattern(r"[ \t>]*+(?:[-*+] +|\d+[.)] +)?(`{3,}+(?=[^`]*$)|~{3,}+)\s*(\w*)")
_MARKERS = lazy_pattern(
    rf"([ \t>\u00a0\u3000]*+)({LIST_MARKER}(?:\s++|$)|{CJK_NUMBER})?"
    r"(?:\[([ xX→~/-]|->|pending|in[_ ]progress|completed?)\](?:\s++|$))?"
)
_HEADING = lazy_pattern(r"(#{1,6})(?:\s+|$|(?<=##)|(?=[^\x00-\x7f]))")
_UNDERLINE = lazy_pattern(r"\s*+(?:={3,}+|-{3,}+)\s*+")
_TAG = lazy_pattern(r"<(/?)([A-Za-z][\w-]{0,40})(?: [\w-]+=\"[^\"]{0,80}\")*>")
_LABEL = lazy_pattern(
    r"([^:：`|<>\\&\[]{1,70}?(?:& [^:：`|<>\\&\[]{1,40}?)?)[*_]{0,3} ?(?::[*_]{0,3}+(?=\s|$|[^\x00-\x7f])|"
    r"：[*_]{0,3}+)\s*"
)
_BOLD = lazy_pattern(r"[^\w*`\\&]{0,6}(?:\*\*|__)([^*`]{1,70}?)(?:\*\*|__)\s*(?:$|[-–—]\s+)")
_CELL = lazy_pattern(r"(?:\\\||[^|])*+\|?")


class LineKind(StrEnum):
    BLANK = auto()
    TEXT = auto()
    HEADING = auto()
    ROW = auto()
    RULER = auto()
    OPENING_TAG = auto()
    CLOSING_TAG = auto()
    CODE = auto()


class Line(NamedTuple):
    """A line's kind and parts. Offsets count from its start."""

    kind: LineKind
    indent: int = 0
    start: int = 0
    level: int = 0
    bullet: bool = False
    checked: bool | None = None
    label: str = ""
    value: int = 0
    """Where the text after the label starts."""


class Inline(NamedTuple):
    """A line's code spans, and its links with their targets."""

    code: tuple[Span, ...] = ()
    links: tuple[tuple[Span, str], ...] = ()


_BLANK = Line(LineKind.BLANK)


def scan_lines(source: Source, first: int) -> Iterator[tuple[int, str, Line]]:
    """Yield each line from number `first` on: its number, its text with comments blanked, and its parts."""
    fence, in_comment = "", False
    has_fences = "```" in source.text or "~~~" in source.text
    last_comment_end, closed = source.text.rfind("-->"), _closed_fences(source) if has_fences else set()
    for number, (text, below) in enumerate(pairwise([*source.lines[first:], ""]), first):
        marker = _fence_marker(text) if has_fences and not in_comment else None
        if marker and not fence:
            wraps_file = marker[2] in ("markdown", "md") and number <= first + 2
            if number in closed and not wraps_file:
                fence = marker[1]
            yield number, "", _BLANK
        elif marker and marker[1].startswith(fence) and not marker[2]:
            fence = ""
            yield number, "", _BLANK
        elif fence:
            yield number, text, parse_line(text)._replace(kind=LineKind.CODE) if text.strip() else _BLANK
        else:
            if in_comment or "<!--" in text:
                text, in_comment = _blank_comments(text, in_comment, last_comment_end - source.starts[number])
            text = text.rstrip()
            yield number, text, _underlined(text, below) if _UNDERLINE.fullmatch(below) else parse_line(text)


@lru_cache(maxsize=2048)
def parse_line(text: str) -> Line:
    """Return a line's kind and parts, going by that line alone."""
    markers = _MARKERS.match(text)
    assert markers  # every part of the pattern is optional
    indent, start, is_bullet = len(markers[1].expandtabs(4)), markers.end(), bool(markers[2])
    if not text.strip(" \t>"):
        return _BLANK
    if len(text.strip()) > 2 and not text.strip(" \t-=*_|:"):
        return Line(LineKind.RULER)
    if not is_bullet and (block := _block(text, indent, start)):
        return block
    checked = None if markers[3] is None else markers[3] in ("x", "X", "complete", "completed")
    found = _LABEL.match(text, start) or _BOLD.match(text, start)
    label, value = (found[1], found.end()) if found else ("", start)
    return Line(LineKind.TEXT, indent, start, 0, is_bullet, checked, label, value)


def cells(text: str, start: int) -> list[Span]:
    """Return the cells of a table row, without their padding."""
    spans = []
    for cell in _CELL.finditer(text, start + 1):
        if cell[0]:
            body = cell[0] if cell[0].endswith("\\|") else cell[0].removesuffix("|")
            left = cell.start() + len(body) - len(body.lstrip())
            spans.append(Span(left, left + len(body.strip())))
    return spans


def inline(text: str) -> Inline:
    """Return the code spans, with their backticks, and the links of one line."""
    if "`" not in text and "](" not in text:
        return Inline()
    # One byte for each character makes the parser's offsets ours; the prefix keeps it from seeing a block.
    plain = "x " + text.encode("ascii", "replace").decode().replace("\0", "?")
    code, links = [], []
    events: Any = pyromark.events_with_range(plain)
    for event, where in events:
        if isinstance(event, dict):
            span = Span(where["start"] - 2, where["end"] - 2)
            opened = event.get("Start")
            if "Code" in event:
                code.append(span)
            elif isinstance(opened, dict) and (link := opened.get("Link") or opened.get("Image")):
                links.append((span, link["dest_url"]))
    return Inline(tuple(code), tuple(links))


def _block(text: str, indent: int, start: int) -> Line | None:
    """Return the parts of a heading, a table row or a tag, or else None."""
    if heading := _HEADING.match(text, start):
        label = text[heading.end() :].rstrip("# ")
        inner = _LABEL.match(text, heading.end())
        value = inner.end() if inner else len(text)
        return Line(LineKind.HEADING, indent, heading.end(), len(heading[1]), label=label, value=value)
    if text.startswith("|", start):
        return Line(LineKind.ROW, indent, start)
    if tag := _TAG.match(text, start):
        fills_line = tag.end() == len(text) or text.endswith(f"</{tag[2]}>")
        if fills_line or "_" in tag[2]:
            kind = LineKind.CLOSING_TAG if tag[1] else LineKind.OPENING_TAG
            return Line(kind, indent, start, label=tag[2], value=tag.end())
    return None


def _underlined(text: str, underline: str) -> Line:
    """Return the parts of a line that the one below it may make a heading."""
    line = parse_line(text)
    if line.kind is not LineKind.TEXT:
        return line
    title = text[line.start :].strip()
    if line.bullet or len(title) > 50 or title.endswith((".", "。")) or line.start < line.value < len(text):
        return line  # a sentence above a ruler
    level = 1 if "=" in underline else 2
    return Line(LineKind.HEADING, line.indent, line.start, level, label=title, value=len(text))


def _fence_marker(text: str) -> re.Match[str] | None:
    return _FENCE.match(text) if "```" in text or "~~~" in text else None


def _closed_fences(source: Source) -> set[int]:
    """Return the lines with a fence that a later line can close. Any other must not swallow the rest of the file."""
    closed, longest = set[int](), {"`": 0, "~": 0}
    for number in reversed(range(len(source.lines))):
        if marker := _fence_marker(source.lines[number]):
            character, size = marker[1][0], len(marker[1])
            if size <= longest[character]:
                closed.add(number)
            if not marker[2]:
                longest[character] = max(longest[character], size)
    return closed


def _blank_comments(text: str, in_comment: bool, last_end: int) -> tuple[str, bool]:
    """Return the line with spaces for its comments, and whether one is still open at its end."""
    searchable = list(text)
    for span in () if in_comment else inline(text.replace("<!--", "<?--")).code:
        searchable[span.start : span.end] = " " * (span.end - span.start)
    outside_code, parts, at = "".join(searchable), list[str](), 0
    while True:
        start = at if in_comment else outside_code.find("<!--", at)
        if start < 0 or start > last_end:
            return "".join(parts) + text[at:], False
        end = text.find("-->", start)
        parts.append(text[at:start] + " " * ((len(text) if end < 0 else end + 3) - start))
        if end < 0:
            return "".join(parts), True
        at, in_comment = end + 3, False
