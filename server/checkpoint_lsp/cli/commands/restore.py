"""`checkpoint restore`."""

from ... import history_output, output
from ...actions.resume import restore as restoring
from ...actions.resume.lost_notes import LostNote, about_lost, restore_with_lost
from ...actions.select.catalog import Catalog
from ...briefing.model import BriefingOptions
from ...briefing.restored import Restored
from ...errors import CheckpointError, UsageError
from ...workspace.workspace import Workspace
from ..streams import print_json, say

_SAVE = " `checkpoint save` makes one."


def restore(
    workspace: Workspace,
    name: str | None,
    version: str | None,
    format: str,
    conversation: str | None,
    full: bool,
    files: bool,
    undo: bool,
    yes: bool,
) -> int:
    _refuse_conflicts(name, version, conversation, files=files, undo=undo)
    if undo or files:
        from ..file_restore import restore_files, undo_restore

        if undo:
            undo_restore(workspace)
            return 0
        if not restore_files(workspace, name, version, confirmed=yes):
            if format == "json":
                print_json(output.restored(None) | {"reason": "This version holds work files and no checkpoint."})
            return 0
    catalog = Catalog(workspace, with_found=bool(name or not files))
    try:
        result, lost = _briefing(catalog, name, version, conversation, full=full)
    except CheckpointError as error:
        if format == "json":
            print_json(output.restored(None) | {"reason": str(error)})
        raise
    if format == "json":
        print_json(output.restored(result) | history_output.recoverable(lost))
    elif result is None:
        raise CheckpointError("\n".join([restoring.why_nothing(catalog), *about_lost(lost)]) + ("" if lost else _SAVE))
    else:
        say("\n".join([result.briefing, *about_lost(lost)]))
    return 0 if result else 1


def _refuse_conflicts(
    name: str | None, version: str | None, conversation: str | None, *, files: bool, undo: bool
) -> None:
    if undo and (name or version):
        raise UsageError("--undo takes no name and no version: it reverses the last file restore or rewind.")
    if conversation is not None and (undo or files or version):
        raise UsageError("--conversation gives a briefing only, so it does not go with --from, --files or --undo.")


def _briefing(
    catalog: Catalog, name: str | None, version: str | None, conversation: str | None, *, full: bool
) -> tuple[Restored | None, list[LostNote]]:
    if version is None:
        return restore_with_lost(catalog, name, BriefingOptions(full), conversation)
    from ...actions.resume.restore_version import restore_version

    return restore_version(catalog.workspace, version, name, full=full), []
