"""The records in a file of Gemini CLI's: a log of JSON lines, or in older versions one object that lists messages."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..payload import Payload
from ..reading.files import LONGEST_RECORD, first_bytes, json_lines

_SESSION_ID = re.compile(rb'"sessionId": ?"(\w[\w-]{0,99})"')
_SUBAGENT = re.compile(rb'(?:\n  |",)"kind": ?"subagent"')
_BULK = re.compile(
    rb'\{"\$set":\{"lastUpdated":"[^"]*"\}\}|'
    rb'\{"id":"[^"]*","timestamp":"[^"]*","type":(?:"user","content":\[\{"functionResponse"|'
    rb'"gemini","content":"","thoughts":\[\],(?:"tokens":\{[^{}]*\},)?"model":"[^"]*"\})'
)
"""Lines that give only a time or an empty message, or repeat a tool's result."""
_MESSAGES = re.compile(r'"messages": ?\[')
_BETWEEN = re.compile(r"[\s,]*")
_CHUNK = 1 << 21


def session_id(file: Path) -> str:
    """Return the id in a file's header, or nothing if it has none."""
    found = _SESSION_ID.search(first_bytes(file, 512))
    return found[1].decode() if found else ""


def is_subagents(file: Path) -> bool:
    """Whether a regular file is a subagent's. The older format says so after the messages."""
    if file.suffix == ".jsonl":
        return bool(_SUBAGENT.search(first_bytes(file, 512).partition(b"\n")[0]))
    with suppress(OSError), open(file, "rb") as stream:
        stream.seek(max(0, os.fstat(stream.fileno()).st_size - 16384))
        return bool(_SUBAGENT.search(stream.read()))
    return False


def records_in(file: Path) -> Iterator[Payload]:
    """Yield a file's messages, and the log's changes to them. Raises Unreadable or OSError."""
    if file.suffix == ".jsonl":
        return json_lines(file, lambda line: not _BULK.match(line))
    return _listed_messages(file) if first_bytes(file, 1) else iter(())


def _listed_messages(file: Path) -> Iterator[Payload]:
    """Yield the messages of the older format one by one, as far as the file is whole."""
    with open(file, encoding="utf-8", errors="replace", newline="") as stream:
        text, decoder = stream.read(_CHUNK), json.JSONDecoder()
        start = _MESSAGES.search(text)
        at = start.end() if start else -1
        while at >= 0:
            at = gap.end() if (gap := _BETWEEN.match(text, at)) else at
            try:
                message, at = decoder.raw_decode(text, at)
            except (ValueError, RecursionError):
                more = stream.read(_CHUNK) if len(text) - at < LONGEST_RECORD else ""
                text, at = text[at:] + more, 0 if more else -1
            else:
                if isinstance(message, dict):
                    yield message
