"""Saving the facts of the moment, unasked and in silence."""

import time
from typing import NamedTuple

from ...conversations.append import last_failed_command
from ...conversations.triggers import TIMED, is_trigger
from ...fs.read import modified
from ...git.status import Uncommitted
from ...note.model import NO_DESK, EditorState, Header
from ...note.parser.escape import code_span
from ...note.roles import Role
from ...note.writer.render import Draft
from ...text.digest import digest
from ...text.redaction import redact
from ...text.source import plural
from ...workspace.workspace import Workspace
from ..history.transaction import transaction
from ..select.catalog import Catalog
from .autosave_files import Facts, drop_surplus, write_autosave
from .carry_forward import Carried, carried, carried_lines
from .fields import editor_place, failure_blocker
from .work_state import is_opted_in, work_digest

_FILES_LISTED = 30
_EDITORS_LISTED = 10
_PASSED = "test_passed"


class AutosaveRequest(NamedTuple):
    reason: str
    """A trigger, or a user's own words."""
    conversation: str | None = None
    desk: EditorState = NO_DESK
    lines: tuple[str, ...] = ()
    """Dated lines to add."""


def is_allowed(workspace: Workspace, reason: str) -> bool:
    settings = workspace.config.autosave
    return settings.enabled and reason not in settings.triggers_off


def autosave_if_wanted(workspace: Workspace, occasion: AutosaveRequest) -> None:
    """What triggers call: it saves only where the workspace has opted in and the config allows it."""
    if is_allowed(workspace, occasion.reason) and is_opted_in(workspace):
        autosave(workspace, occasion)


def withdraw_failure(workspace: Workspace) -> None:
    """The command has passed since, so the autosave that names it as failed is written anew."""
    autosaves = Catalog(workspace, with_found=False).autosaves
    if autosaves and any(item.is_filled for item in autosaves[-1].items(Role.BLOCKERS)):
        autosave_if_wanted(workspace, AutosaveRequest(_PASSED, autosaves[-1].header.conversation))


def autosave(workspace: Workspace, occasion: AutosaveRequest) -> None:
    with transaction(workspace):
        write_facts(workspace, occasion)


def write_facts(workspace: Workspace, occasion: AutosaveRequest) -> str | None:
    """Gives the autosave's path, or None if nothing has changed. The caller is in a `transaction`."""
    store, catalog = workspace.store, Catalog(workspace)
    state, files = store.state(), _changed_files(catalog)
    changed = workspace.without_bookkeeping(files.paths)
    known = carried(catalog, occasion.conversation)
    draft = _draft(workspace, occasion, known, changed, last_failed_command(store))
    work = work_digest(workspace, changed)
    facts = digest(repr((work, draft.next_action, draft.blockers, occasion.conversation)))
    is_repeat = facts == state.autosaved and bool(catalog.autosaves)
    is_idle = work == state.work if state.work else not changed
    is_empty = not (changed or draft.next_action or draft.blockers)
    is_needless = is_repeat or (is_empty and is_trigger(occasion.reason)) or (is_idle and occasion.reason in TIMED)
    if is_needless and not occasion.lines:
        return None
    lines, baselines = carried_lines(catalog)
    header = Header(
        autosave=redact(occasion.reason) or "manual",
        conversation=occasion.conversation,
        carried_from=known.source,
        base=known.base,
        snapshot=known.snapshot,
        layout=occasion.desk.layout,
        editors=occasion.desk.editors,
        files=known.baselines + baselines,
    )
    path = write_autosave(workspace, Facts(draft, lines, list(occasion.lines)), header, files._replace(paths=changed))
    store.set_state(store.state()._replace(autosaved=facts, work=work))
    drop_surplus(workspace)
    return path


def _changed_files(catalog: Catalog) -> Uncommitted:
    workspace = catalog.workspace
    if workspace.git.top:
        return workspace.uncommitted
    authored = [checkpoint for checkpoint in catalog.checkpoints if not (checkpoint.is_autosave or checkpoint.found)]
    since = modified(workspace.root, authored[-1].path) if authored else time.time() - 86400
    files = [path for path in workspace.index.untracked if not path.endswith("/")]
    return Uncommitted(
        [path for path in files if modified(workspace.root, path) > since], [], problem="there is no git repository"
    )


def _draft(
    workspace: Workspace, occasion: AutosaveRequest, known: Carried, changed: list[str], failed: str | None
) -> Draft:
    return Draft(
        "autosave",
        redact(known.task) or "Not recorded",
        redact(known.next_action),
        blockers=(failure_blocker(failed),) if failed else (),
        context=tuple(map(redact, _context(workspace, occasion, changed))),
    )


def _context(workspace: Workspace, occasion: AutosaveRequest, changed: list[str]) -> list[str]:
    branch = f" on branch {workspace.git.branch}" if workspace.git.branch else ""
    lines = [f"Autosaved ({occasion.reason}){branch}"]
    for path in changed[:_FILES_LISTED]:
        verb = "Changed" if (workspace.root / path).exists() else "Deleted"
        lines.append(f"{verb} {code_span(path)}")
    if len(changed) > _FILES_LISTED:
        lines.append(f"{plural(len(changed) - _FILES_LISTED, 'more file')} changed")
    editors = [editor for editor in occasion.desk.editors if (workspace.root / editor.path).is_file()]
    for editor in editors[:_EDITORS_LISTED]:
        lines.append(f"Open in the editor: {editor_place(workspace, editor.path, editor.line)}")
    return lines
