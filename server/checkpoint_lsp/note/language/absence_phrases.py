"""Words that excuse a missing file: the text says that it is deleted, absent, or still to be made.

A phrase counts only where it is said of the path. "`a.py` is missing" excuses it, and "`a.py` is missing a null check"
does not; nor does "Removed the lock, so `a.py` hangs". The words are in schemas/paths.json.
"""

import re
from functools import lru_cache, partial

from ...text import resources
from ...text.lazy_regex import lazy_pattern
from ...text.source import Span
from ..model import Checkpoint

REACH = 160
"""How many characters around a path are searched."""

_pattern = partial(resources.pattern, "paths", "cues")
_HTTP_VERB = lazy_pattern(r"\b(?:GET|POST|PUT|PATCH|DELETE|HEAD)\W{1,3}$")
_OTHER_PATHS = lazy_pattern(r"(?:[^\s、，,]*[/.][^\s、，,]+(?: ?\([^()]*\))?[\s、，,]*)+")


def is_excused(before: str, after: str, to_do: bool) -> bool:
    """Whether the words around a path say that it need not exist.

    `before` is the clause up to the path, without markup. `to_do` says that the line describes future work.
    """
    if _pattern("absent_before").search(before) or _pattern("absent_after").search(after) or _HTTP_VERB.search(before):
        return True
    if to_do and (_pattern("planned_directly").search(before) or _pattern("planned_after").search(after)):
        return True
    prose = _OTHER_PATHS.sub(" ", before)  # a phrase inside another path says nothing
    return _is_deleted(prose, after) or (to_do and _is_planned(prose))


def is_said_to_be_gone(checkpoint: Checkpoint, span: Span) -> bool:
    """Whether the words around a name, or a label above it, say that it is removed or renamed, or is to be."""
    source = checkpoint.source
    line = source.line_span(source.position(span.start)[0])
    before = source.text[max(line.start, span.start - REACH) : span.start]
    before = re.sub(r"[`*\"'\[]", "", re.sub(r"`[^`]*$", "", before) if before.count("`") % 2 else before)
    after = source.text[span.end : min(line.end, span.end + REACH)]
    if (
        _pattern("deleted_before").search(before)
        or _pattern("renaming").search(before + after)
        or is_excused(before, after, False)
    ):
        return True
    return any(
        section.span.covers(span.start) and label_excuses_absence(section.label) for section in checkpoint.sections
    )


@lru_cache(maxsize=1024)
def label_excuses_absence(label: str) -> bool:
    """Whether the files under this label are not expected to exist."""
    label = label[:REACH]
    return label_plans(label) or (len(label.split()) < 6 and _pattern("deleted_label").search(label) is not None)


def label_plans(label: str) -> bool:
    """Whether the label is that of files still to be made."""
    return _pattern("planned_label").search(label[:REACH]) is not None


def _is_deleted(prose: str, after: str) -> bool:
    between = _after_last("deleted_before", prose)
    if between is None or _pattern("part_after").match(after):
        return False
    return not (_pattern("container").search(between) or _pattern("aside").search(between))


def _is_planned(prose: str) -> bool:
    """Whether the words before a path say that it is to be made.

    Unlike what is deleted, what is made "in" a file may be that file's first content.
    """
    between = _after_last("planned_before", prose)
    if between is None:
        return False
    return bool(_pattern("destination").search(between)) or not _pattern("aside").search(between)


def _after_last(name: str, prose: str) -> str | None:
    """Return the words between the last match of that pattern and the path."""
    matches = list(_pattern(name).finditer(prose))
    return prose[matches[-1].end() :] if matches else None
