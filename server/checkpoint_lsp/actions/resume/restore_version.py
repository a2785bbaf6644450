"""The briefing of a text in the history, checked against the present code. No baseline is recorded for it."""

from dataclasses import replace
from datetime import datetime

from ...briefing.build import note_briefing
from ...briefing.model import BriefingInput, BriefingOptions, Candidate, Choice, ChoiceReason
from ...briefing.restored import Restored
from ...errors import CheckpointError, Unreadable
from ...note.model import Checkpoint
from ...store.versions import Version
from ...workspace.workspace import Workspace
from ..check.check import check
from ..history.query import stored_text, version_of
from .restore import restored_from
from .since import since


def restore_version(workspace: Workspace, version_id: str, name: str | None, *, full: bool = False) -> Restored:
    version = version_of(workspace, version_id, name)
    checkpoint = _checkpoint_of(workspace, version)
    checked, is_deleted = check(workspace, checkpoint, on_disk=False), not (workspace.root / checkpoint.path).exists()
    choice = Choice(Candidate(checkpoint), ChoiceReason.FROM_HISTORY, is_deleted=is_deleted)
    when = checkpoint.created or datetime.fromtimestamp(version.time).astimezone()
    facts = BriefingInput(checked, choice, None, {checkpoint.path: when}, since(workspace, checkpoint))
    options = BriefingOptions(full)
    return restored_from(facts, note_briefing(facts, options), options)


def _checkpoint_of(workspace: Workspace, version: Version) -> Checkpoint:
    """Parse a version's text. One with no header is dated by when it was written, not by the file now in its place."""
    try:
        checkpoint = workspace.parse_bytes(*stored_text(workspace, version))
    except Unreadable as error:
        raise CheckpointError(f"Version {version.id} cannot be read: {error}.") from error
    if checkpoint.header.created:
        return checkpoint
    written = datetime.fromtimestamp(version.written or version.time).astimezone()
    header = replace(checkpoint.header, created=written.isoformat(timespec="seconds"))
    return replace(checkpoint, header=header, created=written)
