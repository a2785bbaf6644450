"""The folder that an MCP call is about."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from ...actions.select.catalog import Catalog
from ...errors import UsageError
from ...fs.root import is_linked_work_tree
from ...hosts.cursor import local_path
from ...hosts.editor_data import path_of
from ...workspace.workspace import Workspace

_URI_START = r"(?i)\Afile:(?://(?:localhost(?=/))?)?"
"""The ways to write `file://`."""
_CURSORS_FOLDERS = "WORKSPACE_FOLDER_PATHS"
"""Cursor's editor sets it for every server, and starts those of the user's settings in the home folder."""


def stated_root(root: str | None) -> str | None:
    """Return `--root`, unless it is a variable that the client has not expanded."""
    return None if root is None or (root.startswith("${") and not os.path.isdir(root)) else root


def folder_of(root: str) -> Path | None:
    """Return the folder that a client's root names, if it is here. It is a `file:` URI or, from Cursor, a path."""
    is_uri = root.lower().startswith("file:")
    path = path_of(re.sub(_URI_START, "file://", root)) if is_uri else local_path(root)
    return Path(path) if os.path.isabs(path) and os.path.isdir(path) else None


def workspace_for(root: str | None, client_roots: Sequence[str] | None) -> Workspace:
    """Open a call's workspace. The client's roots follow it into a work tree. Our folder does not."""
    if stated := stated_root(root):
        return _open(stated)
    for named in (client_roots or (), os.environ.get(_CURSORS_FOLDERS, "").split(",")):
        if folders := list(filter(None, map(folder_of, named))):
            return _among([_open(str(folder)) for folder in folders])
    own = _started_in()
    if (root or client_roots is not None) and _is_no_project(Path(os.path.realpath(own))):
        cause = f"has not expanded --root {root}, and names no folder" if root else "names no folder"
        raise UsageError(f"The client {cause}, and {own} is no project. Use the `checkpoint` command in the project.")
    return _open(own)


def _is_no_project(folder: Path) -> bool:
    """Whether it is a folder in which hosts start the servers that belong to no one project."""
    home = Path(os.path.realpath(Path.home()))
    return home.is_relative_to(folder) or folder == home / ".cursor" or folder.is_relative_to(home / ".cursor/plugins")


def _among(workspaces: list[Workspace]) -> Workspace:
    """Return the one that we were started in, else the first that has a checkpoint, else the first."""
    here = Path(os.path.realpath(os.getcwd()))
    holding = (each for each in workspaces if len(workspaces) == 1 or here.is_relative_to(each.root))
    return next(holding, None) or next((each for each in workspaces if Catalog(each).checkpoints), workspaces[0])


def _started_in() -> str:
    here = os.getcwd()
    plugin = os.environ.get("COPILOT_PLUGIN_ROOT")
    if plugin and os.path.realpath(plugin) == os.path.realpath(here):  # Copilot CLI starts a plugin's server there
        if os.path.realpath(os.environ.get("PWD", here)) == os.path.realpath(here):
            raise UsageError("The client names no project folder. Use the `checkpoint` command in the project.")
        return os.environ["PWD"]
    return here if is_linked_work_tree(Path(here)) else os.environ.get("CLAUDE_PROJECT_DIR") or here


def _open(folder: str) -> Workspace:
    if not os.path.isdir(folder):
        raise UsageError(f"The workspace {folder} is not a folder. Correct --root in the MCP settings.")
    return Workspace.open(Path(folder)).standing_in(Path(os.path.abspath(folder)))
