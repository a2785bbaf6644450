"""A draft to text, in any template: a new file, or edits that leave the rest of a file alone."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from . import data
from .dates import stamp
from .escape import code_span, escape_block, escape_cell, escape_inline
from .model import Checkpoint, Section
from .text import Edit, Source
from .vocabulary import Synonyms, core

_REPLACED = ("task", "next", "blockers")
"""These describe the present, so an update replaces them. The other lists grow."""


@dataclass(frozen=True)
class Draft:
    """What a user wants saved."""

    name: str = ""
    task: str = ""
    next_action: str = ""
    progress: tuple[str, ...] = ()
    blockers: tuple[str, ...] = ()
    decisions: tuple[str, ...] = ()
    tried: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    parent: str | None = None
    context: tuple[str, ...] = ()
    """Facts to list beside the files."""

    def texts(self, role: str) -> list[str]:
        lists = {
            "task": [self.task],
            "next": [self.next_action],
            "files": [*map(code_span, self.files), *self.context],
            **{name: list(getattr(self, name)) for name in ("progress", "blockers", "decisions", "tried")},
        }
        return [text.strip() for text in lists.get(role, ()) if text.strip()]


def render(draft: Draft, dialect: str, now: datetime, branch: str | None = None, synonyms: Synonyms = ()) -> str:
    template = data.load("dialects")[dialect]
    if "keys" in template:
        return _render_yaml(draft, template["keys"], now)
    values = _field_values(draft, now, branch)
    fields = [_field(template, role, values[role]) for role in template["fields"] if role in values]
    blocks = ["# " + template["title"].format(name=escape_inline(draft.name)), "\n".join(fields)]
    for spec in template["sections"]:
        texts = draft.texts(spec["role"])
        if texts or not spec.get("optional"):
            blocks.append("\n".join([spec["heading"], *_body(spec, texts, synonyms)]))
    return "\n\n".join(blocks) + "\n"


def update(
    old: Checkpoint, draft: Draft, dialect: str, now: datetime, branch: str | None, synonyms: Synonyms
) -> list[Edit]:
    """Edits that bring the draft into an existing file."""
    template, source = data.load("dialects")[dialect], old.source
    edits: list[Edit] = []
    for role, value in _field_values(draft, now, branch).items():
        if role in template["fields"]:
            edits.append(_update_field(old, template, role, value))
    for spec in template["sections"]:
        role = spec["role"]
        known = set() if role in _REPLACED else {item.text for item in old.items(role)}
        texts = [text for text in draft.texts(role) if text not in known]
        if not texts:
            continue
        section = _section_for(old, spec)
        if section is None:
            edits.append(append_block(source, "\n".join([spec["heading"], *_body(spec, texts, synonyms)])))
        elif role in _REPLACED:
            edits += _replace_items(source, section, spec, texts, synonyms)
        else:
            edits.append(_add_items(source, section, spec, texts, synonyms))
    return edits


def append_block(source: Source, block: str) -> Edit:
    end = len(source.text)
    return source.edit(end, end, ("" if not end else "\n" if source.text[-1] in "\r\n" else "\n\n") + block + "\n")


def _field_values(draft: Draft, now: datetime, branch: str | None) -> dict[str, str]:
    values = {"created": stamp(now), "task": escape_inline(draft.task.strip())}
    return values | ({"branch": escape_inline(code_span(branch))} if branch else {})


def _field(template: dict[str, Any], role: str, value: str) -> str:
    return str(template["field_style"].format(label=template["fields"][role], value=value))


def _body(spec: dict[str, Any], texts: list[str], synonyms: Synonyms, indent: str = "") -> list[str]:
    style = spec.get("style")
    if style == "table" and texts:
        head = ["| " + " | ".join(spec["columns"]) + " |", "|" + "---|" * len(spec["columns"])]
        return ["", *head, *(_row([core(column) for column in spec["columns"]], text) for text in texts)]
    body = []
    for number, text in enumerate(texts, 1):
        first, *rest = escape_block(text, synonyms)
        marker = f"{number}. " if style == "numbered" else "" if style == "paragraph" and not rest else "- "
        body += [indent + marker + first, *(indent + " " * len(marker) + line for line in rest)]
    return body


def _row(columns: list[str], text: str) -> str:
    main = columns.index("task") if "task" in columns else 0
    cells = [
        escape_cell(text) if i == main else "✅ Done" if name == "status" else "" for i, name in enumerate(columns)
    ]
    return "| " + " | ".join(cells) + " |"


def _section_for(old: Checkpoint, spec: dict[str, Any]) -> Section | None:
    """The section of that name, or else of that role. A next action goes where it will be read first."""
    by_role = old.of_role(spec["role"])
    by_name = [section for section in old.sections if core(section.label) == core(spec["heading"])]
    return next(iter(by_role + by_name if spec["role"] == "next" else by_name + by_role), None)


def _update_field(old: Checkpoint, template: dict[str, Any], role: str, value: str) -> Edit:
    source = old.source
    section = next((s for s in old.of_role(role) if s.inside is None and s.items), None)
    if section is None:
        at = source.line_end(old.title.end)
        return source.edit(at, at, "\n\n" + _field(template, role, value))
    start, end = section.items[0].span
    end = min(end, source.line_end(start))
    italic = source[section.span].startswith("_") and source.text[start:end].endswith("_")
    return source.edit(start, end - italic, value)


def _indent_under(source: Source, section: Section) -> str:
    label = source[section.span]
    return " " * (len(label) - len(label.lstrip()) + 2) if label.lstrip().startswith(("- ", "* ")) else ""


def _replace_items(
    source: Source, section: Section, spec: dict[str, Any], texts: list[str], synonyms: Synonyms
) -> list[Edit]:
    """Take the items out, line by line so that comments between them stay, and put the new ones first."""
    label_end, indent = source.line_end(section.span.end), _indent_under(source, section)
    body = _body({} if indent or section.inline else spec, texts, synonyms, indent)
    edits = [source.edit(label_end, label_end, "".join("\n" + line for line in body))]
    for item in section.items:
        start, end = item.span
        line = source.position(start)[0]
        if start < label_end:
            edits.append(source.edit(start, min(end, label_end), ""))
        elif item.kind in ("text", "lead"):
            has_comment = "<!--" in source.text[source.starts[line] : source.line_end(end)]
            edits.append(source.edit(start if has_comment else source.line_span(line - 1).end, end, ""))
    return edits


def _add_items(source: Source, section: Section, spec: dict[str, Any], texts: list[str], synonyms: Synonyms) -> Edit:
    last = section.items[-1] if section.items else None
    if last and last.cells:
        body = [_row([column for column, _ in last.cells], text) for text in texts]
    else:
        indent = _indent_under(source, section)
        body = _body({} if last or indent else spec, texts, synonyms, indent)
    at = source.line_end(last.span.end if last and last.kind != "code" else section.span.end)
    return source.edit(at, at, "".join("\n" + line for line in body))


def _render_yaml(draft: Draft, keys: dict[str, str], now: datetime) -> str:
    from .yaml_text import quote

    def entry(role: str, indent: str) -> list[str]:
        if role == "task":
            return [f"{indent}{keys[role]}: {quote(draft.task.strip())}"]
        texts = [*draft.files, *draft.context] if role == "files" else draft.texts(role)
        return [f"{indent}{keys[role]}:{'' if texts else ' []'}", *(f"{indent}  - {quote(text)}" for text in texts)]

    lines = [
        "checkpoint:",
        f"  {keys['created']}: {quote(now.isoformat(timespec='seconds'))}",
        f"  {keys['name']}: {quote(draft.name)}",
        "  context:",
        *(line for role in keys if role not in ("created", "name") for line in entry(role, "    ")),
    ]
    return "```yaml\n" + "\n".join(lines) + "\n```\n"
