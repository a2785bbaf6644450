"""Writing down a reader's verdicts on lines of a note: done, still open, to be dropped, or to be reworded."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...analysis.line_identity import digests_within, still_in, with_confirmed
from ...claims.model import Outcome
from ...errors import ChangedMeanwhile, CheckpointError, UnsavedChanges
from ...note.header_records import DoubtedLine, Header
from ...note.lines import NoteLine, lines_of
from ...note.model import Checkpoint
from ...note.reference import Reference
from ...note.writer import line_changes
from ...note.writer.update import Update
from ...rules.decisions import Decision, Ruling, Settled, decided
from ...rules.model import Checked
from ...store.versions import VersionEvent
from ...text.redaction import redact
from ...text.source import Edit, Span, edit_between
from ...workspace.instructions import as_named, is_instruction_file
from ...workspace.workspace import Workspace
from ..check.record_baselines import WasWritten, record_before_write, record_confirmed, record_written
from ..history.transaction import transaction
from ..history.write import write_text
from ..lines_of_work.by_name import find_in_a_work_tree
from ..select.catalog import Catalog
from ..select.write_target import only_note
from .headers import editable_header, start_update, with_baselines, with_header
from .own_steps import own_steps, steps_digest
from .work_state import remember_settled


class _Settlement(NamedTuple):
    """The result of the decisions, before anything is written."""

    checkpoint: Checkpoint
    """With the old header."""
    text: str
    confirmed: tuple[DoubtedLine, ...]
    is_renewed: WasWritten
    snapshot: str | None = None


def settle(
    workspace: Workspace,
    decisions: Sequence[Decision],
    name: str | None = None,
    *,
    unsaved: frozenset[str] = frozenset(),
    conversation: str | None = None,
) -> tuple[Checked, list[Settled]]:
    """Apply all the decisions to the named note's file, or none. Return its new check, and the lines that were meant.

    This is no save: the note keeps its date, and one without a header gets none.
    """
    workspace, named = find_in_a_work_tree(Catalog(workspace), name) if name else (workspace, None)
    with transaction(workspace):
        note = named or only_note(workspace, conversation)
        old = _as_on_disk(workspace, note)
        if old.path in unsaved:
            raise UnsavedChanges(old.path)
        before = record_before_write(workspace, old)
        settled = decided(_if_editable(before), decisions)
        result = _settlement(workspace, before, settled)
        if workspace.read(old.path).text != old.source.text:
            raise ChangedMeanwhile(old.path)
        if result.text != old.source.text:
            content, summary = old.encoding.encode(result.text), "; ".join(each.summary for each in settled)
            write_text(workspace, old.path, content, VersionEvent.SETTLE, summary=summary, snapshot=result.snapshot)
        _record_in_store(workspace, result)
        return record_written(workspace, _as_on_disk(workspace, old), result.is_renewed), settled


def settling_edits(workspace: Workspace, checked: Checked, settled: Sequence[Settled]) -> list[Edit]:
    """Return the edits that apply the decisions to an editor's buffer."""
    result = _settlement(workspace, _if_editable(checked), settled)
    _record_in_store(workspace, result)
    return edit_between(checked.checkpoint.source.text, result.text)


def _as_on_disk(workspace: Workspace, note: Checkpoint) -> Checkpoint:
    return as_named(workspace, replace(workspace.load(note.path), found=note.found))


def _if_editable(checked: Checked) -> Checked:
    checkpoint = checked.checkpoint
    if checkpoint.is_autosave:
        raise CheckpointError(f"{checkpoint.path} is an autosave, which the next one replaces. Settle its source.")
    if checkpoint.unreadable or checkpoint.header_problem:
        editable_header(checkpoint)
    return checked


