"""Markdown lines to sections and items, whatever marks a section: heading, label, bullet, tag or table row."""

from dataclasses import dataclass, field
from typing import NamedTuple

from . import lines
from .escape import unescape
from .lines import Line
from .mentions import label_excuses
from .model import Item, ItemKind, Section
from .text import Source, Span
from .vocabulary import STEP_ROLES, Synonyms, core, role_of

MAX_NESTING = 100

_LISTS = (*STEP_ROLES, "now", "progress", "blockers", "decisions", "tried", "questions")
_FIELDS = ("task", "summary", "created", "branch", "status", "phase", "issues")
_SEALED = ("steps", "fork", "approvals", "costs", "partitions")
"""Roles with labels of their own inside, such as a step's "Status"."""
_TEXT_COLUMNS = ("task", "action", "item", "description", "question")


class TooDeep(Exception):
    pass


class Passage(NamedTuple):
    """A line in which to look for references."""

    offset: int
    text: str
    role: str | None
    code: bool = False
    excused: bool = False
    """Whether it stands under a label such as "Deleted" or "Files to create"."""


@dataclass
class Outline:
    sections: list[Section] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    labels: set[str] = field(default_factory=set)
    unticked: list[Item] = field(default_factory=list)
    title: Item | None = None


@dataclass
class _Scope:
    kind: str
    rank: int
    """A heading's level, or a label's indentation."""
    section: Section | None
    excused: bool = False
    tag: str = ""
    takes_siblings: bool = False
    """A label on a line of its own also holds what follows at its own indentation."""
    used: bool = False
    is_plain_bullet: bool = False


def read_outline(source: Source, first_line: int, synonyms: Synonyms, outline: Outline) -> None:
    reader = _Reader(synonyms, outline)
    for offset, text, line in lines.scan(source, first_line):
        reader.take(offset, text, line)
    reader.finish_item()


