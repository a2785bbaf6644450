"""An agent writes a checkpoint with its own tools."""

from pathlib import Path

from ..actions.conversations import remember_own
from ..actions.record import Witness, new_since, record_before_write, record_written
from ..actions.tidy import tidy_daily
from ..briefing.findings import finding_lines
from ..document.model import Checkpoint, Reference
from ..document.text import printable
from ..rules.model import Checked
from ..workspace.locations import root_for
from ..workspace.view import Workspace
from .events import Event
from .hosts.base import EventKind

_MOST_FINDINGS = 15


def on_write(opened: Workspace, event: Event, conversation: str | None, written: str) -> str:
    """Before the write, take the old lines' baselines. After it, take the new ones' and give the findings."""
    file = Path(event.folder, written)
    workspace = Workspace.at(root_for(file, opened.root))
    path = workspace.relative(file)
    if event.kind is EventKind.TOOL_FAILED or not (path and workspace.is_checkpoint(path) and file.exists()):
        return ""
    checkpoint = workspace.load(path)
    if event.kind is EventKind.BEFORE_TOOL:
        record_before_write(workspace, checkpoint)
        return ""
    checked = record_written(workspace, checkpoint, _witness(event, checkpoint))
    tidy_daily(workspace)
    remember_own(workspace, conversation, checkpoint)
    return _points_to_mend(checked) if checked.findings else ""


def _witness(event: Event, checkpoint: Checkpoint) -> Witness:
    texts = event.written_texts
    if texts is None:
        return lambda _: True
    removed, added = texts
    is_new = new_since(checkpoint, [line for text in removed for line in text.splitlines()])

    def was_written(reference: Reference) -> bool:
        return is_new(reference) and any(checkpoint.source[reference.path_span] in text for text in added)

    return was_written


def _points_to_mend(checked: Checked) -> str:
    lines = finding_lines(checked)
    if len(lines) > _MOST_FINDINGS:
        lines[_MOST_FINDINGS:] = [f"- and {len(lines) - _MOST_FINDINGS} more; `checkpoint check` lists them"]
    opening = f"The checkpoint {checked.checkpoint.path} is {checked.status}. Its check found these points to mend:"
    return "\n".join([printable(opening), *lines])
