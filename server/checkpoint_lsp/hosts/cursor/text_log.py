"""The first form of Cursor's plain log, which is text for people to read, as the records of the later form."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..payload import Payload
from ..reading.files import LONGEST_RECORD

_ROLES = {"user:": "user", "assistant:": "assistant", "A:": "assistant"}
_MARKERS = ("[Thinking]", "[Tool call] ", "[Tool result]")
"""Each starts a part that goes on while lines are indented."""
_ARGUMENT = re.compile(r"(?m)^  (\w+)(?::(?=\s|$)|=)")
_MOST_LINES = 20_000


def text_records(file: Path) -> Iterator[Payload]:
    """Yield a record for each message, and for each call."""
    for role, text in _parts(file):
        if role == "user" or not text.startswith(_MARKERS):
            yield {"role": role, "message": {"content": [{"type": "text", "text": text}]}}
        elif text.startswith("[Tool call] "):
            heading, *pairs = _ARGUMENT.split(text)
            tool, _, patch = heading.removeprefix("[Tool call] ").partition("\n")
            arguments = {key: value.strip() for key, value in zip(pairs[::2], pairs[1::2], strict=True)}
            given = arguments or patch.replace("\n  ", "\n")
            yield {"role": role, "message": {"content": [{"type": "tool_use", "name": tool.strip(), "input": given}]}}
        elif text.startswith("[Tool result]"):
            yield {"role": role, "message": {"content": []}}


def _parts(file: Path) -> Iterator[tuple[str, str]]:
    role, lines, size, is_marked = "", list[str](), 0, False
    with file.open(encoding="utf-8-sig", errors="replace") as stream:
        while line := stream.readline(LONGEST_RECORD):
            new_role = _ROLES.get(line.rstrip()) if len(line) < 20 else None
            has_marker = role == "assistant" and line.startswith(_MARKERS)
            if new_role or has_marker or (is_marked and not line[0].isspace()):
                if role and (text := "".join(lines).strip()):
                    yield role, text
                role, lines, size, is_marked = new_role or role, [], 0, has_marker
            if not new_role and len(lines) < _MOST_LINES and size < LONGEST_RECORD:
                lines.append(line)
                size += len(line)
    if role and (text := "".join(lines).strip()):
        yield role, text
