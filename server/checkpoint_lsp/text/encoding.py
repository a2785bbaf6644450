"""Bytes as people save them, to text and back."""

import codecs
from typing import NamedTuple

from ..errors import Unreadable

_CODECS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1250", "cp1251", "cp1252", "gb18030", "cp932", "cp949",
)  # fmt: skip
_LEAST_CONFIDENCE = 0.015
"""Almost any bytes fit some legacy encoding. Text that is really in it scores above this."""


class Encoding(NamedTuple):
    """How a file's text is written as bytes."""

    codec: str = "utf-8"
    mark: bytes = b""
    """A byte-order mark that the codec does not write by itself."""

    def encode(self, text: str) -> bytes:
        """Return the text as bytes.

        What the codec cannot hold becomes a character reference, which Markdown reads back.
        """
        errors = "surrogateescape" if self.codec.startswith("utf-8") else "xmlcharrefreplace"
        return self.mark + text.encode(self.codec, errors)

    @property
    def is_guess(self) -> bool:
        """Whether it rests on statistics: the bytes are not UTF-8, and have no byte-order mark."""
        return not self.mark and self.codec not in ("utf-8", "utf-8-sig", "utf-16", "utf-32")


class Decoded(NamedTuple):
    """A file's text, and how to write it back."""

    text: str
    encoding: Encoding


def decode(data: bytes) -> Decoded:
    """Return the text of a file, and how to write it back. Raises Unreadable.

    chardet alone chooses the codec, and no other is tried. The rest adapts its input and checks its answer.
    """
    import chardet

    found = chardet.detect(
        data.replace(b"\x1b", b" "),  # notes quote coloured terminal output, which chardet would call binary
        max_bytes=len(data) + 1,
        include_encodings=_CODECS,
        no_match_encoding=None,
        compat_names=False,
    )
    codec = found["encoding"] if found["confidence"] >= _LEAST_CONFIDENCE else None
    try:  # chardet accepts UTF-8 that a crash has cut off inside a character
        text = data.decode(codec, "surrogateescape" if codec == "utf-8" else "strict") if codec else None
    except UnicodeDecodeError:
        text = None
    if codec is None or text is None or "\0" in text:
        raise Unreadable("it is binary, or its encoding is mixed or unknown")
    if data.startswith(codecs.BOM_UTF16_BE):  # which Python's "utf-16" reads, but does not write
        return Decoded(text, Encoding("utf-16-be", codecs.BOM_UTF16_BE))
    return Decoded(text, Encoding("utf-8" if codec == "ascii" else codec))
