"""Saving from fields: rendering them as a new checkpoint's text, or merging them into an existing one's."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from ...briefing.confirmation import if_redacted
from ...briefing.conversation_model import ConversationWork
from ...claims.parent import chain_of
from ...clock import now
from ...errors import CheckpointError, Unreadable, UsageError, describe
from ...note.dialects import Dialect
from ...note.endings import without_markdown_ending
from ...note.header_records import NO_EDITOR_STATE, EditorState
from ...note.model import Checkpoint
from ...note.roles import Role
from ...note.writer.render import Draft, render
from ...note.writer.update import count_of_plan
from ...store.versions import VersionEvent
from ...text.display import plural
from ...workspace.workspace import Workspace
from ..check.record_baselines import added_to
from ..history.transaction import transaction
from ..history.write import NotKept
from ..select.catalog import Catalog
from ..select.conversations import remember_own
from .copied_lines import with_noted_lines
from .covering import cover, leave_unfinished, other_unfinished_work
from .delegations import with_delegations
from .destination import ONE_FILE, default_path, existing_path, path_to_update, where_to_update
from .fields import name_problem, newly_filled, redacted
from .file_remarks import with_comments, with_remarks_apart
from .from_conversation import conversation_to_save, own_conversation, with_fields_of
from .headers import editable_header, start_update
from .noted_lines import autosaves_with_unsaved_lines, unsaved_noted_lines
from .own_steps import as_replacement, steps_digest
from .save_text import PendingSave, Saved, as_new, as_update, save_text
from .uncommitted_files import uncommitted_remark
from .validation import refuse_if_incomplete, refuse_if_no_step, refuse_if_worse
from .working_notes import fill_from_working_notes, working_notes


class NameTaken(CheckpointError):
    """A save would replace an existing checkpoint. `update` and `force` are the caller's words for its options."""

    def __init__(self, path: str, update: str = "use --update", force: str = "--force") -> None:
        super().__init__(
            f"{path} already exists. Choose another name, or {update} to add to it, or {force} to replace it; "
            "the old text stays recoverable."
        )
        self.path, self.text = path, f"{path} already exists. Choose another name."


class _SaveRequest(NamedTuple):
    """The fields to save, with the dialect and the time to render them in."""

    draft: Draft
    dialect: Dialect
    time: datetime

    def text(self, workspace: Workspace) -> str:
        return render(self.draft, self.dialect, self.time, workspace.git.branch, workspace.config.synonyms)

    @property
    def redacted(self) -> "_SaveRequest":
        return self._replace(draft=redacted(self.draft))


