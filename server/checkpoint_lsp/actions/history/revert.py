"""Going back to a version. `undo`, `undelete`, `unarchive`, `restore --files` and `rewind` only choose which one.

A checkpoint's text is written at once. Work files are planned here, and written by `apply_plan` once the user has
seen the list. Either way, what is replaced becomes a version first.
"""

from collections.abc import Collection

from ...errors import CheckpointError, NeedsConsent, UnsavedChanges
from ...fs.read import read_if_possible
from ...store.versions import Version, VersionEvent
from ...text.digest import digest
from ...workspace.workspace import Workspace
from .query import stored_text
from .restore_plan import RestorePlan, RestoreSource, plan
from .write import write_text


def revert(
    workspace: Workspace, version: Version, unsaved: Collection[str] = (), *, expected: str | None = None
) -> bool:
    """Write a version's text to its path, and return False if the file already has that text.

    With `expected`, a blob's name, the user must agree before any other text is replaced. A file that is there keeps
    its mode, and a new one gets the version's. The caller is in a `transaction`.
    """
    path, content = stored_text(workspace, version)
    if path in unsaved:
        raise UnsavedChanges(path)
    present = read_if_possible(workspace.root, path)
    if present == content:
        return False
    if expected and present is not None and digest(present) != expected:
        question = f"{path} has been written since. Undo that too? Its present text stays in the history."
        raise NeedsConsent(question, "Undo")
    mode = None if (workspace.root / path).exists() else version.mode
    write_text(workspace, path, content, VersionEvent.UNDELETE, mode=mode)
    return True


def plan_revert(
    workspace: Workspace, version: Version, event: VersionEvent, unsaved: Collection[str] = ()
) -> RestorePlan:
    """Plan to bring back a version's work files. `event` says whether as a restore, a rewind or an undo."""
    if version.snapshot is None:
        why = f", because {version.problem}" if version.problem else ""
        raise CheckpointError(f"Version {version.id} holds no work files{why}.")
    source = RestoreSource(
        version.snapshot, event, version.name, version.path, version.time, version.branch, version.id
    )
    remarks = (f"It is from {version.work_tree}, a work tree that is gone.",) if version.work_tree else ()
    return plan(workspace, source._replace(title=_title(version), remarks=remarks), unsaved)


def _title(version: Version) -> str:
    if version.event is VersionEvent.TURN:
        request = f' "{version.summary}"' if version.summary else ""
        return f"before turn {version.id}{request}, asked of {version.host}"
    if version.event is VersionEvent.COMMAND:
        return f"before {version.summary or 'a command'} (version {version.id}), run by {version.host}"
    if version.stage:
        return f"before the {version.event} (version {version.id}), run"
    return f"version {version.id}{f' of {version.name}' if version.name else ''}, kept"
