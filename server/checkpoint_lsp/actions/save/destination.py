"""Which file a save writes."""

from datetime import datetime

from ...errors import CheckpointError, UsageError
from ...note.dialects import Dialect
from ...note.endings import without_markdown_ending
from ...note.model import Checkpoint
from ...workspace.config import AGENTS_CONFIG
from ...workspace.locations import ARCHIVE
from ...workspace.workspace import Workspace
from ...workspace.writing import writable
from ..select.catalog import Catalog
from ..select.conversations import own_paths
from ..select.write_target import only_target
from . import timeline
from .fields import name_problem

ONE_FILE = (Dialect.TEAM, Dialect.LEDGER)
"""The dialects that keep a single file, which every save updates."""


def default_path(workspace: Workspace, name: str, dialect: Dialect, moment: datetime) -> str:
    if dialect is Dialect.TIMELINE:
        return timeline.named_path(workspace, moment, name)
    if dialect is Dialect.TEAM:
        return "docs/SESSION-CHECKPOINT.md"
    if dialect is not Dialect.LEDGER:
        return f"memory/checkpoints/{name}.md"
    if not workspace.config.ledger_enabled:
        raise CheckpointError(f"No ledger is written, because `session.ledger` is not true in {AGENTS_CONFIG}.")
    return workspace.config.ledger_path


def existing_path(workspace: Workspace, name: str, dialect: Dialect, default: str) -> str | None:
    """The file that is in the way. Case does not count, since it does not on every system."""
    for other in workspace.paths():
        is_timeline = dialect is Dialect.TIMELINE and other.startswith(".session/")
        is_called_so = is_timeline and workspace.load(other).name.casefold() == name.casefold()
        if other.casefold() == default.casefold() or is_called_so:
            writable(workspace.root, other)
            return other
    return default if writable(workspace.root, default).exists() else None


def path_to_update(
    workspace: Workspace, name: str, dialect: Dialect, moment: datetime, conversation: str | None
) -> str | None:
    """None if there is no such checkpoint yet. An archived one is over, and its name is free."""
    if not name:
        if only := only_target(workspace, own_paths(workspace, conversation)):
            return only.path
        raise CheckpointError("This branch has no live checkpoint to update. Give a name, like build-login-page.")
    checkpoint = _named(workspace, name)
    if checkpoint and checkpoint.is_autosave:
        raise CheckpointError(
            "An autosave is not updated, since the next would replace it. Save under a name, or use `checkpoint note`."
        )
    if checkpoint and not checkpoint.path.startswith(ARCHIVE + "/"):
        return checkpoint.path
    name = without_markdown_ending(name)
    if name_problem(name):
        return None
    return existing_path(workspace, name, dialect, default_path(workspace, name, dialect, moment))


def _named(workspace: Workspace, name: str) -> Checkpoint | None:
    """A found note is the user's document, so only its exact name or its path will do."""
    try:
        checkpoint = Catalog(workspace).find(name)
    except UsageError:
        raise
    except CheckpointError:
        return None
    return None if checkpoint.found and not name.isdigit() and checkpoint.name != name else checkpoint