def save(
    workspace: Workspace,
    draft: Draft,
    *,
    dialect: str | None = None,
    force: bool = False,
    update: bool = False,
    editor_state: EditorState = NO_EDITOR_STATE,
    unsaved: frozenset[str] = frozenset(),
    caller: str | None = None,
    conversation: str | None = None,
    for_agent: bool = False,
) -> Saved:
    """Save the fields and return the check of the result. `unsaved` lists the files with changes in an editor.

    With `update` they go into the checkpoint of that name, if there is one. With no name, they go into the only
    checkpoint of the conversation whose key is `caller`, or of the branch. `conversation` starts the id of the one
    that fills the empty fields. `for_agent` says that MCP asks.
    """
    if update and conversation is None:
        workspace, draft = where_to_update(workspace, draft)
    draft = with_remarks_apart(workspace, draft)
    request = _SaveRequest(draft, Dialect(dialect or workspace.config.dialect), now())
    try:
        with transaction(workspace):
            path = path_to_update(workspace, draft.name, request.dialect, request.time, caller) if update else None
            noted, remarks = (draft, ()) if path else _from_working_notes(workspace, draft, conversation)
            work = None
            if conversation is not None or not path:
                work = conversation_to_save(workspace, noted, conversation, caller, for_agent=for_agent)
            filled, taken = _from_conversation(workspace, noted, work, is_update=bool(path))
            request = request._replace(draft=filled)
            pending = _prepare_update(workspace, request, path) if path else _prepare_whole(workspace, request, force)
            if newly_filled(draft, noted):
                pending = pending._replace(copied_from=working_notes(workspace))
            pending, line_remarks = _add_noted_lines(workspace, pending)
            pending, logged = _for_its_dialect(workspace, pending, filled, work, caller, for_agent=for_agent)
            if parent := _parent_name(workspace, draft, pending.checkpoint.path):
                pending = pending.with_header_fields(parent=parent)
            given = [text for texts in map(redacted(draft).texts, Role) for text in texts]
            others = other_unfinished_work(workspace, work) if conversation is not None else []
            checked = save_text(workspace, pending._replace(given=given), editor_state, unsaved)
            remember_own(workspace, caller, checked.checkpoint)
            if work:
                cover(workspace, work, checked.checkpoint.path)
            leave_unfinished(workspace, others, checked.checkpoint.path)
            hidden = if_redacted(_all_text(redacted(filled)), _all_text(draft))
            uncommitted = uncommitted_remark(workspace, checked.checkpoint)
            return Saved(checked, (*remarks, *taken, *line_remarks, *logged, *filter(None, [uncommitted]), *hidden))
    except (OSError, Unreadable, NotKept) as error:
        message = f"The checkpoint could not be written: {describe(error)}. Here is your text:\n\n"
        raise CheckpointError(message + request.text(workspace)) from error


def _all_text(draft: Draft) -> str:
    return "\n".join(text for role in Role for text in draft.texts(role))


def _from_working_notes(workspace: Workspace, draft: Draft, conversation: str | None) -> tuple[Draft, tuple[str, ...]]:
    """Fill the empty fields from the working notes, unless a conversation is named. Also return remarks on that."""
    given = replace(draft, name=without_markdown_ending(draft.name))
    return (given, ()) if conversation is not None else fill_from_working_notes(workspace, given)


def _from_conversation(
    workspace: Workspace, draft: Draft, work: ConversationWork | None, *, is_update: bool
) -> tuple[Draft, tuple[str, ...]]:
    """Fill the empty fields from a conversation, and return a remark on that. An update keeps its own task."""
    if work is None:
        return draft, ()
    filled = with_fields_of(workspace, draft, work)
    filled = replace(filled, task=draft.task) if is_update else filled
    fields, conversation = newly_filled(draft, filled), work.conversation
    return filled, (f"Taken from conversation {conversation.short_id} of {conversation.title}: {fields}.",) * bool(
        fields
    )


def _add_noted_lines(workspace: Workspace, pending: PendingSave) -> tuple[PendingSave, list[str]]:
    """Add the lines that were noted on this branch while it had no checkpoint, and return remarks on them."""
    catalog, remarks = Catalog(workspace, with_found=False), []
    noted = unsaved_noted_lines(catalog)
    checkpoint = with_noted_lines(workspace, pending.checkpoint, noted)
    if checkpoint is not pending.checkpoint:
        sources = [*pending.copied_from, *(each.autosave for each in noted)]
        pending = pending._replace(checkpoint=checkpoint, copied_from=sources)
        remarks.append(f"Taken from the autosave: {plural(sum(len(each.lines) for each in noted), 'noted line')}.")
    others = [each for each in autosaves_with_unsaved_lines(catalog) if each.branch not in (None, workspace.git.branch)]
    return pending, remarks + [f"What was noted on {each.branch} stays in {each.path}." for each in others]


def _for_its_dialect(
    workspace: Workspace,
    pending: PendingSave,
    draft: Draft,
    work: ConversationWork | None,
    caller: str | None,
    *,
    for_agent: bool,
) -> tuple[PendingSave, list[str]]:
    """Add a timeline's comments on its files, or a team checkpoint's logs. Also return remarks on that."""
    checkpoint, remarks = pending.checkpoint, list[str]()
    if checkpoint.dialect is Dialect.TIMELINE:
        checkpoint = with_comments(workspace, checkpoint, redacted(draft))
    elif checkpoint.dialect is Dialect.TEAM and (
        work := work or own_conversation(workspace, caller, for_agent=for_agent)
    ):
        checkpoint, remarks = with_delegations(workspace, checkpoint, work)
    return pending._replace(checkpoint=checkpoint), remarks


