"""Saving by way of a draft, which the user edits like any other file."""

import asyncio
from functools import partial
from pathlib import Path

from lsprotocol import types

from ...actions.save import fields
from ...actions.save import open_draft as opening
from ...actions.save.answers import Answers, NeedsChoice
from ...actions.save.hints import cursor_offset
from ...actions.save.prefill import DraftOptions
from ...actions.save.save_draft import save_draft as save_text
from ...briefing.confirmation import short_confirmation
from ...conversations.append import last_failed_command
from ...errors import CheckpointError
from ...output import Json
from ...store.drafts import DraftRecord, Drafts, root_of_draft
from ..convert import path_of
from .arguments import DiscardDraftArguments, OpenDraftArguments, SaveDraftArguments
from .context import CommandContext
from .saving import saved

_NO_DRAFT = "There is no draft. It has been saved or discarded."


async def open_draft(context: CommandContext, arguments: OpenDraftArguments) -> Json:
    """Open this branch's draft, or with `undo` the one that was last discarded.

    A user who declines to give up an edited draft gets that one.
    """
    workspace, buffers = context.workspace, context.folder.notes.draft_buffers()
    record: DraftRecord | None
    if arguments.undo:
        record = await asyncio.to_thread(opening.bring_back_draft, workspace, buffers)
    else:
        blockers, resumed = _suggested_blockers(context, arguments), context.paths_of(arguments.resumed)
        options = DraftOptions(context.path, arguments.fresh, blockers, resumed, _conversation(context, arguments))
        opened = await context.with_consent(partial(opening.open_draft, workspace, options, buffers), arguments.force)
        record = opened or Drafts(workspace.store).get(workspace.git.branch)
        if record is None:
            raise CheckpointError(_NO_DRAFT)
    _on_drafts_changed(context)
    file, client = Drafts(workspace.store).file(record.branch), context.server.client
    draft = workspace.parse(record.path or "draft.md", opening.text_of_draft(workspace, record, {}))
    cursor = client.position(draft.source, cursor_offset(draft))
    if client.shows_documents and not client.is_extension:
        shown = types.ShowDocumentParams(file.as_uri(), take_focus=True, selection=types.Range(cursor, cursor))
        context.server.window_show_document(shown)
    return {"uri": file.as_uri(), "line": cursor.line + 1, "column": cursor.character + 1}


async def save_draft(context: CommandContext, arguments: SaveDraftArguments) -> Json | None:
    """Save the draft. Return None if the user declines a question, or if it has already been saved or discarded."""
    record = _record(context, arguments.uri)
    if record is None:
        _refuse_if_written_again(arguments.uri)
        context.show_message(_NO_DRAFT)
        return None
    editors, answers = context.editor_state(arguments.editors, arguments.layout), Answers(arguments.force)
    while True:
        workspace, buffers = context.workspace.refreshed(), context.folder.notes.draft_buffers()
        unsaved = context.unsaved(arguments.unsaved)
        try:
            result = await asyncio.to_thread(save_text, workspace, record, buffers, editors, unsaved, answers)
            break
        except NeedsChoice as question:
            answer = await context.ask(question.text, question.answers)
            if answer is None:
                return None
            answers.given[question.text] = answer
    if result is None:
        return None
    _on_drafts_changed(context)
    return await saved(context, result.checked, short_confirmation(result.checked.checkpoint, result.remarks))


async def discard_draft(context: CommandContext, arguments: DiscardDraftArguments) -> Json:
    """Discard the draft. If it is gone already, that is no error."""
    record = _record(context, arguments.uri)
    if record is None:
        root = _root_of_draft(arguments.uri)
        context.show_message(_NO_DRAFT)
        uri = root.as_uri() if root else context.folder.uri_of("")
        return {"message": _NO_DRAFT, "undo": None, "can_undo": False, "root": uri}
    buffers = context.folder.notes.draft_buffers()
    was_edited = await asyncio.to_thread(opening.discard_draft, context.workspace, record, buffers)
    _on_drafts_changed(context)
    return await context.finish("The draft is discarded.") | {"can_undo": was_edited, "root": context.folder.uri_of("")}


def _conversation(context: CommandContext, arguments: OpenDraftArguments) -> str | None:
    """Return the conversation that is asked for. A draft that starts anew keeps the one that the user chose for it."""
    chosen = context.draft.conversation if context.draft and context.draft.is_chosen else None
    return chosen if arguments.conversation is None else arguments.conversation


def _suggested_blockers(context: CommandContext, arguments: OpenDraftArguments) -> tuple[str, ...]:
    problems = [(path, each["line"], each["message"]) for path, each in context.in_code(arguments.problems)]
    failed = arguments.failed_command or last_failed_command(context.workspace.store)
    return tuple(fields.suggested_blockers(context.workspace, problems, failed))


def _record(context: CommandContext, uri: str | None) -> DraftRecord | None:
    """Return the record of the draft that `uri` names. If it names anything else, return the current branch's."""
    if context.draft or _root_of_draft(uri):
        return context.draft
    return Drafts(context.workspace.store).get(context.workspace.git.branch)


def _root_of_draft(uri: str | None) -> Path | None:
    file = path_of(uri or "")
    return root_of_draft(file) if file else None


def _refuse_if_written_again(uri: str | None) -> None:
    """Refuse a draft that an editor has written again after it was saved or discarded, since its words are not kept."""
    file = path_of(uri or "")
    if file and root_of_draft(file) and file.exists():
        raise CheckpointError(
            "Not saved. This draft was saved or discarded before. Copy your new lines into a new draft."
        )


def _on_drafts_changed(context: CommandContext) -> None:
    context.server.track_all()
    context.folder.notify_changed()
