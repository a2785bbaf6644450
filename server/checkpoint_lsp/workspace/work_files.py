"""The files of which only the work tree has the content: the uncommitted ones, or without git all of them."""

import re
from collections import Counter

from ..fs.git_folders import is_work_tree
from ..fs.read import walk
from ..git.status import Uncommitted, read_status
from ..store.user import user_folder
from .index import NEVER_WALKED, is_never_walked
from .workspace import Workspace

MAX_WITHOUT_GIT = 5000
"""Entries that are listed in a folder without git. A larger one is hardly one project."""

_PACKAGES = re.compile(rf"(?:[^/]+/)*?(?:{'|'.join(map(re.escape, NEVER_WALKED))})/")
_FEW_FILES = 100


def work_files(workspace: Workspace) -> Uncommitted:
    """List the files for a snapshot, without the ignored ones and without the private store.

    This runs git anew, in one call: files are restored and removed by this list, so it must be of one moment.
    """
    found = _without_packages(read_status(workspace.git)) if workspace.git.top else _all_files(workspace)
    private = workspace.relative(user_folder() / "any")
    paths = [path for path in found.paths if not (private and path.startswith(private.removesuffix("any")))]
    return found._replace(paths=paths)


def _without_packages(found: Uncommitted) -> Uncommitted:
    """Give a large untracked folder such as `node_modules` as one entry. Half of one is of no use to anybody."""
    matches = filter(None, map(_PACKAGES.match, found.untracked))
    folders = tuple(folder for folder, count in Counter(each[0] for each in matches).items() if count > _FEW_FILES)
    paths = [path for path in found.paths if not (path.startswith(folders) and path in found.untracked)]
    return found._replace(paths=paths, nested=found.nested + folders)


def _all_files(workspace: Workspace) -> Uncommitted:
    ignore, nested = workspace.index.ignore, []

    def is_skipped(folder: str) -> bool:
        if ignore.covers(folder):
            return True
        if is_foreign := is_never_walked(folder) or is_work_tree(workspace.root / folder):
            nested.append(folder)
        return is_foreign

    paths, is_complete = walk(workspace.root, [""], is_skipped, MAX_WITHOUT_GIT)
    problem = None if is_complete and len(paths) <= MAX_WITHOUT_GIT else "the folder has too many files"
    return Uncommitted([path for path in paths if not ignore.covers(path)], [], tuple(nested), problem)
