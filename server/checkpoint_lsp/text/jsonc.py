"""JSON with comments and trailing commas, as editors' settings are. Blanking them keeps every offset."""

import json
import re
from typing import Any

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z))")
_TRAILING_COMMA = re.compile(rf"{_STRING}|[\[{{]\s*,|(,)(?=\s*+[\]}}])")


def comments_in(text: str) -> list[str]:
    return [comment for comment in _COMMENT.findall(text) if comment]


def without_comments(text: str) -> str:
    """Return the text with spaces in place of its comments. One that is never closed stays, and so is an error."""
    return _COMMENT.sub(lambda found: found[0] if _is_unclosed(found[0]) else _blanked(found), text)


def as_plain_json(text: str) -> str:
    """Return the text with spaces in place of its comments and trailing commas."""
    return _TRAILING_COMMA.sub(_blanked, without_comments(text))


def loads(text: str) -> Any:
    """Return the value. Raises what `json.loads` does, with the true line and column."""
    return json.loads(as_plain_json(text))


def _is_unclosed(comment: str) -> bool:
    return comment.startswith("/*") and not comment[2:].endswith("*/")


def _blanked(found: re.Match[str]) -> str:
    return re.sub(r"[^\r\n]", " ", found[0]) if found[1] else found[0]
