"""Finding what a note says of git: that work is uncommitted, unpushed or unmerged, and where HEAD is."""

from collections.abc import Iterator
from functools import lru_cache

from ...note.model import Checkpoint, ItemKind
from ...text.lazy_regex import lazy_pattern
from ...text.source import Span
from .model import Claim, ClaimedState, GitState
from .patterns import in_lines, pattern

MOST_GIT_STATES = 30
_CLAUSE_END = lazy_pattern(r"[.!?;]\s|[。；，,]|\s(?:but|and)\s")
_LONGEST_CLAUSE = 120


def git_state_claims(checkpoint: Checkpoint) -> Iterator[Claim[GitState]]:
    """Yield each state that a line asserts."""
    for line, text, (span, state) in in_lines(checkpoint, _states_in, MOST_GIT_STATES):
        if not _is_not_meant(checkpoint, span.shifted(line.start)):
            yield Claim(span.shifted(line.start), GitState(state, text[span.start : span.end], text))


@lru_cache(maxsize=2048)
def _states_in(line: str) -> tuple[tuple[Span, ClaimedState], ...]:
    """Return the states in a line, but not those that are denied, supposed, a standing order or in the past."""
    if not pattern("about_git").search(line):
        return ()
    found = []
    for state in ClaimedState:
        for match in pattern(state).finditer(line):
            span = Span(*match.span(match.lastindex or 0))
            before, after = _CLAUSE_END.split(line[: span.start])[-1], line[span.end :]
            if not (pattern("unsaid_before").search(before) or pattern("unsaid_after").match(after)):
                found.append((span, state))
                break
    return () if pattern("lasting").search(line) else tuple(found)


def _is_not_meant(checkpoint: Checkpoint, span: Span) -> bool:
    """Whether the words are ticked, in a shell's listing, a label over "None", or the end of a wrapped "if"."""
    items = [item for section in checkpoint.sections for item in section.items if item.span.covers(span.end - 1)]
    if any(item.checked or (item.kind is ItemKind.CODE and "$" in item.text) for item in items):
        return True
    above = checkpoint.source.text[items[0].span.start : span.start][-_LONGEST_CLAUSE:] if items else ""
    if pattern("unsaid_before").search(_CLAUSE_END.split(above)[-1]):
        return True
    opened = [section for section in checkpoint.sections if section.label_span.covers(span.start)]
    return any(section.items and not section.items[0].is_filled for section in opened)
