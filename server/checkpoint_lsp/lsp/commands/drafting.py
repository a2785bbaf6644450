"""Saving by way of a draft, which the user edits like any other file."""

import asyncio
from functools import partial

from lsprotocol import types

from ...actions.save import open_draft as opening
from ...actions.save.save_draft import save_draft as save_text
from ...briefing.confirmation import saved_as_written
from ...errors import CheckpointError
from ...note.model import Checkpoint
from ...note.roles import Role
from ...output import Json
from ...store.drafts import DraftRecord, Drafts
from ..request import Request
from .saving import saved, suggested_blockers


async def open_draft(request: Request) -> Json:
    """With `undo`, it is the one that was last discarded. A user who will not give up an edited one gets that."""
    workspace, buffers = request.workspace, request.folder.documents.draft_buffers()
    if request.get("undo"):
        record = await asyncio.to_thread(opening.bring_back_draft, workspace, buffers)
    else:
        wish = opening.DraftOptions(
            request.path, bool(request.get("fresh")), tuple(suggested_blockers(request)), request.resumed
        )
        record = await request.with_consent(partial(opening.open_draft, workspace, wish, buffers)) or _record(request)
    _look_again(request)
    file, client = Drafts(workspace.store).file(record.branch), request.session.client
    draft = workspace.parse(record.path or "draft.md", opening.text_of_draft(workspace, record, {}))
    cursor = client.position(draft.source, _place_to_write(draft))
    if client.shows_documents and not client.is_extension:
        shown = types.ShowDocumentParams(file.as_uri(), take_focus=True, selection=types.Range(cursor, cursor))
        request.session.window_show_document(shown)
    return {"uri": file.as_uri(), "line": cursor.line + 1, "column": cursor.character + 1}


async def save_draft(request: Request) -> Json | None:
    workspace, record = request.workspace, _record(request)
    text = opening.text_of_draft(workspace, record, request.folder.documents.draft_buffers())
    checked = await request.with_consent(partial(save_text, workspace, record, text, request.desk(), request.unsaved()))
    if checked is None:
        return None
    _look_again(request)
    return await saved(request, checked, saved_as_written(checked.checkpoint))


async def discard_draft(request: Request) -> Json:
    buffers = request.folder.documents.draft_buffers()
    was_edited = await asyncio.to_thread(opening.discard_draft, request.workspace, _record(request), buffers)
    _look_again(request)
    return await request.report("The draft is discarded.") | {"can_undo": was_edited, "root": request.folder.uri_of("")}


def _record(request: Request) -> DraftRecord:
    """Of the draft that `uri` names, or else of the present branch's."""
    record = request.draft or Drafts(request.workspace.store).get(request.workspace.git.branch)
    if record is None:
        raise CheckpointError("There is no draft. It may have been saved or discarded.")
    return record


def _look_again(request: Request) -> None:
    request.session.track_all()
    request.folder.announce()


def _place_to_write(draft: Checkpoint) -> int:
    """At the task if there is none yet, and else after the progress."""
    source = draft.source
    for section in draft.of_role(Role.PROGRESS if draft.task else Role.TASK):
        end = source.line_end(section.span.end)
        return end if section.items or section.inline or not draft.task else min(end + 1, len(source.text))
    return source.line_end(draft.title.end)
