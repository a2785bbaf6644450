"""The line numbers that go with a path: `a.py:10-12`, "lines 3 to 5 of `a.py`", or a list of ranges."""

import re
from collections.abc import Iterator

from ...text.source import Span
from ..reference import Certainty, LineRange, Reference

_NUMBERS = r"(\d{1,7})(?:(?::\d+|C\d+)?\s?(?:[-–—~]|to|through|\.\.|到|至)\s?L?(\d{1,7}))?"
_SUFFIX = re.compile(rf"(?:(?::L?|#L){_NUMBERS}(?::\d+|C\d+)?|::?[A-Za-z_][\w:.\[\]()-]*|#[\w%-]*|\?[\w=&-]+)$")
_LINES_AFTER = re.compile(
    rf"[`*\"']{{0,3}}[ ,(（]{{0,3}}(?:(?:at|on|around) )?(?:[Ll]ines? ~?|L|第 ?(?=[\d ~到至–-]+行)|"
    rf":){_NUMBERS}(?![\d%]|\.\d)"
)
_FURTHER_LINES = re.compile(
    rf"(?:[,;，、]| ?[&+]|,? and) ?:?L?(?!0){_NUMBERS}(?![\w%]|[.:/-]\d)(?(2)|(?! (?!and |& |[-–—(])))"
)
_LINES_BEFORE = re.compile(rf"\b[Ll]ines? {_NUMBERS} (?:of|in) [`*\[]{{0,3}}$")
_MOST_RANGES = 50


def split_suffix(word: str, start: int) -> Reference:
    """Read a word as a path and its suffix: a range of lines, a symbol, an anchor or a query."""
    suffix = _SUFFIX.search(word, 2)
    path = word[: suffix.start()] if suffix else word
    path_span = Span(start, start + len(path))
    if suffix and suffix[1]:
        lines, lines_span = _range(suffix)
        return Reference(
            path, Span(start, start + len(word)), path_span, Certainty.FILE, lines, lines_span.shifted(start)
        )
    return Reference(path, path_span, path_span, Certainty.FILE)


def with_lines_beside(text: str, reference: Reference) -> Reference:
    """Return the reference with the line numbers that the words after or before it give, if it has none of its own."""
    if reference.lines is not None:
        return reference
    start, end = reference.span
    match = _LINES_AFTER.match(text, end) or _LINES_BEFORE.search(text, max(0, start - 40), start)
    if match is None:
        return reference
    lines, lines_span = _range(match)
    return reference._replace(lines=lines, lines_span=lines_span)


def each_range(text: str, reference: Reference) -> Iterator[Reference]:
    """Yield a reference for each range of a list such as `a.py:10-12,40-42`."""
    yield reference
    last = reference.lines_span
    for _ in range(_MOST_RANGES):
        match = _FURTHER_LINES.match(text, last.end) if last else None
        if match is None:
            return
        lines, last = _range(match)
        if lines is None or (reference.lines and lines.first <= reference.lines.first and not match[2]):
            return  # as in "line 1,200"
        whole = reference.whole._replace(span=last, lines=lines, lines_span=last) if reference.whole else None
        yield reference._replace(span=last, lines=lines, lines_span=last, whole=whole)


def _range(match: re.Match[str]) -> tuple[LineRange | None, Span]:
    first, last = int(match[1]), int(match[2] or match[1])
    return LineRange(first, last) if 0 < first <= last else None, Span(match.start(1), match.end(2 if match[2] else 1))
