"""Tests of a value: whether it is random, a word, hexadecimal or code."""

import re
from functools import cache
from itertools import pairwise

from ..lazy_regex import lazy_pattern

QUOTED = r"""(?<=")(?:\\.|[^"\\\r\n]){1,300}?(?=\\?")|(?<=')[^'\r\n]{1,300}+(?=')"""
SHELL_WORD = rf"""["']?({QUOTED}|(?<!["'])(?:\\\S|[^\s"'`;|&\\])++)"""
"""Patterns for the text between quotes, and for one word of a command line, whose group is without its quotes."""

_COMMON_PAIRS = (
    "a:bcdfgiklmnprstuvwxy b:aeilorsuy c:acehiklorstuy d:abdeilorsuy e:abcdefglmnpqrstvwxy f:aefilortuy g:aeghilnorsu "
    "h:aeiortu i:abcdefgklmnoprstvxz j:aeosu k:eis l:adeilostuy m:abeimopsu n:acdefgiklnostuvy o:abcdfgiklmnoprstuvwx "
    "p:aehiloprstuy q:u r:acdegiklmnorstuvy s:acehikloprstuy t:acehiloprstuy u:abcdegilmnprst v:aeio w:aehio x:pt "
    "y:elnops z:aeh"
)
"""Each letter with those that often follow it in words and names. Four in ten random pairs are among them."""
_MOST_ORDERLY = 0.52
_HEX = lazy_pattern(
    r"(?i)(?:0x)?(?=[a-f-]*\d)(?=[\d-]*[a-f])(?:[0-9a-f]{16,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
)
_CODE = lazy_pattern(
    r"[&*!]?[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*(?:[(\[][\w\"'.$@)\]].*|[(\[]|<\w+[>,]\W*)|"
    r"[a-z_$][A-Za-z_$]*(?:(?:\??\.|::|->)[A-Za-z_$][A-Za-z_$]+)+!?|[A-Z][A-Z\d]*(?:_[A-Z\d]+)+|"
    r"(?:\.{1,2}|~)?/[a-z.][\w.-]*(?:/[\w.-]*)*|[\w./-]+\.(?:[a-z]{1,5})(?::[\d-]+)?|\w+://.*|\d{4}-\d\d-\d\d.*"
)


def looks_random(text: str) -> bool:
    """Whether few of its neighbouring characters go together as those of words, names and numbers do."""
    parts = re.findall("[A-Za-z0-9]+", text)
    scores = [score for part in parts for pair in pairwise(part) if (score := _order_of(*pair)) is not None]
    return len(scores) >= 6 and sum(scores) < _MOST_ORDERLY * len(scores)


def is_word(text: str) -> bool:
    """Whether it is letters in one case, or with a capital first, of which two in three pairs are common ones."""
    if not (text.isalpha() and len(text) > 2 and (text.isupper() or text[1:].islower())):
        return False
    return 3 * sum(bool(_order_of(*pair)) for pair in pairwise(text)) >= 2 * (len(text) - 1)


def is_hexadecimal(value: str) -> bool:
    """Whether it is 16 or more hexadecimal digits, or a UUID."""
    return _HEX.fullmatch(value) is not None


def is_code(value: str) -> bool:
    """Whether it is a call, an attribute, a constant's name, a path, an address or a date."""
    return _CODE.fullmatch(value) is not None and not (len(value) >= 20 and looks_random(value))


def _order_of(first: str, second: str) -> bool | None:
    """Whether two characters go together. None for two digits, which say little either way."""
    if first.isdigit() or second.isdigit():
        return None if first.isdigit() and second.isdigit() else False
    return not (first.islower() and second.isupper()) and (first + second).lower() in _common_pairs()


@cache
def _common_pairs() -> frozenset[str]:
    return frozenset(entry[0] + second for entry in _COMMON_PAIRS.split() for second in entry[2:])
