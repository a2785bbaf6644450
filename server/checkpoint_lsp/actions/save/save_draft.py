"""Saving the editor's draft word for word, and checking it as the checkpoint that it will become."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ...analysis.findings import Finding, Severity
from ...analysis.rules.names import forbidden_name
from ...analysis.rules.structure import missing_section
from ...briefing.conversation_model import ConversationWork
from ...clock import now
from ...errors import CheckpointError, NeedsConsent
from ...git.line_merge import merged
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
from ..check.check import check, check_while_typing
from ..check.record_baselines import WasWritten, added_to
from ..conversations.overview import named_work
from ..history.transaction import transaction
from ..select.catalog import Catalog
from .buffers import with_lf
from .covering import cover, leave_unfinished, other_unfinished_work
from .destination import ONE_FILE, default_path, existing_path
from .fields import name_from_task, name_problem
from .headers import editable_header, start_update
from .noted_lines import unsaved_noted_lines
from .save_text import PendingSave, as_new, as_update, save_text
from .uncommitted_files import uncommitted_remark
from .validation import refuse_if_incomplete, refuse_if_worse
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
    checkpoint = replace(workspace.parse(where.path, text), header=header)
    checked = check_while_typing(workspace, checkpoint, last) if last else check(workspace, checkpoint, on_disk=False)
    renewed = {reference.span for reference in filter(_renewed_references(old), checkpoint.references)}
    findings = [
        each._replace(fixes=tuple(fix for fix in each.fixes if not fix.rename_to))
        for each in checked.findings
        if not (each.rule in _RENEWED_BY_A_SAVE and each.span in renewed)
    ]
    return replace(checked, findings=(*_refusals(checkpoint, where), *findings))


def save_draft(
    workspace: Workspace,
    record: DraftRecord,
    text: str,
    editor_state: EditorState,
    unsaved: frozenset[str],
    *,
    force: bool = False,
) -> Checked:
    """Save the draft's text, and remove the draft once the checkpoint is written."""
    if record.branch != workspace.git.branch:
        raise CheckpointError(f"This draft belongs to {record.branch or 'a detached HEAD'}. Switch back to save it.")
    with transaction(workspace):
        where, old = destination(workspace, record, text), _continued(workspace, record)
        text = _redacted(text, record.base)
        if old and where.name is None:
            pending = _prepare_update(workspace, old, _with_later_edits(workspace, record, old, text, force=force))
        else:
            pending = _prepare_new(workspace, where, old, text, force=force)
        autosaves = [each.autosave for each in unsaved_noted_lines(Catalog(workspace, with_found=False))]
        pending = pending._replace(copied_from=[*working_notes(workspace), *autosaves])
        work = _covered_work(workspace, record)
        others = other_unfinished_work(workspace, work) if record.is_chosen else []
        checked = save_text(workspace, pending, editor_state, unsaved)
        if work:
            cover(workspace, work, checked.checkpoint.path)
        leave_unfinished(workspace, others, checked.checkpoint.path)
        Drafts(workspace.store).remove(record.branch)
        if remark := uncommitted_remark(workspace, checked.checkpoint):
            notify(remark)
        return checked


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
    added = set(new.source.lines) - set(old.source.lines)
    refuse_if_worse(workspace, Draft(context=tuple(added)), old, new)
    if new.dialect in ONE_FILE and new.of_role(Role.CREATED):
        new = start_update(workspace, new).with_stamp(time, workspace.git.branch).checkpoint
    return as_update(new, old, time, _renewed_references(old))


def _prepare_new(
    workspace: Workspace, where: Destination, old: Checkpoint | None, text: str, *, force: bool
) -> PendingSave:
    """Prepare the text as a new checkpoint. Lines that it takes over from `old` keep their baselines."""
    path, name, dialect = where
    refuse_if_incomplete(workspace, Draft(task=workspace.parse(path, text).task, context=(text,)), text, path)
    if name is not None:
        if problem := name_problem(name):
            raise CheckpointError(problem)
        taken = existing_path(workspace, name, dialect, path)
        if taken and not force:
            raise NeedsConsent(f"{taken} already exists. Replace it? Its text stays in the history.", "Replace")
        path = taken or path
        text = re.sub(r"(?m)\A\s*# Checkpoint:[ \t]*$", lambda _: f"# Checkpoint: {escape_inline(name)}", text)
    new, time = workspace.parse(path, text), now()
    if new.of_role(Role.CREATED):
        new = start_update(workspace, new).with_stamp(time, workspace.git.branch).checkpoint
    return as_new(new, name, time, _renewed_references(old), old)


def _with_later_edits(workspace: Workspace, record: DraftRecord, old: Checkpoint, text: str, *, force: bool) -> str:
    """Merge into the text what was written to the checkpoint while the draft was open, as by an agent."""
    present = with_lf(old.body)
    if present == record.base:
        return text
    both = merged(workspace.git, record.base, text, present)
    if both is None and not force:
        question = f"{old.path} has changed since this draft was made. Replace it? Its text stays in the history."
        raise NeedsConsent(question, "Replace")
    return both or text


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


def _refusals(checkpoint: Checkpoint, where: Destination) -> list[Finding]:
    """Return findings for what a save refuses although no rule reports it in a file."""
    if not checkpoint.task:
        span = next((section.label_span for section in checkpoint.of_role(Role.TASK)), checkpoint.title)
        no_task = Finding(span, "Give the task, in one line.", rule=missing_section.name, severity=Severity.ERROR)
        return [] if checkpoint.unreadable or where.name is None else [no_task]
    problem = None if where.name is None else name_problem(where.name)
    return [Finding(checkpoint.title, problem, rule=forbidden_name.name, severity=Severity.ERROR)] if problem else []


def _redacted(text: str, base: str) -> str:
    """Redact the lines that `base` does not have. A recognised secret is left in, so that the save is refused."""
    kept = set(base.split("\n"))
    lines = [line if line in kept or any(find_secrets(line)) else redact(line) for line in text.split("\n")]
    return "\n".join(lines).rstrip("\n") + "\n"
