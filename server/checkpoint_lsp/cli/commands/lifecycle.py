"""`checkpoint done`, `delete`, `undelete` and `prune`."""

from ...actions.conversations.close import dismiss
from ...actions.save import lifecycle
from ...actions.select.catalog import Catalog
from ...errors import UsageError
from ...workspace.workspace import Workspace
from ..streams import say


def done(workspace: Workspace, name: str | None, conversation: str | None) -> None:
    if name is None and conversation is None:
        raise UsageError("done needs a checkpoint's NAME, or --conversation ID.")
    catalog = Catalog(workspace)
    checkpoint = None if name is None else catalog.find(name)
    if conversation is not None:
        say(dismiss(catalog, conversation))
    if checkpoint:
        say(lifecycle.done(workspace, checkpoint))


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
