"""Saving the editor's draft word for word, and checking it as the checkpoint that it will become."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ...analysis.findings import Finding, Severity
from ...analysis.rules.names import forbidden_name
from ...briefing.confirmation import if_redacted
from ...briefing.conversation_model import ConversationWork
from ...clock import now
from ...errors import CheckpointError
from ...note.dialects import Dialect
from ...note.endings import without_markdown_ending
from ...note.header_records import NO_HEADER, EditorState
from ...note.language.keywords import normalize_words
from ...note.model import Checkpoint
from ...note.parser.escape import escape_inline
from ...note.reference import Reference
from ...note.roles import Role
from ...note.writer.render import Draft
from ...notices import notify
from ...rules.model import Checked
from ...rules.staleness import moved_lines, stale_file, stale_lines
from ...store.drafts import DraftRecord, Drafts
from ...text.redaction import redact
from ...text.secrets import find_secrets
from ...workspace.workspace import Workspace
from ..check.check import check, check_text, check_while_typing
from ..check.record_baselines import WasWritten, added_to
from ..conversations.overview import named_work
from ..history.transaction import transaction
from ..history.undo import unarchive
from ..select.catalog import Catalog
from .answers import Answers
from .buffers import with_lf
from .covering import cover, leave_unfinished, other_unfinished_work
from .destination import ONE_FILE, default_path, existing_path
from .fields import name_from_task, name_problem
from .headers import editable_header, start_update
from .hints import without_hints
from .later_edits import with_later_edits
from .moved_checkpoint import follow_checkpoint
from .noted_lines import unsaved_noted_lines
from .open_draft import Buffers, is_branch_gone, text_of_draft, why_elsewhere
from .save_text import PendingSave, Saved, as_new, as_update, save_text
from .uncommitted_files import uncommitted_remark
from .validation import NO_TASK, Refused, refuse_if_incomplete, refuse_if_worse
from .working_notes import working_notes

_NAMES = {
    Dialect.NAMED: re.compile(r"(?m)\A\s*# Checkpoint:[ \t]*(.*?)[ \t]*$"),
    Dialect.TIMELINE: re.compile(r'(?m)^  summary: "?(.*?)"?[ \t]*$'),
}
_RENEWED_BY_A_SAVE = (stale_file.name, stale_lines.name, moved_lines.name)


class Destination(NamedTuple):
    """The file that a draft is saved into."""

    path: str
    name: str | None = None
    """None if it is the checkpoint that the draft continues."""
    dialect: Dialect = Dialect.NAMED


class _Prepared(NamedTuple):
    """A draft that is ready to be written."""

    pending: PendingSave
    remarks: tuple[str, ...]
    given_up: str | None = None
    """The draft's text, if the user has chosen to leave some of it out."""
    archived: str | None = None
    """The path of the checkpoint that has to be taken out of the archive first."""


def destination(workspace: Workspace, record: DraftRecord, text: str) -> Destination:
    """Return where the draft is saved. A changed title makes a new checkpoint, named by it or else by the task."""
    name, dialect = _stated_name(text)
    title = "" if _NAMES[Dialect.NAMED].search(text) else _title(text)
    is_retitled = name != _stated_name(record.base)[0] or normalize_words(title) not in (
        "",
        normalize_words(_title(record.base)),
    )
    if record.path and not (is_retitled and (name or record.base.strip())):
        return Destination(record.path)
    name = (
        name or (name_from_task(title) if record.path else "") or name_from_task(workspace.parse("draft.md", text).task)
    )
    return Destination(default_path(workspace, "draft" if name_problem(name) else name, dialect, now()), name, dialect)


def check_draft(workspace: Workspace, record: DraftRecord, text: str, last: Checked | None = None) -> Checked:
    """Check a draft for what would be wrong once it is saved. With `last`, run the quick check of a keystroke."""
    where, old = destination(workspace, record, with_lf(text)), _continued(workspace, record)
    header = replace(old.header, parent=None, done=None) if old else NO_HEADER
    checkpoint = replace(workspace.parse(where.path, text), header=header, is_draft=True)
    checked = check_while_typing(workspace, checkpoint, last) if last else check(workspace, checkpoint, on_disk=False)
    renewed = {reference.span for reference in filter(_renewed_references(old), checkpoint.references)}
    findings = [
        each._replace(fixes=tuple(fix for fix in each.fixes if not fix.rename_to))
        for each in checked.findings
        if not (each.rule in _RENEWED_BY_A_SAVE and each.span in renewed)
    ]
    return replace(checked, findings=(*_refusals(checkpoint, where, old), *findings))


