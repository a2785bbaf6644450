"""Regular expressions that are compiled on first use. Compiling them all at import took a fifth of a `restore`."""

import re
from typing import cast


def lazy(pattern: str, flags: int = 0) -> re.Pattern[str]:
    return cast(re.Pattern[str], _Lazy(pattern, flags))


class _Lazy:
    def __init__(self, pattern: str, flags: int) -> None:
        self._arguments = pattern, flags

    def __getattr__(self, name: str) -> object:
        method = getattr(re.compile(*self._arguments), name)
        setattr(self, name, method)
        return method
