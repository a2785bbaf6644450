"""An editor's buffers: checking one, and giving it a text to open."""

from dataclasses import replace
from pathlib import Path

from ...note.model import Checkpoint
from ...rules.model import Checked
from ...text.source import Source
from ...workspace.instructions import is_instruction_file
from ...workspace.workspace import Workspace
from ..check.check import check
from ..check.instructions import check_instructions
from ..check.record_baselines import check_and_record, new_since, record_written
from ..history.transaction import collect_garbage_daily
from ..select.used_notes import with_any_origin


def check_buffer(workspace: Workspace, path: str, text: str | None, replaced: str | None = None) -> Checked:
    """Check a buffer's text, or with None the file. `replaced` is what the file held before the buffer was saved."""
    if is_instruction_file(workspace, path):
        return check_instructions(workspace, path, text)
    stored = with_any_origin(workspace, workspace.load(path))
    if text is None:
        return check_and_record(workspace, stored)
    checkpoint = stored
    if text != stored.source.text or stored.unreadable:
        checkpoint = replace(workspace.parse(path, text), encoding=stored.encoding, found=stored.found)
    if not is_saved(stored, text):
        return check(workspace, checkpoint, on_disk=False)
    if replaced is None:
        return check_and_record(workspace, checkpoint)
    checked = record_written(workspace, checkpoint, new_since(checkpoint, Source(replaced).lines))
    collect_garbage_daily(workspace)
    return checked


def is_saved(stored: Checkpoint, text: str) -> bool:
    """Whether the file has this text, line ends aside."""
    return not stored.unreadable and stored.source.lines == Source(text.removeprefix("\ufeff")).lines


def with_lf(text: str) -> str:
    """Return the text with LF line ends and without a byte order mark."""
    return "\n".join(Source(text.removeprefix("\ufeff")).lines)


def write_view(workspace: Workspace, name: str, text: str) -> Path:
    """Write a text to a file in the store and return its path, for an editor that can only show files."""
    return workspace.store.write_file(f"views/{name}", text.encode() + b"\n")
