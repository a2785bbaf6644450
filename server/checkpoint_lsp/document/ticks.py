"""The ways in which people mark a step or a phase as finished."""

import re
from functools import lru_cache

from .lazy import lazy_pattern
from .model import Item
from .roles import Role
from .vocabulary import core, normalise, phrases, role_of

_TICKS = "✅✔✓☑"
_OPENS_TICKED = lazy_pattern(
    rf"[*_\s]*(?:\d+[.)]\s*)?[*_]*(?:[{_TICKS}]|~~|<(?:s|del)>|\[[xX{_TICKS}]\]|:white_check_mark:)"
)
_ENDS_TICKED = lazy_pattern(rf"[{_TICKS}]\ufe0f?[*_.\s]*(?:[(（][^()（）]*[)）][*_.\s]*)?$")
_TICK_AS_OBJECT = lazy_pattern(r"(?i)\b(?:shows?|prints?|returns?|displays?|gets?|is|are|be|to|as|with|an?|the|all) *$")
_OPENING_WORD = lazy_pattern(
    r"\W*?(?:\*\*([^*]{2,20})\*\*|[(\[【（]([^)\]】）]{2,20})[)\]】）]|([^:：—–]{2,20}?) ?(?:[:：—–]|- ))"
)
_CLOSING_WORD = lazy_pattern(
    rf"(?:[(\[【（]([^(\[【（]{{2,40}})[)\]】）]"
    rf"|(?:[—–→:：{_TICKS}]| --?>? )([^—–→:：{_TICKS}]{{2,40}})|\s\**([A-Z]{{4,9}}))[*_.。!\s]*$"
)
_AFTER_THE_WORD = lazy_pattern(r"[(（,，.;:—–]| - | (?:in|on|by|at) ")
_LONGEST_ENDING = 80


def is_ticked(item: Item) -> bool:
    """A box decides, if there is one. In a table, so does a cell that holds a status."""
    if item.checked is not None:
        return item.checked
    if any(value != item.text and is_finished_status(value) for _, value in item.cells):
        return True
    return _is_marked(item.text)


def is_struck_out(label: str) -> bool:
    """Whether a section's own label says that it is over. A tick before it is only an ornament."""
    return _is_marked(label.lstrip(f"{_TICKS}\ufe0f "))


def is_finished_status(status: str) -> bool:
    opening = _AFTER_THE_WORD.split(status.strip("*_ "), maxsplit=1)[0]
    words = normalise(opening)
    return words in phrases("finished") if words else any(tick in opening for tick in _TICKS)


def is_open_status(status: str) -> bool:
    return normalise(_AFTER_THE_WORD.split(status, maxsplit=1)[0]) in phrases("unfinished")


def states_finished(item: Item) -> bool:
    """Whether it is a line such as "Status: complete"."""
    label, *value = re.split("[:：]", item.text[:_LONGEST_ENDING], maxsplit=1)
    return bool(value) and role_of(label) is Role.STATUS and is_finished_status(value[0])


@lru_cache(maxsize=2048)
def _is_marked(text: str) -> bool:
    if _OPENS_TICKED.match(text) or core(text) in phrases("finished"):
        return True
    opening = _OPENING_WORD.match(text)
    if opening and normalise(opening[opening.lastindex or 0]) in phrases("finished"):
        return True
    return _ends_marked(text.partition("\n")[0][-_LONGEST_ENDING:]) or _ends_marked(text[-_LONGEST_ENDING:])


def _ends_marked(ending: str) -> bool:
    if tick := _ENDS_TICKED.search(ending):
        return not _TICK_AS_OBJECT.search(ending, 0, tick.start())
    word = _CLOSING_WORD.search(ending)
    if word is None or _TICK_AS_OBJECT.search(ending, 0, word.start()):
        return False
    return is_finished_status(word[word.lastindex or 0])