def _settlement(workspace: Workspace, checked: Checked, settled: Sequence[Settled]) -> _Settlement:
    """Change the lines from the last to the first, so that each is still where it was found."""
    old, update, staying = checked.checkpoint, start_update(workspace, checked.checkpoint), dict[int, Ruling]()
    for each in sorted(settled, key=lambda each: each.line.span, reverse=True):
        changed = _with_decision(update, each)
        growth = len(changed.checkpoint.source.text) - len(update.checkpoint.source.text)
        staying = {start + growth: ruling for start, ruling in staying.items()}
        staying |= {} if each.ruling is Ruling.DROP else {each.line.span.start: each.ruling}
        update = changed
    new = update.checkpoint
    spans = {_line_at(new, start): ruling for start, ruling in staying.items()}
    holding = [span for span, ruling in spans.items() if ruling is not Ruling.DONE]
    now, head = f"{time.time():.6f}", workspace.git.head
    confirmed = tuple(DoubtedLine(words, now, head) for words in sorted(digests_within(new, holding)))
    is_renewed = _renewing(checked, new, spans)
    if not old.has_header:
        return _Settlement(new, new.source.text, confirmed, is_renewed)
    renewed = with_baselines(workspace, new, old.header, workspace.uncommitted, lambda each: not is_renewed(each))
    header = replace(_with_records(old, new, confirmed), files=renewed.files)
    return _Settlement(new, with_header(new, header), confirmed, is_renewed, renewed.snapshot)


def _with_decision(update: Update, settled: Settled) -> Update:
    line = _as_now(update.checkpoint, settled.line.line)
    match settled.ruling:
        case Ruling.DONE if line.is_open:  # a line that introduces others is finished with the last of them
            return line_changes.ticked(update, line)
        case Ruling.DROP:
            return line_changes.without(update, line)
        case Ruling.REPLACE:
            return line_changes.reworded(update, line, redact(settled.text))
    return update


def _as_now(checkpoint: Checkpoint, line: NoteLine) -> NoteLine:
    """Return the line as a text has it in which only later lines have changed."""
    return next((each for each in lines_of(checkpoint) if each.item.span.start == line.item.span.start), line)


def _line_at(checkpoint: Checkpoint, start: int) -> Span:
    """Return the span of the item that starts there or later on that line, or else of the line."""
    source = checkpoint.source
    line_end = source.line_end(start)  # a new box moves the item's start along its line
    spans = (each.item.span for each in lines_of(checkpoint) if start <= each.item.span.start < line_end)
    return next(spans, source.line_span(source.position(start)[0]))


def _renewing(checked: Checked, new: Checkpoint, settled: Iterable[Span]) -> WasWritten:
    """Return the test for the references whose files are accepted as they are now.

    Those are the ones on settled lines, unless the cited text has only moved, is gone, or has not arrived yet.
    """
    lines = new.source.lines_in(settled)
    elsewhere = (Outcome.MOVED, Outcome.GONE)
    kept = {claim.asserts.key for claim, outcome, each in checked.files if outcome in elsewhere or each.unshared}

    def is_renewed(reference: Reference) -> bool:
        return new.source.position(reference.span.start)[0] in lines and reference.key not in kept

    return is_renewed


def _with_records(old: Checkpoint, new: Checkpoint, confirmed: Sequence[DoubtedLine]) -> Header:
    """Return the header with what it records of single lines brought up to date."""
    header, lines = old.header, with_confirmed(new, old.header.confirmed, confirmed)
    answered = {line.words for line in lines}
    doubted = tuple(line for line in still_in(new, header.doubted) if line.words not in answered)
    own = own_steps(old)
    others = {step.text for step in old.steps[len(own) :]}
    step = steps_digest([each for each in new.steps if each.text not in others]) if own else header.step
    return replace(header, confirmed=lines, doubted=doubted, step=step)


def _record_in_store(workspace: Workspace, result: _Settlement) -> None:
    """Record that the note is in use, and for one without a header what its header would hold."""
    if not is_instruction_file(workspace, result.checkpoint.path):
        remember_settled(workspace, result.checkpoint.path)
    if not result.checkpoint.has_header and (
        result.confirmed or any(map(result.is_renewed, result.checkpoint.references))
    ):
        record_confirmed(workspace, result.checkpoint, result.confirmed, result.is_renewed)
