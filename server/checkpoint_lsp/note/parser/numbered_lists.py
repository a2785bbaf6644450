"""A numbered list within a text that is given to a save."""

import re
from typing import NamedTuple

from ...text.lazy_regex import lazy_pattern

_ON_OWN_LINE = lazy_pattern(r"(?m)^[ \t]*(\d{1,3})[.)][ \t]+(?=\S)")
_WITHIN_LINE = lazy_pattern(r"(?:^|(?<=\s))(\d{1,3})[.)] +(?=\S)")
_SURE_COUNT = 3


class NumberedList(NamedTuple):
    lead: str
    """What stands before the first item. It is the whole text if there is no list."""
    items: tuple[str, ...] = ()
    """Without their numbers."""

    @property
    def texts(self) -> list[str]:
        """The lead and the items, as the parser gives them back."""
        return [*filter(None, [self.lead]), *self.items]


def numbered_list(text: str) -> NumberedList:
    """Split a text at the numbers that open its lines, if they count up from 1 or there are several in a row."""
    markers = list(_ON_OWN_LINE.finditer(text))
    if not _counts_up(markers) or (len(markers) == 1 and markers[0][1] != "1"):
        return NumberedList(text)
    if len(markers) == 1 and markers[0].start() == 0:
        markers = _in_one_line(text) or markers
    ends = [*(marker.start() for marker in markers[1:]), len(text)]
    items = (
        re.sub(r"\s*\n\s*", "\n", text[marker.end() : end].strip()) for marker, end in zip(markers, ends, strict=True)
    )
    return NumberedList(text[: markers[0].start()].strip(), tuple(items))


def as_items(texts: tuple[str, ...]) -> list[str]:
    """Return the texts without blank ones, with each that is nothing but a numbered list replaced by its items.

    Texts that are numbered one by one, as "1. A" and "2. B", lose their numbers too.
    """
    texts = tuple(filter(None, map(str.strip, texts)))
    markers = [marker for text in texts if (marker := _ON_OWN_LINE.match(text)) and not numbered_list(text).items[1:]]
    if len(markers) == len(texts) > 1 and _counts_up(markers):
        return [text[marker.end() :] for text, marker in zip(texts, markers, strict=True)]
    lists = map(numbered_list, texts)
    return [item for text, found in zip(texts, lists, strict=True) for item in ([text] if found.lead else found.items)]


def _in_one_line(text: str) -> list[re.Match[str]]:
    """Return the markers of "1. A; 2. B". A lone "2." after a word may only end a sentence."""
    markers = list(_WITHIN_LINE.finditer(text))
    are_apart = all(")" in each[0] or text[: each.start()].rstrip().endswith(tuple(".;,")) for each in markers[1:])
    return markers if _counts_up(markers) and (are_apart or len(markers) >= _SURE_COUNT) else []


def _counts_up(markers: list[re.Match[str]]) -> bool:
    numbers = [int(marker[1]) for marker in markers]
    return bool(numbers) and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
