"""Reading values out of what a host sends, whatever their types turn out to be."""

import json
import os
from collections.abc import Iterator

Payload = dict[str, object]

_TRANSCRIPT_TAIL = 256 * 1024


def texts_at(payload: Payload, keys: tuple[str, ...]) -> list[str]:
    """Return the strings under these keys."""
    return [value for key in keys if isinstance(value := payload.get(key), str)]


def first_text(payload: Payload, keys: tuple[str, ...]) -> str:
    """Return the first string under one of these keys, or an empty one."""
    return next(iter(texts_at(payload, keys)), "")


def first_value(payload: Payload, keys: tuple[str, ...]) -> object:
    """Return the value of the first of these keys that is present."""
    return next((payload[key] for key in keys if key in payload), None)


def as_object(value: object) -> Payload:
    """Return the value as an object, which may come as JSON in a string. Anything else gives an empty one."""
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return {}
    return value if isinstance(value, dict) else {}


def as_objects(value: object) -> list[Payload]:
    """Return the objects in a list. Anything else gives none."""
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def as_text(value: object) -> str:
    """Return a string as it is, or the joined `text` of a list of blocks. Anything else gives an empty one."""
    if isinstance(value, str):
        return value
    return "\n".join(text for block in as_objects(value) if isinstance(text := block.get("text"), str))


def as_int(value: object) -> int | None:
    return value if isinstance(value, int) and not isinstance(value, bool) else None


def transcript_backwards(payload: Payload, *markers: str) -> Iterator[Payload]:
    """Yield the last entries of the host's own log that hold one of the markers, newest first."""
    file = first_text(payload, ("transcript_path",))
    if not os.path.isfile(file):
        return
    with open(file, "rb") as stream:
        stream.seek(max(0, os.path.getsize(file) - _TRANSCRIPT_TAIL))
        lines = stream.read().decode("utf-8", "replace").split("\n")
    yield from (as_object(line) for line in reversed(lines) if any(marker in line for marker in markers))
