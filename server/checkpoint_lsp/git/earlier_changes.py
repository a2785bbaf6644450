"""Changes to a cited file between the earliest time at which its line can have been written, and the line's commit.

A note may lie uncommitted for weeks. So its commit shows what the author saw only if the cited text stood still.
"""

from typing import NamedTuple

from .blame import Origin
from .process import as_lines, batches, split, text_of
from .repository import Git

_MOST_COMMITS = 200


class EarlierChanges(NamedTuple):
    commits: dict[str, list[str]]
    """For each path, the commits that changed it. The repository's first commit changes nothing."""
    is_complete: bool


def earlier_changes(git: Git, origin: Origin, stated: str | None, paths: list[str]) -> EarlierChanges:
    """List the changes since the note's previous commit, which lacks the line, else since `stated`, else all."""
    previous = git.last_change(*origin.previous) if origin.previous else None
    since = previous.commit if previous else stated
    span = (f"{origin.commit}^@", *([f"^{since}"] if since else []))
    names = text_of(git.run_cached("rev-list", f"--max-count={_MOST_COMMITS + 1}", *span, "--")).split()
    if len(names) > _MOST_COMMITS:
        return EarlierChanges({}, is_complete=False)
    flags = ("diff-tree", "--stdin", "-r", "-c", "-z", "--name-only", "--relative", "--no-renames")
    wanted, known = as_lines(names), set(names)
    commits, commit = dict[str, list[str]](), ""
    for batch in batches(paths) if names else ():
        for part in split(git.run_cached(*flags, "--", *batch, stdin=wanted)):
            if part in known:
                commit = part
            else:
                commits.setdefault(part, []).append(commit)
    is_complete = known.isdisjoint(git.shallow_commits) and not git.problem
    return EarlierChanges(commits, is_complete)
