"""`checkpoint done`, `delete`, `undelete` and `prune`."""

from ...actions.conversations.close import dismiss
from ...actions.conversations.overview import named_work
from ...actions.lines_of_work.by_name import find_in_a_work_tree
from ...actions.save import lifecycle
from ...actions.save.closing import close_notes
from ...actions.select.catalog import Catalog
from ...errors import UsageError
from ...workspace.workspace import Workspace
from ..streams import say


def done(workspace: Workspace, names: list[str], merged: bool, conversation: str | None) -> None:
    if not (names or merged) and conversation is None:
        raise UsageError("done needs a checkpoint's NAME, --merged, or --conversation ID.")
    catalog = Catalog(workspace)
    work = None if conversation is None else named_work(catalog, conversation, for_agent=False)
    for message in close_notes(catalog, names, merged=merged):
        say(message)
    if work:
        say(str(dismiss(workspace, work)))


def delete(workspace: Workspace, name: str) -> None:
    say(str(lifecycle.delete(*find_in_a_work_tree(Catalog(workspace), name))))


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
