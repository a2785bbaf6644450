"""Commits, and the ranges between them. However long a range is, only its two ends are read."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ..note.commit import Commit, FileChange, changes_in
from ..text.display import well_formed
from .process import as_lines, batches, split, text_of
from .repository import Git

OLDEST_READ, NEWEST_READ = 120, 40

_SECONDS_TO_STORE = 2
"""Git reads the clock before it stores a commit, which may be in the next second. A later file is a copy."""


_LOG = ("log", "-z", "--encoding=UTF-8", "--format=/%H,%at,%ct,%P,%s")
"""No path starts with a slash, so one marks the start of each commit."""
_NAMED = ("--no-walk=unsorted", "--stdin")
_PLAIN_DIFF = ("--no-renames", "--no-ext-diff", "--no-color")
_RAW_ENTRY = r":\d+ \d+ \w+ (\w+) \w+\0([^\0]+)\0"

Results = set[tuple[str, str]]
"""The paths that a change wrote, each with the id of its new blob."""


class Divergence(NamedTuple):
    """The commits that only one of two has, newest first."""

    left: list[str]
    right: list[str]


class CommitLog:
    """The commits of one repository, each read once."""

    def __init__(self, git: Git, is_large: Callable[[], bool]) -> None:
        """In a large repository, the first commit is read without its files, of which it may have very many."""
        self._git, self._is_large = git, is_large
        self._commits: dict[str, Commit] = {}
        self._names: dict[str, str | None] = {}
        self._merges: set[str] = set()
        self._walks: dict[str, tuple[str, list[str]]] = {}
        """For a tip, an ancestor and the many commits since. Other ranges are worked out from there."""

    def resolve(self, name: str) -> str | None:
        """Return the full id of a commit that is named by its first digits, if the repository has it."""
        if name not in self._names:
            self._names[name] = self._git.line("rev-parse", "-q", "--verify", "--end-of-options", f"{name}^{{commit}}")
        return self._names[name]

    def commit(self, name: str) -> Commit | None:
        return next(iter(self.read([name])), None)

    def read(self, names: Sequence[str]) -> list[Commit]:
        """Read commits with their files, given their full ids."""
        if missing := [name for name in names if name not in self._commits]:
            wanted = as_lines(missing)
            shows_first = ("-c", "log.showRoot=false") if self._is_large() else ()
            output = self._git.run_cached(
                *shows_first, *_LOG, *_NAMED, "--name-status", "--no-relative", *_PLAIN_DIFF, stdin=wanted
            )
            if not output:  # a clone without trees cannot say which files changed
                output = self._git.run_cached(*_LOG, *_NAMED, stdin=wanted)
            self._commits |= {commit.id: commit for commit in _parse(output, self._git.prefix)}
        return [self._commits[name] for name in names if name in self._commits]

    def with_files_among(self, first_commit: Commit, paths: list[str]) -> Commit:
        """Give a first commit that was read without its files those of these paths that it has."""
        flags = ("ls-tree", "-z", "--name-only", first_commit.id, "--")
        added = [path for batch in batches(paths) for path in split(self._git.run_cached(*flags, *batch))]
        return first_commit._replace(files="".join(f"A\0{path}\0" for path in added))

    def read_ends(self, names: list[str]) -> list[Commit]:
        """Read a range of commits, or only its two ends if it is long."""
        is_long = len(names) > NEWEST_READ + OLDEST_READ
        return self.read(names[:NEWEST_READ] + names[-OLDEST_READ:] if is_long else names)

    def sides(self, left: str | None, right: str) -> Divergence:
        """Compare the histories of two full ids. With no left commit, the right side is all of that one's history."""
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
        """Count the merges among commits that `sides` has given."""
        return len(self._merges.intersection(names))

    def results_of(self, commits: Sequence[Commit]) -> dict[str, Results]:
        """Return what each commit wrote, by its id. A rebase or a squash writes the same blobs again."""
        flags = ("log", "-z", "--format=/%H", *_NAMED, "--raw", "--no-abbrev", "--relative", *_PLAIN_DIFF)
        output = self._git.run_cached(*flags, stdin=as_lines(each.id for each in commits)) if commits else b""
        return {each.id: set() for each in commits} | {name: _results(files) for name, files in _records(output)}

    def results_between(self, old: str, new: str) -> Results:
        """Return what was written between two commits."""
        return _results(
            text_of(self._git.run_cached("diff-tree", "-r", "-z", "--relative", *_PLAIN_DIFF, old, new, "--"))
        )

    def recent(self, tip: str) -> list[Commit]:
        """Read the last commits up to a tip, without their files."""
        return _parse(self._git.run_cached(*_LOG, f"-{OLDEST_READ}", tip, "--"), self._git.prefix)

    def latest(self, most: int, since: float | None = None) -> list[Commit]:
        """Read the last commits of HEAD, newest first. `since` leaves out those from before that second."""
        limits = [f"--max-count={most}", *([] if since is None else [f"--max-age={int(since)}"])]
        return self.read((self._git.line("rev-list", *limits, "HEAD", "--") or "").split())

    def last_before(self, moment: float, tip: str) -> str | None:
        """Return the last commit up to a moment, on the line of first parents."""
        before = f"--before={max(int(moment), 10**9)} +0000"
        return text_of(self._git.run_cached("rev-list", "-1", "--first-parent", before, tip, "--")).strip() or None

    def exact_time(self, name: str, committed: int) -> float:
        """Return a commit's time with the fraction of its second, which only its file has, until git packs it."""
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


def changes_between(git: Git, old: str | None, new: str | None) -> list[FileChange] | None:
    """List the files that differ between two commits, where None stands for no files. None if git cannot say."""
    if old == new:
        return []
    if old and new:
        output = git.run_cached_or_none(
            "diff-tree", "-r", "-z", "--name-status", "--relative", *_PLAIN_DIFF, old, new, "--"
        )
        return None if output is None else changes_in(text_of(output))
    output = git.run("ls-tree", "-r", "-z", "--name-only", old or new or "")
    return None if output is None else [FileChange(path, "A" if new else "D") for path in split(output)]


def paths_between(git: Git, old: str | None, new: str | None) -> list[str] | None:
    """List only the paths of `changes_between`."""
    changes = changes_between(git, old, new)
    return None if changes is None else [change.path for change in changes]


def _records(output: bytes) -> Iterator[tuple[str, str]]:
    """Yield each commit's own line, and the text that lists its files."""
    view, start = memoryview(output), 0
    while start < len(output):
        end = output.find(b"\0/", start) + 1 or len(output)
        files = output.index(b"\0", start) + 1
        yield text_of(view[start + 1 : files - 1]), text_of(view[files + 1 : end])  # a line end comes before the files
        start = end


def _parse(output: bytes, prefix: str) -> list[Commit]:
    commits = []
    for line, files in _records(output):
        name, authored, committed, parents, subject = line.split(",", 4)
        commit = Commit(
            name, int(authored or 0), int(committed or 0), tuple(parents.split()), well_formed(subject), files
        )
        commits.append(_within(prefix, commit) if prefix else commit)
    return commits


def _results(files: str) -> Results:
    return {(path, blob) for blob, path in re.findall(_RAW_ENTRY, files)}


def _within(prefix: str, commit: Commit) -> Commit:
    """Keep the commit's changes in a workspace that is a folder of the repository."""
    inside = (each for each in commit.changes if each.path.startswith(prefix))
    files = "".join(f"{status}\0{path.removeprefix(prefix)}\0" for path, status in inside)
    return commit._replace(files=files, is_elsewhere=bool(commit.files) and not files)
