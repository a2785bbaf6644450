"""A note's Markdown as elements, with its cited files linked and the verdicts beside their lines."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

import pyromark

from ...claims.file.evidence import FileVerdict, present_lines
from ...note.endings import is_data_file
from ...note.model import Checkpoint
from ...rules.condition import file_state_of
from ...rules.model import Checked
from ...text.display import printable
from ...text.mojibake import repair
from ...text.redaction import redact, sanitize
from ...text.source import Span
from ..parts import Tone
from ..verdicts import marks_by_line
from .nodes import Element, Node, badge, element, file_link

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
)
_BLOCKS = {
    "Paragraph": "p", "BlockQuote": "blockquote", "Item": "li", "CodeBlock": "pre", "HtmlBlock": "pre",
    "MetadataBlock": "pre", "Table": "table", "TableHead": "tr", "TableRow": "tr", "TableCell": "td",
}  # fmt: skip
_INLINES = {"Emphasis": "em", "Strong": "strong", "Strikethrough": "del"}
_HOLDS_LINES = frozenset({*_BLOCKS.values(), "h3", "h4", "h5"})
_TONES: dict[str, Tone] = {"unchanged": "good", "moved": "info", "changed": "warning", "unverified": "quiet"}
_MAX_DEPTH = 40
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\n|\r)|[^\r\n]+")


def note_nodes(checked: Checked) -> list[Node]:
    """Return the note's elements. HTML in it is shown as it was typed, and an image by its description."""
    text, builder = _visible(checked.checkpoint), _TreeBuilder(checked)
    if is_data_file(checked.checkpoint.path):
        builder.open(element("pre"))
        builder.add_text(text, Span(0, len(text)), text)
        return builder.finished()
    for kind, value, span in _events(text):
        if kind == "Start":
            builder.open(_opened(value, builder.link_in(span)))
        elif kind == "End":
            builder.close()
        elif kind == "Code":
            code = element("code", printable(value))
            builder.add(_linked(builder.link_in(span), code), span)
        elif kind in ("Text", "Html", "InlineHtml"):
            builder.add_text(value, span, text[span.start : span.end])
        elif kind == "TaskListMarker":
            builder.add("☑ " if value else "☐ ", span)
        else:
            builder.add(element("hr" if kind == "Rule" else "br"), None)
    return builder.finished()


class _TreeBuilder:
    def __init__(self, checked: Checked) -> None:
        self._checked, self._source = checked, checked.checkpoint.source
        self._files = sorted(
            (each for each in checked.files if each.evidence.is_file), key=lambda each: each.claim.span
        )
        self._starts = [each.claim.span.start for each in self._files]
        self._open, self._too_deep = [element("div")], 0
        self._line_ends: dict[int, tuple[Element, int]] = {}
        """For each line, the block that its text is in, and how many children that had by then."""

    def open(self, opened: Element) -> None:
        if len(self._open) > _MAX_DEPTH:
            self._too_deep += 1
            return
        self.add(opened, None)
        self._open.append(opened)

    def close(self) -> None:
        if self._too_deep:
            self._too_deep -= 1
        else:
            self._open.pop()

    def add(self, node: Node, span: Span | None) -> None:
        self._open[-1]["children"].append(node)
        block = next((each for each in reversed(self._open) if each["tag"] in _HOLDS_LINES), None)
        if span and block:
            for line in self._source.lines_of(span):
                self._line_ends[line] = (block, len(block["children"]))

    def add_text(self, text: str, span: Span, written: str) -> None:
        """Add text and link its files. Text that differs from the source, as an escape does, gets no links."""
        if text != written:
            self.add(printable(text), span if text.strip() else None)
            return
        for match in _LINE.finditer(text):
            line = match[0].rstrip("\r\n")
            self._add_line(line, span.start + match.start())
            if line != match[0]:
                self.add("\n", None)

    def link_in(self, span: Span) -> FileVerdict | None:
        """Return the first cited file in the span, unless a link is open already."""
        is_in_link = any(each["tag"] == "a" for each in self._open)
        return None if is_in_link else next(self._files_in(span), None)

    def finished(self) -> list[Node]:
        """Insert the badges and return the tree. It goes from the last line up, so that the other places stay right."""
        badges, ends = _badges(self._checked), sorted(self._line_ends)
        for line in sorted(badges, reverse=True):
            if line in self._line_ends or (ends and line > ends[0]):
                block, count = self._line_ends[line if line in self._line_ends else ends[bisect_left(ends, line) - 1]]
                block["children"][count:count] = badges[line]
        children: list[Node] = self._open[0]["children"]
        return children

    def _add_line(self, line: str, start: int) -> None:
        whole, done = Span(start, start + len(line)), 0
        for verdict in self._files_in(whole) if self.link_in(whole) else ():
            first, last = verdict.claim.span.shifted(-start)
            if first >= done:
                self.add(_readable(line[done:first]), None)
                self.add(_linked(verdict, printable(line[first:last])), None)
                done = last
        self.add(_readable(line[done:]), whole if line else None)

    def _files_in(self, span: Span) -> Iterator[FileVerdict]:
        yield from self._files[bisect_left(self._starts, span.start) : bisect_left(self._starts, span.end)]


