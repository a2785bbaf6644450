"""The note's part of a briefing's text: its condition, its task and next action, and its lines without those."""

import sys
from collections.abc import Sequence
from dataclasses import replace

from ..note.model import Checkpoint
from ..rules.condition import Freshness, Standing, Status, freshness_of, other_branch_of, standing_of
from ..rules.model import Checked
from ..text.source import Span
from .budget import one_line_redacted, size
from .excerpt import quoted_lines
from .part_text import lines_of
from .parts import (
    Briefing,
    BriefingSection,
    MainNote,
    Part,
    Quote,
    Sentence,
    TaskAndAction,
)
from .repeats import follows_our_layout
from .task_and_action import MAX_REPEATED_BYTES
from .verdicts import marks, without_style

_SMALL_NOTE = 5000
"""A note of up to this many bytes gets its room before all that is said about it."""
MIN_FOR_SECTIONS = 600


def about_note(note: MainNote) -> list[str]:
    checkpoint = note.checked.checkpoint
    branch = f" on {checkpoint.branch}" if checkpoint.branch else ""
    return [
        one_line_redacted(f"{note.saved}{branch}, in {checkpoint.path}. {note.why_found}"),
        one_line_redacted(f"{note.why_chosen} Condition: {_condition(without_style(note.checked))}."),
    ]


def _condition(checked: Checked) -> str:
    """Return the one word for the note, with a reason that no warning gives.

    The words are those of the JSON. "Unverified" is not among them, since it is too easily read as its opposite.
    """
    standing, _ = standing_of(checked)
    if standing is Standing.UNVERIFIED and checked.why_unchecked:
        return f"{Status.UNCHECKED} ({checked.why_unchecked})"
    if standing is Standing.UNVERIFIED:
        freshness, why = freshness_of(checked)
        if freshness is Freshness.VERIFIED and other_branch_of(checked):
            return f"{Freshness.UNKNOWN} (it was written on another branch)"
        is_told_below = freshness is Freshness.VERIFIED or checked.changes_to_next_action or checked.verdicts.elsewhere
        return f"{Freshness.UNKNOWN} ({'see the doubts below' if is_told_below else why})"
    reasons = {Standing.VERIFIED: "every cited file is as it was", Standing.INCOMPLETE: "do not rely on it alone"}
    return f"{standing} ({reasons[standing]})" if standing in reasons else standing


def leading_and_note(
    briefing: Briefing, checked: Checked, room: int, *, is_small: bool
) -> tuple[list[BriefingSection], dict[int, str], int]:
    """Return the task and the next action, the note's lines without what those quote, and the note's share."""
    if briefing.conversation:
        lines = note_lines(checked, sys.maxsize, [])
        return [], lines, min(size(lines.values()), _SMALL_NOTE, max(room - MIN_FOR_SECTIONS, room // 2))
    leading = briefing.task_and_action
    if is_small and not follows_our_layout(checked.checkpoint):  # a person's short note is given whole, in its order
        leading = leading._replace(quoted=())
    leading = _with_marks(leading, checked)
    while True:  # a quotation that is given up makes the note longer again
        parts = [*leading.task, *leading.action, *leading.doubts]
        given = [span for span, quotation in leading.quoted if quotation in parts]
        lines = note_lines(checked, room - size_of_parts(parts) - MIN_FOR_SECTIONS if is_small else sys.maxsize, given)
        share = min(size(lines.values()), room if is_small else _SMALL_NOTE)
        if (shorter := _shortened(leading, room - share)) == leading:
            return leading.sections, lines, share
        leading = shorter


def _with_marks(leading: TaskAndAction, checked: Checked) -> TaskAndAction:
    """Put the verdicts on the quoted lines beside their quotations, other than those that follow there in full."""
    line_marks, source = (
        marks(replace(checked, findings=tuple(each for each in checked.findings if each not in leading.findings))),
        checked.checkpoint.source,
    )
    marked: dict[Part, Part] = {}
    for span, quotation in leading.quoted:
        so_far = marked.get(quotation, quotation)
        assert isinstance(so_far, Quote)
        marked[quotation] = so_far._replace(
            text=so_far.text + "".join(line_marks.get(each, "") for each in source.lines_of(span))
        )
    task, action, doubts = ([marked.get(part, part) for part in parts] for parts in leading[:3])
    return leading._replace(
        task=task, action=action, doubts=doubts, quoted=[(span, marked[part]) for span, part in leading.quoted]
    )


def _shortened(whole: TaskAndAction, room: int) -> TaskAndAction:
    """Point to a task or a next action that there is no room for ahead of the note."""
    task, action, doubts = whole.task, whole.action, whole.doubts
    action_size = size_of_parts(action)
    if action_size + size_of_parts(doubts) > room:
        doubts = doubts[:1]
    room -= size_of_parts(doubts)
    if action_size > room and whole.action_line:
        action = [Sentence(f"It starts at line {whole.action_line} of the note.")]
    if size_of_parts(task) > MAX_REPEATED_BYTES:
        task = task[:1]
    if task and size_of_parts(task) > min(room - size_of_parts(action), MAX_REPEATED_BYTES):
        task = [Sentence("See the note.")]
    return whole._replace(task=task, action=action, doubts=doubts)


def is_small_note(checkpoint: Checkpoint) -> bool:
    header = checkpoint.source[checkpoint.header_span] if checkpoint.header_span else ""
    return len(checkpoint.source.text.replace(header, "", 1).encode("utf-8", "replace")) <= _SMALL_NOTE


def note_lines(checked: Checked, room: int, given: Sequence[Span]) -> dict[int, str]:
    """Return the note's quoted lines, with their marks if it then fits the room whole."""
    lines, line_marks = quoted_lines(checked.checkpoint, given), marks(checked)
    above = checked.checkpoint.source.lines_in(given)
    marked = {number: line + ("" if number in above else line_marks.get(number, "")) for number, line in lines.items()}
    return lines if size(marked.values()) > room else marked


def size_of_parts(parts: Sequence[Part]) -> int:
    return size(lines_of(parts))
