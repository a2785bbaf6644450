"""Opening a workspace in a process that has just started."""

from pathlib import Path
from typing import TYPE_CHECKING

from .git import Git
from .index import FileIndex
from .locations import find_root

if TYPE_CHECKING:
    from .view import Workspace


def open_workspace(start: Path, *, list_now: bool) -> "Workspace":
    """`list_now` has git list the files while the parser is imported: in a large repository, that takes the longest."""
    root = find_root(start)
    index = FileIndex(Git(root))
    if list_now:
        index.start()
    from .view import Workspace

    return Workspace.at(root, index=index)
