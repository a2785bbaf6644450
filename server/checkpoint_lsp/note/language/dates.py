"""Dates as people write them. A date with no zone is local; one that could be two days is not guessed."""

import re
import unicodedata
from datetime import datetime, timedelta, timezone
from functools import cache
from typing import NamedTuple

from ...text import resources
from .keywords import normalize_words

_ZONES = {
    "Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "ICT": 7,
    "WIB": 7, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "BRT": -3,
    "EDT": -4, "EST": -5, "CDT": -5, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8, "HST": -10,
}  # fmt: skip
_SHARED_ZONE_NAMES = ("CST", "IST")
_AFTERNOON = ("p", "下午", "午後", "오후")

_YEAR_FIRST = re.compile(
    r"(?<!\d)(\d{4}) ?[-/.年년] ?(\d{1,2}) ?[-/.月월] ?(\d{1,2})(?!\d)|(?<!\d)(20\d\d)(\d\d)(\d\d)(?!\d)"
)
_YEAR_LAST = re.compile(r"(?<![\d.])(\d{1,2})([-/.])(\d{1,2})\2(\d{4}|\d\d(?![:.]))(?!\d)")
_DAY = r"(?<![\d+:])(?<!\d\.)(?P<day>\d{1,2})(?![\d:])(?:st|nd|rd|th|er|o|°|-го)?(?: ?[-–] ?\d{1,2}(?!\d))?"
_MONTH = r"(?<![^\W\d])(?P<month>[^\W\d_]{3,})"
_YEAR = r"(?<!\d)(?P<year>(?:19|20)\d\d)(?!\d)"
_GAP = r"[\s,./*_-]{0,4}(?:(?:of|de|del|at) +)?"
_CLOCK_ZONE = r"(?:(?:[A-Z]{2,5}|[-+]\d{2,4}) +)?"  # `date` prints the time and the zone before the year
_WORDED = (_DAY + _GAP + _MONTH + _GAP + _CLOCK_ZONE + _YEAR, _YEAR + _GAP + _MONTH + _GAP + _DAY)
_WORDED_IN_ENGLISH = _MONTH + _GAP + _DAY + _GAP + _CLOCK_ZONE + _YEAR
_TIME = re.compile(
    r"(上午|下午|午前|午後|오전|오후)? ?(?<![\d+])(\d{1,2})(?:[:时時点시h] ?(\d\d)(?::(\d\d)(?:[.,]\d+)?)?|"
    r"(?= ?[ap]\.?m\b))(?: ?([ap])\.?m\b\.?)?",
    re.IGNORECASE,
)
_COMPACT_TIME = re.compile(r"[-_T](\d\d)[-.]?(\d\d)(?:[-.]?(\d\d))?(?![\d:])")
_OFFSET = re.compile(r"(?:^ ?|(?:GMT|UTC) ?)([-+−])(\d{1,2})(?::?(\d\d))?(?![\d:])")
_VERSION = re.compile(r"(?i)(?:\bv|\bversion )\d{1,2}\.[\d.]+|(?<![\d.])(?:\d\.\d\d?|\d\d\.\d)\.\d\d(?!\d)")


class ParsedDate(NamedTuple):
    """A date, or why it cannot be used, or a date with a warning."""

    time: datetime | None = None
    problem: str | None = None


class _Ambiguous(Exception):
    pass


def parse_date(text: str) -> ParsedDate:
    """Return the date in a field that is meant to hold one. Both fields are None when there is none."""
    text = unicodedata.normalize("NFKC", text[:120])
    try:
        found = _day(text)
        if found is None:
            return ParsedDate()
        time, rest = _with_time(*found)
        return _with_zone(time, rest)
    except _Ambiguous:
        return ParsedDate(problem="is ambiguous: the day or the month may come first")
    except (ValueError, OverflowError, OSError):
        return ParsedDate(problem="is not a date that exists")


def date_in_title(title: str) -> datetime | None:
    """Return the date in a title, if any. What could be a version number is taken for one."""
    return parse_date(_VERSION.sub(" ", title[:120])).time


def _day(text: str) -> tuple[datetime, str] | None:
    """Return the day, and the text in which to search for the time."""
    if match := _YEAR_FIRST.search(text):
        year, month, day = (int(part) for part in match.groups() if part)
        return datetime(year, month, day), text[match.end() :]
    if match := _YEAR_LAST.search(text):
        return _year_last(match), text[match.end() :]
    worded = _worded_day(_TIME.sub(" ", text))
    return (worded, text) if worded else None


def _year_last(match: re.Match[str]) -> datetime:
    first, separator, second, year = int(match[1]), match[2], int(match[3]), int(match[4])
    if len(match[4]) == 2:
        year += 2000
    if first != second and max(first, second) <= 12 and separator != ".":
        raise _Ambiguous
    return datetime(year, first, second) if second > 12 else datetime(year, second, first)


def _worded_day(text: str) -> datetime | None:
    """Return the date of a month's name or its usual short form, with the day and the year right beside it."""
    english, every = _months()
    for pattern, months in ((_WORDED_IN_ENGLISH, english), *((pattern, every) for pattern in _WORDED)):
        for match in re.finditer(pattern, text):
            if month := months.get(normalize_words(match["month"])):
                return datetime(int(match["year"]), month, int(match["day"]))
    return None


@cache
def _months() -> tuple[dict[str, int], dict[str, int]]:
    """Return each month's number by its names: in English, and in every language."""
    by_language = {
        language: {normalize_words(name): number for number, names in enumerate(months, 1) for name in names.split()}
        for language, months in resources.load("months")["names"].items()
    }
    return by_language["en"], {name: number for months in by_language.values() for name, number in months.items()}


def _with_time(day: datetime, text: str) -> tuple[datetime, str]:
    """Return the day with its time, and the text in which to search for the zone."""
    if match := _COMPACT_TIME.match(text):
        hour, minute, second = int(match[1]), int(match[2]), int(match[3] or 0)
        if hour < 24 and minute < 60:
            day = day.replace(hour=hour, minute=minute, second=second)
        return day, text[match.end() :]
    if match := _TIME.search(text):
        hour, half = int(match[2]), (match[1] or match[5] or "").lower()
        if half and hour <= 12:
            hour = hour % 12 + (12 if half in _AFTERNOON else 0)
        return day.replace(hour=hour, minute=int(match[3] or 0), second=int(match[4] or 0)), text[match.end() :]
    return day, text


def _with_zone(time: datetime, text: str) -> ParsedDate:
    if offset := _OFFSET.search(text):
        shift = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return ParsedDate(time.replace(tzinfo=timezone(shift if offset[1] == "+" else -shift)))
    names = re.findall(r"(?<![A-Za-z])[A-Z]{1,4}\b", text)
    for name in names:
        if name in _ZONES:
            return ParsedDate(time.replace(tzinfo=timezone(timedelta(hours=_ZONES[name]))))
    for name in names:
        if name in _SHARED_ZONE_NAMES:
            return ParsedDate(time.astimezone(), f"is ambiguous: several time zones are called {name}")
    return ParsedDate(time.astimezone())
