"""Saving the facts of the moment, unasked and in silence. Nothing is made up: the next action is carried forward."""

import time
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from ..document.dates import stamp
from ..document.escape import code_span, escape_inline
from ..document.header import write_header
from ..document.model import Editor, Header
from ..document.patterns import lazy
from ..document.render import Draft, render
from ..document.secrets import REDACTED, redact
from ..document.text import apply_edits, one_line, plural
from ..workspace.config import TRIGGERS
from ..workspace.files import modified, read_if_possible, writable, write_file
from ..workspace.ignore import exclude
from ..workspace.locations import WORKING_NOTES
from ..workspace.store import digest
from ..workspace.view import Workspace
from .catalog import Catalog
from .check import now
from .drafts import editor_place, filled
from .latest import carried_from, choose_latest
from .lifecycle import keep_copy, surplus
from .stamp import stamped, tidy, work_digest
from .timeline import timeline_path, write_current

AUTOSAVE = "memory/checkpoints/autosave.md"
LOG = "memory/checkpoints/autosave-log.md"
LOG_ENTRIES = 200

_ADDRESS = lazy(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}")
_ROTATING = [".session/checkpoints/cp-*[0-9]-auto.md", ".session/checkpoints/cp-*[0-9]-auto-[0-9]*.md"]
_FILES_LISTED = 30
_TIMED = ("interval", "idle", "shutdown")


class Occasion(NamedTuple):
    reason: str
    conversation: str | None = None
    editors: tuple[Editor, ...] = ()


def is_opted_in(workspace: Workspace) -> bool:
    """By a config, `init` or a save, here or by a teammate."""
    state = workspace.store.read("workspace", "state") or {}
    is_known = workspace.config.is_present or workspace.config.ledger_enabled or state.get("opted_in")
    return bool(is_known) or any(workspace.load(path).header for path in workspace.paths())


def is_allowed(workspace: Workspace, reason: str) -> bool:
    settings = workspace.config.autosave
    return settings.enabled and (reason in settings.triggers or reason not in TRIGGERS)


def note_failure(workspace: Workspace, command: str | None) -> None:
    """Remember the last failed command, or with None forget it."""
    workspace.store.update(
        "workspace", "state", failed_command=command and _ADDRESS.sub(REDACTED, one_line(redact(command), 300))
    )


def autosave_if_wanted(workspace: Workspace, occasion: Occasion) -> str | None:
    """What triggers call: it saves only where the workspace has opted in and the config allows it."""
    return autosave(workspace, occasion) if is_allowed(workspace, occasion.reason) and is_opted_in(workspace) else None


def autosave(workspace: Workspace, occasion: Occasion) -> str | None:
    """The path written, or None if nothing has changed."""
    with workspace.store.lock():
        catalog, state = Catalog(workspace), workspace.store.read("workspace", "state") or {}
        changed = workspace.without_bookkeeping(_changed_files(catalog))
        draft, work = _draft(catalog, occasion, changed, state.get("failed_command")), work_digest(workspace, changed)
        facts = digest(repr((work, draft.next_action, draft.blockers, occasion.conversation)))
        is_repeat = facts == state.get("autosaved") and any(c.is_autosave for c in catalog.checkpoints)
        is_idle = work == state.get("work") if "work" in state else not changed
        is_empty = occasion.reason in TRIGGERS and not (changed or draft.next_action or draft.blockers)
        if is_repeat or is_empty or (occasion.reason in _TIMED and is_idle):
            return None
        path = _write(workspace, draft, occasion, changed)
        workspace.store.update("workspace", "state", autosaved=facts, work=work)
        for old in surplus(Catalog(workspace), workspace.config.autosave.keep):
            if not (old.header and old.header.autosave):
                keep_copy(workspace, old)
            writable(workspace.root, old.path).unlink()
        tidy(workspace)
    return path


def _changed_files(catalog: Catalog) -> list[str]:
    workspace = catalog.workspace
    if workspace.git.top:
        return workspace.git.changed_files()
    authored = [checkpoint for checkpoint in catalog.checkpoints if not checkpoint.is_autosave]
    since = modified(workspace.root, authored[-1].path) if authored else time.time() - 86400
    return [path for path in workspace.index.untracked if path and modified(workspace.root, path) > since]


