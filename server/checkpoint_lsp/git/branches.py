"""Queries about branches: their upstream, their reflogs, and where their work has gone."""

import re

from ..text.display import well_formed
from .process import split, text_of
from .repository import Git

_MOVES_ONLY = re.compile(r"(?:merge|pull) .+: Fast-forward$|reset: |branch: Reset to ")


def ahead_and_behind(git: Git) -> tuple[int, int] | None:
    """Count the commits that only HEAD has, and those that only its upstream has. None if it has no upstream."""
    counts = git.line("rev-list", "--left-right", "--count", "HEAD...@{upstream}", "--")
    if counts is None:
        return None
    ahead, behind = map(int, counts.split())
    return ahead, behind


def upstream_name(git: Git) -> str:
    """Return the short name of the current branch's upstream."""
    return well_formed(git.line("rev-parse", "--abbrev-ref", "@{upstream}") or "")


def merge_base(git: Git, one: str, other: str) -> str | None:
    """Return the commit at which two histories parted."""
    return git.line("merge-base", one, other)


def paths_since_parting(git: Git, other: str, tip: str) -> list[str]:
    """List the files that a tip has changed since its history parted from another commit's."""
    flags = ("-r", "-z", "--name-only", "--relative", "--no-renames", "--no-ext-diff", "--merge-base")
    return split(git.run_cached("diff-tree", *flags, other, tip, "--"))


def commits_outside_head(git: Git, path: str) -> list[str]:
    """List the commits that touch a file and that HEAD lacks, on any branch or in a reflog."""
    return (git.line("rev-list", "--all", "--reflog", "--not", "HEAD", "--", path) or "").split()


def was_fast_forwarded(git: Git, branch: str) -> bool:
    """Whether the reflogs show that a branch had commits. One that never had any looks the same in the history."""
    of_head = text_of(git.run("log", "-g", "-200", "--format=%gs", "HEAD", "--") or b"")
    return f"merge {branch}: Fast-forward" in of_head or any(each.startswith("commit") for each in _reflog(git, branch))


def has_only_borrowed_commits(git: Git, branch: str) -> bool:
    """Whether a branch's reflog shows that it was created here from another one, and then only moved to other commits.

    One that was created from its namesake at a remote has that branch's commits as its own.
    """
    *later, first = _reflog(git, branch) or [""]
    if not first.startswith("branch: Created from "):
        return False
    namesake = re.compile(rf"[ /]{re.escape(branch)}(?::|$)|FETCH_HEAD|@\{{u")
    return not any(map(namesake.search, [first, *later])) and all(map(_MOVES_ONLY.match, later))


def _reflog(git: Git, branch: str) -> list[str]:
    """Return the subjects of a local branch's latest reflog entries, newest first."""
    return text_of(git.run("log", "-g", "-50", "--format=%gs", f"refs/heads/{branch}", "--") or b"").splitlines()


def patch_id(git: Git, old: str, new: str) -> str:
    """Return a hash that is the same for the same change, though other lines of its files differ."""
    patch = git.run("diff-tree", "-p", "-U0", "--no-renames", "--no-textconv", "--no-ext-diff", old, new, "--")
    return text_of(git.run("patch-id", "--stable", stdin=patch or b"") or b"").partition(" ")[0]
