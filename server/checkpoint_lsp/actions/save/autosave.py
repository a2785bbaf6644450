"""Autosaving: recording the present state of the work, without a prompt or any output."""

import time
from typing import NamedTuple

from ...conversations.append import last_failed_command
from ...conversations.triggers import TIMED, is_trigger
from ...fs.read import modified
from ...git.status import Uncommitted
from ...note.header_records import NO_EDITOR_STATE, EditorState, Header
from ...note.parser.escape import code_span
from ...note.roles import Role
from ...note.writer.render import Draft
from ...store.snapshots import get_snapshot
from ...store.versions import VersionEvent
from ...text.digest import digest
from ...text.display import plural
from ...text.redaction import redact
from ...workspace.workspace import Workspace
from ..history.snapshot import read_work
from ..history.snapshot_diff import differing_paths
from ..history.transaction import transaction
from ..select.catalog import Catalog
from .autosave_files import AutosaveContent, remove_surplus_autosaves, write_autosave
from .carry_forward import CarriedTask, carried_lines, carried_task
from .fields import cite_position, failure_blocker
from .work_state import is_opted_in, work_digest

_FILES_LISTED = 30
_EDITORS_LISTED = 10
_PASSED = "test_passed"


class AutosaveRequest(NamedTuple):
    """Why an autosave is wanted, and what it should record besides the state of the files."""

    reason: str
    """A trigger's name, or the user's own words."""
    conversation: str | None = None
    editor_state: EditorState = NO_EDITOR_STATE
    lines: tuple[str, ...] = ()
    """Dated lines to add."""


def is_allowed(workspace: Workspace, reason: str) -> bool:
    """Whether the config allows an autosave for this reason."""
    settings = workspace.config.autosave
    return settings.enabled and reason not in settings.triggers_off


def autosave_if_wanted(workspace: Workspace, request: AutosaveRequest) -> None:
    """Autosave if the workspace has opted in and the config allows it. Triggers call this."""
    if is_allowed(workspace, request.reason) and is_opted_in(workspace):
        autosave(workspace, request)


def withdraw_failure(workspace: Workspace) -> None:
    """Rewrite the newest autosave if it names a failed command, which has passed since."""
    autosaves = Catalog(workspace, with_found=False).autosaves
    if autosaves and any(item.is_filled for item in autosaves[-1].items(Role.BLOCKERS)):
        autosave_if_wanted(workspace, AutosaveRequest(_PASSED, autosaves[-1].header.conversation))


def autosave(workspace: Workspace, request: AutosaveRequest) -> None:
    with transaction(workspace):
        autosave_in_transaction(workspace, request)


def autosave_in_transaction(workspace: Workspace, request: AutosaveRequest) -> str | None:
    """Write an autosave and return its path, or None if nothing has changed. The caller is in a `transaction`."""
    store, catalog = workspace.store, Catalog(workspace)
    state, files = store.state(), _changed_files(catalog)
    changed = workspace.without_bookkeeping(files.paths)
    carried = carried_task(catalog, request.conversation)
    draft = _draft(workspace, request, carried, changed, last_failed_command(store))
    work = work_digest(workspace, changed)
    facts = digest(repr((work, draft.next_action, draft.blockers, request.conversation)))
    is_repeat = facts == state.autosaved and bool(catalog.autosaves)
    is_empty = not (changed or draft.next_action or draft.blockers)
    is_idle = request.reason in TIMED and (not changed or work == state.work or _has_saved_content(workspace, files))
    if (is_repeat or is_idle or (is_empty and is_trigger(request.reason))) and not request.lines:
        return None
    lines, baselines = carried_lines(catalog)
    header = Header(
        autosave=redact(request.reason) or "manual",
        conversation=request.conversation,
        carried_from=carried.source,
        base=carried.base,
        snapshot=carried.snapshot,
        layout=request.editor_state.layout,
        editors=request.editor_state.editors,
        files=carried.baselines + baselines,
    )
    path = write_autosave(
        workspace, AutosaveContent(draft, lines, list(request.lines)), header, files._replace(paths=changed)
    )
    store.set_state(store.state()._replace(autosaved=facts, work=work))
    remove_surplus_autosaves(workspace)
    return path


def _has_saved_content(workspace: Workspace, files: Uncommitted) -> bool:
    """Whether every work file is as the last save or autosave has it, whatever has become of its time or of HEAD."""
    last = workspace.store.log.last_of(VersionEvent.SAVE, VersionEvent.UPDATE, VersionEvent.AUTOSAVE)
    saved = get_snapshot(workspace.store, last.snapshot) if last and files.is_complete else None
    if saved is None:
        return False
    return differing_paths(workspace, saved, read_work(workspace, files, digest, saved.files)) == []


def _changed_files(catalog: Catalog) -> Uncommitted:
    """Return the uncommitted files. Without git, those modified since the last save, or else in the last day."""
    workspace = catalog.workspace
    if workspace.git.top:
        return workspace.uncommitted
    authored = [checkpoint for checkpoint in catalog.notes if not checkpoint.found]
    since = modified(workspace.root, authored[-1].path) if authored else time.time() - 86400
    files = [path for path in workspace.index.untracked if not path.endswith("/")]
    return Uncommitted(
        [path for path in files if modified(workspace.root, path) > since], [], problem="there is no git repository"
    )


def _draft(
    workspace: Workspace, request: AutosaveRequest, carried: CarriedTask, changed: list[str], failed: str | None
) -> Draft:
    return Draft(
        "autosave",
        redact(carried.task) or "Not recorded",
        redact(carried.next_action),
        blockers=(failure_blocker(failed),) if failed else (),
        context=tuple(map(redact, _context(workspace, request, changed))),
    )


def _context(workspace: Workspace, request: AutosaveRequest, changed: list[str]) -> list[str]:
    branch = f" on branch {workspace.git.branch}" if workspace.git.branch else ""
    lines = [f"Autosaved ({request.reason}){branch}"]
    for path in changed[:_FILES_LISTED]:
        verb = "Changed" if (workspace.root / path).exists() else "Deleted"
        lines.append(f"{verb} {code_span(path)}")
    if len(changed) > _FILES_LISTED:
        lines.append(f"{plural(len(changed) - _FILES_LISTED, 'more file')} changed")
    editors = [editor for editor in request.editor_state.editors if (workspace.root / editor.path).is_file()]
    for editor in editors[:_EDITORS_LISTED]:
        lines.append(f"Open in the editor: {cite_position(workspace, editor.path, editor.line)}")
    return lines
