"""Reading the requests out of a chat's whole state one at a time. It is one JSON value, and can be 100 MB."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from ...errors import Unreadable
from ..reading.files import LONGEST_RECORD
from ..reading.model import UnknownFormat

_CHUNK = 1 << 21
_BETWEEN_VALUES = re.compile(r"[\s,:]*")


def snapshot_requests(file: Path) -> Iterator[object]:
    """Yield the requests of the state that a file starts with, bare or as a log's first line. Raises Unreadable."""
    with file.open(encoding="utf-8-sig", errors="replace", newline="") as stream:
        values = _Values(stream)
        if not values.take("{"):
            raise UnknownFormat
        while not values.take("}"):
            key = values.next()
            if key == "requests" and values.take("["):
                while not values.take("]"):
                    yield values.next()
                return
            if not (key == "v" and values.take("{")):
                values.next()
    raise UnknownFormat


class _Values:
    """The keys and values of some JSON, in order."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._text, self._at = stream, "", 0
        self._decoder = json.JSONDecoder()

    def take(self, bracket: str) -> bool:
        """Pass a bracket, if it comes next."""
        self._skip()
        is_next = self._text.startswith(bracket, self._at)
        self._at += is_next
        return is_next

    def next(self) -> object:
        self._skip()
        while True:
            try:
                value, end = self._decoder.raw_decode(self._text, self._at)
            except (ValueError, RecursionError):
                if not self._read_more():
                    raise Unreadable("it is not a JSON object") from None
            else:
                if end < len(self._text) or not self._read_more():  # a number may go on
                    self._at = end
                    return value

    def _skip(self) -> None:
        while True:
            between = _BETWEEN_VALUES.match(self._text, self._at)
            self._at = between.end() if between else self._at
            if self._at < len(self._text) or not self._read_more():
                return

    def _read_more(self) -> bool:
        held = len(self._text) - self._at
        if held > LONGEST_RECORD:
            raise Unreadable(f"one of its requests takes more than {LONGEST_RECORD // 1024**2} MB")
        if more := self._stream.read(max(_CHUNK, held)):
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)
