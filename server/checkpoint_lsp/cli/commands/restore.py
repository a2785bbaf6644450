"""`checkpoint restore`."""

from collections.abc import Callable
from functools import partial

from ... import output
from ...actions import restore as restoring
from ...actions.catalog import Catalog
from ...briefing.model import Delivery
from ...errors import CheckpointError, UsageError
from ...workspace.view import Workspace
from ..streams import print_json, say


def restore(
    workspace: Workspace,
    name: str | None,
    version: str | None,
    format: str,
    full: bool,
    files: bool,
    undo: bool,
    yes: bool,
) -> int:
    if undo and (name or version):
        raise UsageError("--undo takes no name and no version: it reverses the last file restore.")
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
    brief: Callable[[], restoring.Restored | None] = partial(restoring.restore, catalog, name, delivery=Delivery(full))
    if version is not None:
        from ...actions.restore_version import restore_version

        brief = partial(restore_version, workspace, version, name, full=full)
    if format == "json":
        return _as_json(brief)
    result = brief()
    if result is None:
        raise CheckpointError(f"{restoring.why_nothing(catalog)} `checkpoint save` makes one.")
    say(result.briefing)
    return 0 if result.checked else 1


def _as_json(brief: Callable[[], restoring.Restored | None]) -> int:
    try:
        result = brief()
    except CheckpointError as error:
        print_json(output.restored(None) | {"reason": str(error)})
        raise
    print_json(output.restored(result))
    return 0 if result and result.checked else 1
