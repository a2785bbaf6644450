"""Git's ignore rules, applied in process: they are needed while typing, and without git."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from .files import read_if_possible, write_atomically
from .git import Git, text_of

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class IgnoreRules:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._specs: dict[str | None, GitIgnoreSpec | None] = {}

    def covers(self, path: str) -> bool:
        """Whether git would ignore the path. A folder's path ends with a slash."""
        parts = (self._git.prefix + path).split("/")
        for depth in range(len(parts) - 1, -1, -1):
            spec = self._spec("/".join(parts[:depth]))
            if spec and (verdict := spec.check_file("/".join(parts[depth:])).include) is not None:
                return verdict
        spec = self._spec(None)
        return bool(spec and spec.match_file("/".join(parts)))

    def _spec(self, folder: str | None) -> "GitIgnoreSpec | None":
        """The rules of one folder's `.gitignore`, or for None those of the user and of the clone."""
        if folder not in self._specs:
            if folder is None:
                content = b"\n".join(file.read_bytes() for file in self._private_files() if file.is_file())
            else:
                content = read_if_possible(self._git.top or self._git.root, os.path.join(folder, ".gitignore")) or b""
            if folder and not content:
                return None  # not kept: every half-typed path would add an entry
            self._specs[folder] = _compile(content.decode("utf-8-sig", "replace").splitlines())
        return self._specs[folder]

    def _private_files(self) -> list[Path]:
        if self._git.common_folder is None:
            return []
        named = text_of(self._git.ask("config", "--global", "--includes", "--path", "core.excludesFile") or b"").strip()
        default = os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git", "ignore")
        return [Path(named or default), self._git.common_folder / "info" / "exclude"]


def _compile(lines: list[str]) -> "GitIgnoreSpec | None":
    patterns = [line for line in lines if line.strip() and not line.startswith("#")]
    if not patterns:
        return None
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(patterns, backend="simple")
    except (ValueError, re.error):  # git skips a pattern that it cannot read
        return _compile([line for line in patterns if _compile([line])]) if len(patterns) > 1 else None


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
        write_atomically(file, b"".join(line + b"\n" for line in new))
