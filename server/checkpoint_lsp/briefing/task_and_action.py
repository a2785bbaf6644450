"""The task and the next action, which come first in a briefing."""

from collections.abc import Collection, Sequence

from ..note.dialects import Dialect
from ..note.language.phrases import mentions
from ..note.model import Checkpoint, Item, ItemKind
from ..note.roles import Role
from ..rules.contradictions import maybe_done, stale_git_state
from ..rules.model import Checked
from ..text.redaction import truncate
from .budget import size
from .parts import Label, Part, Quote, Sentence, TaskAndAction, Tone

MAX_REPEATED_BYTES = 800
"""The longest task, or "Now" of a ledger, that is worth giving both here and in the note."""

_MAX_STEP = 400


def from_note(checked: Checked) -> TaskAndAction:
    """Return the note's task and next action."""
    checkpoint, doubts = checked.checkpoint, _doubts(checked)
    return TaskAndAction(
        task=_task(checkpoint),
        action=_next_action(checkpoint, "warning" if doubts else "info"),
        doubts=doubts,
        action_line=checkpoint.source.line_number(checkpoint.steps[0].span.start) if checkpoint.steps else None,
    )


def _task(checkpoint: Checkpoint) -> list[Part]:
    """Return the task, and after it a ledger's success criteria."""
    if not checkpoint.task:
        return [Sentence("Not stated.", "quiet")]
    texts = [checkpoint.task]
    if checkpoint.dialect is Dialect.LEDGER:
        sections = [s for s in checkpoint.sections if s.role is Role.TASK or mentions(s.label, "criteria")]
        texts += [item.text for section in sections for item in section.items if item.is_filled]
    return [Quote(text) for text in dict.fromkeys(texts)]


def _next_action(checkpoint: Checkpoint, tone: Tone) -> list[Part]:
    """Return the next action, and before it a ledger's "Now"."""
    parts: list[Part]
    if checkpoint.next_action:
        parts = [Quote(checkpoint.next_action, tone=tone), *_from_older_entry(checkpoint, checkpoint.steps[0])]
    elif checkpoint.is_done:
        parts = [Sentence("None: the work is done.", "quiet")]
    else:
        parts = [Sentence("None is marked as such. Look for one in the note, or ask the user.", "quiet")]
    now = checkpoint.texts(Role.NOW)[:3] if checkpoint.dialect is Dialect.LEDGER else []
    if now and size(now) <= MAX_REPEATED_BYTES:
        return [Label('Resume from "Now"'), *map(Quote, now), Label("Then"), *parts]
    return parts


def _doubts(checked: Checked) -> list[Part]:
    """Return the evidence that the next action has been done, and the first step with no such evidence."""
    checkpoint = checked.checkpoint
    findings = [each for each in checked.findings if each.rule in (maybe_done.name, stale_git_state.name)]
    done = {step: each for each in findings for step in checkpoint.steps if step.span.covers(each.span.start)}
    first = checkpoint.first_step
    doubted = [step for step in first if step in done]
    if not doubted:
        return []
    evidence = done[doubted[0]].message
    if doubted[0].depth > next((step for step in first if step.kind is not ItemKind.LEAD), first[0]).depth:
        return [Sentence(f"Of line {checkpoint.source.line_number(doubted[0].span.start)}: {evidence}")]
    open_step = _first_open(checkpoint.steps[checkpoint.steps.index(doubted[0]) :], done.keys())
    if open_step is None:
        return [Sentence(evidence), Sentence("Check that first. The note has no other step that looks open.")]
    return [
        Sentence(evidence),
        Sentence("Check that first. The first step that looks open:"),
        Quote(truncate(open_step.text, _MAX_STEP)),
    ]


def _first_open(steps: Sequence[Item], done: Collection[Item]) -> Item | None:
    """Return the first step that is not in `done`, nor nested under one that is."""
    done_parent = None
    for step in steps:
        if step.kind is ItemKind.CODE or (done_parent and step.depth > done_parent.depth):
            continue
        done_parent = step if step in done else None
        if done_parent is None and step.kind is not ItemKind.LEAD:
            return step
    return None


def _from_older_entry(checkpoint: Checkpoint, step: Item) -> list[Sentence]:
    return [
        Sentence(f'This is from an older entry, "{truncate(entry.title, 60)}", and may be done.')
        for entry in checkpoint.older_entries
        if entry.span.covers(step.span.start)
    ]
