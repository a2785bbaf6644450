"""Bringing a draft into an existing file, by edits that leave the rest of it alone."""

from datetime import datetime

from .dialects import TEMPLATES, Dialect, Slot, Template
from .model import Checkpoint, ItemKind, Section
from .render import Draft, field_line, field_values, list_lines, section_text, slot_lines, table_row
from .roles import Role, Synonyms
from .text import Edit, Source
from .vocabulary import core

_REPLACED = (Role.TASK, Role.NEXT, Role.BLOCKERS)
"""These describe the present, so an update replaces them. The other lists grow."""


def update(
    old: Checkpoint, draft: Draft, dialect: Dialect, now: datetime, branch: str | None, synonyms: Synonyms
) -> list[Edit]:
    template, source = TEMPLATES[dialect], old.source
    edits: list[Edit] = []
    for role, value in field_values(draft, now, branch).items():
        if role in template.fields:
            edits.append(_update_field(old, template, role, value))
    for slot in template.slots:
        known = set() if slot.role in _REPLACED else {item.text for item in old.items(slot.role)}
        texts = [text for text in draft.texts(slot.role) if text not in known]
        if not texts:
            continue
        section = _section_for(old, slot)
        if section is None:
            edits.append(source.append(section_text(slot, texts, synonyms)))
        elif slot.role in _REPLACED:
            edits += _replace_items(source, section, slot, texts, synonyms)
        else:
            edits.append(_add_items(source, section, slot, texts, synonyms))
    return edits


def _section_for(old: Checkpoint, slot: Slot) -> Section | None:
    """The section of that name, or else of that role. A next action goes where it will be read first."""
    by_role = old.of_role(slot.role)
    by_name = [section for section in old.sections if section.role and core(section.label) == core(slot.heading)]
    candidates = by_role + by_name if slot.role is Role.NEXT else by_name + by_role
    return candidates[0] if candidates else None


def _update_field(old: Checkpoint, template: Template, role: Role, value: str) -> Edit:
    source = old.source
    section = next((each for each in old.of_role(role) if each.inside is None and each.items), None)
    if section is None:
        at = source.line_end(old.title.end)
        return source.edit(at, at, "\n\n" + field_line(template, role, value))
    start, end = section.items[0].span
    end = min(end, source.line_end(start))
    if source[section.label_span].startswith("_") and source.text[start:end].endswith("_"):
        end -= 1  # the whole line is in italics
    return source.edit(start, end, value)


def _indent_under(source: Source, section: Section) -> str:
    """That of the items under a label that is itself a bullet."""
    label = source[section.label_span]
    if not label.lstrip().startswith(("- ", "* ")):
        return ""
    return " " * (len(label) - len(label.lstrip()) + 2)


def _replace_items(source: Source, section: Section, slot: Slot, texts: list[str], synonyms: Synonyms) -> list[Edit]:
    """Take the items out, line by line so that comments between them stay, and put the new ones first."""
    label_end, indent = source.line_end(section.label_span.end), _indent_under(source, section)
    if indent or section.inline:
        lines = list_lines(texts, synonyms, indent=indent)
    else:
        lines = slot_lines(slot, texts, synonyms)
    edits = [_insert_lines(source, label_end, lines)]
    for item in section.items:
        start, end = item.span
        line = source.position(start)[0]
        if start < label_end:
            edits.append(source.edit(start, min(end, label_end), ""))
        elif item.kind in (ItemKind.TEXT, ItemKind.LEAD):
            has_comment = "<!--" in source.text[source.starts[line] : source.line_end(end)]
            edits.append(source.edit(start if has_comment else source.line_span(line - 1).end, end, ""))
    return edits


def _add_items(source: Source, section: Section, slot: Slot, texts: list[str], synonyms: Synonyms) -> Edit:
    last, indent = section.items[-1] if section.items else None, _indent_under(source, section)
    if last and last.cells:
        lines = [table_row([column for column, _ in last.cells], text) for text in texts]
    elif last or indent:
        lines = list_lines(texts, synonyms, indent=indent)
    else:
        lines = slot_lines(slot, texts, synonyms)
    above = last.span if last and last.kind is not ItemKind.CODE else section.label_span
    return _insert_lines(source, source.line_end(above.end), lines)


def _insert_lines(source: Source, line_end: int, lines: list[str]) -> Edit:
    return source.edit(line_end, line_end, "".join("\n" + line for line in lines))