def _prepare_whole(workspace: Workspace, request: _SaveRequest, force: bool) -> PendingSave:
    draft = request.draft
    if problem := name_problem(draft.name):
        raise CheckpointError(problem)
    default = default_path(workspace, draft.name, request.dialect, request.time)
    refuse_if_incomplete(workspace, draft, request.text(workspace), default)
    existing = existing_path(workspace, draft.name, request.dialect, default)
    if existing and request.dialect in ONE_FILE:
        pending = _merge(workspace, request, workspace.load(existing), is_whole=True)
        return pending.with_header_fields(name=draft.name)._replace(event=VersionEvent.SAVE)
    if existing and not force:
        raise NameTaken(existing)
    checkpoint = workspace.parse(existing or default, request.redacted.text(workspace))
    return as_new(checkpoint, draft.name, request.time, lambda _: True).with_header_fields(
        step=steps_digest(checkpoint.steps)
    )


def _prepare_update(workspace: Workspace, request: _SaveRequest, path: str) -> PendingSave:
    if not (request.draft.parent or any(map(request.draft.texts, Role))):
        raise UsageError("There is nothing to update. Give a task, a next action, or something to add.")
    if request.draft.next_action.strip():
        refuse_if_no_step(workspace, request.text(workspace), path)
    old = workspace.load(path)
    dialect = Dialect.NAMED if old.dialect is Dialect.HANDOFF else old.dialect
    pending = _merge(workspace, request._replace(dialect=dialect), old, is_whole=False)
    refuse_if_worse(workspace, request.draft, old, pending.checkpoint)
    return pending


def _merge(workspace: Workspace, request: _SaveRequest, old: Checkpoint, *, is_whole: bool) -> PendingSave:
    """Merge the fields into a checkpoint's text.

    With `is_whole` they describe all of the present: their blockers replace the old ones, and the lines that they
    repeat get new baselines.
    """
    editable_header(old)  # refuses a file that can have none, before any other complaint
    draft = redacted(request.draft)
    draft = replace(draft, remarks=()) if old.dialect is Dialect.TIMELINE else draft  # those become comments
    update = replace(start_update(workspace, old), dialect=request.dialect)
    if request.dialect in ONE_FILE:
        update = update.with_stamp(request.time, workspace.git.branch)
    planned, replaced = as_replacement(draft, old)
    new = update.with_draft(planned, replaced_steps=replaced, replaces_blockers=is_whole).checkpoint
    restated = workspace.parse(old.path, request.redacted.text(workspace)) if is_whole else None
    pending = as_update(new, old, request.time, added_to(old, restated))
    if [step.text for step in new.steps] != [step.text for step in old.steps]:
        written = new.steps[: count_of_plan(new, list(dict.fromkeys(planned.texts(Role.NEXT))))]
        pending = pending.with_header_fields(step=steps_digest(written))
    loses_words = not _item_texts(old) <= _item_texts(new)
    return pending._replace(loses_words=loses_words, restated_steps=draft.texts(Role.NEXT))


def _item_texts(checkpoint: Checkpoint) -> set[str]:
    sections = [each for each in checkpoint.sections if each.role not in (Role.CREATED, Role.BRANCH)]
    return {item.text for section in sections for item in section.items if item.is_filled}


def _parent_name(workspace: Workspace, draft: Draft, path: str) -> str | None:
    if not draft.parent:
        return None
    parent = Catalog(workspace).find(draft.parent)
    if any(other.path == path for other in (parent, *chain_of(workspace, parent).parents)):
        raise CheckpointError(f"{parent.name} cannot be the parent of {draft.name}: the parents would form a cycle.")
    return parent.name
