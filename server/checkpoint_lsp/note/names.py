"""A checkpoint's name."""

import re
import unicodedata
from posixpath import basename, splitext

_AUTOSAVE = re.compile(r"autosave(?:-[0-9a-f]{8})?", re.IGNORECASE)
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_FORBIDDEN = re.compile(r"[\W_]*(?:task|work|save|untitled|backup)(?:[\W_\d]|copy)*", re.IGNORECASE)


def name_of(path: str) -> str:
    """Return a file's name without its folder and ending."""
    return splitext(basename(path))[0]


def is_autosave_name(name: str) -> bool:
    """Whether it is `autosave`, alone or with a hash after it."""
    return _AUTOSAVE.fullmatch(name) is not None


def is_forbidden(name: str) -> bool:
    """Whether the name says nothing about the work, as `task-2` does."""
    return _FORBIDDEN.fullmatch(name) is not None


def split_humps(text: str) -> str:
    """Return the text with its camel case split, so that `activeContext` is two words."""
    return _HUMP.sub(" ", text)


def kebab(text: str, most_words: int = 12) -> str:
    """Return the first words in lower case, joined by hyphens."""
    split = split_humps(unicodedata.normalize("NFC", text[:200]))
    words = re.findall(r"[^\W_]+", split.lower())
    return "-".join(words[:most_words])[:60].rstrip("-")


def is_kebab(name: str) -> bool:
    """Whether it is lower-case words joined by hyphens. A dot between digits is allowed."""
    composed = unicodedata.normalize("NFC", name)
    if composed != composed.lower():
        return False
    return re.fullmatch(r"[^\W_]+(?:(?:-|(?<=\d)\.(?=\d))[^\W_]+)*", composed) is not None
