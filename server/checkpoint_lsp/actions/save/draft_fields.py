"""What a new draft is filled with: a conversation's work, the working notes, changed files and the editor's errors."""

from typing import Any

from ...briefing.conversation_model import ConversationWork
from ...fs.read import modified
from ...note.roles import Role
from ...note.writer.render import Draft
from ...workspace.locations import WORKING_NOTES
from ...workspace.workspace import Workspace
from . import fields
from .from_conversation import unfinished_work, with_fields_of
from .working_notes import fill_from_working_notes

_LISTS = (*fields.LISTS, Role.FILES)


def suggested_fields(
    workspace: Workspace, work: ConversationWork | None, blockers: tuple[str, ...], since: float
) -> Draft:
    """Return fields from working notes written `since` then, from that conversation, the work tree and the editor."""
    has_newer_notes = any(modified(workspace.root, path) > since for path in WORKING_NOTES)
    notes = fill_from_working_notes(workspace, Draft()).draft if has_newer_notes else Draft()
    said = with_fields_of(workspace, Draft(), work) if work else Draft()
    others_files = {path for each in unfinished_work(workspace) for path in each.unsaved_paths}
    seen = Draft(
        blockers=blockers, files=tuple(path for path in fields.changed_paths(workspace) if path not in others_files)
    )
    lists: dict[str, Any] = {
        role.value: tuple(dict.fromkeys(text for each in (notes, said, seen) for text in getattr(each, role)))
        for role in _LISTS
    }
    return Draft(task=notes.task or said.task, **lists).with_plan(notes.texts(Role.NEXT) or said.texts(Role.NEXT))
