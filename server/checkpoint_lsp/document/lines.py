"""Markdown, one line at a time.

Checkpoints mix Markdown with XML-style tags and loose indentation, under which a CommonMark parser sees raw HTML
or code. So blocks are recognised here and the parser reads each line's inline markup. A line's result is cached, so
a keystroke costs one line.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import pyromark

from .patterns import lazy
from .text import Source, Span

Kind = Literal["blank", "text", "heading", "row", "ruler", "open", "close", "code"]

_FENCE = lazy(r"[ \t>]*+(?:[-*+] +|\d+[.)] +)?(`{3,}+(?=[^`]*$)|~{3,}+)\s*(\w*)")
_MARKERS = lazy(r"([ \t>\u00a0\u3000]*+)((?:[-*+•]|\d{1,3}[.)])(?:\s++|$)|\d{1,3}、)?(?:\[([ xX→~/-])\](?:\s++|$))?")
_HEADING = lazy(r"(#{1,6})(?:\s+|$|(?<=##)|(?=[^\x00-\x7f]))")
_TAG = lazy(r"<(/?)([A-Za-z][\w-]{0,40})(?: [\w-]+=\"[^\"]{0,80}\")*>")
_LABEL = lazy(
    r"([^:：`|<>\\&\[]{1,70}?(?:& [^:：`|<>\\&\[]{1,40}?)?)[*_]{0,3} ?(?::[*_]{0,3}+(?=\s|$|[^\x00-\x7f])|"
    r"：[*_]{0,3}+)\s*"
)
_BOLD = lazy(r"[^\w*`\\&]{0,6}(?:\*\*|__)([^*`]{1,70}?)(?:\*\*|__)\s*(?:$|[-–—]\s+)")
_CELL = lazy(r"(?:\\\||[^|])*+\|?")


class Line(NamedTuple):
    """A line's shape. Offsets count from its start."""

    kind: Kind
    indent: int = 0
    start: int = 0
    level: int = 0
    bullet: bool = False
    checked: bool | None = None
    label: str = ""
    value: int = 0
    """Where the text after the label starts."""


class Inline(NamedTuple):
    code: tuple[Span, ...] = ()
    links: tuple[tuple[Span, str], ...] = ()


def scan(source: Source, first: int) -> Iterator[tuple[int, str, Line]]:
    """Each line from number `first` on: its offset, its text with comments blanked, and its shape."""
    fence, in_comment = "", False
    last_comment_end, closed = source.text.rfind("-->"), _closed_fences(source)
    for number in range(first, len(source.lines)):
        offset, text = source.starts[number], source.lines[number]
        marker = _FENCE.match(text) if not in_comment and ("```" in text or "~~~" in text) else None
        if marker and not fence:
            wraps_file = marker[2] in ("markdown", "md") and number <= first + 2
            fence = marker[1] if number in closed and not wraps_file else ""
            yield offset, "", Line("blank")
        elif marker and marker[1].startswith(fence) and not marker[2]:
            fence = ""
            yield offset, "", Line("blank")
        elif fence:
            yield offset, text, shape(text)._replace(kind="code" if text.strip() else "blank")
        else:
            if in_comment or "<!--" in text:
                text, in_comment = _blank_comments(text, in_comment, last_comment_end - offset)
            line = shape(text.rstrip())
            below = source.lines[number + 1].strip() if number + 1 < len(source.lines) else ""
            if line.kind == "text" and len(below) > 2 and below in ("=" * len(below), "-" * len(below)):
                line = _underlined(line, text, below)
            yield offset, text.rstrip(), line


@lru_cache(maxsize=2048)
def shape(text: str) -> Line:
    markers = _MARKERS.match(text)
    assert markers  # every part of the pattern is optional
    indent, start = len(markers[1].expandtabs(4)), markers.end()
    if not text.strip(" \t>"):
        return Line("blank")
    if len(text.strip()) > 2 and not text.strip(" \t-=*_|:"):
        return Line("ruler")
    if not markers[2]:
        if heading := _HEADING.match(text, start):
            label = text[heading.end() :].rstrip("# ")
            inner = _LABEL.match(text, heading.end())
            return Line(
                "heading",
                indent,
                heading.end(),
                len(heading[1]),
                label=label,
                value=inner.end() if inner else len(text),
            )
        if text.startswith("|", start):
            return Line("row", indent, start)
        if tag := _TAG.match(text, start):
            whole = tag.end() == len(text) or text.endswith(f"</{tag[2]}>")
            if whole or "_" in tag[2]:
                return Line("close" if tag[1] else "open", indent, start, label=tag[2], value=tag.end())
    found = _LABEL.match(text, start) or _BOLD.match(text, start)
    checked = None if markers[3] is None else markers[3] in "xX"
    return Line(
        "text", indent, start, 0, bool(markers[2]), checked, found[1] if found else "", found.end() if found else start
    )


def cells(text: str, start: int) -> list[Span]:
    """The cells of a table row, without their padding."""
    spans = []
    for cell in _CELL.finditer(text, start + 1):
        if cell[0]:
            body = cell[0] if cell[0].endswith("\\|") else cell[0].removesuffix("|")
            left = cell.start() + len(body) - len(body.lstrip())
            spans.append(Span(left, left + len(body.strip())))
    return spans


def inline(text: str) -> Inline:
    """The code spans, with their backticks, and the links of one line."""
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


def _closed_fences(source: Source) -> set[int]:
    """The lines with a fence that a later line can close. Any other must not swallow the rest of the file."""
    closed, longest = set(), {"`": 0, "~": 0}
    for number in reversed(range(len(source.lines))) if "```" in source.text or "~~~" in source.text else ():
        if marker := _FENCE.match(source.lines[number]):
            character, size = marker[1][0], len(marker[1])
            if size <= longest[character]:
                closed.add(number)
            longest[character] = max(longest[character], 0 if marker[2] else size)
    return closed


def _underlined(line: Line, text: str, underline: str) -> Line:
    title = text[line.start :].strip()
    if line.bullet or len(title) > 50 or title.endswith((".", "。")) or line.start < line.value < len(text.rstrip()):
        return line  # a sentence above a ruler
    return Line(
        "heading", line.indent, line.start, 1 if underline[0] == "=" else 2, label=title, value=len(text.rstrip())
    )


def _blank_comments(text: str, in_comment: bool, last_end: int) -> tuple[str, bool]:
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
