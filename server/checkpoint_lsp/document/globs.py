"""Path patterns with `*`, `?`, `[...]` and `**`, matched without regard to case."""

import re
from functools import lru_cache

from .patterns import lazy

_PART = lazy(r"\*\*/|\*+|\?|\[[\w-]+\]|.", re.DOTALL)
_WILDCARDS = {"**/": "(?:[^/]+/)*", "**": ".*", "?": "[^/]"}


def matches(path: str, patterns: tuple[str, ...]) -> bool:
    return bool(patterns) and _compile(patterns).fullmatch(path) is not None


@lru_cache(maxsize=256)
def _compile(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(_PART.sub(_translate, pattern) for pattern in patterns), re.IGNORECASE)


def _translate(match: re.Match[str]) -> str:
    part = match[0]
    if part in _WILDCARDS:
        return _WILDCARDS[part]
    if part.startswith("*"):
        return "[^/]*"
    return "[" + re.escape(part[1:-1]).replace("\\-", "-") + "]" if len(part) > 1 else re.escape(part)
