"""Bytes as people save them, to text and back."""

import codecs
import re
from typing import NamedTuple

from ..errors import Unreadable

_CODECS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "gb18030", "cp932", "cp949")
# French "à" and Italian "è" are whole words in Windows-1251 too, so that is offered only where there is a longer one.
_CYRILLIC_WORD = re.compile(rb"[\xc0-\xff]{3}")
# A checkpoint is mostly paths and code, which would outvote a few lines of Chinese or Russian. So chardet is shown
# the other bytes, each with a few words around it.
_TELLING = re.compile(rb"(?:(?:\A|\s)[\x01-\x7f]{0,16})?[^\x01-\x7f]+[\x01-\x7f]{0,16}")
_SAMPLE_BYTES = 1024


class Encoding(NamedTuple):
    codec: str = "utf-8"
    mark: bytes = b""
    """A byte-order mark that the codec does not write by itself."""

    def decode(self, data: bytes) -> str:
        """A stray byte in UTF-8 is kept, to be written back as it is."""
        return data.removeprefix(self.mark).decode(self.codec, "surrogateescape" if self._is_utf8 else "strict")

    def encode(self, text: str) -> bytes:
        """What the codec cannot hold becomes a character reference, which Markdown reads back."""
        return self.mark + text.encode(self.codec, "surrogateescape" if self._is_utf8 else "xmlcharrefreplace")

    @property
    def _is_utf8(self) -> bool:
        return self.codec.startswith("utf-8")


class Decoded(NamedTuple):
    text: str
    encoding: Encoding


def decode(data: bytes) -> Decoded:
    """Raises Unreadable."""
    import chardet

    sample = b"".join(_TELLING.findall(data))
    offered = (*_CODECS, "cp1251") if _CYRILLIC_WORD.search(sample) else _CODECS
    codec = chardet.detect(sample, max_bytes=_SAMPLE_BYTES, include_encodings=offered, compat_names=False)["encoding"]
    if codec is None:
        raise Unreadable("it is binary")
    is_big_endian = data.startswith(codecs.BOM_UTF16_BE)  # which Python's "utf-16" reads, but does not write
    encoding = Encoding("utf-16-be", codecs.BOM_UTF16_BE) if is_big_endian else Encoding(codec)
    try:
        text = encoding.decode(data)
    except UnicodeDecodeError:
        raise Unreadable("its encoding is not UTF-8, and cannot be told") from None
    if "\0" in text:
        raise Unreadable("it is binary")
    return Decoded(text, encoding)
