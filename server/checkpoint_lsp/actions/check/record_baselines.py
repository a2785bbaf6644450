"""Storing the baselines of lines that no header covers.

A read only ever adds: the text that it sees may be there for a moment, as during a stash. Only a write that an
editor or a hook witnessed shows that a line was dropped, and so lets the same line start afresh later.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

from ...analysis.line_identity import digests_of_claims, find_line, with_confirmed
from ...claims.context import CheckContext
from ...claims.file.baselines import Baselines
from ...claims.file.judge import cited_targets, needs_baseline
from ...claims.file.stored_baselines import StoredBaselineIndex
from ...claims.judge import doubted_lines
from ...claims.model import Outcome
from ...claims.past.line_origin import LONGEST_TRACED, seen_text
from ...fs.content import read_content
from ...note.header_records import DoubtedLine
from ...note.model import Checkpoint
from ...note.reference import Reference
from ...rules.model import Checked
from ...store.baselines import NoteRecord, SeenText, StoredBaseline
from ...text.digest import digest
from ...workspace.workspace import Workspace
from .check import check_in

WasWritten = Callable[[Reference], bool]
"""Says which references the edit that has just happened wrote."""

_MOST_DROPPED = 1000
_MOST_TEXTS = 8


def check_and_record(workspace: Workspace, checkpoint: Checkpoint) -> Checked:
    """Check a note's file, and store what the check was the first to see."""
    context = CheckContext(workspace, checkpoint)
    checked = check_in(context)
    _record(context, checked)
    return checked


def _record(context: CheckContext, checked: Checked) -> None:
    """Add the baselines of the lines that this check was the first to see, its doubts, and an uncommitted text."""
    workspace, new = context.workspace, context.first_seen
    text, doubted = context.past.origins.unrecorded, doubted_lines(context, checked.verdicts)
    if not (new or text or doubted):
        return

    def add(old: NoteRecord) -> NoteRecord:
        known = {(stored.key, stored.context) for stored in old.current}  # another process may have been first
        added = _adding(old, [stored for stored in new if (stored.key, stored.context) not in known], text)
        stamp = checked.checkpoint.last_save
        lines = {line.words: line for line in (*doubted, *(old.doubted if old.doubted_in == stamp else ()))}
        return added._replace(doubted=tuple(lines[key] for key in sorted(lines)), doubted_in=stamp)

    _keep_copies(workspace, new)
    _update(workspace, checked.checkpoint.path, add)


def record_written(workspace: Workspace, checkpoint: Checkpoint, was_written: WasWritten) -> Checked:
    """Store the baselines of the new lines of a file that has just been written, and check it."""
    context = CheckContext(workspace, checkpoint)
    baselines, new = Baselines(context), []
    cited = cited_targets(context, checkpoint.references)
    for reference, target in cited:
        if (
            needs_baseline(target)
            and was_written(reference)
            and (stored := baselines.for_written_line(reference, target))
        ):
            new.append(stored)
    references = [reference for reference, _ in cited]
    _keep_copies(workspace, new)
    text = seen_text(workspace, checkpoint) if workspace.git.top else None
    _update(workspace, checkpoint.path, lambda old: _sorted_out(_adding(old, new, text), checkpoint, references))
    return check_and_record(workspace, checkpoint)


def record_renumbered(workspace: Workspace, fixed: Checkpoint, before: Checked) -> Checked:
    """Store the baselines of ranges that a fix has renumbered, and check the file."""
    context = CheckContext(workspace, fixed)
    baselines, new = Baselines(context), []
    cited = cited_targets(context, fixed.references)
    for (reference, _), (_, outcome, evidence) in zip(cited, before.files, strict=False):
        has_followed = outcome is Outcome.MOVED and reference.lines == evidence.place
        if has_followed and (stored := baselines.renumbered(reference, evidence.basis)):
            new.append(stored)
    _keep_copies(workspace, new)
    _update(workspace, fixed.path, lambda old: _adding(old, new, None))
    return record_written(workspace, fixed, lambda _: False)


