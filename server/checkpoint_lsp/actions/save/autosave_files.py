"""Where autosaves are written, and how a new one replaces older ones. The caller is in a `transaction`."""

import os
import posixpath
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from ...clock import now
from ...fs.read import read_if_possible
from ...fs.write import mode_of, with_retries
from ...git.status import Uncommitted
from ...note.dialects import Dialect
from ...note.header_records import Header
from ...note.model import Checkpoint
from ...note.parser.dated_lines import dated_lines
from ...note.parser.escape import escape_inline
from ...note.reference import Reference
from ...note.roles import STEP_ROLES, Role
from ...note.writer.render import Draft, render
from ...store.versions import VersionEvent
from ...text.digest import digest
from ...text.display import plural
from ...text.format_time import timestamp
from ...workspace.workspace import Workspace
from ...workspace.writing import hide_from_git, writable, write_file
from ..history.write import NotKept, remove_text, write_text
from ..select.catalog import Catalog
from . import session_folder
from .headers import start_update, with_baselines, with_header
from .lifecycle import surplus_autosaves
from .noted_lines import dated_lines_in

AUTOSAVE = "memory/checkpoints/autosave.md"
LOG = "memory/checkpoints/autosave-log.md"
LOG_ENTRIES = 200


class AutosaveContent(NamedTuple):
    draft: Draft
    carried_lines: list[str]
    """Dated lines from earlier autosaves."""
    new_lines: list[str]
    """Dated lines that are noted now."""


def write_autosave(workspace: Workspace, autosave: AutosaveContent, header: Header, changed: Uncommitted) -> str:
    """Write the autosave's file, hide it from git, and return its path."""
    time, is_timeline = now(), workspace.config.autosave.timeline
    path = session_folder.autosave_path(workspace, time) if is_timeline else _newest_path(workspace)
    writable(workspace.root, path)
    dialect = Dialect.TIMELINE if is_timeline else Dialect.NAMED
    checkpoint = workspace.parse(path, render(autosave.draft, dialect, time, synonyms=workspace.config.synonyms))
    if lines := autosave.carried_lines + autosave.new_lines:
        checkpoint = start_update(workspace, checkpoint).with_dated_lines(lines).checkpoint
    header = replace(header, created=time.isoformat(timespec="seconds"))
    header = with_baselines(workspace, checkpoint, header, changed, _is_carried(checkpoint, autosave))
    content = with_header(checkpoint, header).encode()
    if is_timeline:
        session_folder.hide_autosaves(workspace)
        write_text(workspace, path, content, VersionEvent.AUTOSAVE)
    else:
        hidden = [posixpath.basename(each) for each in (AUTOSAVE, LOG, _aside_path("[0-9a-f]" * 8))]
        hide_from_git(workspace.git, posixpath.dirname(AUTOSAVE), hidden)
        _replace_newest(workspace, checkpoint, content, header.conversation)
        _append_to_log(workspace, time, f"{header.autosave}, {plural(len(changed.paths), 'file')} changed")
    return path


def remove_surplus_autosaves(workspace: Workspace) -> None:
    for old in surplus_autosaves(Catalog(workspace, with_found=False)):
        _remove(workspace, old.path)


def _is_carried(checkpoint: Checkpoint, autosave: AutosaveContent) -> Callable[[Reference], bool]:
    """Return a test for the references that keep their baselines: in the task, the step and older dated lines."""
    spans = [section.span for section in checkpoint.of_role(Role.TASK, *STEP_ROLES)]
    spans += [line.span for line in dated_lines(checkpoint)[: len(autosave.carried_lines)]]
    return lambda reference: any(span.covers(reference.span.start) for span in spans)


def _aside_path(conversation: str) -> str:
    """Return the path to which a conversation's autosave moves when another takes its place."""
    return AUTOSAVE.replace(".md", f"-{conversation}.md")


def _newest_path(workspace: Workspace) -> str:
    """Return the newest autosave's path. A committed one is avoided, since changing it would block a rebase."""
    return _aside_path("0" * 8) if workspace.git.tracks(AUTOSAVE) else AUTOSAVE


def _replace_newest(workspace: Workspace, new: Checkpoint, content: bytes, conversation: str | None) -> None:
    """Write the autosave. The old one moves aside if it is another conversation's, or has another branch's lines."""
    old = workspace.load(new.path)
    owner = old.header.conversation
    if old.branch != workspace.git.branch and not set(dated_lines_in([old])) <= set(dated_lines_in([new])):
        owner = digest(old.source.text)[:8]
    if old.header.autosave and owner and owner != conversation and owner.isalnum():
        _remove(workspace, _aside_path(owner))
        mode = mode_of(workspace.root / old.path)
        write_file(workspace.root, _aside_path(owner), old.encoding.encode(old.source.text), mode=mode)
    write_text(workspace, new.path, content, VersionEvent.AUTOSAVE, loses_words=not old.header.autosave)
    if conversation:
        _remove(workspace, _aside_path(conversation))


def _remove(workspace: Workspace, path: str) -> None:
    """Remove an autosave. One that we wrote goes even if the store cannot be written, or they would pile up."""
    if not os.path.lexists(workspace.root / path):
        return
    try:
        remove_text(workspace, path)
    except NotKept:
        if not workspace.load(path).header.autosave:
            raise
        with_retries(os.unlink, workspace.root / path)


def _append_to_log(workspace: Workspace, time: datetime, entry: str) -> None:
    if workspace.git.tracks(LOG):
        return
    old = (read_if_possible(workspace.root, LOG) or b"# Autosave log\n\n").splitlines()
    lines = [*old, f"- {timestamp(time)}: {escape_inline(entry)}".encode()]
    title, entries = lines[:2], lines[2:]
    write_file(workspace.root, LOG, b"\n".join(title + entries[-LOG_ENTRIES:]) + b"\n")
