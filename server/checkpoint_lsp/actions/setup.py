"""Writing the files that set a coding agent up."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..document.encoding import Encoding
from ..workspace.view import Workspace
from ..workspace.writing import exclude, writable, write_file


class FileChange(NamedTuple):
    path: str
    old: bytes | None
    new: bytes | None
    """None is no file."""
    hidden: bool | None = None
    """Whether git is to be told to overlook the file, or to see it again. None leaves that as it is."""


def current_text(workspace: Workspace, path: str) -> tuple[str | None, Encoding]:
    """Of a file that may be written. Raises Unreadable."""
    return workspace.read(path) if writable(workspace.root, path).exists() else (None, Encoding())


def carry_out(workspace: Workspace, change: FileChange) -> None:
    if change.hidden:
        exclude(workspace.git, add=[change.path])
    elif change.hidden is False:
        exclude(workspace.git, remove=[change.path])
    if change.new is not None:
        write_file(workspace.root, change.path, change.new)
        return
    (workspace.root / change.path).unlink()
    with suppress(OSError):  # at the first folder that is not empty
        for folder in Path(change.path).parents[:-1]:
            (workspace.root / folder).rmdir()
