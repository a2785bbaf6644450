"""Untrusted Markdown as elements. HTML in it is shown as it was typed, and an image by its description."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pyromark

from ...text.display import printable
from ...text.mojibake import repair
from ...text.redaction import redact
from ...text.source import Source, Span
from .nodes import Element, Node, element

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_TASKLISTS | pyromark.Options.ENABLE_STRIKETHROUGH
_BLOCKS = {
    "Paragraph": "p", "BlockQuote": "blockquote", "Item": "li", "CodeBlock": "pre", "HtmlBlock": "pre",
    "MetadataBlock": "pre", "Table": "table", "TableHead": "tr", "TableRow": "tr", "TableCell": "td",
}  # fmt: skip
_INLINES = {"Emphasis": "em", "Strong": "strong", "Strikethrough": "del"}
_HOLDS_LINES = frozenset({*_BLOCKS.values(), "h3", "h4", "h5"})
_MAX_DEPTH = 40
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\n|\r)|[^\r\n]+")
_DUNDER = re.compile(r"__\w+__")
"""Such as `__init__`, which Markdown would set in bold without its underscores."""


class CitedFile(NamedTuple):
    """Where a text names a file, and the empty link that leads to it."""

    span: Span
    link: Element


def quoted_markdown(text: str, links: Mapping[str, Element] | None = None) -> list[Node]:
    """Return the elements of a quotation, redacted. `links` are by the words that name each file."""
    text = parsable(redact(text))
    cited = [
        CitedFile(Span(*match.span()), link)
        for words, link in (links or {}).items()
        for match in re.finditer(rf"(?<![\w/.-]){re.escape(words)}(?![\w/-])", text)
    ]
    builder = TreeBuilder(Source(text), cited)
    builder.add_markdown(text)
    return builder.finished({})


def inline_markdown(text: str, links: Mapping[str, Element] | None = None) -> list[Node]:
    """Return the elements of a quotation, with no paragraph around it if it is only one."""
    nodes = quoted_markdown(text, links)
    if len(nodes) == 1 and isinstance(nodes[0], dict) and nodes[0]["tag"] == "p":
        nodes = nodes[0]["children"]
    return nodes or [printable(redact(text))]  # a link's definition gives no element


def plain_words(text: str) -> str:
    """Return a quotation on one line, redacted and without its markup."""
    return " ".join("".join(map(_words_of, inline_markdown(text))).split())


def parsable(text: str) -> str:
    """Return the text without the characters that the parser refuses or drops. Every character keeps its offset."""
    return re.sub(r"[\0\ud800-\udfff]", "\ufffd", re.sub(r"\A\ufeff", "\n", text))


def _words_of(node: Node) -> str:
    if isinstance(node, str):
        return node
    return "".join(map(_words_of, node["children"])) + " " * (node["tag"] in {*_HOLDS_LINES, "br"})


class TreeBuilder:
    """Builds the elements of one text, and keeps track of where each of its lines ends."""

    def __init__(self, source: Source, cited: Iterable[CitedFile]) -> None:
        self._source, self._files = source, sorted(cited, key=lambda each: each.span)
        self._starts = [each.span.start for each in self._files]
        self._open, self._too_deep = [element("div")], 0
        self._line_ends: dict[int, tuple[Element, int]] = {}
        """For each line, the block that its text is in, and how many children that had by then."""

    def add_markdown(self, text: str, *, has_front_matter: bool = False) -> None:
        for kind, value, span in _events(text, has_front_matter):
            if kind in ("Start", "End") and value == "Strong" and _DUNDER.fullmatch(text, *span):
                self._add("__", None)
            elif kind == "Start":
                self._enter(_opened(value, self._link_in(span)))
            elif kind == "End":
                self._leave()
            elif kind == "Code":
                self._add(_linked(self._link_in(span), element("code", printable(value))), span)
            elif kind in ("Text", "Html", "InlineHtml"):
                self._add_text(value, span, text[span.start : span.end])
            elif kind == "TaskListMarker":
                self._add("☑ " if value else "☐ ", span)
            else:
                self._add(element("hr" if kind == "Rule" else "br"), None)

    def add_verbatim(self, text: str) -> None:
        self._enter(element("pre"))
        self._add_text(text, Span(0, len(text)), text)

    def finished(self, badges: Mapping[int, Sequence[Node]]) -> list[Node]:
        """Insert each line's badges and return the tree. Going from the last line up keeps the places right."""
        ends = sorted(self._line_ends)
        for line in sorted(badges, reverse=True):
            if line in self._line_ends or (ends and line > ends[0]):
                block, count = self._line_ends[line if line in self._line_ends else ends[bisect_left(ends, line) - 1]]
                block["children"][count:count] = badges[line]
        children: list[Node] = self._open[0]["children"]
        return children

    def _enter(self, opened: Element) -> None:
        if len(self._open) > _MAX_DEPTH:
            self._too_deep += 1
            return
        self._add(opened, None)
        self._open.append(opened)

    def _leave(self) -> None:
        if self._too_deep:
            self._too_deep -= 1
        else:
            self._open.pop()

    def _add(self, node: Node, span: Span | None) -> None:
        self._open[-1]["children"].append(node)
        block = next((each for each in reversed(self._open) if each["tag"] in _HOLDS_LINES), None)
        if span and block:
            for line in self._source.lines_of(span):
                self._line_ends[line] = (block, len(block["children"]))

    def _add_text(self, text: str, span: Span, written: str) -> None:
        """Add text and link its files. Text that differs from the source, as an escape does, gets no links."""
        if text != written:
            self._add(printable(text), span if text.strip() else None)
            return
        for match in _LINE.finditer(text):
            line = match[0].rstrip("\r\n")
            self._add_line(line, span.start + match.start())
            if line != match[0]:
                self._add("\n", None)

    def _add_line(self, line: str, start: int) -> None:
        whole, done = Span(start, start + len(line)), 0
        for cited in self._files_in(whole) if self._link_in(whole) else ():
            first, last = cited.span.shifted(-start)
            if first >= done:
                self._add(_readable(line[done:first]), None)
                self._add(_linked(cited, printable(line[first:last])), None)
                done = last
        self._add(_readable(line[done:]), whole if line else None)

    def _link_in(self, span: Span) -> CitedFile | None:
        """Return the first cited file in the span, unless a link is open already."""
        is_in_link = any(each["tag"] == "a" for each in self._open)
        return None if is_in_link else next(self._files_in(span), None)

    def _files_in(self, span: Span) -> Iterator[CitedFile]:
        yield from self._files[bisect_left(self._starts, span.start) : bisect_left(self._starts, span.end)]


def _events(text: str, has_front_matter: bool) -> Iterator[tuple[str, Any, Span]]:
    """Yield pyromark's events, with its byte offsets turned into character offsets."""
    starts = [at for at, byte in enumerate(text.encode()) if byte & 0xC0 != 0x80]
    options = _OPTIONS | pyromark.Options.ENABLE_YAML_STYLE_METADATA_BLOCKS if has_front_matter else _OPTIONS
    events: Any = pyromark.events_with_range(text, options=options)
    for event, where in events:
        yield *_kind_and_value(event), Span(bisect_left(starts, where["start"]), bisect_left(starts, where["end"]))


def _kind_and_value(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


def _opened(tag: Any, cited: CitedFile | None) -> Element:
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
        return cited.link | {"children": []}
    return element(_BLOCKS.get(kind) or _INLINES.get(kind, "span"))


def _linked(cited: CitedFile | None, node: Node) -> Node:
    return cited.link | {"children": [node]} if cited else node


def _readable(text: str) -> str:
    return printable(repair(text))
