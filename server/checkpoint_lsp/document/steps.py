"""The work that a checkpoint leaves to do."""

import re

from .model import Item
from .outline import OpenSection, Outline
from .roles import STEP_ROLES, Role, Synonyms
from .text import Span
from .vocabulary import normalise, phrases, role_of

_LABEL_IN_SENTENCE = re.compile(r"[.。;；!] ?\**([^\W\d][^.。;:：]{1,24}?)\** ?[:：]\** *(?=\S)")
_OPEN_CELL = re.compile(r"(?i)\|[^\w|]{0,8}(?:not started|in progress|pending|to ?do|blocked)\b")


def open_steps(outline: Outline, synonyms: Synonyms) -> tuple[Item, ...]:
    """The open items of the first section that has any."""
    sections = [section for role in STEP_ROLES for section in outline.sections if section.role is role]
    for section in sections:
        if steps := _open_items(section):
            return steps
    if sections:
        return ()
    if step := _step_in_sentence(outline, synonyms):
        return (step,)
    return tuple(item for item in outline.unticked if item.is_filled)


def says_finished(outline: Outline) -> bool:
    """Whether its status is a finished one, and no table row says otherwise."""
    stated = outline.fields(Role.STATUS)[:1] + outline.fields(Role.STATE)[:1]
    openings = {normalise(re.split(r"[(（,.;—–]| - ", item.text)[0]) for item in stated}
    if openings.isdisjoint(phrases("finished")):
        return False
    return not any(_OPEN_CELL.search(passage.text) for passage in outline.passages)


def _open_items(section: OpenSection) -> tuple[Item, ...]:
    items, done_depth = [], None
    for item in section.items:
        if done_depth is not None and item.depth > done_depth:
            continue
        is_done = item.checked or item.text.startswith(("✅", "~~"))
        done_depth = item.depth if is_done else None
        if not is_done and item.is_filled:
            items.append(item)
    return tuple(items)


def _step_in_sentence(outline: Outline, synonyms: Synonyms) -> Item | None:
    """As in "The parser is done. Next step: ..."."""
    for passage in outline.passages:
        if passage.code:
            continue
        for match in _LABEL_IN_SENTENCE.finditer(passage.text):
            if role_of(match[1], synonyms) is Role.NEXT:
                span = Span(match.end(), len(passage.text)).shifted(passage.offset)
                return Item(passage.text[match.end() :], span)
    return None
