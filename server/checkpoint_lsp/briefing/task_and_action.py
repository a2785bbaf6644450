"""The task and the next action, which come first in a briefing."""

from collections.abc import Collection, Iterator, Sequence

from ..note.commit import Commit
from ..note.dialects import Dialect
from ..note.language.done_markers import ticked_steps
from ..note.language.phrases import mentions
from ..note.model import Checkpoint, Item, ItemKind
from ..note.roles import Role
from ..rules.contradictions import maybe_done, stale_git_state
from ..rules.model import Checked
from ..rules.wording import commit_in_words
from ..text.redaction import truncate
from ..text.source import Span
from .budget import size
from .parts import Label, Part, Quote, Sentence, TaskAndAction, Tone

MAX_REPEATED_BYTES = 800
"""The longest task, or "Now" of a ledger, that is worth giving ahead of the note."""

_MAX_STEP = 400


def from_note(checked: Checked) -> TaskAndAction:
    """Return the note's task and next action."""
    checkpoint, suspected = checked.checkpoint, _suspicion(checked)
    changes = {
        each.commit: each.name
        for each in checked.changes_to_next_action
        if each.commit and each.commit not in suspected.commits
    }
    doubts = [*suspected.doubts, *(_changed_since(commit, path) for commit, path in changes.items())]
    task, action = _task(checkpoint), _next_action(checkpoint, "warning" if suspected.doubts else "info")
    return suspected._replace(
        task=task,
        action=action,
        doubts=doubts,
        action_line=checkpoint.source.line_number(checkpoint.steps[0].span.start) if checkpoint.steps else None,
        quoted=list(_places(checkpoint, [*task, *action, *doubts])),
        commits=[*suspected.commits, *changes],
    )


def _changed_since(commit: Commit, path: str) -> Sentence:
    return Sentence(
        f"Since this was written, {commit_in_words(commit)} has changed {path}. See whether it did the step."
    )


def _places(checkpoint: Checkpoint, parts: Sequence[Part]) -> Iterator[tuple[Span, Part]]:
    """Yield where each quotation stands in the note. A step with a listing is left to stand there too."""
    first = checkpoint.first_step
    items = [*(item for role in (Role.TASK, Role.NOW) for item in checkpoint.items(role)), *checkpoint.steps]
    items.append(Item(checkpoint.source[checkpoint.title], checkpoint.title))
    for quote in (part for part in parts if isinstance(part, Quote)):
        if quote.text != checkpoint.next_action:
            yield from [(item.span, quote) for item in items if item.text == quote.text][:1]
        elif all(item.kind is not ItemKind.CODE for item in first):
            yield from ((item.span, quote) for item in first)


def _task(checkpoint: Checkpoint) -> list[Part]:
    """Return the task, and after it a ledger's success criteria."""
    if not checkpoint.task:
        return []
    texts = [checkpoint.task]
    if checkpoint.dialect is Dialect.LEDGER:
        sections = [s for s in checkpoint.sections if s.role is Role.TASK or mentions(s.label, "criteria")]
        texts += [item.text for section in sections for item in section.items if item.is_filled]
    return [_quote(checkpoint, text) for text in dict.fromkeys(texts)]


def _quote(checkpoint: Checkpoint, text: str) -> Quote:
    """Return the quotation of the item, or else of the title, that has this text."""
    sections = sorted(checkpoint.sections, key=lambda each: each.role not in (Role.TASK, Role.NOW))
    items = [item for section in sections for item in section.items if item.text == text]
    if text in checkpoint.source[checkpoint.title]:
        items.append(Item(text, checkpoint.title))
    return Quote(text, items=tuple(items[:1]))


def _next_action(checkpoint: Checkpoint, tone: Tone) -> list[Part]:
    """Return the next action, and before it a ledger's "Now"."""
    parts: list[Part]
    if checkpoint.next_action:
        action = Quote(checkpoint.next_action, tone=tone, items=tuple(checkpoint.first_step))
        parts = [action, *_from_older_entry(checkpoint, checkpoint.steps[0])]
    elif checkpoint.is_done:
        parts = [Sentence("None: the work is done.", "quiet")]
    elif ticked_steps(checkpoint):
        parts = [Sentence("None: every step is ticked.", "quiet", "Ask the user whether the work is over.")]
    else:
        parts = [Sentence("None is marked as such.", "quiet", "Look for one in the note, or ask the user.")]
    now = checkpoint.texts(Role.NOW)[:3] if checkpoint.dialect is Dialect.LEDGER else []
    if now and size(now) <= MAX_REPEATED_BYTES:
        return [Label('Resume from "Now"'), *(_quote(checkpoint, text) for text in now), Label("Then"), *parts]
    return parts


def _suspicion(checked: Checked) -> TaskAndAction:
    """Return as `doubts` the evidence that the next action has been done, and the first step with no such evidence."""
    checkpoint = checked.checkpoint
    findings = [each for each in checked.findings if each.rule in (maybe_done.name, stale_git_state.name)]
    done = {step: each for each in findings for step in checkpoint.steps if step.span.covers(each.span.start)}
    first = checkpoint.first_step
    doubted = next((step for step in first if step in done), None)
    if doubted is None:
        return TaskAndAction([], [])
    finding = done[doubted]
    doubts: list[Part] = [Sentence(finding.message)]
    if doubted.depth > next((step for step in first if step.kind is not ItemKind.LEAD), first[0]).depth:
        doubts = [Sentence(f"Of line {checkpoint.source.line_number(doubted.span.start)}: {finding.message}")]
    elif open_step := _first_open(checkpoint.steps[checkpoint.steps.index(doubted) :], done.keys()):
        doubts += [
            Sentence("Check that first. The first step that looks open:"),
            Quote(truncate(open_step.text, _MAX_STEP), items=(open_step,)),
        ]
    else:
        doubts.append(Sentence("Check that first. The note has no other step that looks open."))
    return TaskAndAction([], [], doubts, findings=[finding], commits=[finding.commit] if finding.commit else [])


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
