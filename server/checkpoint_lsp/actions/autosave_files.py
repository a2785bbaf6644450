"""Where autosaves go, and how they make way for each other. The caller holds the lock."""

from dataclasses import replace
from datetime import datetime
from functools import partial

from ..document.dialects import Dialect
from ..document.escape import escape_inline
from ..document.model import Checkpoint, Header, Reference
from ..document.render import Draft, render
from ..document.roles import STEP_ROLES, Role
from ..document.text import plural
from ..document.times import timestamp
from ..workspace.files import read_if_possible
from ..workspace.uncommitted import Uncommitted
from ..workspace.view import Workspace
from ..workspace.writing import exclude, writable, write_file
from . import timeline
from .catalog import Catalog
from .check import now
from .headers import stamped, with_header
from .lifecycle import keep_copy, surplus

AUTOSAVE = "memory/checkpoints/autosave.md"
LOG = "memory/checkpoints/autosave-log.md"
LOG_ENTRIES = 200


def write_autosave(workspace: Workspace, draft: Draft, header: Header, changed: Uncommitted) -> None:
    moment, is_timeline = now(), workspace.config.autosave.timeline
    path = timeline.rotating_path(workspace, moment) if is_timeline else AUTOSAVE
    writable(workspace.root, path)
    dialect = Dialect.TIMELINE if is_timeline else Dialect.NAMED
    checkpoint = workspace.parse(path, render(draft, dialect, moment, synonyms=workspace.config.synonyms))
    header = replace(header, created=moment.isoformat(timespec="seconds"))
    header = stamped(workspace, checkpoint, header, changed, partial(_is_carried, checkpoint))
    content = with_header(checkpoint, header).encode()
    if is_timeline:
        timeline.hide_rotating(workspace)
        write_file(workspace.root, path, content)
        timeline.write_current(workspace, checkpoint)
    else:
        exclude(workspace.git, add=[AUTOSAVE, LOG, _aside("[0-9a-f]" * 8)])
        _make_room(workspace, header.conversation)
        write_file(workspace.root, path, content)
        _log(workspace, moment, f"{header.autosave}, {plural(len(changed.paths), 'file')} changed")


def drop_surplus(workspace: Workspace) -> None:
    for old in surplus(Catalog(workspace, with_found=False)):
        if not old.header.autosave:  # it was written by hand
            keep_copy(workspace, old)
        writable(workspace.root, old.path).unlink()


def _is_carried(checkpoint: Checkpoint, reference: Reference) -> bool:
    """The task and the step were written earlier, so their baselines are not taken now."""
    return any(section.span.covers(reference.span.start) for section in checkpoint.of_role(Role.TASK, *STEP_ROLES))


def _aside(conversation: str) -> str:
    return AUTOSAVE.replace(".md", f"-{conversation}.md")


def _make_room(workspace: Workspace, conversation: str | None) -> None:
    """`autosave.md` is always the newest. Another conversation's moves aside; one written by hand goes to the trash."""
    if not (workspace.root / AUTOSAVE).exists():
        return
    old = workspace.load(AUTOSAVE)
    owner = old.header.conversation
    if not old.header.autosave:
        keep_copy(workspace, old)
    elif owner and owner != conversation and owner.isalnum():
        write_file(workspace.root, _aside(owner), old.encoding.encode(old.source.text))
    if conversation:
        writable(workspace.root, _aside(conversation)).unlink(missing_ok=True)


def _log(workspace: Workspace, moment: datetime, entry: str) -> None:
    old = (read_if_possible(workspace.root, LOG) or b"# Autosave log\n\n").splitlines()
    lines = [*old, f"- {timestamp(moment)}: {escape_inline(entry)}".encode()]
    title, entries = lines[:2], lines[2:]
    write_file(workspace.root, LOG, b"\n".join(title + entries[-LOG_ENTRIES:]) + b"\n")
