"""What a briefing need not quote of a note: our own header, empty sections, and what it has quoted already."""

from collections.abc import Collection, Iterator

from ..note.dialects import Dialect
from ..note.model import Checkpoint, Section
from ..text.source import Edit, Span, apply_edits

_POINTER = "[quoted above]"


def without_repeats(checkpoint: Checkpoint, given: Collection[Span]) -> tuple[str, set[int]]:
    """Return the text with a pointer at each `given` place, and the lines to leave out. No line changes its number."""
    source, header = checkpoint.source, checkpoint.header_span
    hidden = source.lines_in([*([header] if header else []), *_spent(checkpoint, given)])
    edits, end = [], 0
    for span in sorted(set(given)):
        if span.start >= end:
            lines, end = source.lines_of(span), span.end
            edits.append(source.edit(*span, _POINTER + "\n" * (len(lines) - 1)))
            hidden.update(lines[1:] if span.end == source.line_end(span.end) else lines[1:-1])
    return apply_edits(source.text, edits), hidden


def follows_our_layout(checkpoint: Checkpoint) -> bool:
    """Whether a save has laid the note out, so that its order and its headings are not an author's."""
    return checkpoint.header.created is not None and checkpoint.dialect is not Dialect.HANDOFF


def _spent(checkpoint: Checkpoint, given: Collection[Span]) -> Iterator[Span]:
    """Yield the parts that have nothing left to say. A template's empty sections go, and a person's own stay."""
    is_saved = follows_our_layout(checkpoint)
    title = checkpoint.source[checkpoint.title]
    if checkpoint.title in given or (is_saved and title == f"Checkpoint: {checkpoint.name}"):
        yield checkpoint.title
    for section in checkpoint.sections if checkpoint.dialect is not Dialect.HANDOFF else ():
        if section.role and (is_saved or not section.items) and _holds_only(checkpoint, section, given):
            yield section.span


def _holds_only(checkpoint: Checkpoint, section: Section, given: Collection[Span]) -> bool:
    """Whether a section's lines have no word but its label and the given items."""
    source = checkpoint.source
    if any(item.span not in given for item in section.items):
        return False
    start, end = source.starts[source.position(section.span.start)[0]], source.line_end(section.span.end)
    cuts = [Edit(span.shifted(-start), "") for span in (section.label_span, *(item.span for item in section.items))]
    return not any(map(str.isalpha, apply_edits(source.text[start:end], cuts)))
