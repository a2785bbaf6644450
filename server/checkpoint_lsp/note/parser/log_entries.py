"""The entries of a running log, and any other part of a note that is about the past."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ...text.source import Source, Span
from ..language.dates import date_in_title, parse_date
from ..language.headings import role_of
from ..language.keywords import normalize_label
from ..language.phrases import mentions, month_names, phrases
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
    """A note's entries. A note that is no log has only parts that are about the past, or nothing."""

    newest: LogEntry | None = None
    older: tuple[LogEntry, ...] = ()
    """The newest first."""
    leads: bool = False
    """Whether the newest entry is more recent than the text that stands in no entry."""


class _PossibleEntry(NamedTuple):
    """A heading or a line that may open an entry."""

    entry: LogEntry
    number: int | None
    is_evident: bool
    """It opens with its date, or is called a session or an update. A date alone could be a deadline."""


def read_log(source: Source, outline: Outline) -> RunningLog:
    """Find the entries, by their headings or else by dated lines, and put them in order."""
    candidates, is_nested = _candidates_in_headings(source, outline)
    candidates = candidates or _candidates_in_lines(outline)
    past = list(_past_parts(source, outline))
    if not candidates:
        return RunningLog(older=_without_overlaps(past))
    entries = _newest_first(candidates, outline)
    if any(part.span.covers(entries[0].span.start) for part in past):
        return RunningLog(older=_without_overlaps([*entries, *past]))
    leads = not is_nested and _is_newest_text(entries, outline)
    newest, *older = _without_overlaps([*entries, *past, *(_opening_as_entry(entries, outline) if leads else ())])
    return RunningLog(newest, tuple(older), leads)


def _opening_as_entry(entries: list[LogEntry], outline: Outline) -> list[LogEntry]:
    """Return the text above the entries as the oldest entry, if both it and the newest one name a step."""
    opening = Span(outline.title.span.end + 1 if outline.title else 0, min(entry.span.start for entry in entries))
    if opening.start >= opening.end:
        return []
    _, *parts = outline.split([opening, entries[0].span])
    return [LogEntry("the opening", opening)] if all(map(names_a_step, parts)) else []


def _candidates_in_headings(source: Source, outline: Outline) -> tuple[list[_PossibleEntry], bool]:
    """Return the outermost siblings that form a log, and whether they stand under a heading other than the title."""
    siblings: dict[tuple[int, int], list[_PossibleEntry]] = {}
    around: list[OpenSection] = []
    for number, section in enumerate(outline.sections):
        del around[section.depth :]
        if candidate := _candidate_of(source, section, outline.sections[number + 1 : number + 6]):
            parents = [parent for parent in around if not outline.is_title(parent)]
            siblings.setdefault((section.depth, parents[-1].span.start if parents else -1), []).append(candidate)
        around.append(section)
    for (_, parent), candidates in sorted(siblings.items()):
        if _is_log(joined := _joined(candidates), outline):
            return joined, parent >= 0
    return [], False


def _joined(candidates: list[_PossibleEntry]) -> list[_PossibleEntry]:
    """Join sections such as "Changes (DATE)" and "Tests (DATE)" into one entry.

    It ends where its first label recurs.
    """
    joined = candidates[:1]
    for candidate in candidates[1:]:
        first = joined[-1]
        is_same_day = candidate.entry.time is not None and candidate.entry.time == first.entry.time
        is_same_session = is_same_day and candidate.number == first.number
        is_other_label = (
            normalize_label(candidate.entry.title).split()[:1] != normalize_label(first.entry.title).split()[:1]
        )
        is_its_date = first.entry.time is None and role_of(candidate.entry.title.partition(":")[0]) is Role.CREATED
        if is_its_date or (is_same_session and is_other_label and not _opens_with_date(candidate.entry.title)):
            entry = LogEntry(
                first.entry.title, Span(first.entry.span.start, candidate.entry.span.end), candidate.entry.time
            )
            joined[-1] = _PossibleEntry(entry, first.number, first.is_evident or candidate.is_evident)
        else:
            joined.append(candidate)
    return joined


def _candidate_of(source: Source, section: OpenSection, following: list[OpenSection]) -> _PossibleEntry | None:
    """Return the entry that a section may open. A heading such as "Summary: DATE" is a label with its value."""
    is_heading = source.text.startswith("#", section.span.start)
    if (section.inline and not is_heading) or section.role in STEP_ROLES or section.inside in STEP_ROLES:
        return None
    title = f"{section.label}: {section.items[0].text}" if section.inline and section.items else section.label
    time, number, is_evident = _read_title(title)
    if time is None and is_evident:
        time = _date_under(section, following)
    if time is None and number is None:
        return None
    return _PossibleEntry(LogEntry(title, section.span, time), number, is_evident)


def _date_under(entry: OpenSection, following: list[OpenSection]) -> datetime | None:
    """Return a date in a field right below the heading."""
    for section in following:
        if section.role is Role.CREATED and section.depth == entry.depth + 1 and entry.span.covers(section.span.start):
            return parse_date(section.items[0].text).time if section.items else None
    return None


