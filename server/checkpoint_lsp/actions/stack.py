"""Checkpoints that continue one another."""

import posixpath

from ..document.model import Checkpoint
from ..document.text import one_line
from ..workspace.locations import ARCHIVE
from ..workspace.view import Workspace


def ancestors(workspace: Workspace, checkpoint: Checkpoint) -> tuple[list[Checkpoint], str | None]:
    """The parent, its parent and so on, and what broke the chain if anything did."""
    chain = [checkpoint]
    while name := chain[-1].parent:
        parent = _named(workspace, name, posixpath.dirname(chain[-1].path))
        if parent is None:
            return chain[1:], f'The parent "{one_line(name, 80)}" does not exist.'
        if any(parent.path == seen.path for seen in chain):
            return chain[1:], one_line(
                f"The parents form a cycle: {' → '.join(c.name for c in [*chain, parent])}"
            ) + "."
        chain.append(parent)
    return chain[1:], None


def _named(workspace: Workspace, name: str, folder: str) -> Checkpoint | None:
    for path in (posixpath.join(folder, f"{name}.md"), f"{ARCHIVE}/{name}.md"):
        if "/" not in name and (workspace.root / path).is_file():
            return workspace.load(path)
    every = workspace.load_with_archive()
    return next((checkpoint for checkpoint in every if checkpoint.name == name), None)
