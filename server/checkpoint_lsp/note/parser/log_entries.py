"""The entries of a running log, and whatever else in a note is of the past."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ...text.source import Source, Span
from ..language.dates import date_in_title, parse_date
from ..language.headings import mentions, month_names, normalize_label, phrases, role_of
from ..language.statuses import is_over
from ..model import LogEntry
from ..roles import STEP_ROLES, Role
from .outline import OpenSection, Outline
from .steps import names_a_step

_YEAR = re.compile(r"(?:19|20)\d\d")
_WEEKDAY = re.compile(r"\w+day|mon|tue|wed|thu|fri|sat|sun")
_NUMBERED = re.compile(r"\W*([^\W\d]+)[ #]*(\d{1,4})(?![\d/-]|\.\d)")
_LINE_WITH_DATE = re.compile(r"[-=*\[ ]{0,12}(?:[^\W\d]+ \d{1,4}\b|20\d\d\D\d)")
_FOLD = re.compile(r"(?is)<details\b[^>]{0,40}>\s*<summary>(.{1,200}?)</summary>")


class RunningLog(NamedTuple):
    newest: LogEntry | None = None
    older: tuple[LogEntry, ...] = ()
    """The newest first."""
    leads: bool = False
    """Whether the newest entry is more recent than the text that stands in no entry."""


class _Mark(NamedTuple):
    """What may open an entry."""

    entry: LogEntry
    number: int | None
    is_evident: bool
    """It opens with its date, or is called a session or an update. A date alone could be a deadline."""


def read_log(source: Source, outline: Outline) -> RunningLog:
    marks, is_nested = _marks_in_headings(source, outline)
    marks = marks or _marks_in_lines(outline)
    past = list(_past_parts(source, outline))
    if not marks:
        return RunningLog(older=_apart(past))
    entries = _newest_first(marks, outline)
    if any(part.span.covers(entries[0].span.start) for part in past):
        return RunningLog(older=_apart([*entries, *past]))
    leads = not is_nested and _leads(entries, outline)
    newest, *older = _apart([*entries, *past, *(_overtaken_opening(entries, outline) if leads else ())])
    return RunningLog(newest, tuple(older), leads)


def _overtaken_opening(entries: list[LogEntry], outline: Outline) -> list[LogEntry]:
    """A hand-off to which entries with new steps were added is itself the oldest entry."""
    opening = Span(outline.title.span.end + 1 if outline.title else 0, min(entry.span.start for entry in entries))
    if opening.start >= opening.end:
        return []
    _, *parts = outline.split([opening, entries[0].span])
    return [LogEntry("the opening", opening)] if all(map(names_a_step, parts)) else []


def _marks_in_headings(source: Source, outline: Outline) -> tuple[list[_Mark], bool]:
    """The outermost siblings that form a log, and whether they stand under a heading other than the title."""
    families: dict[tuple[int, int], list[_Mark]] = {}
    around: list[OpenSection] = []
    for number, section in enumerate(outline.sections):
        del around[section.depth :]
        if mark := _mark_of(source, section, outline.sections[number + 1 : number + 6]):
            parents = [parent for parent in around if not outline.is_title(parent)]
            families.setdefault((section.depth, parents[-1].span.start if parents else -1), []).append(mark)
        around.append(section)
    for (_, parent), marks in sorted(families.items()):
        if _is_log(joined := _joined(marks), outline):
            return joined, parent >= 0
    return [], False


def _joined(marks: list[_Mark]) -> list[_Mark]:
    """Sections such as "Changes (DATE)" and "Tests (DATE)" are one entry, which ends where its first label recurs."""
    joined = marks[:1]
    for mark in marks[1:]:
        first = joined[-1]
        is_same_day = mark.entry.moment is not None and mark.entry.moment == first.entry.moment
        is_same_session = is_same_day and mark.number == first.number
        is_other_label = normalize_label(mark.entry.title).split()[:1] != normalize_label(first.entry.title).split()[:1]
        is_its_date = first.entry.moment is None and role_of(mark.entry.title.partition(":")[0]) is Role.CREATED
        if is_its_date or (is_same_session and is_other_label and not _opens_with_date(mark.entry.title)):
            entry = LogEntry(first.entry.title, Span(first.entry.span.start, mark.entry.span.end), mark.entry.moment)
            joined[-1] = _Mark(entry, first.number, first.is_evident or mark.is_evident)
        else:
            joined.append(mark)
    return joined


def _mark_of(source: Source, section: OpenSection, following: list[OpenSection]) -> _Mark | None:
    """A heading such as "Summary: DATE" is a label with its value."""
    is_heading = source.text.startswith("#", section.span.start)
    if (section.inline and not is_heading) or section.role in STEP_ROLES or section.inside in STEP_ROLES:
        return None
    title = f"{section.label}: {section.items[0].text}" if section.inline and section.items else section.label
    moment, number, is_evident = _read_title(title)
    if moment is None and is_evident:
        moment = _date_under(section, following)
    if moment is None and number is None:
        return None
    return _Mark(LogEntry(title, section.span, moment), number, is_evident)


def _date_under(entry: OpenSection, following: list[OpenSection]) -> datetime | None:
    """A date in a field right below the heading."""
    for section in following:
        if section.role is Role.CREATED and section.depth == entry.depth + 1 and entry.span.covers(section.span.start):
            return parse_date(section.items[0].text).moment if section.items else None
    return None


@lru_cache(maxsize=1024)
def _read_title(title: str) -> tuple[datetime | None, int | None, bool]:
    """Its date, its number as a session, and whether it evidently opens an entry."""
    if not any(character.isdigit() for character in title):
        return None, None, False
    moment = date_in_title(title) if _YEAR.search(title) else None
    numbered = _NUMBERED.match(title)
    number = int(numbered[2]) if numbered and mentions(numbered[1], "entry") else None
    return moment, number, mentions(title, "entry") or bool(moment and _opens_with_date(title))


def _opens_with_date(title: str) -> bool:
    """With a number, a month, or an English weekday."""
    words = re.findall(r"[^\W_]+", title.lower())
    return words[0][0].isdigit() or words[0] in month_names() or _WEEKDAY.fullmatch(words[0]) is not None


def _is_log(marks: list[_Mark], outline: Outline) -> bool:
    if len(marks) == 1:
        entry = marks[0].entry
        is_title = outline.title is not None and entry.span.start <= outline.title.span.start
        return marks[0].is_evident and entry.moment is not None and not is_title
    return any(mark.is_evident for mark in marks) or _several_have_steps(marks, outline)


def _marks_in_lines(outline: Outline) -> list[_Mark]:
    """Plain text has no headings. A list of dated lines is a log only if they say what comes next."""
    marks = []
    for passage in outline.passages:
        if _LINE_WITH_DATE.match(passage.text) and not passage.code:
            title = passage.text[:40].strip("-=* ")
            moment, number, is_evident = _read_title(title)
            if is_evident and (moment or number is not None):
                marks.append(_Mark(LogEntry(title, Span(passage.offset, passage.offset), moment), number, is_evident))
    if len(marks) < 2:
        return []
    last = marks[-1].entry
    span = Span(last.span.start, outline.end_of_heading_around(last.span.start))
    marks[-1] = marks[-1]._replace(entry=last._replace(span=span))
    return marks if _several_have_steps(marks, outline) else []


def _several_have_steps(marks: list[_Mark], outline: Outline) -> bool:
    _, *parts = outline.split([entry.span for entry in _stretched(marks, outline)])
    return sum(map(names_a_step, parts)) > 1


def _stretched(marks: list[_Mark], outline: Outline) -> list[LogEntry]:
    """An entry runs up to the next. The last takes in its undated siblings only if the others had such."""
    entries = [mark.entry for mark in marks]
    gaps = [Span(entry.span.end, following.span.start) for entry, following in pairwise(entries)]
    is_flat = bool(gaps) and all(any(gap.covers(each.span.start) for each in outline.sections) for gap in gaps[:3])
    last = entries[-1].span
    ends = [gap.end for gap in gaps] + [outline.end_of_heading_around(last.start) if is_flat else last.end]
    return [entry._replace(span=Span(entry.span.start, end)) for entry, end in zip(entries, ends, strict=True)]


def _newest_first(marks: list[_Mark], outline: Outline) -> list[LogEntry]:
    """By date, or else by number. Of equals, the one nearer to the end at which the log grows."""
    by_date = sum(mark.entry.moment is not None for mark in marks) >= sum(mark.number is not None for mark in marks)
    keys = [(_seconds(mark.entry) if by_date else 0, mark.number or 0) for mark in marks]
    falls = sum(later < earlier for earlier, later in pairwise(keys))
    rises = sum(later > earlier for earlier, later in pairwise(keys))
    direction = -1 if falls > rises else 1
    entries = _stretched(marks, outline)
    order = sorted(range(len(marks)), key=lambda number: (keys[number], direction * number), reverse=True)
    return [entries[number] for number in order]


def _seconds(entry: LogEntry) -> float:
    return entry.moment.timestamp() if entry.moment else 0


def _leads(entries: list[LogEntry], outline: Outline) -> bool:
    """Steps outside the entries are newer if they stand at the end at which the log grows."""
    newest = entries[0]
    rest = outline.split([entry.span for entry in entries])[0]
    stated = [parse_date(item.text).moment for item in rest.fields(Role.CREATED)]
    stated.append(date_in_title(rest.title.text) if rest.title else None)
    if newest.moment and any(moment and moment.date() > newest.moment.date() for moment in stated):
        return False
    places = [section.span.start for section in rest.sections if section.role in STEP_ROLES]
    if newest.span.start < entries[-1].span.start:
        return not any(place < newest.span.start for place in places)
    return not any(place > newest.span.start for place in places)


def _past_parts(source: Source, outline: Outline) -> Iterator[LogEntry]:
    """Sections such as "Previous session", and finished work that is folded away."""
    for section in outline.sections:
        is_past = mentions(section.label, "past") or normalize_label(section.label) in phrases("archives")
        if is_past and section.role not in STEP_ROLES and not outline.is_title(section):
            yield LogEntry(section.label, section.span)
    for fold in _FOLD.finditer(source.text):
        end = source.text.find("</details>", fold.end())
        if end < 0:
            return
        if is_over(fold[1]):
            yield LogEntry(fold[1], Span(fold.start(), end + len("</details>")))


def _apart(entries: list[LogEntry]) -> tuple[LogEntry, ...]:
    """Without any that overlaps one that starts before it. The first always stays."""
    kept, end = set(entries[:1]), 0
    for entry in sorted(entries, key=lambda entry: entry.span.start):
        first = entries[0].span
        if entry.span.start >= end and (entry.span.end <= first.start or entry.span.start >= first.end):
            kept.add(entry)
            end = entry.span.end
    return tuple(entry for entry in dict.fromkeys(entries) if entry in kept)
