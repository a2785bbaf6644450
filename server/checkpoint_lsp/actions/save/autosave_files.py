"""Where autosaves go, and how they make way for each other. The caller is in a `transaction`."""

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
from ...note.model import Checkpoint, Header, Reference
from ...note.parser.dated_lines import dated_lines
from ...note.parser.escape import escape_inline
from ...note.roles import STEP_ROLES, Role
from ...note.writer.render import Draft, render
from ...store.versions import VersionEvent
from ...text.digest import digest
from ...text.format_time import timestamp
from ...text.source import plural
from ...workspace.workspace import Workspace
from ...workspace.writing import hide_from_git, writable, write_file
from ..history.write import NotKept, remove_text, write_text
from ..select.catalog import Catalog
from . import timeline
from .autosaved_lines import lines_in
from .headers import stamped, updating, with_header
from .lifecycle import surplus

AUTOSAVE = "memory/checkpoints/autosave.md"
LOG = "memory/checkpoints/autosave-log.md"
LOG_ENTRIES = 200


class Facts(NamedTuple):
    draft: Draft
    carried_lines: list[str]
    new_lines: list[str]
    """These two are dated lines."""


def write_autosave(workspace: Workspace, facts: Facts, header: Header, changed: Uncommitted) -> str:
    """Gives its path."""
    moment, is_timeline = now(), workspace.config.autosave.timeline
    path = timeline.rotating_path(workspace, moment) if is_timeline else _newest_path(workspace)
    writable(workspace.root, path)
    dialect = Dialect.TIMELINE if is_timeline else Dialect.NAMED
    checkpoint = workspace.parse(path, render(facts.draft, dialect, moment, synonyms=workspace.config.synonyms))
    if lines := facts.carried_lines + facts.new_lines:
        checkpoint = updating(workspace, checkpoint).with_dated_lines(lines).checkpoint
    header = replace(header, created=moment.isoformat(timespec="seconds"))
    header = stamped(workspace, checkpoint, header, changed, _carried(checkpoint, facts))
    content = with_header(checkpoint, header).encode()
    if is_timeline:
        timeline.hide_rotating(workspace)
        write_text(workspace, path, content, VersionEvent.AUTOSAVE)
    else:
        hidden = [posixpath.basename(each) for each in (AUTOSAVE, LOG, _aside("[0-9a-f]" * 8))]
        hide_from_git(workspace.git, posixpath.dirname(AUTOSAVE), hidden)
        _replace_newest(workspace, checkpoint, content, header.conversation)
        _log(workspace, moment, f"{header.autosave}, {plural(len(changed.paths), 'file')} changed")
    return path


def drop_surplus(workspace: Workspace) -> None:
    for old in surplus(Catalog(workspace, with_found=False)):
        _remove(workspace, old.path)


def _carried(checkpoint: Checkpoint, facts: Facts) -> Callable[[Reference], bool]:
    """The task, the step and the older dated lines were written earlier, so their baselines are not taken now."""
    spans = [section.span for section in checkpoint.of_role(Role.TASK, *STEP_ROLES)]
    spans += [line.span for line in dated_lines(checkpoint)[: len(facts.carried_lines)]]
    return lambda reference: any(span.covers(reference.span.start) for span in spans)


def _aside(conversation: str) -> str:
    return AUTOSAVE.replace(".md", f"-{conversation}.md")


def _newest_path(workspace: Workspace) -> str:
    """A change to a file that git tracks would block a rebase, so an autosave that was committed is left alone."""
    return _aside("0" * 8) if workspace.git.tracks(AUTOSAVE) else AUTOSAVE


def _replace_newest(workspace: Workspace, new: Checkpoint, content: bytes, conversation: str | None) -> None:
    """The old autosave moves aside if it is another conversation's, or holds lines noted on another branch."""
    old = workspace.load(new.path)
    owner = old.header.conversation
    if old.branch != workspace.git.branch and not set(lines_in([old])) <= set(lines_in([new])):
        owner = digest(old.source.text)[:8]
    if old.header.autosave and owner and owner != conversation and owner.isalnum():
        _remove(workspace, _aside(owner))
        mode = mode_of(workspace.root / old.path)
        write_file(workspace.root, _aside(owner), old.encoding.encode(old.source.text), mode=mode)
    write_text(workspace, new.path, content, VersionEvent.AUTOSAVE, loses_words=not old.header.autosave)
    if conversation:
        _remove(workspace, _aside(conversation))


def _remove(workspace: Workspace, path: str) -> None:
    """Our own text goes even if the store cannot be written, or else autosaves would pile up."""
    if not os.path.lexists(workspace.root / path):
        return
    try:
        remove_text(workspace, path)
    except NotKept:
        if not workspace.load(path).header.autosave:
            raise
        with_retries(os.unlink, workspace.root / path)


def _log(workspace: Workspace, moment: datetime, entry: str) -> None:
    if workspace.git.tracks(LOG):
        return
    old = (read_if_possible(workspace.root, LOG) or b"# Autosave log\n\n").splitlines()
    lines = [*old, f"- {timestamp(moment)}: {escape_inline(entry)}".encode()]
    title, entries = lines[:2], lines[2:]
    write_file(workspace.root, LOG, b"\n".join(title + entries[-LOG_ENTRIES:]) + b"\n")
