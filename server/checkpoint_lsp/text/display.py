"""Fitting text for display: printable, shortened, counted and joined."""

import re
from collections.abc import Sequence

CONTROL = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
_SURROGATE = r"[\ud800-\udfff]"


def printable(text: str) -> str:
    """Return the text without characters that could steer a terminal or fail to encode. Its length is kept."""
    return re.sub(CONTROL, "\ufffd", text)


def well_formed(text: str) -> str:
    r"""Return text that every format can hold. A byte that was not UTF-8, as in a file's name, is spelt like `\xe9`."""
    return re.sub(_SURROGATE, lambda match: f"\\x{ord(match[0]) & 0xFF:02x}", text)


def one_line(text: str, limit: int = 200) -> str:
    """Return the text printable and on one line, cut with an ellipsis to `limit` characters."""
    line = printable(" ".join(text.split()))
    return line if len(line) <= limit else line[: limit - 1] + "…"


def within_bytes(text: str, limit: int) -> str:
    """Return the text cut with an ellipsis to `limit` bytes of UTF-8."""
    encoded = text.encode("utf-8", "replace")
    return encoded.decode() if len(encoded) <= limit else encoded[: limit - 3].decode("utf-8", "ignore") + "…"


def plural(count: int, noun: str) -> str:
    """Return a count with its noun, such as "2 files"."""
    return f"{count} {noun}{'' if count == 1 else 's'}"


def join_first(names: Sequence[str], most: int = 5) -> str:
    """Return the first names with commas between them, and a count of the rest."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