@lru_cache(maxsize=1024)
def _read_title(title: str) -> tuple[datetime | None, int | None, bool]:
    """Return a title's date, its number as a session, and whether it evidently opens an entry."""
    if not any(character.isdigit() for character in title):
        return None, None, False
    time = date_in_title(title) if _YEAR.search(title) else None
    numbered = _NUMBERED.match(title)
    number = int(numbered[2]) if numbered and mentions(numbered[1], "entry") else None
    return time, number, mentions(title, "entry") or bool(time and _opens_with_date(title))


def _opens_with_date(title: str) -> bool:
    """Whether it starts with a number, a month, or an English weekday."""
    words = re.findall(r"[^\W_]+", title.lower())
    return words[0][0].isdigit() or words[0] in month_names() or _WEEKDAY.fullmatch(words[0]) is not None


def _is_log(candidates: list[_PossibleEntry], outline: Outline) -> bool:
    if len(candidates) == 1:
        entry = candidates[0].entry
        is_title = outline.title is not None and entry.span.start <= outline.title.span.start
        return candidates[0].is_evident and entry.time is not None and not is_title
    return any(candidate.is_evident for candidate in candidates) or _several_have_steps(candidates, outline)


def _candidates_in_lines(outline: Outline) -> list[_PossibleEntry]:
    """Return the dated lines that open entries in plain text. They are a log only if they say what comes next."""
    candidates = []
    for passage in outline.passages:
        if _LINE_WITH_DATE.match(passage.text) and not passage.code:
            title = passage.text[:40].strip("-=* ")
            time, number, is_evident = _read_title(title)
            if is_evident and (time or number is not None):
                candidates.append(
                    _PossibleEntry(LogEntry(title, Span(passage.offset, passage.offset), time), number, is_evident)
                )
    if len(candidates) < 2:
        return []
    last = candidates[-1].entry
    span = Span(last.span.start, outline.end_of_heading_around(last.span.start))
    candidates[-1] = candidates[-1]._replace(entry=last._replace(span=span))
    return candidates if _several_have_steps(candidates, outline) else []


def _several_have_steps(candidates: list[_PossibleEntry], outline: Outline) -> bool:
    _, *parts = outline.split([entry.span for entry in _extended(candidates, outline)])
    return sum(map(names_a_step, parts)) > 1


def _extended(candidates: list[_PossibleEntry], outline: Outline) -> list[LogEntry]:
    """Return the entries, each extended to the next.

    The last takes in its undated siblings only if the others had such.
    """
    entries = [candidate.entry for candidate in candidates]
    gaps = [Span(entry.span.end, following.span.start) for entry, following in pairwise(entries)]
    is_flat = bool(gaps) and all(any(gap.covers(each.span.start) for each in outline.sections) for gap in gaps[:3])
    last = entries[-1].span
    ends = [gap.end for gap in gaps] + [outline.end_of_heading_around(last.start) if is_flat else last.end]
    return [entry._replace(span=Span(entry.span.start, end)) for entry, end in zip(entries, ends, strict=True)]


def _newest_first(candidates: list[_PossibleEntry], outline: Outline) -> list[LogEntry]:
    """Sort by date, or else by number. Of equals, the one nearer to the end at which the log grows is newer."""
    by_date = sum(candidate.entry.time is not None for candidate in candidates) >= sum(
        candidate.number is not None for candidate in candidates
    )
    keys = [(_seconds(candidate.entry) if by_date else 0, candidate.number or 0) for candidate in candidates]
    falls = sum(later < earlier for earlier, later in pairwise(keys))
    rises = sum(later > earlier for earlier, later in pairwise(keys))
    direction = -1 if falls > rises else 1
    entries = _extended(candidates, outline)
    order = sorted(range(len(candidates)), key=lambda number: (keys[number], direction * number), reverse=True)
    return [entries[number] for number in order]


def _seconds(entry: LogEntry) -> float:
    return entry.time.timestamp() if entry.time else 0


def _is_newest_text(entries: list[LogEntry], outline: Outline) -> bool:
    """Whether the newest entry is more recent than the text outside the entries.

    Steps outside the entries are newer if they stand at the end at which the log grows.
    """
    newest = entries[0]
    rest = outline.split([entry.span for entry in entries])[0]
    stated = [parse_date(item.text).time for item in rest.fields(Role.CREATED)]
    stated.append(date_in_title(rest.title.text) if rest.title else None)
    if newest.time and any(time and time.date() > newest.time.date() for time in stated):
        return False
    places = [section.span.start for section in rest.sections if section.role in STEP_ROLES]
    if newest.span.start < entries[-1].span.start:
        return not any(place < newest.span.start for place in places)
    return not any(place > newest.span.start for place in places)


def _past_parts(source: Source, outline: Outline) -> Iterator[LogEntry]:
    """Yield sections such as "Previous session", and finished work that is folded away."""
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


def _without_overlaps(entries: list[LogEntry]) -> tuple[LogEntry, ...]:
    """Return the entries without any that overlaps one that starts before it. The first always stays."""
    kept, end = set(entries[:1]), 0
    for entry in sorted(entries, key=lambda entry: entry.span.start):
        first = entries[0].span
        if entry.span.start >= end and (entry.span.end <= first.start or entry.span.start >= first.end):
            kept.add(entry)
            end = entry.span.end
    return tuple(entry for entry in dict.fromkeys(entries) if entry in kept)
