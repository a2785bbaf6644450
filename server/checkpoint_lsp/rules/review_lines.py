"""A checked note's lines with their ids and doubts, and finding the one that a user means."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..analysis.findings import Finding
from ..analysis.line_identity import wording_of
from ..errors import CheckpointError
from ..note.lines import LineKind, NoteLine, lines_of
from ..note.model import Item
from ..text.digest import digest
from ..text.display import join_first
from ..text.redaction import redact, truncate
from ..text.source import Span
from .model import Checked
from .overlaps import overlap
from .staleness import branch_merged, branch_mismatch

_NOT_OF_A_LINE = (branch_merged.name, branch_mismatch.name, overlap.name)
_ID_LENGTH = 6
_MOST_LISTED = 10


class ReviewLine(NamedTuple):
    id: str
    """It stays the same while the line's words do. A line with the words of an earlier one gets `-2` and so on."""
    number: int
    line: NoteLine
    doubts: tuple[Finding, ...]
    """The findings that hold it against the code."""

    @property
    def text(self) -> str:
        return self.line.item.text

    @property
    def span(self) -> Span:
        return self.line.item.span

    @property
    def needs_review(self) -> bool:
        return bool(self.doubts) or (self.line.is_open and not self.line.is_introduction)


def review_lines(checked: Checked) -> list[ReviewLine]:
    """Return all of a note's lines in order. A heading or a line of code is among them only if it is in doubt."""
    source, lines = checked.checkpoint.source, lines_of(checked.checkpoint)
    by_number: dict[int, list[NoteLine]] = {}
    for line in lines:
        for number in source.lines_of(line.item.span):
            by_number.setdefault(number, []).append(line)
    doubts: dict[Span, list[Finding]] = {}
    for finding in _doubts(checked):
        number = source.position(finding.span.start)[0]
        if number not in by_number:
            by_number[number] = [NoteLine(Item(source.lines[number].strip(), source.line_span(number)), LineKind.CLAIM)]
            lines += by_number[number]
        holders = [each for each in by_number[number] if each.item.span.covers(finding.span.start)]
        doubts.setdefault((holders or by_number[number])[-1].item.span, []).append(finding)
    seen, found = Counter[str](), []
    for line in sorted(lines, key=lambda each: each.item.span):
        name, span = digest(wording_of(redact(line.item.text)))[:_ID_LENGTH], line.item.span
        seen[name] += 1
        name += f"-{seen[name]}" if seen[name] > 1 else ""
        found.append(ReviewLine(name, source.line_number(span.start), line, tuple(doubts.get(span, ()))))
    return found


def is_in_doubt(checked: Checked) -> bool:
    """Whether anything speaks against one of the note's lines."""
    return bool(_doubts(checked) or checked.changes_to_next_action)


def _doubts(checked: Checked) -> list[Finding]:
    return [each for each in checked.findings if each.is_about_code and each.rule not in _NOT_OF_A_LINE]


def lines_meant(lines: Sequence[ReviewLine], wanted: str) -> list[ReviewLine]:
    """Return the line with this id, else those with just these words, else those that have them among others."""
    words = _comparable(wanted)
    texts = [(each, _comparable(each.text)) for each in lines] if words else []
    return (
        [each for each in lines if each.id == words]
        or [each for each, text in texts if text == words]
        or [each for each, text in texts if words in text]
    )


class LineNotClear(CheckpointError):
    """What was given names no line, or several. The command line lists the candidates with their ids.

    An editor's user has clicked on a line and knows no ids, and gets `in_editor` if the reason does not fit that.
    """

    def __init__(self, reason: str, candidates: Sequence[ReviewLine], in_editor: str = "") -> None:
        listed = [f"  {each.id}  line {each.number}: {truncate(each.text, 100)}" for each in candidates[:_MOST_LISTED]]
        more = [f"  and {len(candidates) - _MOST_LISTED} more"] if len(candidates) > _MOST_LISTED else []
        super().__init__("\n".join([f"Nothing was changed. {reason}", *listed, *more]))
        numbers = join_first([f"line {each.number}" for each in candidates], _MOST_LISTED)
        self.text = f"Nothing was changed. {in_editor or f'{reason} {numbers}.'}"


def _comparable(text: str) -> str:
    """Return a text without what people leave out or change when they quote it: case, emphasis and wrapping."""
    return " ".join(re.sub(r"[`*]", "", text).casefold().split())
