"""Opening and discarding the draft: a checkpoint's text, filled with what is known, for a person to finish."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from ...clock import now
from ...errors import CheckpointError, NeedsConsent
from ...fs.read import modified
from ...note.dialects import Dialect
from ...note.model import Checkpoint
from ...note.roles import Role
from ...note.writer.render import Draft, render
from ...store.drafts import DraftRecord, Drafts
from ...text.digest import digest
from ...text.encoding import decode
from ...text.source import Source
from ...workspace.locations import WORKING_NOTES, is_archived
from ...workspace.workspace import Workspace
from ..conversations.overview import recent_work
from ..select.catalog import Catalog
from ..select.latest import choose_latest
from ..select.write_target import is_of_this_branch, possible_targets
from . import fields
from .copied_lines import with_noted_lines
from .destination import ONE_FILE, default_path
from .file_remarks import with_comments
from .from_conversation import unfinished_here, with_fields_of
from .headers import editable_header, start_update
from .noted_lines import unsaved_noted_lines
from .working_notes import fill_from_working_notes

_LISTS = (*fields.LISTS, Role.FILES)

Buffers = Mapping[str | None, str]
"""The texts of the drafts that are open in the editor, by branch."""


class DraftOptions(NamedTuple):
    """What a new draft starts from."""

    continues: str | None = None
    """The path of a checkpoint to continue, in place of the branch's only one."""
    is_new: bool = False
    blockers: tuple[str, ...] = ()
    resumed: tuple[str, ...] = ()
    """The path of the checkpoint that the user last resumed, if any."""


def open_draft(workspace: Workspace, options: DraftOptions, buffers: Buffers, *, force: bool = False) -> DraftRecord:
    """Return this branch's draft. An edited one stays as it is, and any other is filled anew."""
    stored = Drafts(workspace.store)
    if edited := edited_draft(workspace, buffers):
        if not options.is_new and options.continues in (None, edited.path):
            return edited
        if not force:
            raise NeedsConsent("This branch has a draft that is not saved yet. Discard it?", "Discard")
        discard_draft(workspace, edited, buffers)
    catalog = Catalog(workspace)
    prefilled, continued = _prefilled(catalog, options)
    text = with_noted_lines(workspace, prefilled, unsaved_noted_lines(catalog)).source.text
    path, base = (continued.path, with_lf(continued.body)) if continued else (None, "")
    record = DraftRecord(str(workspace.root), workspace.git.branch, path, base, digest(text))
    stored.put(record, text)
    return record


def edited_draft(workspace: Workspace, buffers: Buffers) -> DraftRecord | None:
    """Return this branch's draft if someone has edited it."""
    record = Drafts(workspace.store).get(workspace.git.branch)
    return record if record and digest(text_of_draft(workspace, record, buffers)) != record.offered else None


def text_of_draft(workspace: Workspace, record: DraftRecord, buffers: Buffers) -> str:
    """Return the draft's text from its buffer, or else from its file, with LF line ends."""
    if record.branch in buffers:
        return with_lf(buffers[record.branch])
    return with_lf(decode(Drafts(workspace.store).file(record.branch).read_bytes()).text)


def discard_draft(workspace: Workspace, record: DraftRecord, buffers: Buffers) -> bool:
    """Discard the draft, and return whether it had been edited, in which case it can be brought back."""
    text = text_of_draft(workspace, record, buffers)
    if digest(text) == record.offered:
        Drafts(workspace.store).remove(record.branch)
        return False
    Drafts(workspace.store).discard(record, text)
    return True


def bring_back_draft(workspace: Workspace, buffers: Buffers) -> DraftRecord:
    """Swap the branch's last discarded draft with its present one."""
    stored = Drafts(workspace.store)
    old = stored.discarded(workspace.git.branch)
    if old is None or old.discarded is None:
        raise CheckpointError("No draft has been discarded on this branch.")
    if present := edited_draft(workspace, buffers):
        discard_draft(workspace, present, buffers)
    record = old._replace(discarded=None)
    stored.put(record, old.discarded)
    return record


def with_lf(text: str) -> str:
    """Return the text with LF line ends and without a byte order mark."""
    return "\n".join(Source(text.removeprefix("\ufeff")).lines)


