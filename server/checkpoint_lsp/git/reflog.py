"""What git's logs of HEAD and of the stash say about the past."""

import re
from typing import NamedTuple

from ..fs.git_folders import first_line
from ..fs.read import modified
from .log import paths_between
from .process import text_of
from .repository import Git

_MOST_MOVES = 300
_MOST_STASHES = 5


class Switch(NamedTuple):
    """A checkout that left a branch."""

    time: float
    left: str


class Stash(NamedTuple):
    name: str
    time: int
    paths: frozenset[str]


def creation_time(git: Git) -> float:
    """Return when the repository was made or cloned, or 0 if there is none. It runs no git."""
    folder = git.common_folder
    if folder is None:
        return 0
    made = modified(folder, "description")
    first_move = re.match(r"0+ \w+ .*?> (\d+) ", first_line(folder / "logs/HEAD"))
    return min(int(first_move[1]) + 1, made or int(first_move[1])) if first_move else made


def last_switch_time(git: Git) -> float:
    """Return a time after which no other branch was checked out. It runs no git."""
    return max(modified(git.folder, name) for name in ("HEAD", "reftable/tables.list")) if git.folder else 0


def switches(git: Git) -> list[Switch]:
    """Return this work tree's last checkouts of another branch, oldest first."""
    output = git.run("log", "-g", f"-{_MOST_MOVES}", "--date=unix", "--format=%gd %gs", "HEAD", "--") or b""
    moves = re.findall(r"(?m)^HEAD@\{(\d+)\} checkout: moving from (\S+) to (\S+)$", text_of(output))
    found = [Switch(int(time), old) for time, old, new in reversed(moves) if old != new]
    exact = last_switch_time(git)  # the log has whole seconds
    return [*found[:-1], found[-1]._replace(time=exact)] if found and int(exact) == found[-1].time else found


def stashes(git: Git, since: float) -> list[Stash]:
    """Return the last stashes from that second on, newest first, each with its changed and its untracked files."""
    output = git.run("log", "-g", f"-{_MOST_STASHES}", "--format=%ct %H %P", "refs/stash", "--") or b""
    found = []
    for number, (time, commit, base, *others) in enumerate(map(str.split, text_of(output).splitlines())):
        if int(time) >= int(since):
            untracked = (paths_between(git, None, others[1]) or []) if len(others) > 1 else []
            paths = [*(paths_between(git, base, commit) or []), *untracked]
            found.append(Stash(f"stash@{{{number}}}", int(time), frozenset(paths)))
    return found
