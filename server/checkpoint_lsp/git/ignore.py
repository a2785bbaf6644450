"""Git's ignore rules, applied in process: they are needed while typing, and without git.

`git check-ignore` cannot serve, since a keystroke starts no process and a restore asks about earlier ignore files.
"""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..fs.read import read_if_possible
from .process import split
from .repository import Git

if TYPE_CHECKING:
    from pathspec import PathSpec, Pattern

# pathspec lets a pattern that matches a folder decide about all below it. Git asks about each folder in turn, and a
# pattern speaks only of what it matches itself. So patterns and paths both get an ending, which no parent has.
_FILE, _FOLDER, _EITHER = "\1f", "\1d", "\1?"


class _Pattern(NamedTuple):
    text: str
    piece: str
    """Text that every match holds."""


class _Settings(NamedTuple):
    ignores_case: bool
    patterns: list[_Pattern]
    """The user's, then the clone's."""


class IgnoreRules:
    """The ignore files of one work tree."""

    def __init__(self, git: Git, earlier: Mapping[str, bytes] | None = None) -> None:
        """`earlier` has contents to take in place of the present `.gitignore` files, by path from the root."""
        self._git = git
        self._earlier = {git.prefix + path: content for path, content in (earlier or {}).items()}
        self._patterns: dict[tuple[str, ...], list[_Pattern]] = {}

    def load(self) -> None:
        """Ask git now, so that `covers` will not."""
        _ = self._settings

    def covers(self, path: str) -> bool:
        """Whether git would ignore the path. A folder's path ends with a slash."""
        parts = tuple((self._git.prefix + path).rstrip("/").split("/"))
        if any(self._is_excluded(parts[:depth], _FOLDER) for depth in range(1, len(parts))):
            return True  # nothing under an excluded folder can be included again
        return self._is_excluded(parts, _FOLDER if path.endswith("/") else _FILE)

    def _is_excluded(self, parts: tuple[str, ...], ending: str) -> bool:
        for patterns, path in self._sources(parts):
            # Mostly no pattern can match. Then none is compiled, and pathspec is not even loaded.
            if possible := tuple(pattern.text for pattern in patterns if pattern.piece in path):
                excluded = _compile(possible).check_file(path + ending).include
                if excluded is not None:
                    return excluded
        return False

    def _sources(self, parts: tuple[str, ...]) -> Iterator[tuple[list[_Pattern], str]]:
        """Yield the patterns of each file that may cover a path, the strongest first, with the path as it sees it."""
        ignores_case = self._settings.ignores_case
        seen = [part.lower() for part in parts] if ignores_case else parts
        for depth in reversed(range(len(parts))):
            folder = parts[:depth]
            if folder not in self._patterns:
                file = "/".join([*folder, ".gitignore"])
                content = self._earlier.get(file, read_if_possible(self._git.top or self._git.root, file))
                self._patterns[folder] = _parse(content or b"", ignores_case)
            yield self._patterns[folder], "/".join(seen[depth:])
        yield self._settings.patterns, "/".join(seen)

    @cached_property
    def _settings(self) -> _Settings:
        git = self._git
        if git.top is None or git.common_folder is None:
            return _Settings(False, [])
        entries = split(git.run("config", "-z", "--get-regexp", r"^core\.(excludesfile|ignorecase)$"))
        values = {key: value for key, _, value in (entry.partition("\n") for entry in entries)}
        default = os.path.join(os.environ.get("XDG_CONFIG_HOME") or "~/.config", "git", "ignore")
        users = git.top / os.path.expanduser(values.get("core.excludesfile", default))
        files = (users, git.common_folder / "info" / "exclude")
        ignores_case = values.get("core.ignorecase", "false").lower() not in ("false", "no", "off", "0")
        return _Settings(ignores_case, [pattern for file in files for pattern in _parse(_read(file), ignores_case)])


def _read(file: Path) -> bytes:
    with suppress(OSError):
        if file.is_file():
            return file.read_bytes()
    return b""


def _parse(content: bytes, ignores_case: bool) -> list[_Pattern]:
    text = content.decode("utf-8-sig", "surrogateescape")
    patterns = []
    for line in (text.lower() if ignores_case else text).split("\n"):
        line = re.sub(r"(?<!\\) +$", "", line.removesuffix("\r"))
        if line.strip("!/") and not line.startswith("#"):
            patterns.append(_Pattern(_with_ending(line), max(re.split(r"\[.*\]|[*?/\\!]", line), key=len)))
    return patterns


@lru_cache(maxsize=256)
def _compile(patterns: tuple[str, ...]) -> "PathSpec[Pattern]":
    from pathspec import PathSpec
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    compiled: list[Pattern] = []
    for pattern in patterns:
        with suppress(ValueError, re.error):  # git skips a pattern that it cannot read
            compiled.append(GitIgnoreSpecPattern(pattern))
    return PathSpec(compiled, backend="simple")


def _with_ending(pattern: str) -> str:
    ending = _FOLDER if pattern.endswith("/") else _EITHER
    pattern = pattern.removesuffix("/")
    return f"{pattern}/*{ending}" if pattern.endswith("/**") else pattern + ending
