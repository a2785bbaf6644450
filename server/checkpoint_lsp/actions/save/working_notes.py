"""Filling a draft from SESSION-STATE.md and the working buffer."""

from dataclasses import replace
from typing import Any, NamedTuple

from ...clock import now
from ...note.model import Checkpoint
from ...note.roles import Role
from ...note.writer.render import Draft
from ...text.format_time import age
from ...workspace.locations import WORKING_NOTES
from ...workspace.workspace import Workspace
from ..select.catalog import Catalog
from ..select.latest import is_recent
from .fields import LISTS, MOST_ITEMS, newly_filled


class FilledDraft(NamedTuple):
    draft: Draft
    remarks: tuple[str, ...] = ()
    """What was taken from which file, and which was too old, for the user."""


def working_notes(workspace: Workspace) -> list[Checkpoint]:
    """Return SESSION-STATE.md and the working buffer, as far as they exist."""
    return [workspace.load(path) for path in WORKING_NOTES if (workspace.root / path).is_file()]


def fill_from_working_notes(workspace: Workspace, draft: Draft) -> FilledDraft:
    """Fill the empty fields from SESSION-STATE.md, and from the working buffer if that is incomplete."""
    remarks = []
    for notes in working_notes(workspace):
        fuller, written = _fill(draft, notes), Catalog(workspace).filed_at(notes.path)
        fields, source = newly_filled(draft, fuller), f"{notes.path}, written {age(written, now())}"
        if not is_recent(written):
            remarks += [f"Nothing was taken from {source}."] if fields else []
            continue
        draft = fuller
        remarks += [f"Taken from {source}: {fields}."] if fields else []
        if _stated_task(notes) and notes.next_action and notes.texts(Role.PROGRESS):
            break
    return FilledDraft(draft, tuple(remarks))


def _stated_task(notes: Checkpoint) -> str:
    return next(iter(notes.texts(Role.TASK) + notes.texts(Role.NOW)), "")


def _fill(draft: Draft, notes: Checkpoint) -> Draft:
    lists: dict[str, Any] = {role: getattr(draft, role) or tuple(notes.texts(role)[:MOST_ITEMS]) for role in LISTS}
    draft = replace(draft, task=draft.task or _stated_task(notes), **lists)
    return draft if draft.next_action else draft.with_plan(notes.plan[:MOST_ITEMS])
