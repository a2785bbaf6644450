"""What a note's author warns of: prohibitions, constraints and blockers, wherever in the note they stand."""

from collections import Counter
from collections.abc import Iterable
from enum import IntEnum, auto

from ..note.language.done_markers import is_ticked
from ..note.language.phrases import mentions, opens_with_warning, warns
from ..note.lines import LineKind, NoteLine
from ..note.model import Checkpoint, ItemKind, Section
from ..note.roles import Role
from ..text.lazy_regex import lazy_pattern
from ..text.source import Span

_CLAUSE_END = lazy_pattern(r"[.!;:,—–][*_]*\s+|\s-\s|[。！；：，]|\n")
_LONGEST_SEARCHED = 4000
_LONGEST_HEADING = 6
"""In words. A longer label is a sentence, in which a word such as "critical" says nothing of what follows."""


class _Rank(IntEnum):
    """Why a line is a caution, the most urgent first."""

    FORBIDS = auto()
    BLOCKER = auto()
    CONSTRAINT = auto()
    UNDER_WARNING = auto()


def own_cautions(checkpoint: Checkpoint, lines: Iterable[NoteLine]) -> list[NoteLine]:
    """Return the lines that warn: first all that forbid something, then those of the other kinds in turn.

    Of a log's older entries, only the constraints count.
    """
    seen, ranked = Counter[_Rank](), list[tuple[tuple[int, _Rank], NoteLine]]()
    for line in lines:
        if rank := _rank(checkpoint, line):
            seen[rank] += rank is not _Rank.FORBIDS
            ranked.append(((seen[rank], rank), line))
    unique = dict[str, NoteLine]()
    for _, line in sorted(ranked, key=lambda each: each[0]):
        unique.setdefault(line.item.text, line)
    return list(unique.values())


def warning_sections(checkpoint: Checkpoint) -> list[Section]:
    """Return the present sections whose headings announce risks, rules or failed attempts."""
    return [
        each
        for each in checkpoint.sections
        if each.items and not _is_old(checkpoint, each.span) and (each.role is Role.TRIED or _warns(checkpoint, each))
    ]


def warning_clause(text: str) -> str | None:
    """Return the first clause that opens with a warning, such as "do not deploy"."""
    return next(filter(opens_with_warning, _CLAUSE_END.split(text[:_LONGEST_SEARCHED])), None)


def _rank(checkpoint: Checkpoint, line: NoteLine) -> _Rank | None:
    item, section = line.item, line.section
    is_constraint = section is not None and section.role is Role.CONSTRAINTS
    if item.kind is ItemKind.LEAD or (_is_old(checkpoint, item.span) and not is_constraint):
        return None
    if is_constraint:
        return _Rank.FORBIDS if warning_clause(item.text) else _Rank.CONSTRAINT
    if is_ticked(item):
        return None
    if warning_clause(item.text) or (section and section.inline and opens_with_warning(section.label)):
        return _Rank.FORBIDS
    if line.kind is LineKind.BLOCKER:
        return _Rank.BLOCKER
    if section and _warns(checkpoint, section) and (warns(item.text) or opens_with_warning(section.label)):
        return _Rank.UNDER_WARNING
    return None


def _warns(checkpoint: Checkpoint, section: Section) -> bool:
    is_title = section.label_span.covers(checkpoint.title.start)
    is_other = section.role is not None or is_title or mentions(section.label, "criteria")
    is_other = is_other or len(section.label.split()) > _LONGEST_HEADING
    return not is_other and (mentions(section.label, "warning") or opens_with_warning(section.label))


def _is_old(checkpoint: Checkpoint, span: Span) -> bool:
    return any(entry.span.covers(span.start) for entry in checkpoint.older_entries)
