"""Giving a JSON text a new value, with every part that stays as it was spelt, spaced and ordered."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    """A member of an object or an array, as it is written."""

    before: str
    """The space before it, with any comma."""
    label: str
    """Its key as written, up to the value."""
    key: str | None
    text: str
    value: Any


def rewritten(text: str, value: Any) -> str:
    """Return a valid JSON text with a new value, changed no more than that needs."""
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    indent = re.search(r"(?m)^[ \t]+(?=\")", text)
    step = indent[0] if indent else "  "
    return text[:start] + _with_value(text[start:end], json.loads(text), value, "\n", step) + text[end:]


def _with_value(text: str, old: Any, new: Any, margin: str, step: str) -> str:
    """Rewrite one value. `margin` starts its lines, and is empty if it stands on one line with others."""
    if old == new:
        return text
    if not (old and new and isinstance(old, dict | list) and type(old) is type(new)):
        return _written(new, margin, step)
    members = list(_members(text))
    first = members[0].before
    inner = first[first.rindex("\n") :] if "\n" in first else ""
    separator = members[-1].before if len(members) > 1 else f",{inner or ' '}"
    changed = _in_object(members, new, inner, step) if isinstance(new, dict) else _in_array(members, new, inner, step)
    parts = [(before if "," in before else separator) + member for before, member in changed]
    parts[0] = first + parts[0].lstrip(", \t\r\n")
    return text[0] + "".join(parts) + text[len(text[:-1].rstrip()) :]


def _in_object(members: list[_Member], new: dict[str, Any], margin: str, step: str) -> Iterator[tuple[str, str]]:
    """Yield an object's new members, each after its separator. Of a repeated key the last counts."""
    last = {member.key: member for member in members}
    for member in members:
        if member.key in new:
            value = new[member.key] if last[member.key] is member else member.value
            yield member.before, member.label + _with_value(member.text, member.value, value, margin, step)
    for key, value in new.items():
        if key not in last:
            yield "", f"{json.dumps(key)}: {_written(value, margin, step)}"


def _in_array(members: list[_Member], new: list[Any], margin: str, step: str) -> Iterator[tuple[str, str]]:
    unused = list(members)
    for value in new:
        if member := next((member for member in unused if member.value == value), None):
            unused.remove(member)
            yield member.before, member.text
        else:
            yield "", _written(value, margin, step)


def _members(text: str) -> Iterator[_Member]:
    """Yield the members of a container that is not empty."""
    end = 1
    while text[_past_space(text, end)] not in "]}":
        start = _past_space(text, end)
        start = value_start = _past_space(text, start + 1) if text[start] == "," else start
        key = None
        if text[0] == "{":
            key, after_key = _DECODER.raw_decode(text, start)
            value_start = _past_space(text, _past_space(text, after_key) + 1)
        value, value_end = _DECODER.raw_decode(text, value_start)
        yield _Member(text[end:start], text[start:value_start], key, text[value_start:value_end], value)
        end = value_end


def _past_space(text: str, at: int) -> int:
    match = _SPACE.match(text, at)
    return match.end() if match else at


def _written(value: Any, margin: str, step: str) -> str:
    return json.dumps(value, indent=step if margin else None, ensure_ascii=False).replace("\n", margin)
