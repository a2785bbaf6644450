"""Saving an authored checkpoint, anew or into the one that is there."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from ...analysis.line_identity import digest_of_lines
from ...claims.parent import chain_of
from ...clock import now
from ...errors import CheckpointError, Unreadable, UsageError, describe
from ...note.dialects import Dialect
from ...note.endings import without_markdown_ending
from ...note.model import NO_DESK, NO_HEADER, Checkpoint, EditorState
from ...note.names import name_of
from ...note.roles import Role
from ...note.writer.render import Draft, render
from ...rules.model import Checked
from ...store.versions import VersionEvent
from ...text.digest import digest
from ...text.source import plural
from ...workspace.workspace import Workspace
from ..check.record_baselines import added_to, record_before_write, record_written, standing_doubts
from ..history.transaction import transaction
from ..history.write import NotKept
from ..select.catalog import Catalog
from ..select.conversations import remember_own
from .autosaved_lines import holders_of_loose_lines, loose_lines
from .copied_lines import with_copied_lines
from .destination import default_path, existing_path, path_to_update
from .fields import name_problem, newly_filled, redacted, with_unsaved_work
from .headers import editable_header, updating
from .validation import refuse_if_incomplete, refuse_if_no_step, refuse_if_worse
from .working_notes import filled, working_notes
from .write_checkpoint import Written, write_checkpoint

ONE_FILE = (Dialect.TEAM, Dialect.LEDGER)
"""These keep one file, which a save updates."""


class NameTaken(CheckpointError):
    def __init__(self, path: str, update: str = "use --update", force: str = "--force") -> None:
        super().__init__(
            f"{path} already exists. Choose another name, or {update} to add to it, or {force} to replace it; "
            "the old text stays recoverable."
        )
        self.path = path


class _PendingSave(NamedTuple):
    draft: Draft
    dialect: Dialect
    moment: datetime

    def text(self, workspace: Workspace) -> str:
        return render(self.draft, self.dialect, self.moment, workspace.git.branch, workspace.config.synonyms)

    @property
    def redacted(self) -> "_PendingSave":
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
    wanted = _PendingSave(draft, Dialect(dialect or workspace.config.dialect), now())
    try:
        with transaction(workspace):
            path = (
                path_to_update(workspace, draft.name, wanted.dialect, wanted.moment, conversation) if update else None
            )
            written, remarks = (_update(workspace, wanted, path), ()) if path else _save(workspace, wanted, force)
            written, about_lines = _with_loose_lines(workspace, written)
            if parent := _parent_name(workspace, draft, written.checkpoint.path):
                written = written._replace(header=replace(written.header, parent=parent))
            write_checkpoint(workspace, written, desk, unsaved)
            checked = record_written(workspace, workspace.load(written.checkpoint.path), written.is_written)
            remember_own(workspace, conversation, checked.checkpoint)
            return Saved(checked, (*remarks, *about_lines))
    except (OSError, Unreadable, NotKept) as error:
        message = f"The checkpoint could not be written: {describe(error)}. Here is your text:\n\n"
        raise CheckpointError(message + wanted.text(workspace)) from error


def _save(workspace: Workspace, wanted: _PendingSave, force: bool) -> tuple[Written, tuple[str, ...]]:
    """The checkpoint, with the fields that were left out filled in, and remarks on where those came from."""
    given = replace(wanted.draft, name=without_markdown_ending(wanted.draft.name))
    from_notes, remarks = filled(workspace, given)
    draft = with_unsaved_work(workspace, from_notes)
    if fields := newly_filled(from_notes, draft):
        remarks += (f"Taken from the journal of an agent's conversation: {fields}.",)
    written = _complete(workspace, wanted._replace(draft=draft), force)
    if from_notes != given:
        said = [text for role in Role for text in redacted(given).texts(role)]
        written = with_copied_lines(workspace, written, working_notes(workspace), said)
    return written, remarks


def _with_loose_lines(workspace: Workspace, written: Written) -> tuple[Written, list[str]]:
    """Add the lines that were noted on this branch while it had no checkpoint."""
    catalog, remarks = Catalog(workspace, with_found=False), []
    loose = loose_lines(catalog)
    if lines := [line for each in loose for line in each.lines]:
        with suppress(CheckpointError):  # with no place for them, they stay in the autosave
            checkpoint = updating(workspace, written.checkpoint).with_dated_lines(lines).checkpoint
            written = with_copied_lines(
                workspace, written._replace(checkpoint=checkpoint), [each.autosave for each in loose]
            )
            remarks.append(f"Taken from the autosave: {plural(len(lines), 'noted line')}.")
    others = [each for each in holders_of_loose_lines(catalog) if each.branch not in (None, workspace.git.branch)]
    return written, remarks + [f"What was noted on {each.branch} stays in {each.path}." for each in others]


def _complete(workspace: Workspace, wanted: _PendingSave, force: bool) -> Written:
    draft = wanted.draft
    if problem := name_problem(draft.name):
        raise CheckpointError(problem)
    default = default_path(workspace, draft.name, wanted.dialect, wanted.moment)
    refuse_if_incomplete(workspace, draft, wanted.text(workspace), default)
    existing = existing_path(workspace, draft.name, wanted.dialect, default)
    if existing and wanted.dialect in ONE_FILE:
        written = _merged(workspace, wanted, workspace.load(existing), is_whole=True)
        return written._replace(header=replace(written.header, name=draft.name), event=VersionEvent.SAVE)
    if existing and not force:
        raise NameTaken(existing)
    path = existing or default
    checkpoint = workspace.parse(path, wanted.redacted.text(workspace))
    header = replace(NO_HEADER, name=None if name_of(path) == draft.name else draft.name, step=_step(checkpoint))
    return Written(checkpoint, replace(header, created=wanted.moment.isoformat(timespec="seconds")), lambda _: True)


def _update(workspace: Workspace, wanted: _PendingSave, path: str) -> Written:
    if not (wanted.draft.parent or any(map(wanted.draft.texts, Role))):
        raise UsageError("There is nothing to update. Give a task, a next action, or something to add.")
    if wanted.draft.next_action.strip():
        refuse_if_no_step(workspace, wanted.text(workspace), path)
    old = workspace.load(path)
    dialect = Dialect.NAMED if old.dialect is Dialect.HANDOFF else old.dialect
    written = _merged(workspace, wanted._replace(dialect=dialect), old, is_whole=False)
    refuse_if_worse(workspace, wanted.draft, old, written.checkpoint)
    return written


def _merged(workspace: Workspace, wanted: _PendingSave, old: Checkpoint, *, is_whole: bool) -> Written:
    """A whole draft tells all of the present, so its blockers are the only ones, and it vouches for what it repeats."""
    header, draft, moment = editable_header(old), redacted(wanted.draft), wanted.moment.isoformat(timespec="seconds")
    before = record_before_write(workspace, old)
    update = replace(updating(workspace, old), dialect=wanted.dialect)
    if wanted.dialect in ONE_FILE:
        update = update.with_stamp(wanted.moment, workspace.git.branch)
    new = update.with_draft(draft, step_is_ours=header.step == _step(old), replaces_blockers=is_whole).checkpoint
    header = replace(header, created=header.created or moment, updated=moment, base=None, refreshed=None)
    if draft.next_action and new.next_action != old.next_action:
        header = replace(header, step=_step(new))
    restated = {digest_of_lines(new, step.span) for step in new.steps if step.text == draft.next_action}
    doubted = [line for line in standing_doubts(workspace, before, new) if line.words not in restated]
    header = replace(header, doubted=tuple(doubted))
    said = workspace.parse(old.path, wanted.redacted.text(workspace)) if is_whole else None
    return Written(new, header, added_to(old, said), VersionEvent.UPDATE, loses_words=not _words(old) <= _words(new))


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
