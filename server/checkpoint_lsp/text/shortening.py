"""Shortening a long text to its head and its tail, since offers, plans and rules tend to come last."""

import re

from .redaction import redact

GAP = " […] "

_HEAD = 0.45
_REDACTED_BEYOND = 2000
"""A secret that a cut would split must still be recognised."""
_LONGEST_WORD = 24
"""A cut moves this many characters at most to fall between words."""


def head_and_tail(text: str, limit: int) -> str:
    """Return about `limit` characters from the ends of a text that is not redacted yet.

    No run of ASCII characters is split, since half a secret has no shape.
    """
    if len(text) <= limit:
        return text
    head, tail = text[: limit // 2], text[-(limit // 2) :]
    before, after = (word.end() if (word := re.match(r"[!-~]*", each)) else 0 for each in (head[::-1], tail))
    return f"{head[: len(head) - before]}\n{GAP.strip()}\n{tail[after:]}"


def redacted_ends(text: str, limit: int) -> str:
    """Return the text redacted, and cut in the middle to `limit` bytes."""
    return ends_within(redacted_for(text, limit), limit)


def redacted_for(text: str, limit: int) -> str:
    """Return as much of the text, redacted, as `ends_within` can need for `limit` bytes."""
    return redact(head_and_tail(text, 2 * (limit + _REDACTED_BEYOND)))


def ends_within(text: str, limit: int, *, tail_only: bool = False) -> str:
    """Return a redacted text cut in the middle, or at its start, to `limit` bytes of UTF-8."""
    encoded = text.encode("utf-8", "replace")
    if len(encoded) <= limit:
        return encoded.decode()
    room = max(limit - len(GAP.encode()), 2)
    for_head = 0 if tail_only else int(room * _HEAD)
    head, tail = (part.decode("utf-8", "ignore") for part in (encoded[:for_head], encoded[for_head - room :]))
    cut_word = rf"^\S{{0,{_LONGEST_WORD}}}\s+"
    return f"{re.sub(cut_word, '', head[::-1])[::-1]}{GAP}{re.sub(cut_word, '', tail)}".lstrip()
