"""Which commits have changed a file, on this branch or on any other."""

import re
from collections.abc import Iterator

from .process import as_lines, batches, split
from .repository import Git

_LOG = ("log", "-z", "--format=/%H", "--name-only", "--relative", "--no-renames", "--no-follow", "--full-history", "-c")


def commits_changing(git: Git, revisions: list[str], paths: list[str], since: int = 0) -> dict[str, list[str]] | None:
    """Return the commits that changed each file, newest first. None if git cannot say.

    `revisions` are full ids, with `^` before one whose history is left out. `since` ends the search at that time.
    """
    commits: dict[str, list[str]] = {}
    limit = [f"--max-age={since}"] if since > 0 else []
    for batch in batches(paths):
        output = git.run_cached_or_none(*_LOG, *limit, "--stdin", "--", *batch, stdin=as_lines(revisions))
        if output is None:
            return None
        for commit, path in _commits_and_paths(output):
            commits.setdefault(path, []).append(commit)
    return commits


def last_deletions(git: Git, tip: str, endings: list[str]) -> dict[str, str] | None:
    """Return the last commit that deleted each file whose path has one of these as whole parts. None if git cannot say.

    A rename counts as a deletion, and the files of a deleted folder are all given.
    """
    escaped = [re.sub(r"[*?\[\\]", r"\\\g<0>", each) for each in endings]
    patterns = [f":(glob)**/{each}{inside}" for each in escaped for inside in ("", "/**")]
    flags = ("-z", "--format=/%H", "--name-only", "--relative", "--no-renames", "--diff-filter=D", "--full-history")
    deleted: dict[str, str] = {}
    for batch in batches(patterns):
        output = git.run_cached_or_none("--no-literal-pathspecs", "log", *flags, tip, "--", *batch)
        if output is None:
            return None
        for commit, path in _commits_and_paths(output):
            deleted.setdefault(path, commit)
    return deleted


def _commits_and_paths(output: bytes) -> Iterator[tuple[str, str]]:
    commit = ""
    for part in split(output):
        if named := re.fullmatch(r"\n?/(\w+)", part):
            commit = named[1]
        else:
            yield commit, part.removeprefix("\n")