def save_draft(
    workspace: Workspace,
    record: DraftRecord,
    buffers: Buffers,
    editor_state: EditorState,
    unsaved: frozenset[str],
    answers: Answers,
) -> Saved | None:
    """Save the draft's text, and remove the draft once the checkpoint is written. Raises NeedsChoice.

    Return None if the draft is no longer there, since another command has saved or discarded it.
    """
    with transaction(workspace):
        stored = Drafts(workspace.store).get(record.branch)
        if stored is None or stored.opened != record.opened:
            return None
        _require_branch(workspace, record, answers)
        prepared = _prepare(workspace, record, text_of_draft(workspace, record, buffers), answers)
        if prepared.archived is None:
            return _write(workspace, record, prepared, editor_state, unsaved)
    unarchive(workspace, prepared.archived, unsaved)
    return save_draft(workspace.refreshed(), record, buffers, editor_state, unsaved, answers)


def _require_branch(workspace: Workspace, record: DraftRecord, answers: Answers) -> None:
    """Refuse another branch's draft. If that branch is gone, ask whether to save it on this one."""
    if is_branch_gone(workspace, record):
        answers.choose(f"{why_elsewhere(record)} Save it on {workspace.git.branch or 'this commit'}?", "Save Here")
    elif record.branch != workspace.git.branch:
        raise CheckpointError(f"This draft belongs to {record.branch}. Switch back to save it.")


def _prepare(workspace: Workspace, record: DraftRecord, drafted: str, answers: Answers) -> _Prepared:
    """Ask every question and make every refusal, and write nothing."""
    written = without_hints(drafted)
    text, where = _redacted(written, record.base), destination(workspace, record, written)
    remarks, old, is_to_reopen = tuple(if_redacted(text, written)), _continued(workspace, record), False
    if where.name is None:
        old, is_to_reopen = follow_checkpoint(workspace, record, old, answers)
    if old is None or where.name is not None:
        return _Prepared(_prepare_new(workspace, where, old, text, answers), remarks)
    merged = with_later_edits(workspace, old, record.base, text, answers)
    live = workspace.parse(where.path, old.body) if is_to_reopen else old
    pending = _prepare_update(workspace, live, merged.text)
    given_up = drafted if merged.loses_words else None
    return _Prepared(pending, (*merged.remarks, *remarks), given_up, old.path if is_to_reopen else None)


def _write(
    workspace: Workspace, record: DraftRecord, prepared: _Prepared, editor_state: EditorState, unsaved: frozenset[str]
) -> Saved:
    autosaves = [each.autosave for each in unsaved_noted_lines(Catalog(workspace, with_found=False))]
    pending = prepared.pending._replace(copied_from=[*working_notes(workspace), *autosaves])
    work, stored, remarks = _covered_work(workspace, record), Drafts(workspace.store), prepared.remarks
    others = other_unfinished_work(workspace, work) if record.is_chosen else []
    checked = save_text(workspace, pending, editor_state, unsaved)
    if work:
        cover(workspace, work, checked.checkpoint.path)
    leave_unfinished(workspace, others, checked.checkpoint.path)
    if prepared.given_up:
        stored.keep_discarded(record, prepared.given_up, workspace.git.branch)
        remarks += ("The draft as you wrote it is kept as the discarded draft.",)
    stored.remove(record.branch)
    if remark := uncommitted_remark(workspace, checked.checkpoint):
        notify(remark)
    return Saved(checked, remarks)


def _covered_work(workspace: Workspace, record: DraftRecord) -> ConversationWork | None:
    """Return the conversation that the user chose to save, unless it has gone on since the draft was filled."""
    if record.is_chosen and record.conversation:
        with suppress(CheckpointError):  # its host may have removed it
            work = named_work(Catalog(workspace, with_found=False), record.conversation, for_agent=False)
            return work if work.conversation.time <= record.conversation_time else None
    return None


