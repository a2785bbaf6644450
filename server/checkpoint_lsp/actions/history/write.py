"""Writing or removing a checkpoint's file: what was there is kept first. The caller holds the store's lock."""

import os
import time

from ...errors import CheckpointError, Unreadable, describe
from ...fs.read import modified, read_bytes
from ...fs.write import mode_of, with_retries
from ...note.model import Checkpoint
from ...notices import notify
from ...store.snapshots import copy_from_related, get_snapshot
from ...store.versions import Version, VersionEvent
from ...text.redaction import truncate
from ...workspace.workspace import Workspace
from ...workspace.writing import writable, write_file
from .snapshot import store_error_notice

_LONGEST_SUMMARY = 80


class NotKept(CheckpointError):
    """A file is left alone because its text could not be copied into the store."""

    def __init__(self, path: str, error: Exception) -> None:
        super().__init__(f"{path} is left as it is, because its text could not be kept: {describe(error)}")


def write_text(
    workspace: Workspace,
    path: str,
    content: bytes,
    event: VersionEvent,
    *,
    loses_words: bool = True,
    mode: int | None = None,
    summary: str = "",
    snapshot: str | None = None,
) -> None:
    """Keep a checkpoint's present text as a version, write the new one, and list that too.

    A write that loses none of the author's words goes ahead even if the store cannot be written. `snapshot` is for a
    version whose files are not those that its header names.
    """
    exists = writable(workspace.root, path).exists()
    previous = None
    try:
        if exists:
            previous = keep_text(workspace, path).text
    except NotKept:
        if loses_words:
            raise
    write_file(workspace.root, path, content, mode=mode, exclusive=not exists)
    record_version(workspace, workspace.load(path), content, event, summary, snapshot, previous)


def record_version(
    workspace: Workspace,
    checkpoint: Checkpoint,
    content: bytes,
    event: VersionEvent,
    summary: str = "",
    snapshot: str | None = None,
    previous: str | None = None,
) -> None:
    """Store and list a text that has just been written. A failure is only notified, since the file has the text."""
    try:
        version = _version(workspace, checkpoint, workspace.store.put_blob(content, durable=True), event, snapshot)
        summary = truncate(summary, _LONGEST_SUMMARY) or version.summary
        workspace.store.log.append(version._replace(summary=summary, previous=previous))
    except OSError as error:
        notify(store_error_notice(f"The history has no copy of {checkpoint.path}", error))


def remove_text(workspace: Workspace, path: str, event: VersionEvent | None = None) -> None:
    """Keep a checkpoint's text as a version, and remove its file."""
    writable(workspace.root, path)
    keep_text(workspace, path, event)
    with_retries(os.unlink, workspace.root / path)


def keep_text(workspace: Workspace, path: str, event: VersionEvent | None = None) -> Version:
    """Store the text of a file that is about to be replaced, and return its version. Raises NotKept.

    Without an event, a version that already has this text is reused, and its 30 days start again.
    """
    store = workspace.store
    try:
        text = store.put_blob(read_bytes(workspace.root, path), durable=True)
        known = None if event else store.log.last_with(path, text)
        version = known or _version(workspace, workspace.load(path), text, event or VersionEvent.EDIT)
        version = version._replace(replaced=time.time(), mode=mode_of(workspace.root / path))
        store.log.append(version)
    except (OSError, Unreadable) as error:
        raise NotKept(path, error) from error
    return version


def summary_of(checkpoint: Checkpoint) -> str:
    """Return the words that tell a checkpoint's versions apart in a list."""
    return truncate(checkpoint.header.autosave or checkpoint.next_action or checkpoint.task, _LONGEST_SUMMARY)


def _version(
    workspace: Workspace, checkpoint: Checkpoint, text: str, event: VersionEvent, snapshot: str | None = None
) -> Version:
    store, path = workspace.store, checkpoint.path
    named = checkpoint.header.snapshot
    snapshot = snapshot or named
    files = get_snapshot(store, snapshot)
    if snapshot and files:
        copy_from_related(store, snapshot)
    return Version(
        store.log.new_id(),
        time.time(),
        event,
        checkpoint.name,
        path,
        text,
        mode=mode_of(workspace.root / path),
        written=modified(workspace.root, path),
        snapshot=snapshot if files else None,
        header_snapshot=None if named == snapshot else named,
        files=files.file_count if files else 0,
        summary=summary_of(checkpoint),
        branch=checkpoint.branch,
    )
