"""Where new text could go in an existing note, in that note's own style. The likeliest edits come first."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ...text.source import Edit
from ..dialects import Slot
from ..list_markers import BULLET, NUMBER
from ..model import Checkpoint, Item, ItemKind, Section
from ..parser.escape import escape_block, escape_inline
from ..parser.header import read_front_matter
from ..parser.yaml_text import quote
from ..roles import Synonyms
from .render import list_lines, slot_lines, table_row

_MARKER = re.compile(rf"([ \t>]*)(?:({NUMBER})|({BULLET}))([ \t]+)(\[ \] )?")
_LONGEST_NONE = 16
"""A longer "None" has a remark in it, which is someone's words."""

Alternatives = Iterator[list[Edit]]


class Insertions:
    """The edits that could put a text into one note. A method that yields gives alternatives, the likeliest first."""

    def __init__(self, checkpoint: Checkpoint, synonyms: Synonyms) -> None:
        self._checkpoint, self._source, self._synonyms = checkpoint, checkpoint.source, synonyms
        starts = [*self._source.starts, len(self._source.text)]
        self.body_start = starts[read_front_matter(self._source).body_line]

    @property
    def has_title(self) -> bool:
        """Whether it has a real title, and not only a first section's heading or a first line."""
        start = self._checkpoint.title.start
        return start >= self.body_start and self._source.lines[self._source.position(start)[0]].startswith("# ")

    def is_yaml(self, section: Section) -> bool:
        """Whether the section is a YAML key. A key's span is the bare word, where a label's takes in its colon."""
        return (
            self._source.text.startswith(":", section.label_span.end)
            and self._source[section.label_span] == section.label
        )

    def instead_of(self, section: Section, item: Item, text: str) -> Alternatives:
        """Yield the ways to replace an item."""
        if self.is_yaml(section):
            yield [self._source.edit(*item.span, quote(text))]
            return
        first, *rest = escape_block(text, self._synonyms)
        if item.is_listed or not rest:
            indent = " " * self._source.position(item.span.start)[1]
            yield [self._source.edit(*item.span, "\n".join([first, *(indent + line for line in rest)]))]
        elif not section.inline:
            yield [self._source.edit(*item.span, "\n".join(list_lines([text], self._synonyms)))]
        yield [self._source.edit(*item.span, escape_inline(text))]

    def as_value_of(self, section: Section, value: str) -> Edit:
        """Return the edit that replaces a field's value, which is the rest of its line."""
        start, end = section.items[0].span
        end = min(end, self._source.line_end(start))
        if self._source[section.label_span].startswith("_") and self._source.text[start:end].endswith("_"):
            end -= 1  # the whole line is in italics
        return self._source.edit(start, end, value)

    def without(self, section: Section, item: Item) -> Edit:
        """Return the edit that removes an item. Its lines go too, unless a label or a comment shares them."""
        source, (start, end) = self._source, item.span
        line = source.position(start)[0]
        if section.label and line == source.position(section.label_span.start)[0]:
            return source.edit(start, end, '"None"' if self.is_yaml(section) else "None")
        if "<!--" in source.text[source.starts[line] : source.line_end(end)]:
            return source.edit(start, end, "")
        return source.without_lines(item.span)

    def ahead_of(self, section: Section, steps: Sequence[Item], texts: list[str]) -> Alternatives:
        """Yield the ways to add steps before the others. No line is renumbered, so the step before "1." is "0."."""
        if self.is_yaml(section):
            yield from self._in_sequence(steps[0], texts, ahead=True)
            return
        start = self._source.starts[self._source.position(steps[0].span.start)[0]]
        if start <= section.label_span.start:
            return
        markers = [self._marker(steps[0], step, with_box=True) for step in range(-len(texts), 0)]
        if all(markers):
            yield [self._source.edit(start, start, "\n".join(self._listed(texts, markers)) + "\n")]
        under_label = self._source.line_end(section.label_span.end)
        yield self._after(under_label, [*list_lines(texts, self._synonyms, indent=self._indent_under(section)), ""])

    def at_end_of(self, section: Section, slot: Slot, texts: list[str]) -> Alternatives:
        """Yield the ways to append texts to a section."""
        items = section.items
        if len(items) == 1 and not items[0].is_filled and len(items[0].text) <= _LONGEST_NONE:
            yield from self._replacing_none(section, items[0], texts)
        if self.is_yaml(section):
            yield from self._at_end_of_key(section, texts)
            return
        indent = self._indent_under(section)
        bullets = list_lines(texts, self._synonyms, indent=indent)
        under_label = self._source.line_end(section.label_span.end)
        own = list(takewhile(lambda item: not self._before(item.span.end).startswith("#"), items))
        if not items:
            yield self._after(under_label, bullets if indent else slot_lines(slot, texts, self._synonyms))
        elif own:
            yield from self._below(own, texts, bullets)
        if own == list(items):
            yield self._after(self._source.line_end(section.span.end), ["", *bullets])
        yield self._after(under_label, [*bullets, ""])

    def as_new_section(self, slot: Slot, texts: list[str], key: str) -> Alternatives:
        """Yield the ways to add a section at the end of the note, or of a log's newest entry.

        `key` is its name in YAML.
        """
        keys = [each for each in self._checkpoint.sections if each.role and each.span.start >= self.body_start]
        for last in list(filter(self.is_yaml, keys))[-1:]:
            indent = self._before(last.label_span.start)
            if not indent.strip():
                lines = [f"{indent}{key}:", *(f"{indent}  - {quote(text)}" for text in texts)]
                yield self._after(self._source.line_end(last.span.end), lines)
        body, entry = slot_lines(slot, texts, self._synonyms), self._checkpoint.newest_entry
        if entry:
            for level in ("###", "####", "##"):
                yield self._after(self._end_of_text(entry.span.end), ["", f"{level} {slot.title}", *body])
        for heading in (slot.heading, f"## {slot.title}", f"# {slot.title}"):
            yield [self._source.append("\n".join([heading, *body]))]
        yield from self.as_first_section(slot, texts, [])

    def as_first_section(self, slot: Slot, texts: list[str], same_role: list[Section]) -> Alternatives:
        """Yield the ways to add a section that outranks others of its role.

        It goes above the first of those that is a heading, or else above the first heading under the title.
        """
        source, body = self._source, slot_lines(slot, texts, self._synonyms)
        others = [each for each in self._checkpoint.sections if each.span.start > self._checkpoint.title.end]
        for sections in (same_role, others):
            lines = [source.position(each.span.start)[0] for each in sections]
            for line in [line for line in lines if source.lines[line].startswith("#")][:1]:
                level = "".join(takewhile("#".__eq__, source.lines[line]))
                block = "\n".join([f"{level} {slot.title}", *body])
                yield [source.edit(source.starts[line], source.starts[line], block + "\n\n")]
        for label in same_role[:1] if len(texts) == 1 else ():
            start = source.starts[source.position(label.span.start)[0]]
            yield [source.edit(start, start, f"**{slot.title}:** {escape_inline(texts[0])}\n\n")]
        for label in same_role[:1]:
            start = source.starts[source.position(label.span.start)[0]]
            yield [source.edit(start, start, "\n".join([f"**{slot.title}:**", *body, "", ""]))]

    def near_top(self, line: str) -> Alternatives:
        """Yield the ways to add a field's line: under the title, or else as the first of the text."""
        source, title = self._source, self._checkpoint.title
        if self.has_title:
            end = source.line_end(title.end)
            is_spaced = source.text.startswith(source.newline * 2, end)
            yield self._after(end, ["", line] if is_spaced else ["", line, ""])
        yield [source.edit(self.body_start, self.body_start, line + "\n\n")]

    def _below(self, items: list[Item], texts: list[str], bullets: list[str]) -> Alternatives:
        """Yield the ways to add texts under the items: as more rows of a table, more items of a list, or a new list."""
        last, end = items[-1], self._source.line_end(items[-1].span.end)
        outermost = min(reversed(items), key=lambda item: (not item.is_listed, item.depth))
        markers = [self._marker(outermost, step) for step in range(1, len(texts) + 1)]
        if last.cells:
            yield self._after(end, [table_row([column for column, _ in last.cells], text) for text in texts])
        elif last.kind is ItemKind.TEXT and last.is_listed and all(markers):
            yield self._after(end, self._listed(texts, markers))
        if last.kind is not ItemKind.CODE:
            yield self._after(end, bullets if bullets[0].startswith(" ") else ["", *bullets])

    def _replacing_none(self, section: Section, slot: Item, texts: list[str]) -> Alternatives:
        """Yield the ways to replace a lone "None" with the texts."""
        first, *rest = texts
        if not rest:
            yield from self.instead_of(section, slot, first)
        elif not self.is_yaml(section):
            bullets = list_lines(texts, self._synonyms, indent=self._indent_under(section))
            removal = self.without(section, slot)._replace(text="")
            yield [removal, *self._after(self._source.line_end(slot.span.end), bullets)]

    def _at_end_of_key(self, section: Section, texts: list[str]) -> Alternatives:
        if section.items:
            yield from self._in_sequence(section.items[-1], texts, ahead=False)
            return
        start, indent = section.label_span.end + 1, self._before(section.label_span.start)
        end = self._source.line_end(start)
        if empty := re.fullmatch(r"( *\[ *\]| *)(?: +#.*)?", self._source.text[start:end]):
            lines = [f"{indent}  - {quote(text)}" for text in texts]
            yield [self._source.edit(start, start + empty.end(1), ""), *self._after(end, lines)]

    def _in_sequence(self, beside: Item, texts: list[str], *, ahead: bool) -> Alternatives:
        """Yield the way to add texts beside an item of a YAML sequence, in block or in flow style."""
        source, (start, end), before = self._source, beside.span, self._before(beside.span.start)
        if before.strip() == "-":
            line = source.position(start)[0]
            at = source.line_span(line - 1).end if ahead else source.line_end(end)
            yield self._after(at, [before + quote(text) for text in texts])
        elif before.rstrip().endswith(("[", ",")):
            added = ", ".join(map(quote, texts))
            yield [source.edit(start, start, f"{added}, ") if ahead else source.edit(end, end, f", {added}")]

    def _marker(self, item: Item, step: int, *, with_box: bool = False) -> str:
        """Return the marker of the item that is `step` places after this one, or "" if this is in no list."""
        match = _MARKER.match(self._before(item.span.start)) if item.is_listed else None
        if match is None:
            return ""
        indent, number, bullet, gap, box = match.groups("")
        return indent + (bullet or f"{max(int(number[:-1]) + step, 0)}{number[-1]}") + gap + (box if with_box else "")

    def _listed(self, texts: list[str], markers: list[str]) -> list[str]:
        lines = []
        for text, marker in zip(texts, markers, strict=True):
            first, *rest = escape_block(text, self._synonyms)
            lines += [marker + first, *(re.sub(r"[^\t>]", " ", marker) + line for line in rest)]
        return lines

    def _indent_under(self, section: Section) -> str:
        """Return the indentation of the items under a label that is itself a bullet."""
        label = self._source[section.label_span]
        if not label.lstrip().startswith(("- ", "* ")):
            return ""
        return " " * (len(label) - len(label.lstrip()) + 2)

    def _before(self, offset: int) -> str:
        """Return the text of its line up to an offset."""
        line, column = self._source.position(offset)
        return self._source.lines[line][:column]

    def _end_of_text(self, offset: int) -> int:
        """Return the end of the last line before the offset that is neither blank nor a ruler."""
        return self._source.line_end(len(self._source.text[:offset].rstrip("-= \t\r\n")))

    def _after(self, line_end: int, lines: list[str]) -> list[Edit]:
        """Return the edit that adds lines after the end of a line."""
        return [self._source.edit(line_end, line_end, "".join("\n" + line for line in lines))]
