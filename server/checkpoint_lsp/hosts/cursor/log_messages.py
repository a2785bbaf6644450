"""The records of Cursor's plain log, and the user's words and the time in them."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from enum import IntEnum, auto
from pathlib import Path
from typing import NamedTuple

from ..payload import Payload, as_object, as_objects, as_text
from ..reading.files import json_lines
from .text_log import text_records

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_TIMESTAMP = (
    r"<timestamp>\w+, (\w{3})\w* (\d\d?), (\d{4}),? (\d\d?):(\d\d)\s([AP])M \(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)"
)
_ATTACHMENTS = r"(?s)(?:\s*<(timestamp|[a-z]+(?:_[a-z]+)+)>.*?</\1>)*+"


class Wrapping(IntEnum):
    """How a message is marked. In one log, a person's messages have the highest mark, and Cursor's own a lower."""

    NONE = auto()
    INLINE = auto()
    ON_OWN_LINES = auto()


class LogMessage(NamedTuple):
    """A record with the user's role."""

    words: str
    wrapping: Wrapping
    minute: float
    """The start of the minute in which it was sent, or 0."""


def log_records(file: Path, is_wanted: Callable[[bytes], bool]) -> Iterator[Payload]:
    """Yield a log's records. Those on lines that are not wanted may be left out."""
    return text_records(file) if file.suffix == ".txt" else json_lines(file, is_wanted)


def content_of(record: Payload) -> object:
    return as_object(record.get("message")).get("content")


def calls_in(record: Payload) -> list[Payload]:
    return [block for block in as_objects(content_of(record)) if block.get("type") == "tool_use"]


def user_message(record: Payload) -> LogMessage:
    """Return a message without the attachments before it, whose text may hold the same tags."""
    text = as_text(content_of(record))
    start = _query_start(text)
    if start < 0:
        attachments = re.match(_ATTACHMENTS, text)
        start = attachments.end() if attachments else 0
        return LogMessage(text[start:].strip(), Wrapping.NONE, _minute_in(text[:start]))
    rest = text[start + len("<user_query>") :]
    wrapping = Wrapping.ON_OWN_LINES if rest.startswith(("\n", "\r")) else Wrapping.INLINE
    return LogMessage(rest.rsplit("</user_query>", 1)[0].strip(), wrapping, _minute_in(text[:start]))


def _query_start(text: str) -> int:
    at = 0
    for _ in range(50):
        element = re.compile(r"\s*<(\w+)>").match(text, at)
        end = text.find(f"</{element[1]}>", at) if element and element[1] != "user_query" else -1
        if not element or end < 0:
            break
        at = end + len(element[1]) + 3
    return text.find("<user_query>", at)


def _minute_in(text: str) -> float:
    """Return the time of a tag. It is in English whatever the locale, so strptime cannot read it."""
    if found := re.search(_TIMESTAMP, text):
        month, day, year, hour, minute, half, sign, zone_hours, zone_minutes = found.groups("0")
        offset = (int(zone_hours) * 3600 + int(zone_minutes) * 60) * (-1 if sign == "-" else 1)
        hours = int(hour) % 12 + 12 * (half == "P")
        with suppress(ValueError):
            local = datetime(int(year), _MONTHS.index(month) + 1, int(day), hours, int(minute), tzinfo=UTC)
            return max(local.timestamp() - offset, 0)
    return 0
