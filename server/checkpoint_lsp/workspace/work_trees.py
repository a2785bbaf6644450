"""The repository's other work trees."""

from pathlib import Path

from ..fs.git_folders import is_work_tree, linked_tops
from .workspace import Workspace, memoized


@memoized
def other_roots(workspace: Workspace) -> list[Path]:
    """Return the workspace's folder in each of the other work trees."""
    git, common = workspace.git, workspace.git.common_folder
    if common is None:
        return []
    tops = [*([common.parent] if common.name == ".git" else []), *sorted(linked_tops(common))]
    return [top / git.prefix for top in tops if top != git.top and is_work_tree(top)]
