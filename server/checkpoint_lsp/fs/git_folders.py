"""Where a work tree and git's own folders are. Hooks load this on most tool calls, so it runs no git."""

import os
from itertools import takewhile
from pathlib import Path


def is_work_tree(folder: Path) -> bool:
    """Whether git's search for a repository ends at this folder.

    It does at a `.git` file, and at a `.git` folder with a HEAD, objects and refs. It passes over any other.
    """
    own = folder / ".git"
    has_parts = os.path.isdir(own / "objects") and os.path.isdir(own / "refs") and os.path.isfile(own / "HEAD")
    return has_parts or os.path.isfile(own)


def find_top(start: Path) -> Path | None:
    """Return git's top level for a folder. Like git, it does not go up into one of `GIT_CEILING_DIRECTORIES`."""
    ceilings = [
        os.path.realpath(each) for each in os.environ.get("GIT_CEILING_DIRECTORIES", "").split(os.pathsep) if each
    ]
    above = takewhile(lambda folder: str(folder) not in ceilings, start.parents)
    return next(filter(is_work_tree, (start, *above)), None)


def git_folder(top: Path) -> Path:
    """Return the folder that holds this work tree's HEAD."""
    if os.path.isdir(top / ".git"):
        return top / ".git"
    return Path(os.path.realpath(top / first_line(top / ".git").removeprefix("gitdir: ")))


def common_folder(own: Path) -> Path:
    """Return the folder that all work trees of a repository share, given the `git_folder` of one."""
    return Path(os.path.realpath(own / first_line(own / "commondir")))


def is_linked(own: Path) -> bool:
    """Whether a `git_folder` is that of a work tree which `git worktree add` has made."""
    return os.path.isfile(own / "commondir")


def linked_tops(common: Path) -> list[Path]:
    """List the work trees that `git worktree add` has made, where git last knew them to be."""
    return [Path(os.path.realpath(file.parent / first_line(file))).parent for file in common.glob("worktrees/*/gitdir")]


def first_line(file: Path) -> str:
    """Return the first line of one of git's small files, or nothing if there is no such file."""
    if not os.path.isfile(file):
        return ""
    with open(file, encoding="utf-8", errors="surrogateescape") as stream:
        return stream.readline().strip()
