"""The root of a workspace that a config or git marks. `locations.find_root` also guesses at others.

Hooks load this on most tool calls, so it runs no git.
"""

import os
from pathlib import Path

from .git_folders import find_top, git_folder, is_linked, is_work_tree

CONFIG = ".checkpoint.toml"


def starts_workspace(folder: Path) -> bool:
    """Whether a workspace of its own begins at this folder, and so any workspace around it ends there."""
    return os.path.isfile(folder / CONFIG) or is_work_tree(folder)


def is_in_inner_workspace(root: Path, folder: str) -> bool:
    """Whether a root-relative folder belongs to another workspace inside this one."""
    parts = [part for part in folder.split("/") if part]
    return any(starts_workspace(root.joinpath(*parts[: depth + 1])) for depth in range(len(parts)))


def marked_root(start: Path) -> Path | None:
    """Return the nearest folder with a config, or git's top level if that is nearer."""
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
    return top is not None and is_linked(git_folder(top))
