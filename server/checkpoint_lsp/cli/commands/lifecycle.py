"""`checkpoint done`, `delete`, `undelete` and `prune`."""

from ...actions.save import lifecycle
from ...actions.select.catalog import Catalog
from ...workspace.workspace import Workspace
from ..streams import say


def done(workspace: Workspace, name: str) -> None:
    say(lifecycle.done(workspace, Catalog(workspace).find(name)))


def delete(workspace: Workspace, name: str) -> None:
    say(lifecycle.delete(workspace, Catalog(workspace).find(name)))


def undelete(workspace: Workspace, name: str, version: str | None) -> None:
    say(lifecycle.undelete(workspace, name, version))


def prune(workspace: Workspace, keep: int | None, dry_run: bool) -> None:
    if dry_run:
        lines = [
            f"Would delete {checkpoint.path}" for checkpoint in lifecycle.surplus_autosaves(Catalog(workspace), keep)
        ]
    else:
        lines = [f"Deleted {checkpoint.path}" for checkpoint in lifecycle.prune(workspace, keep)]
    say("\n".join(lines) or "Nothing to prune.")
