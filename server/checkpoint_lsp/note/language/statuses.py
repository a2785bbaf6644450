"""Reading a status such as "done", "in progress" or "80% complete". In doubt, the work is not finished."""

import re
from functools import cache, lru_cache

from ...text.lazy_regex import lazy_pattern
from .keywords import keywords_in, normalize_words
from .phrases import mentions, month_names, phrases

TICKS = "✅✔✓☑"
OPEN_MARKS = "❌✗✘⬜☐⏳🚧🔄🟡"

_OPEN_SIGNS = lazy_pattern(f"[{OPEN_MARKS}]")
_REMARK_START = lazy_pattern(r"[(（,，.;:—–]| - | (?:in|on|by|at) ")
_SHARE = lazy_pattern(
    r"(?<![\w.])(?P<percent>\d{1,3}(?:[.,]\d+)?) ?[%％]|(?<=[^\x00-\x7f])(?P<glued>\d{1,2}) ?[%％]|"
    r"(?<![\d/.#])(?P<part>\d{1,4})(?: ?/ ?| (?:out )?of )(?P<whole>\d{1,4})(?![\d/])"
)
_WHEN_AND_WHERE = (
    r"(?i)(?:\b(?:in|on|at|by|see|via|as of|commits?|pr|pull request)\W{{1,3}}){{0,2}}"
    r"(?:\d{{4}}[-/.年]\d\d?[-/.月]\d\d?日?T?|\d\d?[/.]\d\d?[/.]\d{{2,4}}|\d\d?:\d\d(?::\d\d)?(?: ?[ap]m| ?utc|z)?|"
    r"(?:\b\d\d?\.? )?\b(?:{months})\b\.?(?: \d\d?(?:st|nd|rd|th)?\b)?,?(?: \d{{4}})?|\b(?:today|yesterday)\b|"
    r"\b(?=[a-f]*\d)[0-9a-f]{{7,40}}\b|(?:[#!]|\bpr ?)\d+|\bv\d+(?:\.\d+)+|@[\w-]+|https?://\S+)"
)
"""A date, a commit, a pull request, a release or a person. These record the finish, and do not limit it."""
_LONGEST = 300


@lru_cache(maxsize=2048)
def is_finished_status(status: str) -> bool:
    """Whether it says "done", or shows a tick, and says nothing else but when and in which commit."""
    if len(status) > _LONGEST:
        return False
    has_tick = any(tick in status for tick in TICKS)
    if not (has_tick or keywords_in("sections", "finished").occur_at_start_of(normalize_words(status))):
        return False
    if "?" in status or "？" in status or _OPEN_SIGNS.search(status) or _has_partial_share(status):
        return False
    rest = (
        status
        if normalize_words(status) in phrases("finished") and not _has_digit(status)
        else _without_records(status)
    )
    parts = map(normalize_words, re.split(r"[,&+/(（)）—–]| - | and ", rest))
    return not _has_digit(rest) and all(part in phrases("finished") for part in parts if part)


def is_open_status(status: str) -> bool:
    """Whether it is "pending" or the like, or says "done" with a qualification."""
    return is_unfinished(status) or (has_finished_word(status) and not is_finished_status(status))


def is_unfinished(status: str) -> bool:
    """Whether it says outright that work is left: "pending", "40%", "mostly done" or "done, but not in prod"."""
    opening = _REMARK_START.split(status.strip("*_ "), maxsplit=1)[0]
    is_ticket = re.search(r"[A-Z]-\d", opening)  # as TODO-16 is
    if (normalize_words(opening) in phrases("unfinished") and not is_ticket) or _OPEN_SIGNS.match(status.lstrip("*_ ")):
        return True
    if has_finished_word(status):
        return _has_partial_share(status) or mentions(status, "not_yet")
    return _has_partial_share(status) and not normalize_words(_SHARE.sub("", status))


def has_finished_word(text: str) -> bool:
    """Whether the text holds a word such as "done"."""
    return keywords_in("sections", "finished").occur_in(normalize_words(text[:_LONGEST]))


def is_over(label: str) -> bool:
    """Whether a label is that of finished or earlier work, as "Done last week" is and "Half done" is not."""
    return mentions(label, "over") and not (mentions(label, "not_yet") or _has_partial_share(label))


def _has_partial_share(text: str) -> bool:
    """Whether it holds a percentage under 100, or a count such as 3/10."""
    for share in _SHARE.finditer(text):
        percent = share["percent"] or share["glued"]
        if float(percent.replace(",", ".")) < 100 if percent else int(share["part"]) < int(share["whole"]):
            return True
    return False


def _without_records(status: str) -> str:
    return _SHARE.sub(" ", _records().sub(" ", status))


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


@cache
def _records() -> re.Pattern[str]:
    return re.compile(_WHEN_AND_WHERE.format(months="|".join(sorted(month_names(), key=len, reverse=True))))
