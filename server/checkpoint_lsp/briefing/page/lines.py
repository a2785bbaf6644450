"""Single lines of the note, quoted above it with their links, verdicts and buttons."""

import re
from collections.abc import Iterable, Sequence

from ...note.commit import Commit
from ...note.lines import LineKind
from ...note.model import Item, ItemKind
from ...rules.decisions import Ruling
from ...rules.review_lines import ReviewLine, review_lines
from ...text.display import printable
from ...text.redaction import truncate
from ...text.source import Span
from ..parts import MainNote
from ..questions import answers_for, is_settleable
from ..verdicts import marks_by_line
from .markdown import inline_markdown, plain_words
from .nodes import Element, Node, badge, commit_link, element, file_link, inline_text
from .note import link_to, mark_badge, visible_text

_LONGEST_ITEM = 4000
_ALWAYS_WHOLE = 130
"""A longer line may be cut off on the screen, so its verdicts stand before it."""
_WORDS_BEFORE, _LONGEST_EXCERPT = 50, 240
"""In characters: how much an excerpt has before the words that matter, and in all."""


class NoteLines:
    """The lines of the note that a page is about."""

    def __init__(self, note: MainNote) -> None:
        self.checked = checked = note.checked
        self._is_from_file, self._can_settle = (
            note.is_from_file,
            note.is_from_file and is_settleable(checked.checkpoint),
        )
        self.lines = review_lines(checked)
        self._source, self._visible = checked.checkpoint.source, visible_text(checked.checkpoint)
        self._marks = marks_by_line(checked)
        self._by_start = {each.span.start: each for each in self.lines}
        self._by_number = {number: each for each in self.lines for number in self._source.lines_of(each.span)}
        self._files: dict[int, dict[str, Element]] = {}
        for verdict in (each for each in checked.files if each.evidence.is_file):
            number, words = self._source.position(verdict.claim.span.start)[0], self._source[verdict.claim.span]
            self._files.setdefault(number, {})[words] = link_to(verdict)

    def line_at(self, span: Span) -> ReviewLine | None:
        return self._by_start.get(span.start) or self._by_number.get(self._source.position(span.start)[0])

    def row(self, item: Item, *, with_kind: bool = False, with_buttons: bool = True) -> Element:
        """Return a list item with the line's words, its verdicts and its buttons."""
        line, badges = self._by_start.get(item.span.start), self.badges(item)
        kind = line.line.kind if line and with_kind else None
        before = [badge(kind, "quiet")] if kind in (LineKind.BLOCKER, LineKind.QUESTION) else []
        if len(item.text) > _ALWAYS_WHOLE:
            before, badges = [*before, *badges], []
        words = element(
            "div", *([element("span", *before)] if before else []), *self.words(item), *badges, layout="clamped"
        )
        return element("li", words, *(self.buttons(line) if with_buttons else []), layout="row")

    def words(self, item: Item) -> list[Node]:
        """Return the item's Markdown as elements, without the breaks of its wrapped lines."""
        text = self.text_of(item)[:_LONGEST_ITEM]
        if item.kind is ItemKind.CODE:
            return [element("code", printable(text))]
        lines = self._source.lines_of(item.span)
        links = {key: link for each in lines for key, link in self._files.get(each, {}).items()}
        return inline_markdown(re.sub(r"\s*\n\s*", " ", text), links)

    def badges(self, item: Item) -> list[Element]:
        marks = {mark.text: mark for line in self._source.lines_of(item.span) for mark in self._marks.get(line, ())}
        return [mark_badge(mark) for mark in marks.values()]

    def buttons(self, line: ReviewLine | None) -> list[Element]:
        """Return Done and Still Open, if the line is open and the note can be edited."""
        if not (self._can_settle and line and line.line.is_open and not line.line.is_introduction):
            return []
        buttons = [
            element("button", label, title=effect, settle={"ruling": ruling.value, "id": line.id})
            for ruling, label, effect in answers_for(line)
            if ruling is not Ruling.DROP
        ]
        return [element("span", *buttons)]

    def link(self, span: Span, *children: Node) -> Element:
        """Return a link to a place in the note's file, if it has one."""
        if not self._is_from_file:
            return element("span", *children)
        path, number = self.checked.checkpoint.path, self._source.line_number(span.start)
        return file_link(path, number, *children) | {"title": f"Open line {number} of {truncate(path)}"}

    def item_at(self, span: Span) -> Item | None:
        """Return the item that holds a span, or else its line. None if that is in our header, or empty."""
        line, whole = self.line_at(span), self._source.line_span(self._source.position(span.start)[0])
        item = line.line.item if line else Item(self._source[whole].strip(), whole)
        return item if self._visible[item.span.start : item.span.end].strip() else None

    def excerpt(self, item: Item, wanted: str) -> list[Node]:
        """Return the item's words without markup, from shortly before the wanted ones, which are set in bold."""
        text, words = plain_words(self.text_of(item)[:_LONGEST_ITEM]), plain_words(wanted)
        at = text.find(words) if words.strip(".") != text.strip(".") else -1
        if at < 0:
            return [truncate(text, _LONGEST_EXCERPT)]
        start = text.find(" ", at - _WORDS_BEFORE, at) + 1 or at if at + len(words) > 2 * _WORDS_BEFORE < at * 2 else 0
        before, after = "…" * bool(start) + text[start:at], text[at + len(words) :]
        after = after if len(after) <= _LONGEST_EXCERPT else f"{after[:_LONGEST_EXCERPT]}…"
        return [each for each in (before, element("strong", words), after) if each]

    def text_of(self, item: Item) -> str:
        """Return an item's text. A secret that only its surroundings reveal is hidden as in the whole note."""
        visible = self._visible[item.span.start : item.span.end]
        return item.text if visible == self._source[item.span] or not visible.strip() else visible


def with_commit_links(text: str, commits: Iterable[Commit]) -> list[Node]:
    """Return a sentence of our own, in which the ids of these commits are links."""
    known, nodes = {each.id[:7]: each for each in commits}, list[Node]()
    for node in inline_text(text):
        pieces: Sequence[Node] = re.split(r"\b([0-9a-f]{7})\b", node) if isinstance(node, str) and known else [node]
        nodes += (commit_link(known[each]) if isinstance(each, str) and each in known else each for each in pieces)
    return nodes
