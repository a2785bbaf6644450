"""A draft to the text of a new file, in any template."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from ...text.format_time import timestamp
from ..dialects import DONE_CELL, TEMPLATES, Dialect, Slot, Style, Template
from ..language.keywords import normalize_label
from ..language.phrases import is_bare_none
from ..parser.escape import code_span, escape_block, escape_cell, escape_inline
from ..parser.numbered_lists import as_items
from ..roles import Role, Synonyms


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
    later_steps: tuple[str, ...] = ()
    """The rest of the plan, after the next action."""
    constraints: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    now: str = ""
    """The work that is under way."""
    remarks: tuple[tuple[str, str], ...] = ()
    """Some of the files, each with what to say beside it."""

    def with_plan(self, steps: Sequence[str]) -> "Draft":
        """Return the draft with these steps, of which the first is its next action."""
        return replace(self, next_action=next(iter(steps), ""), later_steps=tuple(steps[1:]))

    def texts(self, role: Role) -> list[str]:
        """Return its texts for the section with that role, without blank ones."""
        if role == Role.TASK:
            return list(filter(None, [self.task.strip()]))
        by_role = {
            Role.NEXT: (self.next_action, *self.later_steps),
            Role.NOW: (self.now,),
            Role.CONSTRAINTS: self.constraints,
            Role.QUESTIONS: self.questions,
            Role.PROGRESS: self.progress,
            Role.BLOCKERS: tuple(each for each in self.blockers if not is_bare_none(each)) or self.blockers,
            Role.DECISIONS: self.decisions,
            Role.TRIED: self.tried,
            Role.FILES: (*map(self._file_line, self.files), *self.context),
        }
        return as_items(by_role.get(role, ()))

    def _file_line(self, path: str) -> str:
        return " — ".join([code_span(path), *(remark for each, remark in self.remarks if each == path)])


def render(
    draft: Draft,
    dialect: Dialect,
    now: datetime,
    branch: str | None = None,
    synonyms: Synonyms = (),
    *,
    as_form: bool = False,
) -> str:
    """Return the text of a new note. `as_form` also writes the empty optional sections, other than "Now"."""
    template = TEMPLATES[dialect]
    if template.title is None:
        return _render_yaml(draft, template, now, as_form=as_form)
    values = field_values(draft, now, branch)
    fields = [field_line(template, role, values[role]) for role in template.fields if role in values]
    blocks = ["# " + template.title.format(name=escape_inline(draft.name)), "\n".join(fields)]
    for slot in template.slots:
        texts = draft.texts(slot.role)
        if texts or not slot.optional or (as_form and slot.role is not Role.NOW):
            blocks.append(section_text(slot, texts, synonyms))
    return "\n\n".join(blocks) + "\n"


def field_values(draft: Draft, now: datetime, branch: str | None) -> dict[Role, str]:
    """Return the escaped values of the one-line fields: the date, the task and the branch."""
    values = {Role.CREATED: timestamp(now), Role.TASK: escape_inline(draft.task.strip())}
    if branch:
        values[Role.BRANCH] = escape_inline(code_span(branch))
    return values


def field_line(template: Template, role: Role, value: str) -> str:
    """Return a one-line field in the template's style."""
    return template.field_style.format(label=template.fields[role], value=value)


def section_text(slot: Slot, texts: list[str], synonyms: Synonyms) -> str:
    """Return a section's heading and texts."""
    return "\n".join([slot.heading, *slot_lines(slot, texts, synonyms)])


def slot_lines(slot: Slot, texts: list[str], synonyms: Synonyms) -> list[str]:
    """Return the texts in the slot's own style."""
    if slot.style is not Style.TABLE or not texts:
        return list_lines(texts, synonyms, slot.style)
    head = ["| " + " | ".join(slot.columns) + " |", "|" + "---|" * len(slot.columns)]
    columns = [normalize_label(column) for column in slot.columns]
    return ["", *head, *(table_row(columns, text) for text in texts)]


def list_lines(texts: list[str], synonyms: Synonyms, style: Style = Style.BULLETS, indent: str = "") -> list[str]:
    """Return the lines of a list of the texts, escaped."""
    lines = []
    for number, text in enumerate(texts, 1):
        first, *rest = escape_block(text, synonyms)
        marker = "- "
        if style is Style.NUMBERED or (style is Style.PARAGRAPH and len(texts) > 1):
            marker = f"{number}. "
        elif style is Style.PARAGRAPH and not rest:
            marker = ""
        lines.append(indent + marker + first)
        lines += [indent + " " * len(marker) + line for line in rest]
    return lines


def table_row(columns: list[str], text: str) -> str:
    """Return a row with the text in its column for tasks, or else in the first."""
    cells = [DONE_CELL if column == "status" else "" for column in columns]
    cells[columns.index("task") if "task" in columns else 0] = escape_cell(text)
    return "| " + " | ".join(cells) + " |"


def _render_yaml(draft: Draft, template: Template, now: datetime, *, as_form: bool) -> str:
    from ..parser.yaml_text import quote

    keys = template.yaml_keys
    lines = [
        "checkpoint:",
        f"  {keys[Role.CREATED]}: {quote(now.isoformat(timespec='seconds'))}",
        f"  {keys[Role.SUMMARY]}: {quote(draft.name)}",
        "  context:",
    ]
    for role, key in keys.items():
        if role is Role.TASK:
            lines.append(f"    {key}: {quote(draft.task.strip())}")
        elif role not in (Role.CREATED, Role.SUMMARY):
            texts = [*draft.files, *draft.context] if role is Role.FILES else draft.texts(role)
            if texts or role not in template.optional_keys or (as_form and role is not Role.NOW):
                lines.append(f"    {key}:" if texts else f"    {key}: []")
            lines += [f"      - {quote(text)}" for text in texts]
    return "```yaml\n" + "\n".join(lines) + "\n```\n"
