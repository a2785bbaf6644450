"""Recognising a claim in another version of its checkpoint, so that mending a typo does not renew it."""

import re
from collections.abc import Iterable

from ...document.model import Checkpoint, Reference

_TICKED = re.compile(r"\[[xX]\]|✅")
_LONG_CONTEXT = 160
"""A context that is longer may be only a part of its line."""


def is_same_context(context: str, other: str) -> bool:
    """Equal but for a few letters, line numbers and spacing. Ticking a box makes a new claim."""
    if context == other:
        return True
    if bool(_TICKED.search(context)) != bool(_TICKED.search(other)):
        return False
    from rapidfuzz.distance import OSA

    a, b = re.sub(r"[\s\d]+", "", context), re.sub(r"[\s\d]+", "", other)
    allowed = max(4, len(a) // 8)
    return OSA.distance(a, b, score_cutoff=allowed) <= allowed


def find_line(checkpoint: Checkpoint, reference: Reference, lines: Iterable[str]) -> int | None:
    """The number, from 0, of the line that makes this claim about the same file and range."""
    path, context = checkpoint.source[reference.path_span], reference.context
    citing = {number: line.strip() for number, line in enumerate(lines) if path in line}
    if reference.lines_span:
        numbers = re.compile(rf"(?<!\d){re.escape(checkpoint.source[reference.lines_span])}(?!\d)")
        citing = {number: line for number, line in citing.items() if numbers.search(line)}
    is_long = len(context) > _LONG_CONTEXT
    for number, line in citing.items():
        if line == context or (is_long and context in line):
            return number
    for number, line in citing.items():
        if is_long:
            start = line.find(path) - context.find(path)
            line = line[max(0, start) : start + len(context)]
        if is_same_context(context, line):
            return number
    return None
