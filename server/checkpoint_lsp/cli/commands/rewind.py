"""`checkpoint rewind`."""

from ...actions.history.rewind import plan_rewind
from ...actions.resume.lost_notes import about_lost, lost_notes
from ...actions.select.catalog import Catalog
from ...workspace.workspace import Workspace
from ..file_restore import preview_and_write
from ..streams import warn


def rewind(workspace: Workspace, version: str | None, yes: bool) -> None:
    """Rewind the work files. Checkpoints are left alone, so end by naming any that the turn may have removed."""
    preview_and_write(workspace, plan_rewind(workspace, version), confirmed=yes)
    for line in about_lost([note for note in lost_notes(Catalog(workspace)) if not note.work_tree]):
        warn(line)
