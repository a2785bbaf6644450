"""The root of a workspace that a config or git marks. `locations.find_root` also guesses at others.

Hooks load this on most tool calls, so it runs no git.
"""

import os
from pathlib import Path

CONFIG = ".checkpoint.toml"


def find_top(start: Path) -> Path | None:
    return next((folder for folder in (start, *start.parents) if os.path.lexists(folder / ".git")), None)


def marked_root(start: Path) -> Path | None:
    """The nearest folder with a config, else git's top level."""
    start = Path(os.path.realpath(start))
    for folder in (start, *start.parents):
        if (folder / CONFIG).is_file():
            return folder
    return find_top(start)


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
