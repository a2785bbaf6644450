"""A new draft's text: which checkpoint and which conversation it starts from."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ...briefing.conversation_model import ConversationWork
from ...clock import now
from ...errors import CheckpointError
from ...note.dialects import Dialect
from ...note.model import Checkpoint
from ...note.roles import Role
from ...note.writer.render import Draft, render
from ...workspace.locations import is_archived
from ...workspace.workspace import Workspace
from ..select.catalog import Catalog
from ..select.conversations import own_paths
from ..select.latest import choose_latest
from ..select.write_target import is_of_this_branch, possible_targets
from . import fields
from .buffers import with_lf
from .copied_lines import with_noted_lines
from .covering import saved_paths
from .destination import ONE_FILE, default_path, unused_name
from .draft_fields import suggested_fields
from .file_remarks import with_comments
from .from_conversation import unfinished_work, with_fields_of
from .headers import editable_header, start_update
from .noted_lines import unsaved_noted_lines


class DraftOptions(NamedTuple):
    """What a new draft starts from."""

    continues: str | None = None
    """The path of a checkpoint to continue, in place of the branch's only one."""
    is_new: bool = False
    blockers: tuple[str, ...] = ()
    resumed: tuple[str, ...] = ()
    """The path of the checkpoint that the user last resumed, if any."""
    conversation: str | None = None
    """The id of a conversation, from which alone the draft is filled."""

    @property
    def is_chosen(self) -> bool:
        """Whether the user has chosen what the draft is about."""
        return bool(self.continues) or self.conversation is not None


class Prefilled(NamedTuple):
    """A new draft's content, the checkpoint that it will be saved into, and the conversation that filled it."""

    content: Checkpoint
    continued: Checkpoint | None
    work: ConversationWork | None


def for_conversation(catalog: Catalog, work: ConversationWork, *, is_new: bool) -> Prefilled:
    """Fill a draft from that conversation alone, to go into the checkpoint that it was saved in, or into a new one."""
    workspace, dialect = catalog.workspace, Dialect(catalog.workspace.config.dialect)
    said = with_fields_of(workspace, Draft(), work)
    live = {each.path: each for each in catalog.notes if not (is_new or each.is_done)}
    for path in saved_paths(workspace, work):
        if path in live and _can_continue(workspace, live[path]):
            return Prefilled(_with_fields(workspace, live[path], said), live[path], work)
    single = _single_file(workspace, dialect)
    if single and single.body.strip():  # it is about other work
        single, dialect = None, Dialect.NAMED
    name = fields.name_from_task(said.task) or fields.suggested_name(workspace, "")
    named = replace(said, name=unused_name(workspace, name, dialect) if name else "")
    return Prefilled(_rendered(workspace, named, dialect, single), single, work)


def prefilled(catalog: Catalog, options: DraftOptions) -> Prefilled:
    """Fill a draft from the checkpoint that it continues, and from whatever else is known of the work."""
    workspace, dialect = catalog.workspace, Dialect(catalog.workspace.config.dialect)
    start = None if options.is_new else _starting_point(catalog, options)
    continued = start if start and _can_continue(workspace, start) else _single_file(workspace, dialect)
    work = _conversation_for(workspace, start, is_chosen=options.is_chosen)
    if continued and continued.body.strip():
        suggested = suggested_fields(workspace, work, options.blockers, catalog.saved_at(continued))
        new = _with_fields(workspace, continued, suggested)
    else:
        draft = suggested_fields(workspace, work, options.blockers, 0)
        if start and not start.is_autosave:
            draft = _with_task_of(draft, start)
        name = fields.suggested_name(workspace, draft.task)
        name = "" if (workspace.root / f"memory/checkpoints/{name}.md").exists() else name
        new = _rendered(workspace, replace(draft, name=name), dialect, continued)
    return Prefilled(with_noted_lines(workspace, new, unsaved_noted_lines(catalog)), continued, work)


def _conversation_for(workspace: Workspace, start: Checkpoint | None, *, is_chosen: bool) -> ConversationWork | None:
    """Return the newest unfinished conversation that saved or restored the checkpoint.

    Failing that, a checkpoint that the user chose gets none. Otherwise it is the newest, unless that would replace
    the checkpoint's next action with that of a conversation which has another checkpoint, or is one of several.
    """
    works = unfinished_work(workspace)
    if start is None:
        return next(iter(works), None)
    for work in works:
        key = work.conversation.key
        if (
            start.path in (*saved_paths(workspace, work), *own_paths(workspace, key))
            or start.header.conversation == key
        ):
            return work
    if is_chosen or len(works) != 1:
        return None
    has_another = any(
        workspace.is_checkpoint(path) and (workspace.root / path).exists() for path in saved_paths(workspace, works[0])
    )
    return None if has_another else works[0]


def _single_file(workspace: Workspace, dialect: Dialect) -> Checkpoint | None:
    """Return the file of a dialect that keeps only one. It is empty if it does not exist yet."""
    if dialect not in ONE_FILE:
        return None
    path = default_path(workspace, "", dialect, now())
    checkpoint = workspace.load(path) if (workspace.root / path).exists() else workspace.parse(path, "")
    editable_header(checkpoint)
    return checkpoint


def _rendered(workspace: Workspace, draft: Draft, dialect: Dialect, into: Checkpoint | None) -> Checkpoint:
    """Return the dialect's template, filled with the fields."""
    draft = fields.redacted(draft)
    text = render(draft, dialect, now(), workspace.git.branch, workspace.config.synonyms, as_form=True)
    new = workspace.parse(into.path if into else "draft.md", text)
    return with_comments(workspace, new, draft) if dialect is Dialect.TIMELINE else new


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