def _visible(checkpoint: Checkpoint) -> str:
    """Return the text with secrets as dots and our own header as blank lines. Every character keeps its offset."""
    text = checkpoint.source.text
    hidden = redact(text, keep_length=True)
    if hidden != text:
        text = "".join(old if old == new else "•" for old, new in zip(text, hidden, strict=True))
    if header := checkpoint.header_span:
        text = text[: header.start] + "\n" * (header.end - header.start) + text[header.end :]
    return re.sub(r"[\0\ud800-\udfff]", "\ufffd", re.sub(r"\A\ufeff", "\n", text))


def _events(text: str) -> Iterator[tuple[str, Any, Span]]:
    """Yield pyromark's events, with its byte offsets turned into character offsets."""
    starts = [at for at, byte in enumerate(text.encode()) if byte & 0xC0 != 0x80]
    events: Any = pyromark.events_with_range(text, options=_OPTIONS)
    for event, where in events:
        yield *_kind_and_value(event), Span(bisect_left(starts, where["start"]), bisect_left(starts, where["end"]))


def _kind_and_value(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


def _opened(tag: Any, cited: FileVerdict | None) -> Element:
    """Return the element for a start tag.

    The page's own headings take the first two levels. A link leads to a cited file or to the web, or nowhere.
    """
    kind, value = _kind_and_value(tag)
    if kind == "Heading":
        return element(f"h{min(int(value['level'][1]) + 2, 5)}")
    if kind == "List":
        return element("ul") if value is None else element("ol", start=value)
    if kind == "Link" and re.match(r"(?i)https?://", value["dest_url"]):
        return element("a", link={"url": value["dest_url"]}, title=printable(value["dest_url"]))
    if kind in ("Link", "Image") and cited:
        return _link_to(cited) | {"children": []}
    return element(_BLOCKS.get(kind) or _INLINES.get(kind, "span"))


def _linked(verdict: FileVerdict | None, node: Node) -> Node:
    return _link_to(verdict) | {"children": [node]} if verdict else node


def _link_to(verdict: FileVerdict) -> Element:
    lines = present_lines(verdict)
    return file_link(verdict.evidence.path, lines.first if lines else None) | {
        "title": sanitize(file_state_of(verdict)[1])
    }


def _readable(text: str) -> str:
    return printable(repair(text))


def _badges(checked: Checked) -> dict[int, list[Node]]:
    """Return each line's badges: its marks in the text, or else whether its files were compared."""
    source = checked.checkpoint.source
    badges: dict[int, list[Node]] = {
        line: [badge(mark.text, "warning" if mark.is_warning else "info", mark.explanation) for mark in marks]
        for line, marks in marks_by_line(checked).items()
    }
    states: dict[int, dict[str, str]] = {}
    for verdict in checked.files:
        line, (state, detail) = source.position(verdict.claim.span.start)[0], file_state_of(verdict)
        if verdict.evidence.is_file and line not in badges:
            states.setdefault(line, {})[state] = detail
    for line, details in states.items():
        worst = [state for state in details if state != "unchanged"] or ["unchanged"]
        badges[line] = [badge(state, _TONES[state], details[state]) for state in worst]
    return badges
