"""Saving an authored checkpoint, anew or into the one that is there."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from ...claims.parent import chain_of
from ...clock import now
from ...errors import CheckpointError, Unreadable, UsageError, describe
from ...note.dialects import Dialect
from ...note.endings import without_markdown_ending
from ...note.model import NO_DESK, Checkpoint, EditorState
from ...note.roles import Role
from ...note.writer.render import Draft, render
from ...rules.model import Checked
from ...store.versions import VersionEvent
from ...text.digest import digest
from ...text.source import plural
from ...workspace.workspace import Workspace
from ..check.record_baselines import added_to
from ..history.transaction import transaction
from ..history.write import NotKept
from ..select.catalog import Catalog
from ..select.conversations import remember_own
from .autosaved_lines import holders_of_loose_lines, loose_lines
from .copied_lines import with_noted_lines
from .destination import ONE_FILE, default_path, existing_path, path_to_update
from .fields import name_problem, newly_filled, redacted, with_unsaved_work
from .headers import editable_header, updating
from .save_text import PendingSave, as_new, as_update, save_text
from .validation import refuse_if_incomplete, refuse_if_no_step, refuse_if_worse
from .working_notes import filled, working_notes


class NameTaken(CheckpointError):
    def __init__(self, path: str, update: str = "use --update", force: str = "--force") -> None:
        super().__init__(
            f"{path} already exists. Choose another name, or {update} to add to it, or {force} to replace it; "
            "the old text stays recoverable."
        )
        self.path = path


class _Request(NamedTuple):
    draft: Draft
    dialect: Dialect
    moment: datetime

    def text(self, workspace: Workspace) -> str:
        return render(self.draft, self.dialect, self.moment, workspace.git.branch, workspace.config.synonyms)

    @property
    def redacted(self) -> "_Request":
        return self._replace(draft=redacted(self.draft))


class Saved(NamedTuple):
    checked: Checked
    remarks: tuple[str, ...]
    """What went into it that the user did not give, and where that came from."""


def save(
    workspace: Workspace,
    draft: Draft,
    *,
    dialect: str | None = None,
    force: bool = False,
    update: bool = False,
    desk: EditorState = NO_DESK,
    unsaved: frozenset[str] = frozenset(),
    conversation: str | None = None,
) -> Saved:
    """Write the draft and check the result. `unsaved` lists the files that have changes in an editor.

    With `update` it goes into the checkpoint of that name, if there is one. With no name, it goes into the only
    one of the `conversation` that asks, or of the branch.
    """
    request = _Request(draft, Dialect(dialect or workspace.config.dialect), now())
    try:
        with transaction(workspace):
            path = (
                path_to_update(workspace, draft.name, request.dialect, request.moment, conversation) if update else None
            )
            pending, remarks = (
                (_prepare_update(workspace, request, path), ())
                if path
                else _fill_and_prepare(workspace, request, force)
            )
            pending, line_remarks = _add_noted_lines(workspace, pending)
            if parent := _parent_name(workspace, draft, pending.checkpoint.path):
                pending = pending.with_header_fields(parent=parent)
            given = [text for texts in map(redacted(draft).texts, Role) for text in texts]
            checked = save_text(workspace, pending._replace(given=given), desk, unsaved)
            remember_own(workspace, conversation, checked.checkpoint)
            return Saved(checked, (*remarks, *line_remarks))
    except (OSError, Unreadable, NotKept) as error:
        message = f"The checkpoint could not be written: {describe(error)}. Here is your text:\n\n"
        raise CheckpointError(message + request.text(workspace)) from error


def _fill_and_prepare(workspace: Workspace, request: _Request, force: bool) -> tuple[PendingSave, tuple[str, ...]]:
    """The checkpoint, with the fields that were left out filled in, and remarks on where those came from."""
    given = replace(request.draft, name=without_markdown_ending(request.draft.name))
    from_notes, remarks = filled(workspace, given)
    draft = with_unsaved_work(workspace, from_notes)
    if fields := newly_filled(from_notes, draft):
        remarks += (f"Taken from the journal of an agent's conversation: {fields}.",)
    pending = _prepare_whole(workspace, request._replace(draft=draft), force)
    return pending._replace(copied_from=working_notes(workspace) if from_notes != given else ()), remarks


def _add_noted_lines(workspace: Workspace, pending: PendingSave) -> tuple[PendingSave, list[str]]:
    """Add the lines that were noted on this branch while it had no checkpoint, and return remarks on them."""
    catalog, remarks = Catalog(workspace, with_found=False), []
    noted = loose_lines(catalog)
    checkpoint = with_noted_lines(workspace, pending.checkpoint, noted)
    if checkpoint is not pending.checkpoint:
        sources = [*pending.copied_from, *(each.autosave for each in noted)]
        pending = pending._replace(checkpoint=checkpoint, copied_from=sources)
        remarks.append(f"Taken from the autosave: {plural(sum(len(each.lines) for each in noted), 'noted line')}.")
    others = [each for each in holders_of_loose_lines(catalog) if each.branch not in (None, workspace.git.branch)]
    return pending, remarks + [f"What was noted on {each.branch} stays in {each.path}." for each in others]


def _prepare_whole(workspace: Workspace, request: _Request, force: bool) -> PendingSave:
    draft = request.draft
    if problem := name_problem(draft.name):
        raise CheckpointError(problem)
    default = default_path(workspace, draft.name, request.dialect, request.moment)
    refuse_if_incomplete(workspace, draft, request.text(workspace), default)
    existing = existing_path(workspace, draft.name, request.dialect, default)
    if existing and request.dialect in ONE_FILE:
        pending = _merged(workspace, request, workspace.load(existing), is_whole=True)
        return pending.with_header_fields(name=draft.name)._replace(event=VersionEvent.SAVE)
    if existing and not force:
        raise NameTaken(existing)
    checkpoint = workspace.parse(existing or default, request.redacted.text(workspace))
    return as_new(checkpoint, draft.name, request.moment, lambda _: True).with_header_fields(step=_step(checkpoint))


def _prepare_update(workspace: Workspace, request: _Request, path: str) -> PendingSave:
    if not (request.draft.parent or any(map(request.draft.texts, Role))):
        raise UsageError("There is nothing to update. Give a task, a next action, or something to add.")
    if request.draft.next_action.strip():
        refuse_if_no_step(workspace, request.text(workspace), path)
    old = workspace.load(path)
    dialect = Dialect.NAMED if old.dialect is Dialect.HANDOFF else old.dialect
    pending = _merged(workspace, request._replace(dialect=dialect), old, is_whole=False)
    refuse_if_worse(workspace, request.draft, old, pending.checkpoint)
    return pending


def _merged(workspace: Workspace, request: _Request, old: Checkpoint, *, is_whole: bool) -> PendingSave:
    """A whole draft tells all of the present, so its blockers are the only ones, and it vouches for what it repeats."""
    header, draft = editable_header(old), redacted(request.draft)
    update = replace(updating(workspace, old), dialect=request.dialect)
    if request.dialect in ONE_FILE:
        update = update.with_stamp(request.moment, workspace.git.branch)
    new = update.with_draft(draft, step_is_ours=header.step == _step(old), replaces_blockers=is_whole).checkpoint
    restated = workspace.parse(old.path, request.redacted.text(workspace)) if is_whole else None
    pending = as_update(new, old, request.moment, added_to(old, restated))
    if draft.next_action and new.next_action != old.next_action:
        pending = pending.with_header_fields(step=_step(new))
    return pending._replace(loses_words=not _words(old) <= _words(new), restated_step=draft.next_action)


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