def _prepare_update(workspace: Workspace, old: Checkpoint, text: str) -> PendingSave:
    editable_header(old)  # refuses a damaged header before the text is judged
    time = now()
    new = replace(workspace.parse(old.path, text.replace("\n", old.source.newline)), encoding=old.encoding)
    if _stated_task(old) and not _stated_task(new):
        raise Refused([NO_TASK], check_text(workspace, new))
    added = set(new.source.lines) - set(old.source.lines)
    refuse_if_worse(workspace, Draft(context=tuple(added)), old, new)
    if new.dialect in ONE_FILE and new.of_role(Role.CREATED):
        new = start_update(workspace, new).with_stamp(time, workspace.git.branch).checkpoint
    return as_update(new, old, time, _renewed_references(old))


def _prepare_new(
    workspace: Workspace, where: Destination, old: Checkpoint | None, text: str, answers: Answers
) -> PendingSave:
    """Prepare the text as a new checkpoint. Lines that it takes over from `old` keep their baselines."""
    path, name, dialect = where
    refuse_if_incomplete(workspace, Draft(task=_stated_task(workspace.parse(path, text)), context=(text,)), text, path)
    if name is not None:
        if problem := name_problem(name):
            raise CheckpointError(problem)
        taken = existing_path(workspace, name, dialect, path)
        if taken:
            answers.choose(f"{taken} already exists. Replace it? Its text stays in the history.", "Replace")
        path = taken or path
        text = re.sub(r"(?m)\A\s*# Checkpoint:[ \t]*$", lambda _: f"# Checkpoint: {escape_inline(name)}", text)
    new, time = workspace.parse(path, text), now()
    if new.of_role(Role.CREATED):
        new = start_update(workspace, new).with_stamp(time, workspace.git.branch).checkpoint
    return as_new(new, name, time, _renewed_references(old), old)


def _continued(workspace: Workspace, record: DraftRecord) -> Checkpoint | None:
    return workspace.load(record.path) if record.path and (workspace.root / record.path).exists() else None


def _renewed_references(old: Checkpoint | None) -> WasWritten:
    """Return a test for the references that get new baselines.

    Those are in lines that were written or reworded, or that only list a file and so say nothing that can go false.
    """
    is_added = added_to(old) if old else None
    return lambda reference: is_added is None or is_added(reference) or _is_only_listed(reference)


def _is_only_listed(reference: Reference) -> bool:
    return reference.context.lstrip("-*+ ").strip('`"') == reference.path


def _stated_name(text: str) -> tuple[str, Dialect]:
    for dialect, pattern in _NAMES.items():
        if stated := pattern.search(text):
            return without_markdown_ending(stated[1]), dialect
    return "", Dialect.NAMED


def _title(text: str) -> str:
    heading = re.search(r"(?m)^# +(.+)", text)
    return heading[1] if heading else ""


def _stated_task(checkpoint: Checkpoint) -> str:
    """Return the task as its author gave it. A title stands for it only in a free-form note, and a name never does."""
    if checkpoint.of_role(Role.TASK):
        return next(iter(checkpoint.texts(Role.TASK)), "")
    is_named = _NAMES[Dialect.NAMED].search(checkpoint.body)
    return checkpoint.task if checkpoint.dialect is Dialect.HANDOFF and not is_named else ""


def _refusals(checkpoint: Checkpoint, where: Destination, old: Checkpoint | None) -> list[Finding]:
    """Return findings for what a save refuses although no rule reports it in a file."""
    needs_task = where.name is not None or old is None or _stated_task(old)
    if needs_task and not (_stated_task(checkpoint) or checkpoint.unreadable):
        span = next((section.label_span for section in checkpoint.of_role(Role.TASK)), checkpoint.title)
        return [Finding(span, NO_TASK.message.text, rule=NO_TASK.rule, severity=Severity.ERROR)]
    problem = None if where.name is None else name_problem(where.name)
    return [Finding(checkpoint.title, problem, rule=forbidden_name.name, severity=Severity.ERROR)] if problem else []


def _redacted(text: str, base: str) -> str:
    """Redact the lines that `base` does not have. A recognised secret is left in, so that the save is refused."""
    kept = set(base.split("\n"))
    lines = [line if line in kept or any(find_secrets(line)) else redact(line) for line in text.split("\n")]
    return "\n".join(lines).rstrip("\n") + "\n"
