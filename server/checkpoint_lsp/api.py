"""The Python API. Results are the dictionaries of schemas/output.schema.json."""

from os import PathLike
from pathlib import Path
from typing import Any

from . import history_output, output
from .actions.check.instructions import check_all_instructions
from .actions.check.record_baselines import check_and_record
from .actions.resume.lost_notes import restore_with_lost
from .actions.save.fields import draft_from_json
from .actions.save.save_fields import save as save_one
from .actions.select.catalog import Catalog
from .actions.select.used_notes import found_by_use
from .briefing.model import BriefingOptions
from .errors import CheckpointError
from .notices import collecting_notices
from .workspace.notes import live_notes
from .workspace.workspace import Workspace

__all__ = ["CheckpointError", "check", "restore", "save"]


def check(folder: str | PathLike[str] = ".") -> dict[str, Any]:
    """Check every checkpoint and instruction file of the workspace that holds `folder`."""
    workspace = Workspace.open(Path(folder))
    notes = [*live_notes(workspace), *found_by_use(workspace)]
    workspace = workspace.for_checking(note.path for note in notes)
    return output.checks([*(check_and_record(workspace, note) for note in notes), *check_all_instructions(workspace)])


def restore(name: str | None = None, folder: str | PathLike[str] = ".") -> dict[str, Any]:
    """Return the briefing of the named checkpoint, or of the latest."""
    workspace = Workspace.open(Path(folder)).standing_in(Path(folder).absolute())
    result, lost = restore_with_lost(Catalog(workspace), name, BriefingOptions())
    return output.restored(result) | history_output.recoverable(lost)


def save(
    fields: dict[str, Any], folder: str | PathLike[str] = ".", *, force: bool = False, update: bool = False
) -> dict[str, Any]:
    """Save what `save --from-json` takes. Raises CheckpointError if it is refused.

    If something could not be kept in the history, `warnings` says what.
    """
    with collecting_notices() as notices:
        saved = save_one(Workspace.open(Path(folder)), draft_from_json(fields), force=force, update=update)
    return output.checkpoint(saved.checked) | ({"warnings": notices} if notices else {})
