"""The edits that could mark a line as finished, in its note's own style. The likeliest come first."""

import re
from collections.abc import Iterator

from ...text.lazy_regex import lazy_pattern
from ...text.source import Edit, Source, Span
from ..dialects import DONE_CELL
from ..language.done_markers import ticked_steps, unfinished_remark
from ..language.headings import role_of
from ..language.statuses import OPEN_MARKS, TICKS, is_finished_status, is_open_status
from ..model import Checkpoint, Item
from ..parser.markdown_lines import cells
from ..roles import Role

_BOX = lazy_pattern(r"\[[^\[\]]{1,12}\](?=\s+$)")
_OPEN_MARK = lazy_pattern(rf"[{OPEN_MARKS}]\ufe0f?")
_DONE_MARK = lazy_pattern(rf"[{TICKS}]\ufe0f?")
_STATUS_VALUE = lazy_pattern(r"""\bstatus["']? *: *["']?([\w -]*\w)""")
_SCALAR_START = lazy_pattern(r"""["']|[|>][^\r\n]*\s+|""")


def ways_to_tick(checkpoint: Checkpoint, item: Item, *, is_yaml: bool) -> Iterator[list[Edit]]:
    """Yield the ways to tick an item. A remark such as "(3/10)" would keep it open, so the last way changes that."""
    source = checkpoint.source
    edit = _in_yaml(source, item) if is_yaml else _in_row(checkpoint, item) or _in_markdown(checkpoint, item)
    yield edit
    if remark := unfinished_remark(source.text[item.span.start : min(item.span.end, source.line_end(item.span.start))]):
        done = Edit(remark.shifted(item.span.start), "done")
        yield [done, *edit] if item.checked is False else [done]


def _in_yaml(source: Source, item: Item) -> list[Edit]:
    """Set a to-do's status, or else put a word before the text, which any kind of scalar can take."""
    if item.checked is False and (status := _STATUS_VALUE.search(source.text, *item.span)):
        return [Edit(Span(*status.span(1)), "completed")]
    opening = _SCALAR_START.match(source.text, *item.span)
    assert opening  # its last alternative is empty
    return [_inserted(opening.end(), "(done) ")]


def _in_row(checkpoint: Checkpoint, item: Item) -> list[Edit]:
    """Set a table row's status, to what the table's finished rows have. A row without one gives no edit."""
    source, line = checkpoint.source, checkpoint.source.position(item.span.start)[0]
    spans = cells(source.lines[line], source.lines[line].find("|")) if item.cells else []
    for (column, value), span in zip(item.cells, spans, strict=False):
        if value != item.text and (role_of(column) is Role.STATUS or is_open_status(value)):
            rows = [row for section in checkpoint.sections for row in section.items]
            used = [each for row in rows for name, each in row.cells if name == column and is_finished_status(each)]
            plain = DONE_CELL if _has_every_character(checkpoint) else "Done"
            return [Edit(span.shifted(source.starts[line]), next((each for each in used if _is_bare(each)), plain))]
    return []


def _in_markdown(checkpoint: Checkpoint, item: Item) -> list[Edit]:
    """Tick the item's box, or else mark it as the note's finished steps are marked."""
    source, (start, end) = checkpoint.source, item.span
    line_start = source.starts[source.position(start)[0]]
    if item.checked is False and (box := _BOX.search(source.text, line_start, start)):
        return [Edit(Span(*box.span()), "[x]")]
    if source.text.startswith("|", start):  # the item is a whole row
        start += len(source[item.span]) - len(source[item.span].lstrip("| "))
    finished = ticked_steps(checkpoint)
    marks = [mark[0] for each in finished if (mark := _DONE_MARK.match(each.text))]
    if open_mark := _OPEN_MARK.match(source.text, start):
        return [Edit(Span(*open_mark.span()), next(iter(marks), TICKS[0]))]
    if any(each.text.startswith("~~") for each in finished):
        return [_inserted(start, "~~"), _inserted(end, "~~")] if start == item.span.start else [_inserted(start, "✅ ")]
    plain = "[x]" if item.is_listed else TICKS[0] if _has_every_character(checkpoint) else "(done)"
    return [_inserted(start, f"{next(iter(marks), plain)} ")]


def _is_bare(status: str) -> bool:
    """Whether a finished status has no date, commit or person in it, and so fits another row too."""
    return len(re.findall(r"\w+", status)) <= 1


def _has_every_character(checkpoint: Checkpoint) -> bool:
    return checkpoint.encoding.codec.startswith("utf")


def _inserted(offset: int, text: str) -> Edit:
    return Edit(Span(offset, offset), text)
