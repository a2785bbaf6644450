"""The end of every save: giving a checkpoint's new text its header, writing it, and checking it.

The text comes from fields (`save_fields`) or from the editor's draft (`save_draft`).
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from ...analysis.line_identity import digest_of_lines, still_in
from ...errors import UnsavedChanges
from ...note.dialects import Dialect
from ...note.header_records import NO_HEADER, EditorState, Header
from ...note.model import Checkpoint
from ...note.names import name_of
from ...rules.model import Checked
from ...store.versions import VersionEvent
from ...workspace.workspace import Workspace
from ..check.record_baselines import WasWritten, record_before_write, record_written, standing_doubts
from ..history.write import write_text
from ..resume.editors import with_editors_carried
from . import session_folder
from .copied_lines import keep_copied_baselines
from .headers import editable_header, with_baselines, with_header
from .work_state import remember_saved_work, work_digest


class PendingSave(NamedTuple):
    """A checkpoint's new text, and what its header has to record about it."""

    checkpoint: Checkpoint
    header: Header
    is_written: WasWritten
    """Which references get a new baseline."""
    old: Checkpoint | None = None
    """The checkpoint that the text was made from. The lines that stay keep their baselines and doubts."""
    event: VersionEvent = VersionEvent.SAVE
    loses_words: bool = True
    restated_steps: Collection[str] = ()
    """The steps that this save gives, which ends any doubt about those that the note had."""
    copied_from: Sequence[Checkpoint] = ()
    """Other notes that lines may have been copied from. Such lines keep their baselines too."""
    given: Collection[str] = ()
    """The texts that the user gave, which never count as copied."""

    def with_header_fields(self, **fields: Any) -> "PendingSave":
        return self._replace(header=replace(self.header, **fields))


class Saved(NamedTuple):
    """The check of a checkpoint that has just been saved, with remarks for the user."""

    checked: Checked
    remarks: tuple[str, ...]
    """What went into the checkpoint that the user did not give, and where it came from; what a clone would lack."""


def as_new(
    new: Checkpoint, name: str | None, time: datetime, is_written: WasWritten, old: Checkpoint | None = None
) -> PendingSave:
    """Prepare to save a text as a new checkpoint, which may take over lines from `old`."""
    header = replace(NO_HEADER, files=old.header.files, snapshot=old.header.snapshot) if old else NO_HEADER
    header = replace(
        header, name=None if name == name_of(new.path) else name, created=time.isoformat(timespec="seconds")
    )
    return PendingSave(new, header, is_written, old)


def as_update(new: Checkpoint, old: Checkpoint, time: datetime, is_written: WasWritten) -> PendingSave:
    """Prepare to save a text in place of the one that a checkpoint has."""
    header, stamp = editable_header(old), time.isoformat(timespec="seconds")
    header = replace(header, created=header.created or stamp, updated=stamp, base=None, refreshed=None)
    return PendingSave(new, header, is_written, old, VersionEvent.UPDATE)


def save_text(
    workspace: Workspace, pending: PendingSave, editor_state: EditorState, unsaved: frozenset[str]
) -> Checked:
    """Write the checkpoint with its header and snapshot, and return its check. The caller is in a `transaction`."""
    checkpoint, path = pending.checkpoint, pending.checkpoint.path
    if path in unsaved:
        raise UnsavedChanges(path)
    header, is_written = keep_copied_baselines(
        workspace, checkpoint, pending.header, pending.is_written, pending.copied_from, pending.given
    )
    if pending.old:
        doubts = standing_doubts(workspace, record_before_write(workspace, pending.old), checkpoint)
        restated = {
            digest_of_lines(checkpoint, step.span) for step in checkpoint.steps if step.text in pending.restated_steps
        }
        header = replace(header, doubted=tuple(line for line in doubts if line.words not in restated))
        confirmed = still_in(checkpoint, pending.old.header.confirmed)
        header = replace(header, confirmed=tuple(line for line in confirmed if line.words not in restated))
    if editor_state.editors:
        header = replace(header, editors=editor_state.editors, layout=editor_state.layout)
    changed = workspace.uncommitted
    work = work_digest(workspace, changed.paths)  # before the snapshot, so that an edit in between counts as unsaved
    header = with_baselines(workspace, checkpoint, header, changed, lambda reference: not is_written(reference))
    if pending.old and header.editors and not editor_state.editors:
        header = with_editors_carried(workspace, pending.old, header)
    content = checkpoint.encoding.encode(with_header(checkpoint, header))
    write_text(workspace, path, content, pending.event, loses_words=pending.loses_words)
    if checkpoint.dialect is Dialect.TIMELINE and path.startswith(".session/"):
        session_folder.unhide_named(workspace)
        session_folder.write_current(workspace, checkpoint)
    remember_saved_work(workspace, path, work)
    return record_written(workspace, workspace.load(path), is_written)
