"""Git's ignore rules, applied in process: they are needed while typing, and without git."""

import os
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from .files import read_if_possible, write_atomically
from .git import Git, text_of

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class IgnoreRules:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._patterns: dict[str | None, list[tuple[str, str]]] = {}

    def covers(self, path: str) -> bool:
        """Whether git would ignore the path. A folder's path ends with a slash."""
        parts = (self._git.prefix + path).split("/")
        levels = [("/".join(parts[:depth]), "/".join(parts[depth:])) for depth in reversed(range(len(parts)))]
        for folder, rest in [*levels, (None, "/".join(parts))]:
            # Only the patterns that could match are compiled. Mostly there are none, and pathspec is not even loaded.
            spec = _compile(tuple(pattern for pattern, piece in self._read(folder) if piece in rest))
            if spec and (verdict := spec.check_file(rest).include) is not None:
                return verdict
        return False

    def _read(self, folder: str | None) -> list[tuple[str, str]]:
        """One folder's patterns, or for None the user's and the clone's, each with a piece that every match holds."""
        if folder not in self._patterns:
            if folder is None:
                content = b"\n".join(file.read_bytes() for file in self._private_files() if file.is_file())
            else:
                content = read_if_possible(self._git.top or self._git.root, os.path.join(folder, ".gitignore")) or b""
            lines = [
                line for line in content.decode("utf-8-sig", "replace").splitlines() if line.strip() and line[0] != "#"
            ]
            self._patterns[folder] = [(line, max(re.split(r"\[.*\]|[*?/\\! ]", line), key=len)) for line in lines]
        return self._patterns[folder]

    def _private_files(self) -> list[Path]:
        if self._git.common_folder is None:
            return []
        named = text_of(self._git.ask("config", "--global", "--includes", "--path", "core.excludesFile") or b"").strip()
        default = os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git", "ignore")
        return [Path(named or default), self._git.common_folder / "info" / "exclude"]


@lru_cache(maxsize=256)
def _compile(patterns: tuple[str, ...]) -> "GitIgnoreSpec | None":
    if not patterns:
        return None
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(patterns, backend="simple")
    except (ValueError, re.error):  # git skips a pattern that it cannot read
        return _compile(tuple(line for line in patterns if _compile((line,)))) if len(patterns) > 1 else None


def exclude(git: Git, patterns: list[str], *, remove: bool = False) -> None:
    """Keep root-relative paths out of `git status` in this clone, or let them show again."""
    if git.common_folder is None or not (git.common_folder / "objects").is_dir():
        return
    file = git.common_folder / "info" / "exclude"
    old = file.read_bytes().splitlines() if file.is_file() else []
    prefix = re.sub(r"([*?\[\\])", r"\\\1", git.prefix)
    ours = [f"/{prefix}{pattern}".encode("utf-8", "surrogateescape") for pattern in patterns]
    new = [line for line in old if line not in ours] if remove else old + [line for line in ours if line not in old]
    if new != old:
        with suppress(OSError):  # a sandbox may keep `.git` read-only
            write_atomically(file, b"".join(line + b"\n" for line in new))
