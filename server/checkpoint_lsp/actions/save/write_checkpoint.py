"""A checkpoint that is ready for its file, and the writing of it."""

from dataclasses import replace
from typing import NamedTuple

from ...errors import UnsavedChanges
from ...note.dialects import Dialect
from ...note.model import Checkpoint, EditorState, Header
from ...store.versions import VersionEvent
from ...workspace.workspace import Workspace
from ..check.record_baselines import WasWritten
from ..history.write import write_text
from . import timeline
from .headers import stamped, with_header
from .work_state import remember_saved_work


class Written(NamedTuple):
    """A checkpoint that is ready for its file."""

    checkpoint: Checkpoint
    header: Header
    is_written: WasWritten
    """Which of its references this save vouches for."""
    event: VersionEvent = VersionEvent.SAVE
    loses_words: bool = True


def write_checkpoint(workspace: Workspace, written: Written, desk: EditorState, unsaved: frozenset[str]) -> None:
    """The caller is in a `transaction`."""
    checkpoint, header, path = written.checkpoint, written.header, written.checkpoint.path
    if path in unsaved:
        raise UnsavedChanges(path)
    if desk.editors:
        header = replace(header, editors=desk.editors, layout=desk.layout)
    changed = workspace.uncommitted
    header = stamped(workspace, checkpoint, header, changed, lambda reference: not written.is_written(reference))
    content = checkpoint.encoding.encode(with_header(checkpoint, header))
    write_text(workspace, path, content, written.event, loses_words=written.loses_words)
    if checkpoint.dialect is Dialect.TIMELINE and path.startswith(".session/"):
        timeline.unhide_named(workspace)
        timeline.write_current(workspace, checkpoint)
    remember_saved_work(workspace, path, changed.paths)
