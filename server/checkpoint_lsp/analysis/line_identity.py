"""Recognising a line in another version of its note, so that fixing a typo or re-wrapping does not make it new."""

import re
from collections.abc import Sequence

from ..note.header_records import DoubtedLine
from ..note.list_markers import LIST_MARKER
from ..note.model import Checkpoint
from ..note.parser.header import without_header
from ..note.reference import Reference
from ..text.digest import digest
from ..text.lazy_regex import lazy_pattern
from ..text.redaction import redact
from ..text.source import Span, common_ends
from .claims.extract import extract_claims

_TICKED = re.compile(r"\[[xX]\]|✅")
_OPENS_BLOCK = re.compile(rf"[\s>]*(?:$|{LIST_MARKER} |#|\||```|~~~)")
_NOT_LETTERS = re.compile(r"[\s\d>]+")
_NOT_WORDING = lazy_pattern(rf"(?m)^[\s>]*(?:{LIST_MARKER}\s+)?(?:\[[ xX]\])?|[^\w\n]|_|\n")
_TYPO = 4
"""How many letters a typo may change."""
_LONG_CONTEXT = 160
"""A context that is longer may be only a part of its line."""
_REACH = 120
"""How many letters on either side of a path identify its paragraph."""
_MOST_WRAPPED = 30


def is_same_context(context: str, other: str) -> bool:
    """Whether two lines are equal but for a few letters, line numbers and spacing. Ticking a box makes them differ."""
    return _is_near(context, other, max(_TYPO, len(_NOT_LETTERS.sub("", context)) // 8))


def is_same_paragraph(paragraph: str, other: str) -> bool:
    """Whether two results of `paragraph_of` differ by no more than a typo."""
    return _is_near(paragraph, other, _TYPO)


def paragraph_of(checkpoint: Checkpoint, reference: Reference) -> str:
    """Return the letters around a reference's path, which are the same however the lines are wrapped."""
    line, column = checkpoint.source.position(reference.path_span.start)
    return _paragraph_at(checkpoint.source.lines, line, column)


def claim_digest(checkpoint: Checkpoint, reference: Reference) -> str:
    """Return the hash that distinguishes a header's entry for this line from another line's for the same file."""
    return digest(paragraph_of(checkpoint, reference))[:8]


def find_line(checkpoint: Checkpoint, reference: Reference, lines: Sequence[str]) -> int | None:
    """Return the number, from 0, of the line that makes this claim about the same file and range."""
    path, context = checkpoint.source[reference.path_span], reference.context
    citing = {number: line.strip() for number, line in enumerate(lines) if path in line}
    if reference.lines_span:
        numbers = re.compile(rf"(?<!\d){re.escape(checkpoint.source[reference.lines_span])}(?!\d)")
        citing = {number: line for number, line in citing.items() if numbers.search(line)}
    is_long = len(context) > _LONG_CONTEXT
    for number, line in citing.items():
        if line == context or (is_long and context in line):
            return number
    for number, line in citing.items():
        if is_long:
            start = line.find(path) - context.find(path)
            line = line[max(0, start) : start + len(context)]
        if is_same_context(context, line):
            return number
    paragraph = paragraph_of(checkpoint, reference) if citing else ""
    for number in citing:
        for match in re.finditer(re.escape(path), lines[number]):
            if is_same_paragraph(paragraph, _paragraph_at(lines, number, match.start())):
                return number
    return None


def wording_of(text: str) -> str:
    """Return the letters and digits, which wrapping, renumbering, ticking and emphasis leave as they are."""
    return _NOT_WORDING.sub("", text).casefold()


def wording_of_note(text: str) -> str:
    """Return the wording of a whole note, without its header and its secrets."""
    return wording_of(redact(without_header(text)))


def differs_by_a_typo(old: str, new: str) -> bool:
    """Whether two wordings are the same but for a few letters in one place."""
    head, tail = common_ends(old, new) if old != new else (len(old), 0)
    changed = [text[head : len(text) - tail] for text in (old, new)]
    return all(len(text) <= _TYPO and not any(map(str.isdigit, text)) for text in changed)


def digest_of_lines(checkpoint: Checkpoint, span: Span) -> str:
    """Return a short hash of the lines that a span touches, which stays the same while their words do."""
    return digest(wording_of(redact(lines_at(checkpoint, span))))[:8]


def lines_at(checkpoint: Checkpoint, span: Span) -> str:
    """Return the whole lines that a span touches."""
    lines = checkpoint.source.lines_of(span)
    return "\n".join(checkpoint.source.lines[lines.start : lines.stop])


def digests_of_claims(checkpoint: Checkpoint) -> set[str]:
    """Return the `digest_of_lines` of each claim that the history could speak against."""
    return {digest_of_lines(checkpoint, claim.span) for claim in extract_claims(checkpoint).about_history}


def still_in(checkpoint: Checkpoint, lines: Sequence[DoubtedLine]) -> tuple[DoubtedLine, ...]:
    """Return those of the records whose lines the note has."""
    spans = [item.span for section in checkpoint.sections for item in section.items] if lines else []
    standing = digests_within(checkpoint, spans) | digests_of_claims(checkpoint) if lines else set()
    return tuple(line for line in lines if line.words in standing)


def with_confirmed(
    checkpoint: Checkpoint, earlier: Sequence[DoubtedLine], new: Sequence[DoubtedLine]
) -> tuple[DoubtedLine, ...]:
    """Return one record for each confirmed line that the note still has. A new one replaces an earlier one."""
    return tuple({line.words: line for line in (*still_in(checkpoint, earlier), *new)}.values())


def digests_within(checkpoint: Checkpoint, spans: Sequence[Span]) -> set[str]:
    """Return the `digest_of_lines` of these spans, and of each claim on their lines."""
    source, lines = checkpoint.source, checkpoint.source.lines_in(spans)
    claims = [claim.span for claim in extract_claims(checkpoint).about_history]
    within = [span for span in claims if source.position(span.start)[0] in lines]
    return {digest_of_lines(checkpoint, span) for span in (*spans, *within)}


def _is_near(text: str, other: str, allowed: int) -> bool:
    if text == other:
        return True
    if bool(_TICKED.search(text)) != bool(_TICKED.search(other)):
        return False
    from rapidfuzz.distance import OSA

    return OSA.distance(_NOT_LETTERS.sub("", text), _NOT_LETTERS.sub("", other), score_cutoff=allowed) <= allowed


def _paragraph_at(lines: Sequence[str], number: int, column: int) -> str:
    first, last = number, number
    while first > max(0, number - _MOST_WRAPPED) and _continues(lines[first - 1], lines[first]):
        first -= 1
    while last < min(len(lines) - 1, number + _MOST_WRAPPED) and _continues(lines[last], lines[last + 1]):
        last += 1
    before = "".join([*lines[first:number], lines[number][:column]])[-20 * _REACH :]
    after = "".join([lines[number][column:], *lines[number + 1 : last + 1]])[: 20 * _REACH]
    return _NOT_LETTERS.sub("", before)[-_REACH:] + _NOT_LETTERS.sub("", after)[:_REACH]


def _continues(above: str, line: str) -> bool:
    """Whether a line is the wrapped rest of the one above it."""
    return bool(above.strip(" \t\r>")) and not above.startswith("#") and not _OPENS_BLOCK.match(line)