def _draft(catalog: Catalog, occasion: Occasion, changed: list[str], failed: str | None) -> Draft:
    workspace = catalog.workspace
    task, next_action = _carried(catalog, occasion.conversation)
    listed = [("Changed" if (workspace.root / path).exists() else "Deleted", path) for path in changed[:_FILES_LISTED]]
    editors = [editor for editor in occasion.editors if (workspace.root / editor.path).is_file()]
    context = [
        f"Autosaved ({occasion.reason})" + (f" on branch {workspace.git.branch}" if workspace.git.branch else ""),
        *(f"{verb} {code_span(path)}" for verb, path in listed),
        *([f"{plural(len(changed) - len(listed), 'more file')} changed"] if len(changed) > len(listed) else []),
        *(f"Open in the editor: {editor_place(workspace, editor.path, editor.line)}" for editor in editors[:10]),
    ]
    blockers = (f"Last failed command: {code_span(failed)}",) if failed else ()
    return Draft(
        "autosave",
        redact(task) or "Not recorded",
        redact(next_action),
        blockers=blockers,
        context=tuple(map(redact, context)),
    )


def _carried(catalog: Catalog, conversation: str | None) -> tuple[str, str]:
    """The known task and next action, labelled with where they come from."""
    workspace, choice = catalog.workspace, choose_latest(catalog, conversation)
    notes, known = filled(workspace, Draft()), choice.checkpoint if choice else None
    are_notes_newer = (
        known is None
        or known.is_autosave
        or max(modified(workspace.root, path) for path in WORKING_NOTES) > modified(workspace.root, known.path)
    )
    if notes.next_action and (are_notes_newer or not (known and known.next_action)):
        return notes.task, carried_from("the working notes") + notes.next_action
    if known and known.next_action:
        is_labelled = known.is_autosave and known.header and known.header.autosave
        return known.task, ("" if is_labelled else carried_from(known.name)) + known.next_action
    return notes.task, ""


def _write(workspace: Workspace, draft: Draft, occasion: Occasion, changed: list[str]) -> str:
    moment, is_timeline = now(), workspace.config.autosave.timeline
    path = timeline_path(workspace, moment, "auto") if is_timeline else AUTOSAVE
    writable(workspace.root, path)
    exclude(workspace.git, _ROTATING if is_timeline else [AUTOSAVE, LOG, _aside("[0-9a-f]" * 8)])
    text = render(draft, "timeline" if is_timeline else "named", moment, synonyms=workspace.config.synonyms)
    checkpoint = workspace.parse(path, text)
    header = Header(created=moment.isoformat(timespec="seconds"), autosave=redact(occasion.reason) or "manual")
    header = stamped(
        workspace, checkpoint, replace(header, conversation=occasion.conversation, editors=occasion.editors), changed
    )
    if not is_timeline:
        _make_room(workspace, occasion.conversation)
    write_file(workspace.root, path, apply_edits(text, [write_header(checkpoint.source, header)]).encode())
    if is_timeline:
        write_current(workspace, checkpoint)
    else:
        _log(workspace, moment, f"{redact(occasion.reason)}, {plural(len(changed), 'file')} changed")
    return path


def _aside(conversation: str) -> str:
    return AUTOSAVE.replace(".md", f"-{conversation}.md")


def _make_room(workspace: Workspace, conversation: str | None) -> None:
    """`autosave.md` is always the newest. Another conversation's moves aside; one written by hand goes to the trash."""
    if not (workspace.root / AUTOSAVE).exists():
        return
    old = workspace.load(AUTOSAVE)
    owner = old.header and old.header.conversation
    if not (old.header and old.header.autosave):
        keep_copy(workspace, old)
    elif owner and owner != conversation and owner.isalnum():
        write_file(workspace.root, _aside(owner), old.source.text.encode("utf-8", "replace"))
    if conversation:
        writable(workspace.root, _aside(conversation)).unlink(missing_ok=True)


def _log(workspace: Workspace, moment: datetime, entry: str) -> None:
    old = (read_if_possible(workspace.root, LOG) or b"# Autosave log\n\n").splitlines()
    lines = [*old, f"- {stamp(moment)}: {escape_inline(entry)}".encode()]
    write_file(workspace.root, LOG, b"\n".join(lines[:2] + lines[2:][-LOG_ENTRIES:]) + b"\n")
