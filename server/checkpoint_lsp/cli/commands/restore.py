"""`checkpoint restore`."""

import sys

from ... import output
from ...actions import restore as restoring
from ...actions.catalog import Catalog
from ...actions.latest import named_or_latest
from ...actions.restore_files import Plan, carry_out, plan_restore, plan_undo
from ...briefing.model import Delivery
from ...document.text import plural
from ...errors import CheckpointError, UsageError
from ...workspace.view import Workspace
from ..streams import print_json, say, warn


def restore(workspace: Workspace, name: str | None, format: str, full: bool, files: bool, undo: bool, yes: bool) -> int:
    if undo and name:
        raise UsageError("--undo takes no name: it reverses the last file restore.")
    if undo:
        _write_files(workspace, plan_undo(workspace), confirmed=True)
        return 0
    needs_snapshot = files and not name
    catalog = Catalog(workspace, with_found=not needs_snapshot)
    delivery = Delivery(full)
    if files:
        _write_files(workspace, plan_restore(workspace, named_or_latest(catalog, name)), confirmed=yes)
    if format == "json":
        return _restore_as_json(catalog, name, delivery)
    result = restoring.restore(catalog, name, delivery=delivery)
    if result is None:
        raise CheckpointError(f"{restoring.why_nothing(catalog)} `checkpoint save` makes one.")
    say(result.briefing)
    return 0


def _restore_as_json(catalog: Catalog, name: str | None, delivery: Delivery) -> int:
    try:
        result = restoring.restore(catalog, name, delivery=delivery)
    except CheckpointError as error:
        print_json(output.restored(None) | {"reason": str(error)})
        raise
    print_json(output.restored(result))
    return 1 if result is None else 0


def _write_files(workspace: Workspace, plan: Plan, *, confirmed: bool) -> None:
    if not plan.paths:
        warn("The files are already in that state.")
        return
    warn("\n  ".join(["These files will be overwritten:", *plan.paths]))
    if not confirmed:
        warn("Go on? [y/N] ", end="")
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise CheckpointError("Nothing was changed. Answer y, or pass --yes.")
    carry_out(workspace, plan)
    warn(f"Wrote {plural(len(plan.paths), 'file')}. `checkpoint restore --undo` reverses this.")
