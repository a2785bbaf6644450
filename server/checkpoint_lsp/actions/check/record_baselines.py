"""Storing the baselines of lines that no header covers.

A read only ever adds: the text that it sees may be there for a moment, as during a stash. Only a write that an
editor or a hook witnessed shows that a line was dropped, and so lets the same line start afresh later.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

from ...claims.file.baselines import Baselines
from ...claims.file.identity import find_line
from ...claims.file.judge import cited_targets, needs_baseline
from ...claims.file.stored_baselines import SightingIndex, stored_sightings
from ...claims.kinds import digests_of_claims, doubted_lines
from ...claims.model import Outcome, Subject
from ...claims.past.revisions import LONGEST_TRACED, seen_text
from ...fs.content import read_content
from ...note.model import Checkpoint, DoubtedLine, Reference
from ...rules.model import Checked
from ...store.baselines import SeenText, Sighting, Sightings
from ...store.digest import digest
from ...workspace.workspace import Workspace
from .check import check

Witness = Callable[[Reference], bool]
"""Says which references the edit that has just happened wrote."""

_MOST_DROPPED = 1000
_MOST_TEXTS = 8


def check_and_record(workspace: Workspace, checkpoint: Checkpoint) -> Checked:
    checked = check(workspace, checkpoint)
    record(workspace, checked)
    return checked


def record(workspace: Workspace, checked: Checked) -> None:
    """Add the baselines of the lines that this check was the first to see, its doubts, and an uncommitted text."""
    new = [verdict.evidence.first_seen for verdict in checked.files if verdict.evidence.first_seen]
    subject = Subject(workspace, checked.checkpoint)
    text, doubted = subject.past.revisions.unrecorded, doubted_lines(subject, checked.verdicts)
    if not (new or text or doubted):
        return

    def add(old: Sightings) -> Sightings:
        known = {(sighting.key, sighting.context) for sighting in old.current}  # another process may have been first
        added = _adding(old, [sighting for sighting in new if (sighting.key, sighting.context) not in known], text)
        stamp = checked.checkpoint.last_save
        lines = {line.words: line for line in (*doubted, *(old.doubted if old.doubted_in == stamp else ()))}
        return added._replace(doubted=tuple(lines[key] for key in sorted(lines)), doubted_in=stamp)

    _keep_copies(workspace, new)
    _update(workspace, checked.checkpoint.path, add)


def record_written(workspace: Workspace, checkpoint: Checkpoint, was_written: Witness) -> Checked:
    """The file has just been written: take the baselines of its new lines, and check it."""
    subject = Subject(workspace, checkpoint)
    baselines, new = Baselines(subject), []
    cited = cited_targets(subject, checkpoint.references)
    for reference, target in cited:
        if needs_baseline(target) and was_written(reference) and (sighting := baselines.witness(reference, target)):
            new.append(sighting)
    references = [reference for reference, _ in cited]
    _keep_copies(workspace, new)
    text = seen_text(workspace, checkpoint) if workspace.git.top else None
    _update(workspace, checkpoint.path, lambda old: _sorted_out(_adding(old, new, text), checkpoint, references))
    return check_and_record(workspace, checkpoint)


def record_renumbered(workspace: Workspace, fixed: Checkpoint, before: Checked) -> Checked:
    """The ranges that had moved have their new numbers: let their baselines follow, and check the file."""
    subject = Subject(workspace, fixed)
    baselines, new = Baselines(subject), []
    cited = cited_targets(subject, fixed.references)
    for (reference, _), (_, outcome, evidence) in zip(cited, before.files, strict=False):
        has_followed = outcome is Outcome.MOVED and reference.lines == evidence.place
        if has_followed and (sighting := baselines.renumbered(reference, evidence.basis)):
            new.append(sighting)
    _keep_copies(workspace, new)
    _update(workspace, fixed.path, lambda old: _adding(old, new, None))
    return record_written(workspace, fixed, lambda _: False)


def record_before_write(workspace: Workspace, checkpoint: Checkpoint) -> Checked:
    """The file is about to be written: its present lines must not pass for new ones afterwards."""
    return record_written(workspace, checkpoint, lambda _: False)


def standing_doubts(workspace: Workspace, before: Checked, new: Checkpoint) -> tuple[DoubtedLine, ...]:
    """The doubts about the lines that a new text leaves as they were, for its header."""
    lines = [*before.checkpoint.header.doubted, *doubted_lines(Subject(workspace, before.checkpoint), before.verdicts)]
    standing = digests_of_claims(new) if lines else set()
    return tuple(line for line in dict.fromkeys(lines) if line.words in standing)


def new_since(checkpoint: Checkpoint, previous_lines: Sequence[str]) -> Witness:
    """The references that a version of the text did not have."""
    return lambda reference: find_line(checkpoint, reference, previous_lines) is None


def added_to(old: Checkpoint, said: Checkpoint | None = None) -> Witness:
    """The references that an update has added, and those that its draft has `said` again."""
    was_there = {(reference.key, reference.context) for reference in old.references}
    was_there -= {(reference.key, reference.context) for reference in said.references} if said else set()
    return lambda reference: (reference.key, reference.context) not in was_there


def _adding(old: Sightings, new: list[Sighting], text: SeenText | None) -> Sightings:
    """Of too many texts one in the middle goes, which makes a few lines younger than they are."""
    texts = list(old.texts)
    if text and len(text.wording) <= LONGEST_TRACED and not (texts and texts[-1]._replace(time=text.time) == text):
        texts.append(text)
    if len(texts) > _MOST_TEXTS:
        del texts[_MOST_TEXTS // 2]
    return old._replace(current=tuple(dict.fromkeys([*old.current, *new])), texts=tuple(texts))


def _sorted_out(sightings: Sightings, checkpoint: Checkpoint, references: list[Reference]) -> Sightings:
    """Those that the text's lines go by are current, and the others dropped."""
    index = SightingIndex(sightings, checkpoint)
    in_use = {index.find(reference) for reference in references}
    every = [*sightings.dropped, *sightings.current]
    current = tuple(sighting for sighting in every if sighting in in_use)
    dropped = tuple(sighting for sighting in every if sighting not in in_use)
    standing = digests_of_claims(checkpoint) if sightings.doubted else set()
    doubted = tuple(line for line in sightings.doubted if line.words in standing)
    return sightings._replace(current=current, dropped=dropped[-_MOST_DROPPED:], doubted=doubted)


def _keep_copies(workspace: Workspace, sightings: list[Sighting]) -> None:
    for path, blob in {(sighting.baseline.path, sighting.blob) for sighting in sightings if sighting.blob}:
        content = read_content(workspace.root, path)
        if content is not None and digest(content) == blob:
            with suppress(OSError):
                workspace.store.put_blob(content)


def _update(workspace: Workspace, path: str, change: Callable[[Sightings], Sightings]) -> None:
    """This has a lock of its own, since a check may run under the store's. A read-only store only costs certainty."""
    store = workspace.store
    stored = stored_sightings(store, path)
    if change(stored) != stored:
        with suppress(OSError), store.lock("sightings.lock"):
            store.sightings.put(digest(path), change(stored_sightings(store, path)))
