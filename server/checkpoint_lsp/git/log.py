"""Commits, and the ranges between them. However long a range is, only its two ends are read."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from ..note.commit import Commit, FileChange
from ..text.source import well_formed
from .repository import Git, split, text_of

OLDEST_READ, NEWEST_READ = 120, 40

_SECONDS_TO_STORE = 2
"""Git reads the clock before it stores a commit, which may be in the next second. A later file is a copy."""

_LOG = ("log", "-z", "--encoding=UTF-8", "--format=%H,%at,%ct,%P,%s")
_LOG_OF_NAMED = (*_LOG, "--no-walk=unsorted", "--stdin")
_WITH_FILES = ("--raw", "--no-abbrev", "--no-renames", "--no-relative", "--no-ext-diff", "--no-color")


class Divergence(NamedTuple):
    """The commits that only one of two has, newest first."""

    left: list[str]
    right: list[str]


class CommitLog:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._commits: dict[str, Commit] = {}
        self._names: dict[str, str | None] = {}
        self._merges: set[str] = set()
        self._walks: dict[str, tuple[str, list[str]]] = {}
        """For a tip, an ancestor and the many commits since. Other ranges are worked out from there."""

    def resolve(self, name: str) -> str | None:
        """The full id of a commit that is named by its first digits, if the repository has it."""
        if name not in self._names:
            self._names[name] = self._git.line("rev-parse", "-q", "--verify", "--end-of-options", f"{name}^{{commit}}")
        return self._names[name]

    def commit(self, name: str) -> Commit | None:
        return next(iter(self.read([name])), None)

    def read(self, names: Sequence[str]) -> list[Commit]:
        """By full id."""
        if missing := [name for name in names if name not in self._commits]:
            wanted = "".join(f"{name}\n" for name in missing).encode()
            output = self._git.run_cached(*_LOG_OF_NAMED, *_WITH_FILES, stdin=wanted)
            if not output:  # a clone without trees cannot say which files changed
                output = self._git.run_cached(*_LOG_OF_NAMED, stdin=wanted)
            self._commits |= {commit.id: commit for commit in _parse(split(output), self._git.prefix)}
        return [self._commits[name] for name in names if name in self._commits]

    def read_ends(self, names: list[str]) -> list[Commit]:
        is_long = len(names) > NEWEST_READ + OLDEST_READ
        return self.read(names[:NEWEST_READ] + names[-OLDEST_READ:] if is_long else names)

    def sides(self, left: str | None, right: str) -> Divergence:
        """By full ids. With no left commit, all of the right one's history."""
        if left == right:
            return Divergence([], [])
        if left and right in self._walks:
            start, walked = self._walks[right]
            behind, between = self._walk(left, start)
            if (known := set(behind)) <= set(walked):
                return Divergence([], [name for name in walked if name not in known] + between)
        sides = self._walk(left, right)
        if left and not sides.left and len(sides.right) > OLDEST_READ:
            self._walks[right] = left, sides.right
        return sides

    def count_merges(self, names: Iterable[str]) -> int:
        """Among commits that `sides` has given."""
        return len(self._merges.intersection(names))

    def difference(self, old: str | None, new: str) -> list[FileChange]:
        """Of two trees. With no old one, nothing is said."""
        if old is None or old == new:
            return []
        parts = split(self._git.run_cached("diff-tree", "-r", "-z", "--relative", "--no-renames", old, new, "--"))
        return [_change(meta, path) for meta, path in zip(parts[::2], parts[1::2], strict=True)]

    def recent(self, tip: str) -> list[Commit]:
        """Without their files."""
        return _parse(split(self._git.run_cached(*_LOG, f"-{OLDEST_READ}", tip, "--")), self._git.prefix)

    def last_before(self, moment: float, tip: str) -> str | None:
        before = f"--before={max(int(moment), 10**9)} +0000"
        return text_of(self._git.run_cached("rev-list", "-1", "--first-parent", before, tip, "--")).strip() or None

    def exact_time(self, name: str, committed: int) -> float:
        """Git keeps whole seconds. Until it packs a commit, the commit's own file has the rest."""
        folder = self._git.common_folder
        with suppress(OSError):
            written = os.stat(f"{folder}/objects/{name[:2]}/{name[2:]}").st_mtime
            if committed <= written < committed + _SECONDS_TO_STORE:
                return written
        return committed

    def _walk(self, left: str | None, right: str) -> Divergence:
        span = f"{left}...{right}" if left else right
        lines = text_of(self._git.run_cached("rev-list", "--left-right", "--parents", span, "--")).splitlines()
        size = len(right)
        self._merges.update(line[1 : size + 1] for line in lines if len(line) > 3 * size)
        return Divergence(*([line[1 : size + 1] for line in lines if line[0] == mark] for mark in "<>"))


def _parse(parts: Iterable[str], prefix: str) -> list[Commit]:
    """A commit's line is followed by two parts for each file: what happened to it, and its path."""
    found: list[tuple[Commit, list[FileChange]]] = []
    rest = iter(parts)
    for part in rest:
        if part.lstrip("\n").startswith(":"):
            found[-1][1].append(_change(part, next(rest)))
        else:
            name, authored, committed, parents, subject = part.lstrip("\n").split(",", 4)
            times = int(authored or 0), int(committed or 0)
            found.append((Commit(name, *times, tuple(parents.split()), well_formed(subject)), []))
    return [_within(prefix, commit, changes) for commit, changes in found]


def _change(meta: str, path: str) -> FileChange:
    *_, blob, status = meta.split()
    return FileChange(path, status, blob)


def _within(prefix: str, commit: Commit, changes: list[FileChange]) -> Commit:
    if not prefix:
        return commit._replace(changes=tuple(changes))
    inside = tuple(each._replace(path=each.path[len(prefix) :]) for each in changes if each.path.startswith(prefix))
    return commit._replace(changes=inside, is_elsewhere=bool(changes) and not inside)
