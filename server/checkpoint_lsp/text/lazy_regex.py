"""Patterns that are compiled when they are first used. A hook uses few of those that it imports."""

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, source: str, flags: int) -> None:
        self._source = source, flags

    def __getattr__(self, name: str) -> Any:
        """Fetch an attribute of the compiled pattern, and keep it so that later uses cost nothing more."""
        setattr(self, name, found := getattr(re.compile(*self._source), name))
        return found


def lazy_pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """Return a pattern that is compiled on first use. Call its methods: the functions of `re` do not take it."""
    return cast("re.Pattern[str]", _Lazy(source, flags))
