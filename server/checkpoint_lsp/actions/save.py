"""Saving an authored checkpoint, anew or into the one that is there."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from ..claims.parent import chain_of
from ..document.dialects import Dialect
from ..document.model import NO_DESK, NO_HEADER, Checkpoint, Desk, Header
from ..document.names import name_of
from ..document.render import Draft, render
from ..document.roles import Role
from ..errors import CheckpointError, Unreadable, UnsavedChanges, UsageError, describe
from ..rules.model import Checked
from ..store.store import digest
from ..store.versions import Event
from ..workspace.uncommitted import uncommitted
from ..workspace.view import Workspace
from . import timeline
from .catalog import Catalog
from .check import now
from .drafts import filled, name_problem, redacted, with_unsaved_work
from .headers import editable_header, stamped, updating, with_header
from .record import Witness, added_to, record_before_write, record_written
from .refusal import refuse_if_incomplete, refuse_if_no_step, refuse_if_worse
from .save_target import default_path, existing_path, path_to_update
from .tidy import transaction
from .versions import NotKept, write_text
from .work import remember_saved_work

ONE_FILE = (Dialect.TEAM, Dialect.LEDGER)
"""These keep one file, which a save updates."""


class NameTaken(CheckpointError):
    def __init__(self, path: str, update: str = "use --update", force: str = "--force") -> None:
        super().__init__(
            f"{path} already exists. Choose another name, or {update} to add to it, or {force} to replace it; "
            "the old text stays recoverable."
        )
        self.path = path


class _Save(NamedTuple):
    draft: Draft
    dialect: Dialect
    moment: datetime

    def text(self, workspace: Workspace) -> str:
        return render(self.draft, self.dialect, self.moment, workspace.git.branch, workspace.config.synonyms)

    @property
    def redacted(self) -> "_Save":
        return self._replace(draft=redacted(self.draft))


class Written(NamedTuple):
    """A checkpoint that is ready for its file."""

    checkpoint: Checkpoint
    header: Header
    is_written: Witness
    """Which of its references this save vouches for."""
    event: Event = Event.SAVE
    loses_words: bool = True


def save(
    workspace: Workspace,
    draft: Draft,
    *,
    dialect: str | None = None,
    force: bool = False,
    update: bool = False,
    desk: Desk = NO_DESK,
    unsaved: frozenset[str] = frozenset(),
) -> Checked:
    """Write the draft and check the result. `unsaved` lists the files that have changes in an editor.

    With `update` it goes into the checkpoint of that name, or the latest, if there is one.
    """
    wanted = _Save(draft, Dialect(dialect or workspace.config.dialect), now())
    try:
        with transaction(workspace):
            path = path_to_update(workspace, draft.name, wanted.dialect, wanted.moment) if update else None
            written = _update(workspace, wanted, path) if path else _save(workspace, wanted, force)
            if parent := _parent_name(workspace, draft, written.checkpoint.path):
                written = written._replace(header=replace(written.header, parent=parent))
            write_checkpoint(workspace, written, desk, unsaved)
            return record_written(workspace, workspace.load(written.checkpoint.path), written.is_written)
    except (OSError, Unreadable, NotKept) as error:
        message = f"The checkpoint could not be written: {describe(error)}. Here is your text:\n\n"
        raise CheckpointError(message + wanted.text(workspace)) from error


def _save(workspace: Workspace, wanted: _Save, force: bool) -> Written:
    draft = filled(workspace, replace(wanted.draft, name=wanted.draft.name.removesuffix(".md")))
    draft = with_unsaved_work(workspace, draft)
    if problem := name_problem(draft.name):
        raise CheckpointError(problem)
    wanted = wanted._replace(draft=draft)
    default = default_path(workspace, draft.name, wanted.dialect, wanted.moment)
    refuse_if_incomplete(workspace, draft, wanted.text(workspace), default)
    existing = existing_path(workspace, draft.name, wanted.dialect, default)
    if existing and wanted.dialect in ONE_FILE:
        written = _merged(workspace, wanted, workspace.load(existing), is_whole=True)
        return written._replace(header=replace(written.header, name=draft.name), event=Event.SAVE)
    if existing and not force:
        raise NameTaken(existing)
    path = existing or default
    checkpoint = workspace.parse(path, wanted.redacted.text(workspace))
    header = replace(NO_HEADER, name=None if name_of(path) == draft.name else draft.name, step=_step(checkpoint))
    return Written(checkpoint, replace(header, created=wanted.moment.isoformat(timespec="seconds")), lambda _: True)


def _update(workspace: Workspace, wanted: _Save, path: str) -> Written:
    if not (wanted.draft.parent or any(map(wanted.draft.texts, Role))):
        raise UsageError("There is nothing to update. Give a task, a next action, or something to add.")
    if wanted.draft.next_action.strip():
        refuse_if_no_step(workspace, wanted.text(workspace), path)
    old = workspace.load(path)
    dialect = Dialect.NAMED if old.dialect is Dialect.HANDOFF else old.dialect
    written = _merged(workspace, wanted._replace(dialect=dialect), old, is_whole=False)
    refuse_if_worse(workspace, wanted.draft, old, written.checkpoint)
    return written


def _merged(workspace: Workspace, wanted: _Save, old: Checkpoint, *, is_whole: bool) -> Written:
    """A whole draft tells all of the present, so its blockers are the only ones, and it vouches for what it repeats."""
    header, draft, moment = editable_header(old), redacted(wanted.draft), wanted.moment.isoformat(timespec="seconds")
    record_before_write(workspace, old)
    update = replace(updating(workspace, old), dialect=wanted.dialect)
    if wanted.dialect in ONE_FILE:
        update = update.with_stamp(wanted.moment, workspace.git.branch)
    new = update.with_draft(draft, step_is_ours=header.step == _step(old), replaces_blockers=is_whole).checkpoint
    header = replace(header, created=header.created or moment, updated=moment, base=None, refreshed=None)
    if draft.next_action and new.next_action != old.next_action:
        header = replace(header, step=_step(new))
    said = workspace.parse(old.path, wanted.redacted.text(workspace)) if is_whole else None
    return Written(new, header, added_to(old, said), Event.UPDATE, loses_words=not _words(old) <= _words(new))


def write_checkpoint(workspace: Workspace, written: Written, desk: Desk, unsaved: frozenset[str]) -> None:
    """The caller is in a `transaction`."""
    checkpoint, header, path = written.checkpoint, written.header, written.checkpoint.path
    if path in unsaved:
        raise UnsavedChanges(path)
    if desk.editors:
        header = replace(header, editors=desk.editors, layout=desk.layout)
    changed = uncommitted(workspace.git)
    header = stamped(workspace, checkpoint, header, changed, lambda reference: not written.is_written(reference))
    content = checkpoint.encoding.encode(with_header(checkpoint, header))
    write_text(workspace, path, content, written.event, loses_words=written.loses_words)
    if checkpoint.dialect is Dialect.TIMELINE and path.startswith(".session/"):
        timeline.unhide_named(workspace)
        timeline.write_current(workspace, checkpoint)
    remember_saved_work(workspace, path, changed.paths)


def _step(checkpoint: Checkpoint) -> str:
    return digest(checkpoint.next_action or "")[:8]


def _words(checkpoint: Checkpoint) -> set[str]:
    sections = [each for each in checkpoint.sections if each.role not in (Role.CREATED, Role.BRANCH)]
    return {item.text for section in sections for item in section.items if item.is_filled}


def _parent_name(workspace: Workspace, draft: Draft, path: str) -> str | None:
    if not draft.parent:
        return None
    parent = Catalog(workspace).find(draft.parent)
    if any(other.path == path for other in (parent, *chain_of(workspace, parent).parents)):
        raise CheckpointError(f"{parent.name} cannot be the parent of {draft.name}: the parents would form a cycle.")
    return parent.name
