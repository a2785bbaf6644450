"""The ways in which people mark a step or a phase as finished."""

import re
from functools import lru_cache

from ...text.lazy_regex import lazy_pattern
from ...text.source import Span
from ..model import Checkpoint, Item
from ..roles import Role
from .headings import role_of
from .statuses import TICKS, is_finished_status, is_unfinished

_OPENS_TICKED = lazy_pattern(
    rf"[*_\s]*(?:\d+[.)]\s*)?[*_]*(?:[{TICKS}]|~~|<(?:s|del)>|\[[xX{TICKS}]\]|:white_check_mark:)"
)
_ENDS_TICKED = lazy_pattern(rf"[{TICKS}]\ufe0f?[*_.\s]*(?:[(（][^()（）]*[)）][*_.\s]*)?$")
_TICK_AS_OBJECT = lazy_pattern(r"(?i)\b(?:shows?|prints?|returns?|displays?|gets?|is|are|be|to|as|with|an?|the|all) *$")
_OPENING_WORD = lazy_pattern(
    r"\W*?(?:\*\*([^*]{2,20})\*\*|[(\[【（]([^)\]】）]{2,20})[)\]】）]|([^:：—–]{2,20}?) ?(?:[:：—–]|- ))"
)
_CLOSING_WORD = lazy_pattern(
    rf"(?:[(\[【（]([^(\[【（]{{2,60}})[)\]】）]"
    rf"|(?:[—–→:：{TICKS}]| --?>? |~~ )([^—–→:：{TICKS}~]{{2,60}}))[*_.。!\s]*$"
)
_IN_CAPITALS = lazy_pattern(r"\s\**([A-Z]{4,9})[*_.。!\s]*$")
_MEASURE = lazy_pattern(r"[:：][\W\d]*")
"""A figure after a colon is a result, as in "[x] Coverage: 84%"."""
_WORD_BEFORE = lazy_pattern(r"(\S+)\s*$")
_LONGEST_ENDING = 100


def is_ticked(item: Item) -> bool:
    """Whether a box, a table's cell or a mark says that the item is finished, and nothing beside it says otherwise."""
    if item.checked is not None:
        return item.checked and not _is_qualified(item.text)
    statuses = [value for _, value in item.cells if value != item.text]
    if any(map(is_unfinished, statuses)):
        return False
    return any(map(is_finished_status, statuses)) or _is_marked(item.text)


def ticked_steps(checkpoint: Checkpoint) -> list[Item]:
    """Return the steps that are marked as finished where they stand."""
    return [item for section in checkpoint.step_sections for item in section.items if is_ticked(item)]


def unfinished_remark(text: str) -> Span | None:
    """Return where a remark at either end of a one-line text says that work is left, as "(3/10)" does."""
    for remark in filter(None, (_OPENING_WORD.match(text), _CLOSING_WORD.search(text))):
        if is_unfinished(words := _last_group(remark)):
            start = remark.start(remark.lastindex or 0) + len(words) - len(words.lstrip())
            return Span(start, start + len(words.strip()))
    return None


def is_struck_out(label: str) -> bool:
    """Whether a section's own label says that it is over. A tick before it is only an ornament."""
    return _is_marked(label.lstrip(f"{TICKS}\ufe0f "))


def states_finished(item: Item) -> bool:
    """Whether it is a line such as "Status: complete"."""
    label, *value = re.split("[:：]", item.text, maxsplit=1)
    return bool(value) and role_of(label) is Role.STATUS and is_finished_status(value[0])


@lru_cache(maxsize=2048)
def _is_marked(text: str) -> bool:
    has_mark = (
        _OPENS_TICKED.match(text)
        or is_finished_status(text)
        or is_finished_status(_last_group(_OPENING_WORD.match(text)))
        or any(map(_ends_marked, _endings(text)))
    )
    return bool(has_mark) and not _is_qualified(text)


@lru_cache(maxsize=2048)
def _is_qualified(text: str) -> bool:
    """Whether a remark at either end says that work is left, as in "[x] Move the tables (3/10)"."""
    remarks = [_OPENING_WORD.match(text)]
    for ending in _endings(text):
        remarks += [_CLOSING_WORD.search(ending), _CLOSING_WORD.search(_before_the_mark(ending))]
    return any(is_unfinished(_last_group(remark)) for remark in remarks if remark and not _MEASURE.fullmatch(remark[0]))


def _ends_marked(ending: str) -> bool:
    if tick := _ENDS_TICKED.search(ending):
        return is_finished_status(tick[0]) and not _TICK_AS_OBJECT.search(ending, 0, tick.start())
    word = _CLOSING_WORD.search(ending)
    if not is_finished_status(_last_group(word)):
        word = _IN_CAPITALS.search(ending)
        if word and is_unfinished(f"{_last_group(_WORD_BEFORE.search(ending, 0, word.start()))} {word[1]}"):
            return False
    return bool(word and is_finished_status(_last_group(word)) and not _TICK_AS_OBJECT.search(ending, 0, word.start()))


def _before_the_mark(ending: str) -> str:
    mark = _ENDS_TICKED.search(ending) or _CLOSING_WORD.search(ending) or _IN_CAPITALS.search(ending)
    return ending[: mark.start()] if mark else ""


def _endings(text: str) -> set[str]:
    """Return the end of its first line, and of its last."""
    return {text.partition("\n")[0][-_LONGEST_ENDING:], text[-_LONGEST_ENDING:]}


def _last_group(match: re.Match[str] | None) -> str:
    return match[match.lastindex or 0] if match else ""
