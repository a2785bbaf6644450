"""Emoji, dashes and quotes that an earlier tool decoded wrongly and then saved. They hide a heading's words."""

import re
import unicodedata

# The first character of UTF-8 punctuation, symbols and emoji when read as Windows-1252 or Mac Roman.
_MISREAD = re.compile("[âðï‚\uf8ffÔü][^\x00-\x7f]{2,}")


def repair(text: str) -> str:
    """Return the text with each wrongly decoded symbol restored."""
    return text if text.isascii() else _MISREAD.sub(_repair_run, text)


def _repair_run(match: re.Match[str]) -> str:
    run = match[0]
    # Mac Roman's reading of an emoji starts with a private character that often gets lost.
    for candidate, codec in ((run, "cp1252"), (run, "mac_roman"), ("\uf8ff" + run, "mac_roman")):
        try:
            raw = b"".join(bytes([ord(c)]) if "\x80" <= c <= "\x9f" else c.encode(codec) for c in candidate)
            meant = raw.decode("utf-8")
        except UnicodeError:
            continue
        if all(unicodedata.category(c)[0] in "SPMZ" or c == "\u200d" for c in meant):
            return meant
    return run
