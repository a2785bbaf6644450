"""Ticking, removing or rewriting one line of a note. An edit is taken only if all other lines read as before."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from ...errors import CheckpointError
from ...text.redaction import truncate
from ...text.source import Edit, Span
from ..endings import is_data_file
from ..lines import NoteLine, lines_of
from ..model import Checkpoint, ItemKind
from ..parser.escape import escape_cell, escape_inline
from ..parser.yaml_text import quote
from .insertion import Insertions
from .ticking import ways_to_tick
from .update import Update


def ticked(update: Update, line: NoteLine) -> Update:
    """Mark a line as finished. What stands under it is finished too, unless it has a box of its own."""
    old = update.checkpoint
    ways = ways_to_tick(old, line.item, is_yaml=_is_yaml(update, line))

    def is_finished(new: Checkpoint) -> bool:
        number = old.source.position(line.item.span.start)[0]
        return _open_on(new, number) < _open_on(old, number)

    return _changed(update, line, ways, is_finished, "tick", "Or reword it with --replace, or remove it with --drop.")


def without(update: Update, line: NoteLine) -> Update:
    """Remove a line, with the paragraphs and the code that are indented under it."""

    def is_gone(new: Checkpoint) -> bool:
        return _texts(lines_of(new))[line.item.text] < _texts(lines_of(update.checkpoint))[line.item.text]

    return _changed(update, line, _ways_to_remove(update, line), is_gone, "remove")


def reworded(update: Update, line: NoteLine, text: str) -> Update:
    """Give a line new words. It keeps its bullet, its box and its place."""

    def has_the_words(new: Checkpoint) -> bool:
        return any(text in (item.text, *dict(item.cells).values()) for each in new.sections for item in each.items) or (
            line.section is None and text in new.source.text
        )

    return _changed(update, line, _ways_to_reword(update, line, text), has_the_words, "replace")


def _changed(
    update: Update,
    line: NoteLine,
    ways: Iterable[list[Edit]],
    has_effect: Callable[[Checkpoint], bool],
    verb: str,
    hint: str = "",
) -> Update:
    old, (start, end) = update.checkpoint, line.item.span
    under = {child.span for child in line.children}
    others = [
        each
        for each in lines_of(old)
        if not (each.item.span in under or (each.item.span.start < end and start < each.item.span.end))
    ]
    # A line that introduces others is open only while one of them is.
    still_open = _texts(each for each in others if each.is_open and each.item.kind is not ItemKind.LEAD)
    staying = _texts(each for each in others if each.section and each.item.kind is not ItemKind.LEAD)

    def is_right(new: Checkpoint) -> bool:
        lines = lines_of(new)
        are_kept = staying <= _texts(lines) and still_open <= _texts(each for each in lines if each.is_open)
        return has_effect(new) and are_kept and _is_json(new) >= _is_json(old)

    if changed := update.with_first(ways, is_right):
        return changed
    raise CheckpointError(
        f'Nothing was changed: there is no safe way to {verb} "{truncate(line.item.text, 80)}". Edit the file itself.',
        hint,
    )


def _ways_to_remove(update: Update, line: NoteLine) -> Iterator[list[Edit]]:
    source, item = update.checkpoint.source, line.item
    if _is_yaml(update, line):
        yield from _ways_out_of_brackets(source.text, item.span)
    whole = item._replace(span=Span(item.span.start, [item, *line.children][-1].span.end))
    if line.children and (fence := re.compile(r"\s*?\n[ \t>]*(?:`{3,}|~{3,})").match(source.text, whole.span.end)):
        is_closing = line.children[-1].kind is ItemKind.CODE
        whole = whole._replace(span=Span(item.span.start, fence.end())) if is_closing else whole
    if line.section:
        yield [Insertions(update.checkpoint, update.synonyms).without(line.section, whole)]
    elif item.is_listed:
        yield [source.without_lines(item.span)]
    yield [Edit(item.span, "None")]


def _ways_out_of_brackets(text: str, span: Span) -> Iterator[list[Edit]]:
    """Yield the way to remove an element of a list in square brackets, with one of the commas beside it."""
    before, after = text[: span.start].rstrip(), text[span.end :].lstrip()
    if before.endswith("{") and after.startswith("}"):
        span = Span(len(before) - 1, len(text) - len(after) + 1)
        before, after = before[:-1].rstrip(), after[1:].lstrip()
    if before.endswith(("[", ",")) and after.startswith(","):
        yield [Edit(Span(span.start, len(text) - len(after[1:].lstrip())), "")]
    elif before.endswith(("[", ",")) and after.startswith("]"):
        yield [Edit(Span(len(before.removesuffix(",")), span.end), "")]


def _ways_to_reword(update: Update, line: NoteLine, text: str) -> Iterator[list[Edit]]:
    source, item = update.checkpoint.source, line.item
    if _is_yaml(update, line):
        for written in (quote(item.text), f"'{item.text}'", item.text):  # a to-do also has an id and a status
            if (at := source.text.find(written, *item.span)) >= 0:
                yield [Edit(Span(at, at + len(written)), quote(text))]
        yield [Edit(item.span, quote(text))]
    elif item.kind is ItemKind.ROW and source.text.startswith("|", item.span.start):
        yield [Edit(item.span, "| " + " | ".join(escape_cell(each.strip()) for each in text.split(" | ")) + " |")]
    elif source.lines[source.position(item.span.start)[0]].lstrip().startswith("|"):
        yield [Edit(item.span, escape_cell(text))]
    elif line.section:
        yield from Insertions(update.checkpoint, update.synonyms).instead_of(line.section, item, text)
    else:
        yield [Edit(item.span, escape_inline(text))]


def _is_yaml(update: Update, line: NoteLine) -> bool:
    return (line.section is not None and Insertions(update.checkpoint, update.synonyms).is_yaml(line.section)) or (
        is_data_file(update.checkpoint.path)
    )


def _is_json(checkpoint: Checkpoint) -> bool:
    """Whether it is strict JSON, which the parser does not demand."""
    try:
        json.loads(checkpoint.source.text)
    except (ValueError, RecursionError):
        return False
    return True


def _open_on(checkpoint: Checkpoint, number: int) -> int:
    """Count the open items that start on a line."""
    return sum(
        each.is_open and checkpoint.source.position(each.item.span.start)[0] == number for each in lines_of(checkpoint)
    )


def _texts(lines: Iterable[NoteLine]) -> Counter[str]:
    return Counter(each.item.text for each in lines)
