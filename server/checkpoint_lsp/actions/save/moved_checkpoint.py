"""Asking what to do with a draft whose checkpoint was marked done, renamed or deleted while the draft was open."""

from typing import NamedTuple

from ...fs.read import modified
from ...note.model import Checkpoint
from ...store.drafts import DraftRecord
from ...workspace.workspace import Workspace
from ..select.catalog import Catalog
from .answers import Answers
from .buffers import with_lf

_REOPEN = "Reopen It"


class Continued(NamedTuple):
    """The checkpoint that a draft goes into, wherever it is now. None if it has to be written anew."""

    checkpoint: Checkpoint | None
    is_to_reopen: bool = False
    """Whether it is to be taken out of the archive first."""


def follow_checkpoint(workspace: Workspace, record: DraftRecord, old: Checkpoint | None, answers: Answers) -> Continued:
    """Return the checkpoint that the draft continues. `old` is what its path holds now. Raises NeedsChoice."""
    if not (record.path and record.base.strip()):
        return Continued(old)
    base = workspace.parse(record.path, record.base)
    marked_done = f"{base.name} has been marked done since this draft was made."
    if old:
        if old.is_done and not base.is_done:
            answers.choose(f"{marked_done} Save the draft into it all the same?", "Save")
        return Continued(old)
    catalog = Catalog(workspace)
    for archived in reversed(catalog.archived):
        is_newly_done = archived.name == base.name and modified(workspace.root, archived.path) >= record.opened
        if is_newly_done or _is_moved(workspace, record, base, archived):
            question = f"{marked_done} Reopen it with this draft, or save the draft into the archived checkpoint?"
            return Continued(archived, answers.choose(question, _REOPEN, "Keep It Done") == _REOPEN)
    renamed = [each for each in catalog.notes if _is_moved(workspace, record, base, each)]
    if len(renamed) == 1:
        question = (
            f"{record.path} has been renamed to {renamed[0].path} since this draft was made. Save the draft there?"
        )
        answers.choose(question, "Save There")
        return Continued(renamed[0])
    answers.choose(f"{record.path} has been removed since this draft was made. Create it again?", "Create It Again")
    return Continued(None)


def _is_moved(workspace: Workspace, record: DraftRecord, base: Checkpoint, other: Checkpoint) -> bool:
    """Whether it has the same task and the same date or text, and was not at its path when the draft was made."""
    if other.task != base.task:
        return False
    body = with_lf(other.body)
    has_same_date = bool(base.created) and workspace.parse(other.path, body).created == base.created
    return (has_same_date or body == record.base) and not any(
        each.path == other.path and each.time < record.opened for each in workspace.store.log.read().versions
    )
