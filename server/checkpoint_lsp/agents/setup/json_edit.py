"""Giving a JSON text a new value, with every part that stays as it was spelt, spaced and ordered.

No comment is lost: those of a member that goes stay in its place.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...text import jsonc

_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    """A member of an object or an array, as it is written."""

    before: str
    """The space and comments since the last comma."""
    label: str
    """Its key as written, up to the value."""
    key: str | None
    text: str
    value: Any
    after: str = ""
    """The space and comments up to its comma, if it has one."""


class _Container(NamedTuple):
    members: list[_Member]
    end: str
    """The space and comments before the closing bracket."""
    has_trailing_comma: bool


def rewritten(text: str, value: Any) -> str:
    """Return a valid JSON text, which may have comments, with a new value. It is changed no more than that needs."""
    plain = jsonc.as_plain_json(text)
    start, end = len(plain) - len(plain.lstrip()), len(plain.rstrip())
    indent = re.search(r"(?m)^[ \t]+(?=\")", text)
    step = indent[0] if indent else "  "
    return text[:start] + _with_value(text[start:end], json.loads(plain), value, "\n", step) + text[end:]


def _with_value(text: str, old: Any, new: Any, margin: str, step: str) -> str:
    """Rewrite one value. `margin` starts its lines, and is empty if it stands on one line with others."""
    if old == new:
        return text
    is_alike = isinstance(old, dict | list) and type(old) is type(new)
    if not (is_alike and ((old and new) or jsonc.comments_in(text))):
        return _then(_comments_of(text, "", margin), _written(new, margin, step), margin)
    container = _parsed(text)
    if members := container.members:
        first = members[0].before
        inner = "\n" + re.split(r"[^ \t]", first.rpartition("\n")[2])[0] if "\n" in first else ""
    else:
        inner = margin and margin + step
    changed = _in_object(members, new, inner, step) if isinstance(new, dict) else _in_array(members, new, inner, step)
    return text[0] + _joined(container, list(changed), inner, margin) + text[-1]


def _in_object(members: list[_Member], new: dict[str, Any], margin: str, step: str) -> Iterator[tuple[int | None, str]]:
    """Yield an object's new members, each with its place among the old ones. Of a repeated key the last counts."""
    last = {member.key: member for member in members}
    for at, member in enumerate(members):
        if member.key in new:
            value = new[member.key] if last[member.key] is member else member.value
            yield at, member.label + _with_value(member.text, member.value, value, margin, step)
    for key, value in new.items():
        if key not in last:
            yield None, f"{json.dumps(key)}: {_written(value, margin, step)}"


def _in_array(members: list[_Member], new: list[Any], margin: str, step: str) -> Iterator[tuple[int | None, str]]:
    """Yield an array's new members, each with its place among the old ones, whose order they keep."""
    start = 0
    for value in new:
        at = next((at for at in range(start, len(members)) if members[at].value == value), None)
        start = start if at is None else at + 1
        yield at, _written(value, margin, step) if at is None else members[at].text


def _joined(old: _Container, new: list[tuple[int | None, str]], inner: str, outer: str) -> str:
    """Return what stands between the brackets. `inner` starts the members' lines, and `outer` the closing bracket's."""
    members, text, passed = old.members, "", 0
    last_comments = old.end.rstrip()
    closing = old.end[len(last_comments) :]
    last_old = max((number for number, (at, _) in enumerate(new) if at is not None), default=-1)
    for number, (at, written) in enumerate(new):
        is_last_part = number > last_old
        until = len(members) if is_last_part else passed if at is None else at
        text = _with_comments_of(members[passed:until], text, inner)
        if is_last_part:
            text, last_comments = _then(text, last_comments, inner), ""
        before = (inner or " " * bool(text)) if at is None else members[at].before
        before = members[0].before if members and not (text or (before + members[0].before).strip()) else before
        comma = "," if number < len(new) - 1 or old.has_trailing_comma else ""
        text = _then(text, before + written + ("" if at is None else members[at].after) + comma, inner)
        passed = until if at is None else at + 1
    text = _then(_with_comments_of(members[passed:], text, inner), last_comments, inner)
    return _then(text, closing, outer, is_closing=True)


def _with_comments_of(gone: list[_Member], text: str, margin: str) -> str:
    """Return the text, followed by the comments around and in these members."""
    for member in gone:
        text = _then(text, member.before.rstrip(), margin)
        text = _comments_of(member.label + member.text + member.after, text, margin)
    return text


def _comments_of(source: str, text: str, margin: str) -> str:
    """Return the text, followed by the source's comments."""
    for comment in jsonc.comments_in(source):
        text = _then(text, (margin or " ") + comment, margin)
    return text


def _then(text: str, more: str, margin: str, *, is_closing: bool = False) -> str:
    """Join two parts, on a new line if the second would else become part of a comment."""
    ends_in_comment = "//" in text.rpartition("\n")[2] and jsonc.without_comments(text + "0")[-1] != "0"
    if ends_in_comment and (more or is_closing) and not more.startswith(("\n", "\r")):
        return text + (margin or "\n") + more.lstrip(" ")
    return text + more


def _parsed(text: str) -> _Container:
    uncommented, plain = jsonc.without_comments(text), jsonc.as_plain_json(text)
    members, end, has_comma = [], 1, False
    while (start := _past_space(uncommented, end)) < len(text) - 1:
        key, value_start = None, start
        if text[0] == "{":
            key, after_key = _DECODER.raw_decode(plain, start)
            value_start = _past_space(plain, _past_space(plain, after_key) + 1)
        value, value_end = _DECODER.raw_decode(plain, value_start)
        following = _past_space(uncommented, value_end)
        has_comma = text[following] == ","
        after = text[value_end:following] if has_comma else ""
        members.append(
            _Member(text[end:start], text[start:value_start], key, text[value_start:value_end], value, after)
        )
        end = following + 1 if has_comma else value_end
    return _Container(members, text[end:-1], has_comma)


def _past_space(text: str, at: int) -> int:
    match = _SPACE.match(text, at)
    return match.end() if match else at


def _written(value: Any, margin: str, step: str) -> str:
    return json.dumps(value, indent=step if margin else None, ensure_ascii=False).replace("\n", margin)
