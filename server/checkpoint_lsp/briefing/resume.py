"""The briefing: what is next, what is no longer true, and then the note itself, within a fixed size."""

import sys
from collections.abc import Iterator

from ..note.model import Checkpoint
from ..note.parser.dated_lines import dated_lines
from ..note.roles import Role
from ..text.format_time import age
from .budget import MAX_BYTES, Part, fit, one_line_redacted, quote, size
from .choice import in_another_work_tree, why_passed_over
from .conventions import convention_parts
from .excerpt import Excerpt, excerpt, quoted_lines
from .lead import heading, task_and_next_action, task_from_journal
from .model import Briefing, BriefingInput, BriefingOptions, Why
from .since import since_then
from .unsaved import CARRY_ON, GO_AHEAD, unsaved_work
from .verdicts import marks, warnings

WHOLE_NOTE = 5000
"""A note of up to this many bytes comes before all that is said about it."""

_FRAME = 300
"""For the titles of the task, the next action and the note, and for what stands in for a line that is too long."""
_LEAST_FOR_REMARKS = 600
_LEAST_BESIDE = 400
_FOR_WORKING_NOTES = 1500
"""What a large note gives up for them."""
_SEE_ALL = "What is left out is in the file, and in `checkpoint restore --full`."
_SEE_ALL_OF_VERSION = "What is left out is in `checkpoint restore --from ID --full`."


def briefing(material: BriefingInput, delivery: BriefingOptions) -> Briefing:
    """The note's share of the room is set aside first. It also gets whatever the other parts leave."""
    checkpoint = material.checked.checkpoint
    top, closing = heading(material, delivery), CARRY_ON if delivery.after_compaction else GO_AHEAD
    room = (
        (sys.maxsize if delivery.full else MAX_BYTES - delivery.reserved) - size([*top, "", _SEE_ALL, closing]) - _FRAME
    )
    room -= _LEAST_BESIDE * len(material.beside)
    is_small = _is_small(checkpoint)
    lines = _note_lines(material, room - _LEAST_FOR_REMARKS if is_small else sys.maxsize)
    whole = size(list(lines.values()))
    share = min(whole, room) if is_small else min(whole, WHOLE_NOTE)
    lead = task_and_next_action(material, delivery, room - share)
    room -= sum(size(part.lines) for part in lead)
    *remarks, others = fit(
        [*_remarks(material, delivery), Part("Other live checkpoints", _others(material))], room - share
    )
    room -= sum(size(part.whole) for part in (*remarks, others))
    spare = max(room - whole, _FOR_WORKING_NOTES if material.working_notes and not is_small else 0)
    beside = [_beside(material, other, _LEAST_BESIDE + spare // len(material.beside)) for other in material.beside]
    room += sum(_LEAST_BESIDE - size(part.whole) for part in beside)
    note = excerpt(checkpoint, lines, max(room, share if is_small else 0))
    parts = [*lead, *remarks, Part("The note", note.lines), *beside, others]
    text = [*top, *(line for part in parts for line in part.whole), "", *_see_all(note, material), closing]
    return Briefing("\n".join(text), note.omitted)


def _is_small(checkpoint: Checkpoint) -> bool:
    header = checkpoint.source[checkpoint.header_span] if checkpoint.header_span else ""
    return len(checkpoint.source.text.replace(header, "", 1).encode("utf-8", "replace")) <= WHOLE_NOTE


def _note_lines(material: BriefingInput, room: int) -> dict[int, str]:
    """With their marks, if the note then fits the room whole."""
    checkpoint = material.checked.checkpoint
    lines, beside_lines = quoted_lines(checkpoint), marks(material.checked)
    marked = {number: line + beside_lines.get(number, "") for number, line in lines.items()}
    return lines if size(list(marked.values())) > room else marked


def _remarks(material: BriefingInput, delivery: BriefingOptions) -> Iterator[Part]:
    elsewhere = [f"- {in_another_work_tree(each, material.checked.now)}" for each in material.elsewhere]
    yield Part("Warnings", elsewhere[:1] + warnings(material.checked) + elsewhere[1:], lines_per_turn=3)
    yield since_then(material.checked, material.since, full=delivery.full)
    has_task = bool(task_from_journal(material, delivery))
    yield unsaved_work(material.unsaved, material.checked.now, delivery, has_task=has_task)
    yield from from_autosave(material)
    yield from convention_parts(material.checked)


def _beside(material: BriefingInput, other: Checkpoint, room: int) -> Part:
    part = Part(one_line_redacted(f"From {other.path[-60:]} ({_age(material, other)})"), [])
    return part._replace(lines=excerpt(other, quoted_lines(other), room - size(["", f"## {part.title}"])).lines)


def _see_all(note: Excerpt, material: BriefingInput) -> list[str]:
    if not note.omitted:
        return []
    return [_SEE_ALL_OF_VERSION if material.choice.why is Why.FROM_HISTORY else _SEE_ALL]


def from_autosave(material: BriefingInput) -> Iterator[Part]:
    """Its facts are left out where the journal or the note has newer ones."""
    autosave, checkpoint = material.autosave, material.checked.checkpoint
    if autosave is None:
        return
    is_newer = material.times[autosave.path] >= material.times[checkpoint.path]
    items = list(dated_lines(autosave))
    if is_newer and not any(work.files for work in material.unsaved):
        items = list(dict.fromkeys([*items, *autosave.items(Role.BLOCKERS), *autosave.items(Role.FILES)]))
    if is_newer and autosave.header.carried_from != checkpoint.name:
        items = [*autosave.steps[:1], *items]
    lines = [quote(f"- {item.text}") for item in items if item.is_filled]
    yield Part(f"From {'a newer' if is_newer else 'an earlier'} autosave ({_age(material, autosave)})", lines)


def _others(material: BriefingInput) -> list[str]:
    lines = []
    for candidate in material.choice.passed_over:
        other = candidate.checkpoint
        if other is not material.autosave:
            lines.append(f"{_called(material, other)}, passed over: {why_passed_over(candidate, material.choice)}")
    lines += [_called(material, other) for other in material.choice.older if not other.is_autosave]
    return [f"- {one_line_redacted(line)}" for line in lines]


def _called(material: BriefingInput, checkpoint: Checkpoint) -> str:
    return f"{checkpoint.path if checkpoint.found else checkpoint.name}, {_age(material, checkpoint)}"


def _age(material: BriefingInput, checkpoint: Checkpoint) -> str:
    return age(material.times[checkpoint.path], material.checked.now)
