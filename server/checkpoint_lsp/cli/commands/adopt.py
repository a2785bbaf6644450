"""`checkpoint adopt` and `ignore`."""

import os

from ...actions.select import adopt as adopting
from ...errors import UsageError
from ...workspace.workspace import Workspace
from ..streams import say


def adopt(workspace: Workspace, path: str) -> None:
    say(adopting.adopt(workspace, _from_root(workspace, path)))


def ignore(workspace: Workspace, path: str) -> None:
    say(adopting.ignore(workspace, _from_root(workspace, path)))


def _from_root(workspace: Workspace, typed: str) -> str:
    """Return a typed path relative to the root. In a subfolder, a path as `list` prints it is accepted too."""
    paths = workspace.readings_of(typed)
    if not paths:
        raise UsageError(f"{typed} is outside the workspace.")
    return next((path for path in paths if os.path.lexists(workspace.root / path)), paths[0])
