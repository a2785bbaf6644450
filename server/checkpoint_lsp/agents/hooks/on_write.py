"""An agent writes a checkpoint with its own tools."""

import glob
import os
from dataclasses import replace
from pathlib import Path

from ...actions.check.record_baselines import (
    WasWritten,
    check_and_record,
    new_since,
    record_before_write,
    record_written,
)
from ...actions.history.backup_notes import keep_note
from ...actions.history.transaction import collect_garbage_daily
from ...actions.select.conversations import remember_own
from ...briefing.findings import finding_lines
from ...conversations.append import record
from ...conversations.entries import Entry, EntryKind
from ...hosts.base import EventKind
from ...note.model import Checkpoint
from ...note.reference import Reference
from ...rules.condition import status_of
from ...rules.model import Checked
from ...text.display import printable
from ...workspace.discovery import is_note, with_origin
from ...workspace.locations import root_for
from ...workspace.workspace import Workspace
from .events import HookEvent
from .observe import journal_of

_MOST_FINDINGS = 15
_MOST_NOTES = 5


def before_change(opened: Workspace, event: HookEvent, threatened: str) -> None:
    """Keep the text of a note that is about to change. In a shell command the path may be a pattern."""
    files = [Path(event.place_of(threatened))]
    if event.command and "*" in threatened:
        files = [Path(event.folder, each) for each in glob.glob(threatened, root_dir=event.folder)]
    for file in filter(os.path.isfile, files):
        workspace = Workspace.at(root_for(file, opened.root))
        if path := workspace.relative(file):
            keep_note(workspace, path)


def on_write(opened: Workspace, event: HookEvent, conversation: str | None, written: str) -> str:
    """Record the old lines' baselines before a write, and the new ones' after it. Return the findings."""
    file = Path(event.place_of(written))
    workspace = Workspace.at(root_for(file, opened.root))
    path = workspace.relative(file)
    if not (path and file.exists() and is_note(workspace, path)):
        return ""
    checkpoint = with_origin(workspace, workspace.load(path))
    if event.kind is EventKind.BEFORE_TOOL:
        record_before_write(workspace, checkpoint)
        return ""
    checked = record_written(workspace, checkpoint, _written_by(event, checkpoint))
    collect_garbage_daily(workspace)
    record_saved(workspace, event, path)
    if not checkpoint.found:  # an agent updates status files and plans beside the note that it works from
        remember_own(workspace, conversation, checkpoint)
    return _findings_message(checked) if checked.marked else ""


def after_command(opened: Workspace, event: HookEvent, conversation: str | None, touched: tuple[str, ...]) -> list[str]:
    """Return the findings of the notes that changed while a command ran. Only one that it names counts as its write."""
    written, named = (set(map(event.place_of, each)) for each in (event.written_paths, event.named_paths))
    if event.kind is EventKind.TOOL_FAILED:
        written = named = set()
    replies = []
    for file in [each for each in touched if each not in written][:_MOST_NOTES]:
        workspace = Workspace.at(root_for(Path(file), opened.root))
        path = workspace.relative(file)
        if path is None or not is_note(workspace, path) or workspace.load(path).is_autosave:
            continue
        if file in named:
            replies.append(on_write(opened, event, conversation, file))
        elif (checked := check_and_record(workspace, with_origin(workspace, workspace.load(path)))).marked:
            replies.append(_findings_message(checked))
    return replies


def record_saved(workspace: Workspace, event: HookEvent, path: str) -> None:
    """Record in the journal that the conversation has written this note."""
    record(workspace.store, journal_of(event), event.host.name, [Entry(EntryKind.SAVED, path)])


def _written_by(event: HookEvent, checkpoint: Checkpoint) -> WasWritten:
    """Return the test of whether this event wrote a reference."""
    texts = event.written_texts
    if texts is None:
        return lambda _: True
    removed, added = texts
    is_new = new_since(checkpoint, [line for text in removed for line in text.splitlines()])

    def was_written(reference: Reference) -> bool:
        return is_new(reference) and any(checkpoint.source[reference.path_span] in text for text in added)

    return was_written


def _findings_message(checked: Checked) -> str:
    lines = finding_lines(replace(checked, findings=tuple(checked.marked)))
    if len(lines) > _MOST_FINDINGS:
        lines[_MOST_FINDINGS:] = [f"- and {len(lines) - _MOST_FINDINGS} more; `checkpoint check` lists them"]
    path = checked.checkpoint.path
    state = (
        f"{path} is read as a note." if checked.checkpoint.found else f"The checkpoint {path} is {status_of(checked)}."
    )
    opening = f"{state} Its check found these points to fix:"
    return "\n".join([printable(opening), *lines])
