"""The root of a workspace that a config or git marks. `locations.find_root` also guesses at others.

Hooks load this on most tool calls, so it runs no git.
"""

import os
from itertools import takewhile
from pathlib import Path

CONFIG = ".checkpoint.toml"


def is_work_tree(folder: Path) -> bool:
    """Whether git's search for a repository ends at this folder.

    It does at a `.git` file, and at a `.git` folder with a HEAD, objects and refs. It passes over any other.
    """
    own = folder / ".git"
    has_parts = os.path.isdir(own / "objects") and os.path.isdir(own / "refs") and os.path.isfile(own / "HEAD")
    return has_parts or os.path.isfile(own)


def starts_workspace(folder: Path) -> bool:
    """Whether a workspace of its own begins at this folder, and so any workspace around it ends there."""
    return os.path.isfile(folder / CONFIG) or is_work_tree(folder)


def is_in_inner_workspace(root: Path, folder: str) -> bool:
    """Whether a root-relative folder belongs to another workspace inside this one."""
    parts = [part for part in folder.split("/") if part]
    return any(starts_workspace(root.joinpath(*parts[: depth + 1])) for depth in range(len(parts)))


def find_top(start: Path) -> Path | None:
    """Git's top level for a folder. Like git, it does not go up into one of `GIT_CEILING_DIRECTORIES`."""
    ceilings = [
        os.path.realpath(each) for each in os.environ.get("GIT_CEILING_DIRECTORIES", "").split(os.pathsep) if each
    ]
    above = takewhile(lambda folder: str(folder) not in ceilings, start.parents)
    return next(filter(is_work_tree, (start, *above)), None)


def marked_root(start: Path) -> Path | None:
    """The nearest folder with a config, or git's top level if that is nearer."""
    start = Path(os.path.realpath(start))
    top = find_top(start)
    return next((folder for folder in (start, *start.parents) if folder == top or (folder / CONFIG).is_file()), None)


def is_submodule_of(folder: Path, project: Path) -> bool:
    """Whether a folder is in a repository that the project's own holds. A work tree kept there is none."""
    inner, outer = (find_top(Path(os.path.realpath(each))) for each in (folder, project))
    return bool(inner and outer and outer in inner.parents and not is_linked_work_tree(inner))


def is_linked_work_tree(folder: Path) -> bool:
    """Whether a folder is in a work tree that `git worktree add` made."""
    top = find_top(Path(os.path.realpath(folder)))
    if top is None or not (top / ".git").is_file():
        return False
    own_folder = (top / ".git").read_text("utf-8", "surrogateescape").strip().removeprefix("gitdir: ")
    return (top / own_folder / "commondir").is_file()