class _Reader:
    def __init__(self, synonyms: Synonyms, outline: Outline) -> None:
        self.synonyms, self.outline = synonyms, outline
        self.scopes = [_Scope("root", -1, None)]
        self.columns: list[str] | None = None
        self.after_blank = True
        self.item: Item | None = None
        self.item_section: Section | None = None
        self.item_lines: list[str] = []
        self.item_indent = 0

    @property
    def section(self) -> Section | None:
        return self.scopes[-1].section

    def take(self, offset: int, text: str, line: Line) -> None:
        if line.kind not in ("row", "ruler"):
            self.columns = None
        if line.kind in ("blank", "ruler"):
            self.finish_item()
            self.after_blank = True
            return
        _HANDLERS[line.kind](self, offset, text, line)
        scope = self.scopes[-1]
        role = scope.section.role if scope.section else None
        self.outline.passages.append(Passage(offset, text, role, line.kind == "code", scope.excused))
        if scope.section and line.kind != "close":
            scope.section.end = offset + len(text)
        self.after_blank = False

    def finish_item(self) -> None:
        if self.item is None:
            return
        item = self.item._replace(text="\n".join(self.item_lines)) if len(self.item_lines) > 1 else self.item
        if self.item_section:
            self.item_section.items.append(item)
        if item.checked is False:
            self.outline.unticked.append(item)
        self.item = None

    def _heading(self, offset: int, text: str, line: Line) -> None:
        while (top := self.scopes[-1]).kind in ("label", "bullet") or (
            top.kind == "heading" and top.rank >= line.level
        ):
            self.scopes.pop()
        whole = Span(offset + line.start, offset + len(text))
        is_title = self.outline.title is None and line.level == 1
        if is_title:
            self.outline.title = Item(unescape(line.label), whole)
        front = role_of(text[line.start : line.value], False, self.synonyms) if line.value < len(text) else None
        has_value = front in (*_FIELDS, "next") and not any(c.isdigit() for c in text[line.start : line.value])
        role = front if has_value else role_of(line.label, not is_title, self.synonyms)
        if is_title and role in _FIELDS:
            role = None
        if self.section and self.section.role in STEP_ROLES and role not in _LISTS:
            role = None
        label_end = line.value if has_value else len(text)
        scope = _Scope("heading", line.level, None, not is_title and label_excuses(line.label))
        if not self._enter(scope, role, text[line.start : label_end], Span(offset, offset + label_end)):
            if not is_title:
                self._start_item(Item(unescape(line.label), whole, line.level - 7, "lead"), -1)
        elif has_value and self.section:
            self.section.inline = True
            self._start_item(_item(offset, text, line.value, -1), -1)
        self.finish_item()

    def _open(self, offset: int, text: str, line: Line) -> None:
        role = role_of(line.label, True, self.synonyms)
        while role and self.scopes[-1].kind not in ("root", "tag"):
            self.scopes.pop()
        self._enter(_Scope("tag", 0, None, tag=line.label), role, line.label, Span(offset, offset + line.value))
        body = text.removesuffix(f"</{line.label}>")
        if body[line.value :].strip():
            self._start_item(_item(offset, body, line.value, 0), 0)
        if body != text:
            self._close(offset, text, line)

    def _close(self, offset: int, text: str, line: Line) -> None:
        self.finish_item()
        tags = [scope.tag for scope in self.scopes]
        if line.label in tags:
            del self.scopes[len(tags) - 1 - tags[::-1].index(line.label) :]

    def _code(self, offset: int, text: str, line: Line) -> None:
        self.finish_item()
        item = _item(offset, text, line.start, line.indent, "code")
        if line.label and line.value < len(text) and core(line.label) in ("next", "next step", "next action"):
            if line.label[0].isupper():  # a status block, not source code
                value = _item(offset, text, line.value, 0)
                self._add_section("next", line.label, Span(offset, offset + line.value), value)
        elif self.section:
            self.section.items.append(item)

    def _row(self, offset: int, text: str, line: Line) -> None:
        self.finish_item()
        spans = lines.cells(text, line.start)
        values = [unescape(text[start:end].replace("\\|", "|")) for start, end in spans]
        cell_items = [Item(value, span.shifted(offset)) for value, span in zip(values, spans, strict=True)]
        is_head, role = self.columns is None, self.section.role if self.section else None
        if self.columns is None:
            self.columns = values
        key = role_of(values[0], False, self.synonyms) if len(values) == 2 and role not in (*_LISTS, *_SEALED) else None
        if key and (not is_head or (key in STEP_ROLES and len(values[1].split()) > 2)):
            self._add_section(key, values[0], cell_items[0].span, cell_items[1])
        elif not is_head and any(values):
            named = tuple(zip(map(core, self.columns), values, strict=False))
            main = next((i for i, (column, _) in enumerate(named) if column in _TEXT_COLUMNS), None)
            whole = Item(" | ".join(filter(None, values)), Span(offset + line.start, offset + len(text)))
            if self.section:
                self.section.items.append(
                    (whole if main is None else cell_items[main])._replace(kind="row", cells=named)
                )
            for column, cell in zip(self.columns, cell_items, strict=False):
                if role_of(column, False, self.synonyms) == "next" and role not in STEP_ROLES:
                    self._add_section("next", column, cell.span, cell)

    def _text(self, offset: int, text: str, line: Line) -> None:
        alone, top = line.value == len(text), self.scopes[-1]
        if line.bullet and not line.label and top.is_plain_bullet and top.rank == line.indent:
            self._start_text(offset, text, line)  # the commonest line: the next item of a list
            return
        role = role_of(line.label, alone, self.synonyms) if line.label and line.checked is None else None
        if line.label and line.checked is None:
            self.outline.labels.add(core(line.label))
        wraps = not line.bullet and line.checked is None and not role
        if self.item and wraps and (not line.label or line.indent > self.item_indent):
            self.item_lines.append(unescape(text[line.start :]))
            self.item = self.item._replace(span=Span(self.item.span.start, offset + len(text)), kind="text")
            return
        self.finish_item()
        self._leave_labels(line, role, alone)
        if not self._may_open(role, line, alone):
            role = None
        scope = _Scope(
            "bullet" if line.bullet else "label", line.indent, None, takes_siblings=alone and bool(line.label)
        )
        scope.excused = bool(line.label) and label_excuses(line.label)
        if self._enter(scope, role, line.label, Span(offset, offset + line.value)):
            if not alone and self.section:
                self.section.inline = True
                self._start_item(_item(offset, text, line.value, line.indent), line.indent)
        else:
            scope.is_plain_bullet = line.bullet and not line.label
            self._start_text(offset, text, line)

    def _start_text(self, offset: int, text: str, line: Line) -> None:
        self.finish_item()
        if line.start < len(text):
            leads = text.endswith((":", "：", ":**")) or (
                line.value == len(text) and bool(line.label) and not line.bullet
            )
            item = _item(offset, text, line.start, line.indent, "lead" if leads else "text", line.checked)
            self._start_item(item, line.indent)

    def _may_open(self, role: str | None, line: Line, alone: bool) -> bool:
        """Inside a list, "Task: ..." or "Files: ..." is just one of its items."""
        around = self.section.role if self.section else None
        if around not in _LISTS or role in _LISTS or (role == "branch" and not line.bullet):
            return True
        if around in STEP_ROLES:
            return alone and not line.bullet and self.scopes[-1].kind == "label"
        return not line.bullet and (alone or role in _FIELDS)

    def _leave_labels(self, line: Line, role: str | None, alone: bool) -> None:
        while (scope := self.scopes[-1]).kind in ("label", "bullet"):
            if line.indent > scope.rank:
                scope.takes_siblings &= scope.kind == "label"
                scope.used = True
                return
            new_label = bool(role) or (bool(line.label) and alone and (scope.kind == "bullet" or scope.used))
            if scope.kind == "label":
                ended = not line.bullet and (new_label or (scope.used and (self.after_blank or bool(line.label))))
            else:
                ended = bool(line.label) or not line.bullet
            if line.indent == scope.rank and scope.takes_siblings and not ended:
                scope.used = True
                return
            self.scopes.pop()

    def _enter(self, scope: _Scope, role: str | None, label: str, span: Span) -> bool:
        """Open a scope, and a section if the label has a role here."""
        self.finish_item()
        if len(self.scopes) > MAX_NESTING:
            raise TooDeep
        outer = self.scopes[-1]
        if scope.kind in ("heading", "tag"):
            self.outline.labels.add(core(label))
        if outer.section and outer.section.role in _SEALED and role != "fork":
            role = None
        scope.section = self._add_section(role, label, span) if role else outer.section
        scope.excused |= outer.excused
        self.scopes.append(scope)
        return bool(role)

    def _add_section(self, role: str, label: str, span: Span, value: Item | None = None) -> Section:
        inside = self.section.role if self.section else None
        section = Section(role, label.strip("*_:： "), span, span.end, inside)
        if value:
            section.items, section.inline, section.end = [value], True, value.span.end
            self.outline.labels.add(core(label))
        self.outline.sections.append(section)
        return section

    def _start_item(self, item: Item, indent: int) -> None:
        self.finish_item()
        self.item, self.item_section, self.item_lines, self.item_indent = item, self.section, [item.text], indent


_HANDLERS = {
    "text": _Reader._text,
    "heading": _Reader._heading,
    "row": _Reader._row,
    "code": _Reader._code,
    "open": _Reader._open,
    "close": _Reader._close,
}


def _item(offset: int, text: str, start: int, depth: int, kind: ItemKind = "text", checked: bool | None = None) -> Item:
    body = text[start:].lstrip()
    left, body = offset + len(text) - len(body), body.rstrip()
    return Item(unescape(body), Span(left, left + len(body)), depth, kind, checked)