def record_confirmed(
    workspace: Workspace, checkpoint: Checkpoint, lines: Sequence[DoubtedLine], is_renewed: WasWritten
) -> None:
    """Store that lines of a note without a header hold now, with the present state of the files that they cite."""
    context = CheckContext(workspace, checkpoint)
    cited, baselines = cited_targets(context, filter(is_renewed, checkpoint.references)), Baselines(context)
    new = [baselines.as_it_is_now(reference, target) for reference, target in cited if needs_baseline(target)]
    _keep_copies(workspace, new)

    def add(old: NoteRecord) -> NoteRecord:
        return _adding(old, new, None)._replace(confirmed=with_confirmed(checkpoint, old.confirmed, lines))

    _write(workspace, checkpoint.path, add)  # nothing else holds the confirmation, so a failure must be reported


def record_before_write(workspace: Workspace, checkpoint: Checkpoint) -> Checked:
    """Store the baselines of a file that is about to be written, so that its lines do not pass for new ones."""
    return record_written(workspace, checkpoint, lambda _: False)


def standing_doubts(workspace: Workspace, before: Checked, new: Checkpoint) -> tuple[DoubtedLine, ...]:
    """Return the doubts about the lines that a new text leaves as they were, for its header."""
    lines = [
        *before.checkpoint.header.doubted,
        *doubted_lines(CheckContext(workspace, before.checkpoint), before.verdicts),
    ]
    standing = digests_of_claims(new) if lines else set()
    return tuple(line for line in dict.fromkeys(lines) if line.words in standing)


def new_since(checkpoint: Checkpoint, previous_lines: Sequence[str]) -> WasWritten:
    """Return a test for the references that an earlier version of the text did not have."""
    return lambda reference: find_line(checkpoint, reference, previous_lines) is None


def added_to(old: Checkpoint, said: Checkpoint | None = None) -> WasWritten:
    """Return a test for the references that an update has added, or that its draft has `said` again."""
    was_there = {(reference.key, reference.context) for reference in old.references}
    was_there -= {(reference.key, reference.context) for reference in said.references} if said else set()
    return lambda reference: (reference.key, reference.context) not in was_there


def _adding(old: NoteRecord, new: list[StoredBaseline], text: SeenText | None) -> NoteRecord:
    """Add baselines and a text to a record. Of too many texts a middle one goes, which makes a few lines younger."""
    texts = list(old.texts)
    if text and len(text.wording) <= LONGEST_TRACED and not (texts and texts[-1]._replace(time=text.time) == text):
        texts.append(text)
    if len(texts) > _MOST_TEXTS:
        del texts[_MOST_TEXTS // 2]
    return old._replace(current=tuple(dict.fromkeys([*old.current, *new])), texts=tuple(texts))


def _sorted_out(record: NoteRecord, checkpoint: Checkpoint, references: list[Reference]) -> NoteRecord:
    """Make the baselines that the text's lines use current, and the others dropped."""
    index = StoredBaselineIndex(record, checkpoint)
    in_use = {index.find(reference) for reference in references}
    every = [*record.dropped, *record.current]
    current = tuple(stored for stored in every if stored in in_use)
    dropped = tuple(stored for stored in every if stored not in in_use)
    standing = digests_of_claims(checkpoint) if record.doubted else set()
    doubted = tuple(line for line in record.doubted if line.words in standing)
    return record._replace(current=current, dropped=dropped[-_MOST_DROPPED:], doubted=doubted)


def _keep_copies(workspace: Workspace, baselines: list[StoredBaseline]) -> None:
    for path, blob in {(stored.baseline.path, stored.blob) for stored in baselines if stored.blob}:
        content = read_content(workspace.root, path)
        if content is not None and digest(content) == blob:
            with suppress(OSError):
                workspace.store.put_blob(content)


def _update(workspace: Workspace, path: str, change: Callable[[NoteRecord], NoteRecord]) -> None:
    """Change a note's record, unless the store is read-only, which only costs certainty."""
    stored = workspace.store.note_record(path)
    if change(stored) != stored:
        with suppress(OSError):
            _write(workspace, path, change)


def _write(workspace: Workspace, path: str, change: Callable[[NoteRecord], NoteRecord]) -> None:
    """Change a note's record under a lock of its own, since a check may run under the store's. Raises OSError."""
    store = workspace.store
    with store.lock("sightings.lock"):
        store.note_records.put(digest(path), change(store.note_record(path)))
