"""Saving an authored checkpoint."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from ..claims.parent import chain_of
from ..document.dialects import Dialect
from ..document.model import Checkpoint, Editor, Header
from ..document.names import name_of
from ..document.render import Draft, render
from ..document.roles import Role
from ..document.secrets import find_secrets
from ..document.text import apply_edits
from ..document.update import update
from ..errors import CheckpointError, Unreadable, UnsavedChanges, describe
from ..rules.model import Checked
from ..workspace.config import AGENTS_CONFIG
from ..workspace.uncommitted import uncommitted
from ..workspace.view import Workspace
from ..workspace.writing import writable, write_file
from . import timeline
from .catalog import Catalog
from .check import check_text, now
from .drafts import filled, name_problem
from .headers import stamped, with_header
from .lifecycle import keep_copy
from .record import Witness, record_before_write, record_written
from .tidy import tidy
from .work import remember_saved_work

_ONE_FILE = (Dialect.TEAM, Dialect.LEDGER)
"""These keep one file, which a save updates."""


class Refused(CheckpointError):
    """The draft would make an incomplete checkpoint."""

    def __init__(self, reasons: list[str], checked: Checked) -> None:
        super().__init__("Not saved.\n" + "\n".join(f"- {reason}" for reason in reasons))
        self.checked = checked


class NameTaken(CheckpointError):
    def __init__(self, path: str, way_to_force: str = "use --force") -> None:
        super().__init__(
            f"{path} already exists. Choose another name, or {way_to_force}; the old text stays recoverable."
        )
        self.path = path


class _Save(NamedTuple):
    draft: Draft
    dialect: Dialect
    moment: datetime
    editors: tuple[Editor, ...]

    def text(self, workspace: Workspace) -> str:
        return render(self.draft, self.dialect, self.moment, workspace.git.branch, workspace.config.synonyms)


def save(
    workspace: Workspace,
    draft: Draft,
    *,
    dialect: str | None = None,
    force: bool = False,
    editors: tuple[Editor, ...] = (),
    unsaved: frozenset[str] = frozenset(),
) -> Checked:
    """Write the draft and check the result. `unsaved` lists the files that have changes in an editor."""
    draft = filled(workspace, replace(draft, name=draft.name.removesuffix(".md")))
    if problem := name_problem(draft.name):
        raise CheckpointError(problem)
    wanted = _Save(draft, Dialect(dialect or workspace.config.dialect), now(), editors)
    text = wanted.text(workspace)
    _refuse_if_incomplete(workspace, wanted, text)
    try:
        with workspace.store.lock():
            path, exists = _target(workspace, wanted)
            if exists and not (force or wanted.dialect in _ONE_FILE):
                raise NameTaken(path)
            if path in unsaved:
                raise UnsavedChanges(path)
            old = workspace.load(path) if exists else None
            is_written = _write(workspace, wanted, workspace.parse(path, text), old)
            tidy(workspace)
    except (OSError, Unreadable) as error:
        message = f"The checkpoint could not be written: {describe(error)}. Here is your text:\n\n{text}"
        raise CheckpointError(message) from error
    return record_written(workspace, workspace.load(path), is_written)


def _refuse_if_incomplete(workspace: Workspace, wanted: _Save, text: str) -> None:
    checked = check_text(workspace, workspace.parse(_default_path(workspace, wanted), text))
    reasons = [f"{finding.rule}: {finding.message}" for finding in checked.errors]
    if not reasons:  # these hold however the rules are graded
        given = "\n".join([wanted.draft.name, *(each for role in Role for each in wanted.draft.texts(role))])
        reasons = [f"secret: This holds {kind}. Remove it." for _, kind in find_secrets(given)]
        if not checked.checkpoint.steps:
            reasons.append("missing-next-action: Give the very next step.")
    if not wanted.draft.task.strip():
        reasons.append("missing-section: Give the task, in one line.")
    if reasons:
        raise Refused(reasons, checked)


def _default_path(workspace: Workspace, wanted: _Save) -> str:
    if wanted.dialect is Dialect.TIMELINE:
        return timeline.named_path(workspace, wanted.moment, wanted.draft.name)
    if wanted.dialect is Dialect.TEAM:
        return "docs/SESSION-CHECKPOINT.md"
    if wanted.dialect is not Dialect.LEDGER:
        return f"memory/checkpoints/{wanted.draft.name}.md"
    if not workspace.config.ledger_enabled:
        raise CheckpointError(f"No ledger is written, because `session.ledger` is not true in {AGENTS_CONFIG}.")
    return workspace.config.ledger_path


def _target(workspace: Workspace, wanted: _Save) -> tuple[str, bool]:
    """The file to write, and whether it exists. Case does not count, since it does not on every system."""
    path, name = _default_path(workspace, wanted), wanted.draft.name.casefold()
    for other in workspace.paths():
        is_timeline = wanted.dialect is Dialect.TIMELINE and other.startswith(".session/")
        if other.casefold() == path.casefold() or (is_timeline and workspace.load(other).name.casefold() == name):
            writable(workspace.root, other)
            return other, True
    return path, writable(workspace.root, path).exists()


def _write(workspace: Workspace, wanted: _Save, fresh: Checkpoint, old: Checkpoint | None) -> Witness:
    """`fresh` is the draft as a file of its own. Gives which references of the file this wrote."""
    path, name = fresh.path, wanted.draft.name
    header = Header(
        name=None if name_of(path) == name else name,
        created=wanted.moment.isoformat(timespec="seconds"),
        parent=_parent_name(workspace, wanted.draft, path),
        editors=wanted.editors,
    )
    checkpoint, is_written = fresh, _written_by(fresh, fresh)
    if old and wanted.dialect in _ONE_FILE:
        checkpoint = _updated(workspace, wanted, old)
        kept, is_written = old.header, _written_by(fresh, old)
        header = replace(header, files=kept.files, unknown=kept.unknown, parent=header.parent or kept.parent)
    changed = uncommitted(workspace.git)
    header = stamped(workspace, checkpoint, header, changed, lambda reference: not is_written(reference))
    if old:
        keep_copy(workspace, old)
    try:
        write_file(workspace.root, path, checkpoint.encoding.encode(with_header(checkpoint, header)), exclusive=not old)
    except FileExistsError as error:
        raise NameTaken(path) if (workspace.root / path).exists() else error from None
    if wanted.dialect is Dialect.TIMELINE:
        timeline.unhide_named(workspace)
        timeline.write_current(workspace, checkpoint)
    remember_saved_work(workspace, changed.paths)
    return is_written


def _updated(workspace: Workspace, wanted: _Save, old: Checkpoint) -> Checkpoint:
    problem = old.header_problem.message if old.header_problem else old.unreadable
    if problem:
        raise Unreadable(f"{old.path} cannot be updated, because {problem}")
    record_before_write(workspace, old)
    edits = update(old, wanted.draft, wanted.dialect, wanted.moment, workspace.git.branch, workspace.config.synonyms)
    return replace(workspace.parse(old.path, apply_edits(old.source.text, edits)), encoding=old.encoding)


def _written_by(fresh: Checkpoint, old: Checkpoint) -> Witness:
    """The references that are new, and those that the draft says again."""
    was_there = {(reference.key, reference.context) for reference in old.references}
    said = {(reference.key, reference.context) for reference in fresh.references}
    return lambda each: (each.key, each.context) in said or (each.key, each.context) not in was_there


def _parent_name(workspace: Workspace, draft: Draft, path: str) -> str | None:
    if not draft.parent:
        return None
    parent = Catalog(workspace).find(draft.parent)
    if any(other.path == path for other in (parent, *chain_of(workspace, parent).parents)):
        raise CheckpointError(f"{parent.name} cannot be the parent of {draft.name}: the parents would form a cycle.")
    return parent.name
