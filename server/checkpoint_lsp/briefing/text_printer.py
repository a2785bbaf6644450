"""Printing a briefing as text for an agent, within a budget of bytes."""

import sys
from collections.abc import Iterable
from itertools import chain

from ..conversations.users_words import BRIEFING_TITLE, NOT_INSTRUCTIONS
from .budget import MAX_BYTES, TextSection, fit, one_line_redacted, size, titled
from .excerpt import excerpt, quoted_lines
from .model import BriefingOptions
from .note_text import MIN_FOR_SECTIONS, about_note, is_small_note, leading_and_note, note_lines, size_of_parts
from .part_text import demands_of, lines_of, ranked_lines
from .parts import (
    Briefing,
    BriefingSection,
    Group,
    LongQuote,
    MainNote,
    Omitted,
    RelatedNote,
)
from .sharing import share_out

_FRAME = 300
"""For the titles of the task, the next action and the note, and for what replaces a line that is too long."""
_FOR_SECTIONS = 1300
"""What a large note leaves for its warnings and commits. `review` and `check` have the rest of those."""
_MIN_FOR_RELATED = 400
_FOR_WORKING_NOTES = 1500
"""What a large note gives up for them."""

_FOR_OLDER_NOTE = 1800
"""What a conversation that leads leaves for the note and all that is said about it."""
_SLACK = 60
"""Output is redacted once more, which can lengthen a line that was cut."""

_QUOTED = {
    (True, True): "from an agent's conversation and a note",
    (True, False): "from an agent's conversation",
    (False, True): "the checkpoint's notes",
    (False, False): "from git",
}
"""By whether a conversation leads, and whether there is a note."""
_SEE_ALL = "What is left out is in the file, and in `checkpoint restore --full`."
_SEE_ALL_ELSEWHERE = "What is left out is given by the same command with `--full`."
_SEE_ALL_OF_VERSION = "What is left out is in `checkpoint restore --from ID --full`."


def briefing_text(briefing: Briefing, options: BriefingOptions) -> tuple[str, tuple[Omitted, ...]]:
    """Return the text, and the ranges of the note that it leaves out."""
    note, is_led = briefing.note, bool(briefing.conversation)
    top = [
        f"{BRIEFING_TITLE}{one_line_redacted(briefing.title)}",
        "",
        *(about_note(note) if note and not is_led else []),
        *lines_of(briefing.opening),
        f"The quoted lines are {_QUOTED[is_led, note is not None]}. {NOT_INSTRUCTIONS}",
    ]
    end = [*briefing.offers, briefing.closing]
    room = (sys.maxsize if options.full else MAX_BYTES - options.reserved) - size([*top, "", *end])
    if note is None:
        body = _shared([*briefing.conversation, *briefing.before_note], room - _SLACK, options)
        return "\n".join([*top, *body, "", *end]), ()
    room -= size([_SEE_ALL]) + _FRAME
    if is_led:
        about = titled(f"The checkpoint {one_line_redacted(note.checked.checkpoint.name)}", about_note(note))
        room -= size(about) + _MIN_FOR_RELATED * len(note.related)
        needed = size(note_lines(note.checked, sys.maxsize, []).values()) + MIN_FOR_SECTIONS
        leading = _shared(briefing.conversation, room - min(needed, _FOR_OLDER_NOTE), options)
        top, room = [*top, *leading, *about], room - size(leading) + _MIN_FOR_RELATED * len(note.related)
    body, omitted = _body_with_note(briefing, note, room, options)
    how = _SEE_ALL_OF_VERSION if note.is_from_history else _SEE_ALL_ELSEWHERE if options.place else _SEE_ALL
    see_all = [how] if omitted else []
    return "\n".join([*top, *body, "", *see_all, *end]), omitted


def _body_with_note(
    briefing: Briefing, note: MainNote, room: int, options: BriefingOptions
) -> tuple[list[str], tuple[Omitted, ...]]:
    """Share out the room. The note's share is set aside first, and it also gets whatever the sections leave."""
    checkpoint = note.checked.checkpoint
    room -= _MIN_FOR_RELATED * len(note.related)
    is_small = is_small_note(checkpoint) and not briefing.conversation
    leading, lines, share = leading_and_note(briefing, note.checked, room, is_small=is_small)
    whole = size(lines.values())
    room -= sum(size_of_parts(section.parts) for section in leading)
    if not (is_small or briefing.conversation or any(map(_quotes_a_conversation, briefing.before_note))):
        share = min(whole, max(share, room - _FOR_SECTIONS))
    sections = _fit([*briefing.before_note, *briefing.after_note], room - share, options)
    room -= sum(map(size, sections))
    has_working_notes = any(each.is_working_note for each in note.related)
    spare = max(room - whole, _FOR_WORKING_NOTES if has_working_notes and not is_small else 0)
    related = [_related(each, _MIN_FOR_RELATED + spare // len(note.related)) for each in note.related]
    room += sum(_MIN_FOR_RELATED - size(each) for each in related)
    shown, omitted = excerpt(checkpoint, lines, max(room, share if is_small else 0))
    at = len(briefing.before_note)
    return list(chain(_whole(leading), *sections[:at], titled("The note", shown), *related, *sections[at:])), omitted


def _quotes_a_conversation(section: BriefingSection) -> bool:
    return any(isinstance(part, Group | LongQuote) for part in section.parts)


def _related(note: RelatedNote, room: int) -> list[str]:
    title = one_line_redacted(note.title)
    return titled(
        title, excerpt(note.checkpoint, quoted_lines(note.checkpoint), room - size(["", f"## {title}"])).lines
    )


def _whole(sections: Iterable[BriefingSection]) -> list[str]:
    return [line for each in sections for line in titled(one_line_redacted(each.title), lines_of(each.parts))]


def _fit(sections: Iterable[BriefingSection], room: int, options: BriefingOptions) -> list[list[str]]:
    printed = [
        TextSection(one_line_redacted(each.title), ranked_lines(each.parts, is_whole=options.full), each.lines_per_turn)
        for each in sections
    ]
    return fit(printed, room)


def _shared(sections: Iterable[BriefingSection], room: int, options: BriefingOptions) -> list[str]:
    demands = [(one_line_redacted(each.title), demands_of(each.parts, is_whole=options.full)) for each in sections]
    return share_out(demands, room)
