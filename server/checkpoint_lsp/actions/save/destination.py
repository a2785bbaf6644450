"""Which file a save writes."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import chain, count

from ...clock import now
from ...errors import CheckpointError, UsageError
from ...note.dialects import Dialect
from ...note.endings import without_markdown_ending
from ...note.model import Checkpoint
from ...note.writer.render import Draft
from ...workspace.config import AGENTS_CONFIG
from ...workspace.locations import is_archived
from ...workspace.notes import located_paths
from ...workspace.workspace import Workspace
from ...workspace.writing import writable
from ..lines_of_work.by_name import find_in_a_work_tree
from ..select.catalog import Catalog, NoSuchCheckpoint
from ..select.conversations import own_paths
from ..select.write_target import only_target
from . import session_folder
from .fields import name_problem

ONE_FILE = (Dialect.TEAM, Dialect.LEDGER)
"""The dialects that keep a single file, which every save updates."""


def default_path(workspace: Workspace, name: str, dialect: Dialect, time: datetime) -> str:
    """Return the path of a new checkpoint with this name and dialect."""
    if dialect is Dialect.TIMELINE:
        return session_folder.named_path(workspace, time, name)
    if dialect is Dialect.TEAM:
        return "docs/SESSION-CHECKPOINT.md"
    if dialect is not Dialect.LEDGER:
        return f"memory/checkpoints/{name}.md"
    if not workspace.config.ledger_enabled:
        raise CheckpointError(f"No ledger is written, because `session.ledger` is not true in {AGENTS_CONFIG}.")
    return workspace.config.ledger_path


def existing_path(workspace: Workspace, name: str, dialect: Dialect, default: str) -> str | None:
    """Return the file that already has this name, if any. Case is ignored, as some file systems ignore it."""
    for other in located_paths(workspace):
        is_timeline = dialect is Dialect.TIMELINE and other.startswith(".session/")
        has_name = is_timeline and workspace.load(other).name.casefold() == name.casefold()
        if other.casefold() == default.casefold() or has_name:
            writable(workspace.root, other)
            return other
    return default if writable(workspace.root, default).exists() else None


def unused_name(workspace: Workspace, name: str, dialect: Dialect) -> str:
    """Return the name, or `name-2` and so on if a checkpoint has it."""
    if dialect in ONE_FILE:
        return name
    names = chain([name], (f"{name}-{number}" for number in count(2)))
    return next(
        each
        for each in names
        if not existing_path(workspace, each, dialect, default_path(workspace, each, dialect, now()))
    )


def where_to_update(workspace: Workspace, draft: Draft) -> tuple[Workspace, Draft]:
    """Return the workspace that an update goes to, and the draft with the path of the checkpoint there.

    That is another work tree only if no new checkpoint can be meant: the name is `BRANCH:NAME`, or there is no task.
    For an archived checkpoint the draft gets its name instead, which is free for a new one.
    """
    if draft.name and (":" in draft.name or not draft.task.strip()):
        with suppress(NoSuchCheckpoint):
            there, checkpoint = find_in_a_work_tree(Catalog(workspace), draft.name)
            if there is not workspace or ":" in draft.name:
                name = checkpoint.name if is_archived(checkpoint.path) else str(there.root / checkpoint.path)
                return there, replace(draft, name=name)
    return workspace, draft


def path_to_update(
    workspace: Workspace, name: str, dialect: Dialect, time: datetime, conversation: str | None
) -> str | None:
    """Return the path that `save --update` writes, or None if there is no such checkpoint yet.

    An archived checkpoint does not count: its name is free again.
    """
    if not name:
        if only := only_target(workspace, own_paths(workspace, conversation)):
            return only.path
        raise CheckpointError("This branch has no live checkpoint to update. Give a name, like build-login-page.")
    checkpoint = _named(workspace, name)
    if checkpoint and checkpoint.is_autosave:
        raise CheckpointError(
            "An autosave is not updated, since the next would replace it. Save under a name.",
            "`checkpoint note` adds one line.",
        )
    if checkpoint and not is_archived(checkpoint.path):
        return checkpoint.path
    name = without_markdown_ending(name)
    if name_problem(name):
        return None
    return existing_path(workspace, name, dialect, default_path(workspace, name, dialect, time))


def _named(workspace: Workspace, name: str) -> Checkpoint | None:
    """Return the checkpoint of that name. A found note is the user's document, and needs its exact name or path."""
    try:
        checkpoint = Catalog(workspace).find(name)
    except UsageError:
        raise
    except CheckpointError:
        return None
    return None if checkpoint.found and not name.isdigit() and checkpoint.name != name else checkpoint
