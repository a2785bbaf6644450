"""Path patterns with `*`, `?`, `[...]` and `**`. Case does not count, and a dot file is like any other."""

import os
import re
from functools import lru_cache
from pathlib import Path

from wcmatch import glob

_FLAGS = glob.GLOBSTAR | glob.DOTGLOB | glob.IGNORECASE


def matches(path: str, patterns: tuple[str, ...]) -> bool:
    """Whether a path matches any of the patterns."""
    return bool(patterns) and _compile(patterns).match(path)


def literal(path: str) -> str:
    """Return the pattern that matches only this path."""
    return re.sub(r"[*?\[]", r"[\g<0>]", path)


def expand(root: Path, patterns: list[str]) -> list[str]:
    """List what matches on disk, from the root and with forward slashes."""
    return [path.replace(os.sep, "/") for path in glob.glob(patterns, flags=_FLAGS, root_dir=root, limit=0)]


@lru_cache(maxsize=256)
def _compile(patterns: tuple[str, ...]) -> "glob.WcMatcher[str]":
    return glob.compile(patterns, flags=_FLAGS | glob.FORCEUNIX, limit=0)
