"""Dates as people write them. A date with no zone is local; one that could be two days is not guessed."""

import re
import unicodedata
from datetime import datetime, timedelta, timezone
from typing import NamedTuple

from .patterns import lazy
from .text import plural
from .vocabulary import normalise

_MONTHS = (
    "jan|ene|янв", "feb|fev|фев", "mar|maer|мар", "apr|abr|avr|апр", "may|mai|мая|май", "jun|juin|июн",
    "jul|juil|июл", "aug|ago|aou|авг", "sep|set|сен", "oct|okt|out|окт", "nov|ноя", "dec|dic|dez|дек",
)  # fmt: skip
_ZONES = {
    "Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "ICT": 7,
    "WIB": 7, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "BRT": -3,
    "EDT": -4, "EST": -5, "CDT": -5, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8, "HST": -10,
}  # fmt: skip
_YEAR_FIRST = lazy(
    r"(?<!\d)(\d{4}) ?[-/.年년] ?(\d{1,2}) ?[-/.月월] ?(\d{1,2})(?!\d)|(?<!\d)(20\d\d)(\d\d)(\d\d)(?!\d)"
)
_YEAR_LAST = lazy(r"(?<![\d.])(\d{1,2})([-/.])(\d{1,2})\2(\d{4}|\d\d(?![:.]))(?!\d)")
_TIME = lazy(
    r"(上午|下午|午前|午後|오전|오후)? ?(?<![\d+])(\d{1,2})(?:[:时時点시h] ?(\d\d)(?::(\d\d)(?:[.,]\d+)?)?|"
    r"(?= ?[ap]\.?m\b))(?: ?([ap])\.?m\b\.?)?",
    re.IGNORECASE,
)
_COMPACT_TIME = lazy(r"[-_T](\d\d)[-.]?(\d\d)(?:[-.]?(\d\d))?(?![\d:])")
_OFFSET = lazy(r"(?:^ ?|(?:GMT|UTC) ?)([-+−])(\d{1,2})(?::?(\d\d))?(?![\d:])")


class Dated(NamedTuple):
    moment: datetime | None = None
    problem: str | None = None


def parse_date(text: str) -> Dated:
    """The date in `text`. Both fields are None when there is none."""
    text = unicodedata.normalize("NFKC", text[:120])
    try:
        found = _day(text)
        return Dated() if found is None else _moment(*found)
    except _Ambiguous as error:
        return Dated(problem=str(error))
    except (ValueError, OverflowError, OSError):
        return Dated(problem="is not a date that exists")


def age(moment: datetime, now: datetime) -> str:
    seconds = int((now - moment).total_seconds())
    for unit, size in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= size:
            return f"{plural(seconds // size, unit)} ago"
    return "just now"


def stamp(moment: datetime) -> str:
    """The templates' spelling, such as `2026-03-01 14:30 GMT+8`."""
    offset = moment.strftime("%z")
    return f"{moment:%Y-%m-%d %H:%M} GMT{offset[0]}{int(offset[1:3])}{'' if offset[3:5] == '00' else ':' + offset[3:5]}"


class _Ambiguous(Exception):
    pass


def _day(text: str) -> tuple[datetime, str] | None:
    """The day, and the text in which to look for the time."""
    if match := _YEAR_FIRST.search(text):
        year, month, day = (int(part) for part in match.groups() if part)
        return datetime(year, month, day), text[match.end() :]
    if match := _YEAR_LAST.search(text):
        first, second, year = int(match[1]), int(match[3]), int(match[4]) + (2000 if len(match[4]) == 2 else 0)
        if first != second and max(first, second) <= 12 and match[2] != ".":
            raise _Ambiguous("is ambiguous: the day or the month may come first")
        return datetime(year, *((first, second) if second > 12 else (second, first))), text[match.end() :]
    timeless = _TIME.sub(" ", text)
    names = [word for word in normalise(timeless).split() if len(word) > 2]
    months = [n for word in names for n, starts in enumerate(_MONTHS, 1) if word.startswith(tuple(starts.split("|")))]
    years, days = re.findall(r"\b(?:19|20)\d\d\b", timeless), re.findall(r"(?<![\d+:])\d{1,2}(?![\d:])", timeless)
    return (datetime(int(years[0]), months[-1], int(days[0])), text) if months and years and days else None


def _moment(day: datetime, rest: str) -> Dated:
    if match := _COMPACT_TIME.match(rest):
        if int(match[1]) < 24 and int(match[2]) < 60:
            day = day.replace(hour=int(match[1]), minute=int(match[2]), second=int(match[3] or 0))
        rest = rest[match.end() :]
    elif match := _TIME.search(rest):
        hour, half = int(match[2]), (match[1] or match[5] or "").lower()
        if half and hour <= 12:
            hour = hour % 12 + (12 if half in ("p", "下午", "午後", "오후") else 0)
        day, rest = day.replace(hour=hour, minute=int(match[3] or 0), second=int(match[4] or 0)), rest[match.end() :]
    names = re.findall(r"(?<![A-Za-z])[A-Z]{1,4}\b", rest)
    if offset := _OFFSET.search(rest):
        shift = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return Dated(day.replace(tzinfo=timezone(shift if offset[1] == "+" else -shift)))
    if zone := next((name for name in names if name in _ZONES), None):
        return Dated(day.replace(tzinfo=timezone(timedelta(hours=_ZONES[zone]))))
    shared = next((name for name in names if name in ("CST", "IST")), None)
    return Dated(day.astimezone(), shared and f"is ambiguous: several time zones are called {shared}")
