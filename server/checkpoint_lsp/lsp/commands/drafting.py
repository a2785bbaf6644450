"""Saving by way of a draft, which the user edits like any other file."""

import asyncio
from functools import partial

from lsprotocol import types

from ...actions.save import fields
from ...actions.save import open_draft as opening
from ...actions.save.prefill import DraftOptions
from ...actions.save.save_draft import save_draft as save_text
from ...briefing.confirmation import short_confirmation
from ...conversations.append import last_failed_command
from ...errors import CheckpointError
from ...note.model import Checkpoint
from ...note.roles import Role
from ...output import Json
from ...store.drafts import DraftRecord, Drafts
from .arguments import DiscardDraftArguments, OpenDraftArguments, SaveDraftArguments
from .context import CommandContext
from .saving import saved


async def open_draft(context: CommandContext, arguments: OpenDraftArguments) -> Json:
    """Open this branch's draft, or with `undo` the one that was last discarded.

    A user who declines to give up an edited draft gets that one.
    """
    workspace, buffers = context.workspace, context.folder.notes.draft_buffers()
    if arguments.undo:
        record = await asyncio.to_thread(opening.bring_back_draft, workspace, buffers)
    else:
        blockers, resumed = _suggested_blockers(context, arguments), context.paths_of(arguments.resumed)
        options = DraftOptions(context.path, arguments.fresh, blockers, resumed, _conversation(context, arguments))
        opened = await context.with_consent(partial(opening.open_draft, workspace, options, buffers), arguments.force)
        record = opened or _record(context)
    _on_drafts_changed(context)
    file, client = Drafts(workspace.store).file(record.branch), context.server.client
    draft = workspace.parse(record.path or "draft.md", opening.text_of_draft(workspace, record, {}))
    cursor = client.position(draft.source, _cursor_offset(draft))
    if client.shows_documents and not client.is_extension:
        shown = types.ShowDocumentParams(file.as_uri(), take_focus=True, selection=types.Range(cursor, cursor))
        context.server.window_show_document(shown)
    return {"uri": file.as_uri(), "line": cursor.line + 1, "column": cursor.character + 1}


async def save_draft(context: CommandContext, arguments: SaveDraftArguments) -> Json | None:
    workspace, record = context.workspace, _record(context)
    text = opening.text_of_draft(workspace, record, context.folder.notes.draft_buffers())
    editors, unsaved = context.editor_state(arguments.editors, arguments.layout), context.unsaved(arguments.unsaved)
    checked = await context.with_consent(partial(save_text, workspace, record, text, editors, unsaved), arguments.force)
    if checked is None:
        return None
    _on_drafts_changed(context)
    return await saved(context, checked, short_confirmation(checked.checkpoint))


async def discard_draft(context: CommandContext, arguments: DiscardDraftArguments) -> Json:
    buffers = context.folder.notes.draft_buffers()
    was_edited = await asyncio.to_thread(opening.discard_draft, context.workspace, _record(context), buffers)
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


def _record(context: CommandContext) -> DraftRecord:
    """Return the record of the draft that `uri` names, or else of the current branch's draft."""
    record = context.draft or Drafts(context.workspace.store).get(context.workspace.git.branch)
    if record is None:
        raise CheckpointError("There is no draft. It may have been saved or discarded.")
    return record


def _on_drafts_changed(context: CommandContext) -> None:
    context.server.track_all()
    context.folder.notify_changed()


def _cursor_offset(draft: Checkpoint) -> int:
    """Return where the user is to write: at the task if there is none yet, and else after the progress."""
    source = draft.source
    for section in draft.of_role(Role.PROGRESS if draft.task else Role.TASK):
        end = source.line_end(section.span.end)
        return end if section.items or section.inline or not draft.task else min(end + 1, len(source.text))
    return source.line_end(draft.title.end)
