"""Keeping secrets out of what is shown or written. All output goes through this module."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any

from .display import one_line, printable
from .lazy_regex import lazy_pattern
from .secrets import by_label, by_place, by_randomness, find_secrets, well_known
from .source import Edit, Span, apply_edits

REDACTED = "[redacted]"

_SHORT = 200
_BLANKS = lazy_pattern(r"[\xa0\u2000-\u200a\u202f\u3000]|\x1b\[[\d;]{0,20}m")
"""Other kinds of space, and a terminal's colour codes. Pasted text has these between a label and its value."""


def redact(text: str, *, keep_length: bool = False) -> str:
    """Return the text with its secrets hidden.

    Line ends stay, so that line numbers do. With `keep_length`, each character of a secret becomes `*`.
    """
    if len(text) <= _SHORT and not _has_marker(text):
        return str(text)
    return _hide(text, _secrets_in(text, is_command=False), keep_length)


def redact_command(command: str) -> str:
    """Return a command line with its secrets hidden, also those that would be too unsure in prose."""
    return _hide(command, _secrets_in(command, is_command=True), False)


def redact_data(value: Any) -> Any:
    """Return JSON data with each string redacted."""
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, dict):
        return {key: redact_data(each) for key, each in value.items()}
    return list(map(redact_data, value)) if isinstance(value, list | tuple) else value


def sanitize(text: str) -> str:
    """Return the text without secrets or control characters, fit for a terminal or an agent."""
    return printable(redact(text))


def truncate(text: str, limit: int = 200) -> str:
    """Return the text on one line of at most `limit` characters.

    It is redacted first, since half a secret has no shape.
    """
    return one_line(redact(text), limit)


@lru_cache(maxsize=256)
def _has_marker(text: str) -> bool:
    """Whether a short text could hold a secret. A long list has many thousand such strings, most of them repeated."""
    return _any_marker().search(_with_plain_spaces(text).lower()) is not None or by_randomness.may_hold_token(text)


@cache
def _any_marker() -> re.Pattern[str]:
    markers = {*map(str.lower, well_known.MARKERS), *by_label.MARKERS, *by_place.MARKERS}
    return re.compile("|".join(map(re.escape, sorted(markers))))


def _secrets_in(text: str, *, is_command: bool) -> Iterator[Span]:
    text = _with_plain_spaces(text)
    yield from (span for span, _ in find_secrets(text))
    yield from by_label.secrets_by_label(text, is_command=is_command)
    yield from by_place.secrets_by_place(text, is_command=is_command)
    yield from by_randomness.secrets_by_randomness(text)


def _with_plain_spaces(text: str) -> str:
    """Return the text with spaces for other blanks. Its length stays, so that spans in it hold for the original."""
    return _BLANKS.sub(lambda blank: " " * len(blank[0]), text)


def _hide(text: str, spans: Iterable[Span], keep_length: bool) -> str:
    """Return the text with the spans hidden. Those that overlap are joined."""
    edits: list[Edit] = []
    for span in sorted(spans):
        if edits and span.start < edits[-1].span.end:
            span = Span(edits[-1].span.start, max(span.end, edits.pop().span.end))
        secret = text[span.start : span.end]
        edits.append(
            Edit(span, re.sub(r"[^\r\n]", "*", secret) if keep_length else re.sub(r"[^\r\n]+", REDACTED, secret))
        )
    return apply_edits(text, edits)