def _prefilled(catalog: Catalog, options: DraftOptions) -> tuple[Checkpoint, Checkpoint | None]:
    """Return a new draft's content, and the checkpoint that it will be saved into."""
    workspace, dialect = catalog.workspace, Dialect(catalog.workspace.config.dialect)
    start = None if options.is_new else _starting_point(catalog, options)
    continued = start if start and _can_continue(workspace, start) else None
    if continued is None and dialect in ONE_FILE:
        path = default_path(workspace, "", dialect, now())
        continued = workspace.load(path) if (workspace.root / path).exists() else workspace.parse(path, "")
        editable_header(continued)
    if continued and continued.body.strip():
        suggested = _suggested_fields(workspace, options, catalog.saved_at(continued))
        return _with_fields(workspace, continued, suggested), continued
    draft = _suggested_fields(workspace, options, 0)
    if start and not start.is_autosave:
        draft = _with_task_of(draft, start)
    name = fields.suggested_name(workspace, draft.task)
    name = "" if (workspace.root / f"memory/checkpoints/{name}.md").exists() else name
    draft = fields.redacted(replace(draft, name=name))
    text = render(draft, dialect, now(), workspace.git.branch, workspace.config.synonyms, as_form=True)
    new = workspace.parse(continued.path if continued else "draft.md", text)
    return with_comments(workspace, new, draft) if dialect is Dialect.TIMELINE else new, continued


def _starting_point(catalog: Catalog, options: DraftOptions) -> Checkpoint | None:
    """Return the requested checkpoint, else the branch's only one, else a found note. Of several, return None."""
    if options.continues:
        return next((each for each in catalog.checkpoints if each.path == options.continues), None)
    notes = [each for each in catalog.checkpoints if each.found and each.path in options.resumed]
    if not notes and (targets := possible_targets(catalog.workspace, options.resumed)):
        return targets[0] if len(targets) == 1 else None
    choice = choose_latest(catalog)
    notes += [choice.chosen.checkpoint] if choice and choice.chosen.checkpoint.found else []
    return next((each for each in notes if each.branch in (None, catalog.workspace.git.branch)), None)


def _can_continue(workspace: Workspace, checkpoint: Checkpoint) -> bool:
    """Whether a draft may be saved into it. Otherwise it only lends its task and next action to a new checkpoint."""
    if checkpoint.found or checkpoint.is_autosave or is_archived(checkpoint.path):
        return False
    with suppress(CheckpointError):
        editable_header(checkpoint)
        return is_of_this_branch(workspace, checkpoint)
    return False


def _suggested_fields(workspace: Workspace, options: DraftOptions, since: float) -> Draft:
    """Return fields from the working notes, the newest unfinished conversation, the work tree and the editor."""
    has_newer_notes = any(modified(workspace.root, path) > since for path in WORKING_NOTES)
    notes = fill_from_working_notes(workspace, Draft()).draft if has_newer_notes else Draft()
    works = unfinished_here(recent_work(Catalog(workspace, with_found=False), for_agent=False).unfinished)
    said = with_fields_of(workspace, Draft(), works[0]) if works else Draft()
    seen = Draft(blockers=options.blockers, files=tuple(fields.changed_paths(workspace)))
    lists: dict[str, Any] = {
        role.value: tuple(dict.fromkeys(text for each in (notes, said, seen) for text in getattr(each, role)))
        for role in _LISTS
    }
    return Draft(task=notes.task or said.task, **lists).with_plan(notes.texts(Role.NEXT) or said.texts(Role.NEXT))


def _with_task_of(draft: Draft, note: Checkpoint) -> Draft:
    """Return the draft with the note's task and constraints, and with its plan if the draft has none."""
    constraints = tuple(dict.fromkeys([*draft.constraints, *note.texts(Role.CONSTRAINTS)[: fields.MOST_ITEMS]]))
    draft = replace(draft, task=note.task or draft.task, constraints=constraints)
    return draft if draft.next_action else draft.with_plan(note.plan[: fields.MOST_ITEMS])


def _with_fields(workspace: Workspace, continued: Checkpoint, suggested: Draft) -> Checkpoint:
    """Return the checkpoint with the new fields, except for the task. If they have no place, return it unchanged."""
    checkpoint = workspace.parse(continued.path, with_lf(continued.body))
    cited = {reference.path for reference in checkpoint.references}
    suggested = replace(suggested, task="", files=tuple(path for path in suggested.files if path not in cited))
    with suppress(CheckpointError):
        update = start_update(workspace, checkpoint).with_draft(fields.redacted(suggested))
        checkpoint = update.checkpoint
    return checkpoint
