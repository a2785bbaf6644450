"""The files of which only the work tree has the content: the uncommitted ones, or without git all of them."""

from ..git_folders import is_work_tree
from ..store.user import user_folder
from .files import walk
from .index import is_never_walked
from .uncommitted import Uncommitted, uncommitted
from .view import Workspace

MAX_WITHOUT_GIT = 5000
"""Entries that are listed in a folder without git. A larger one is hardly one project."""


def work_files(workspace: Workspace) -> Uncommitted:
    """List them now, without the ignored ones. Nor is the private store among them, should it lie in the work tree."""
    found = uncommitted(workspace.git) if workspace.git.top else _all_files(workspace)
    private = workspace.relative(user_folder() / "any")
    paths = [path for path in found.paths if not (private and path.startswith(private.removesuffix("any")))]
    return found._replace(paths=paths)


def _all_files(workspace: Workspace) -> Uncommitted:
    ignore, nested = workspace.index.ignore, []

    def is_skipped(folder: str) -> bool:
        if ignore.covers(folder):
            return True
        if is_foreign := is_never_walked(folder) or is_work_tree(workspace.root / folder):
            nested.append(folder)
        return is_foreign

    paths, is_complete = walk(workspace.root, [""], is_skipped, MAX_WITHOUT_GIT)
    is_complete &= len(paths) <= MAX_WITHOUT_GIT
    return Uncommitted([path for path in paths if not ignore.covers(path)], [], tuple(nested), is_complete)
