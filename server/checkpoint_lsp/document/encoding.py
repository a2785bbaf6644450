"""Bytes as people save them, to text and back."""

import codecs
import re
import unicodedata
from typing import NamedTuple

from .patterns import lazy

_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# The first character of UTF-8 punctuation, symbols and emoji when read as Windows-1252 or Mac Roman.
_MISREAD = lazy("[âðï‚\uf8ffÔü][^\x00-\x7f]{2,}")


class Encoding(NamedTuple):
    codec: str = "utf-8"
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        """What the codec cannot hold becomes a character reference, which Markdown reads back."""
        if self.codec == "mixed":
            return self.mark + text.encode("utf-8", "surrogateescape")
        return self.mark + text.encode(self.codec, "xmlcharrefreplace")


def decode(data: bytes) -> tuple[str, Encoding] | None:
    """The text and how to write it back, or None for binary data."""
    mark, codec = next(((mark, codec) for mark, codec in _MARKS if data.startswith(mark)), (b"", _guess(data)))
    body = data[len(mark) :]
    try:
        text = body.decode(codec)
    except UnicodeDecodeError:
        if codec != "utf-8":
            return None
        text, codec = _decode_legacy(body)
    return None if "\0" in text else (text, Encoding(codec, mark))


def repair(text: str) -> str:
    """Undo the mis-decoding of emoji, dashes and quotes."""
    return text if text.isascii() else _MISREAD.sub(_repair_run, text)


def _guess(data: bytes) -> str:
    head = data[:400]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) * 6 > len(head) and min(even, odd) * 8 < max(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def _decode_legacy(data: bytes) -> tuple[str, str]:
    if not data.decode("utf-8", "ignore").isascii():  # UTF-8 with a few stray bytes
        return data.decode("utf-8", "surrogateescape"), "mixed"
    try:
        return data.decode("cp1252"), "cp1252"
    except UnicodeDecodeError:
        return data.decode("latin-1"), "latin-1"


def _repair_run(match: re.Match[str]) -> str:
    run = match[0]
    # Mac Roman's reading of an emoji starts with a private character that often gets lost.
    for candidate, codec in ((run, "cp1252"), (run, "mac_roman"), ("\uf8ff" + run, "mac_roman")):
        try:
            raw = b"".join(bytes([ord(c)]) if "\x80" <= c <= "\x9f" else c.encode(codec) for c in candidate)
            if all(unicodedata.category(c)[0] in "SPMZ" or c == "\u200d" for c in raw.decode("utf-8")):
                return raw.decode("utf-8")
        except UnicodeError:
            continue
    return run
