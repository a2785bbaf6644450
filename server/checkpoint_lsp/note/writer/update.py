"""Bringing a draft into an existing file, by edits that leave the rest of it alone.

People lay out their notes in every way. So each edit is tried, and the first is taken after which the file reads as
it should. If there is none, the update is refused.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from ...errors import CheckpointError
from ...text.source import Edit, apply_edits
from ..dialects import TEMPLATES, Dialect, Slot, Style, Template
from ..language.keywords import normalize_label
from ..language.phrases import says_nothing
from ..model import Checkpoint, ItemKind, Section
from ..parser.dated_lines import LABEL, dated_lines, holds_dated_lines
from ..parser.escape import code_span, escape_inline
from ..roles import Role, Synonyms
from .insertion import Insertions
from .render import Draft, field_line, field_values

_LISTS = (Role.PROGRESS, Role.DECISIONS, Role.TRIED, Role.FILES)
_DATED_LINES = Slot(Role.FILES, f"## {LABEL}", Style.BULLETS, (), True)


@dataclass(frozen=True)
class Update:
    """A checkpoint that is being edited. Each method returns a new `Update`."""

    checkpoint: Checkpoint
    parse: Callable[[str], Checkpoint]
    synonyms: Synonyms = ()
    dialect: Dialect = Dialect.NAMED
    """The template that new sections follow."""

    def with_draft(self, draft: Draft, *, step_is_ours: bool, replaces_blockers: bool = False) -> "Update":
        """Merge a draft into the note. `step_is_ours` says that a command wrote the present next action."""
        update = self
        for task in draft.texts(Role.TASK):
            update = update._with_task(task)
        for step in draft.texts(Role.NEXT):
            update = update._with_step(step, step_is_ours)
        for role in _LISTS:
            update = update._with_texts(self._template.slot(role), draft.texts(role))
        blockers = draft.texts(Role.BLOCKERS)
        if blockers and (replaces_blockers or any(says_nothing(each) for each in draft.blockers if each.strip())):
            update = update._without_blockers(blockers)
        return update._with_texts(self._template.slot(Role.BLOCKERS), blockers)

    def with_stamp(self, now: datetime, branch: str | None) -> "Update":
        """Set the template's fields for the last update and the branch."""
        update = self
        for role, value in field_values(Draft(), now, branch).items():
            if role is not Role.TASK and role in self._template.fields:
                update = update._with_field(role, value)
        return update

    def with_dated_lines(self, lines: list[str]) -> "Update":
        """Append lines to the "Notes" section, also any that is there already."""
        count = len(dated_lines(self.checkpoint)) + len(lines)
        sections = [section for section in self._sections(Role.FILES) if holds_dated_lines(section)]
        ways = self._ways_to_add(sections, _DATED_LINES, lines, normalize_label(LABEL))
        return self._apply_first(ways, LABEL, lambda new: len(dated_lines(new)) == count and self._has_same_step(new))

    @property
    def _insertions(self) -> Insertions:
        return Insertions(self.checkpoint, self.synonyms)

    @property
    def _template(self) -> Template:
        return TEMPLATES[self.dialect if TEMPLATES[self.dialect].slots else Dialect.NAMED]

    def _sections(self, *roles: Role) -> list[Section]:
        """Return the writable sections: not another tool's front matter, a log's older entry, or the whole note."""
        checkpoint, insertions = self.checkpoint, self._insertions
        closed = [entry.span for entry in checkpoint.older_entries]
        return [
            section
            for section in checkpoint.of_role(*roles)
            if section.span.start >= insertions.body_start
            and not any(span.covers(section.span.start) for span in closed)
            and not (section.label_span.covers(checkpoint.title.start) and insertions.has_title)
        ]

    def _with_task(self, task: str) -> "Update":
        if self.checkpoint.task == task:
            return self
        return self._apply_first(
            self._ways_to_task(task), "the task", lambda new: new.task == task and self._has_same_step(new)
        )

    def _ways_to_task(self, task: str) -> Iterator[list[Edit]]:
        insertions, sections = self._insertions, self._sections(Role.TASK)
        for section in sections:
            for item in section.items[:1]:
                if item.text == self.checkpoint.task or not item.is_filled:
                    yield from insertions.instead_of(section, item, task)
        for section in sections:
            if not section.items:
                yield from insertions.at_end_of(section, TEMPLATES[Dialect.LEDGER].slot(Role.TASK), [task])
        template = self._template if Role.TASK in self._template.fields else TEMPLATES[Dialect.NAMED]
        yield from insertions.near_top(field_line(template, Role.TASK, escape_inline(task)))

    def _with_field(self, role: Role, value: str) -> "Update":
        section = next((each for each in self._sections(role) if each.inside is None and each.items), None)
        if section:
            return self._edited([self._insertions.as_value_of(section, value)])
        return self._edited(next(self._insertions.near_top(field_line(self._template, role, value))))

    def _with_step(self, step: str, is_ours: bool) -> "Update":
        if self.checkpoint.next_action == step:
            return self
        return self._apply_first(
            self._ways_to_step(step, is_ours), "the next action", lambda new: new.next_action == step
        )

    def _ways_to_step(self, step: str, is_ours: bool) -> Iterator[list[Edit]]:
        """Yield the ways to set the next action.

        A plan that someone wrote is kept whole, and the step goes ahead of it.
        """
        insertions, steps, slot = self._insertions, self.checkpoint.steps, self._template.slot(Role.NEXT)
        sections = self._sections(Role.NEXT, Role.RESUME)
        for section in sections:
            if not any(item in section.items for item in steps[:1]):
                continue
            if is_ours or (len(steps) == 1 and steps[0].checked is None and steps[0].kind is ItemKind.TEXT):
                yield from insertions.instead_of(section, steps[0], step)
            yield from insertions.ahead_of(section, steps, step)
        without_steps = [section for section in sections if not any(item in steps for item in section.items)]
        yield from self._ways_to_add(without_steps, slot, [step], TEMPLATES[Dialect.TIMELINE].yaml_keys[Role.NEXT])
        yield from insertions.as_first_section(TEMPLATES[Dialect.NAMED].slot(Role.NEXT), [step], sections)

    def _with_texts(self, slot: Slot, texts: list[str]) -> "Update":
        """Add the texts that the file does not have yet."""
        known = _texts_of(self.checkpoint, slot.role)
        if slot.role is Role.FILES:  # a timeline's paths have no backticks
            known |= set(map(code_span, known))
        new = [text for text in dict.fromkeys(texts) if text not in known]
        if not new:
            return self
        sections = [each for each in self._sections(slot.role) if self._may_append_to(each)]
        ways = self._ways_to_add(sections, slot, new, TEMPLATES[Dialect.TIMELINE].yaml_keys[slot.role])

        def has_them(updated: Checkpoint) -> bool:
            return set(new) <= _texts_of(updated, slot.role) and self._has_same_step(updated)

        return self._apply_first(ways, f"the {slot.role}", has_them)

    def _may_append_to(self, section: Section) -> bool:
        """Whether texts may be appended to the section.

        A label that is deeply nested, or stands within another section's text, is only about that part of the note.
        """
        if self._insertions.is_yaml(section) or section.inside is Role.STATE:
            return True
        if section.role is Role.FILES and section.depth > 1:
            return False
        return section.depth <= (1 if section.inline else 2) and not holds_dated_lines(section)

    def _ways_to_add(self, sections: list[Section], slot: Slot, texts: list[str], key: str) -> Iterator[list[Edit]]:
        """Yield the ways to add texts: to the template's own section, else to one of that role, else to a new one."""
        insertions = self._insertions
        for section in sorted(
            sections, key=lambda each: (normalize_label(each.label) != normalize_label(slot.heading), each.inline)
        ):
            yield from insertions.at_end_of(section, slot, texts)
        yield from insertions.as_new_section(slot, texts, key)

    def _without_blockers(self, wanted: list[str]) -> "Update":
        edits = [
            self._insertions.without(section, item)
            for section in self._sections(Role.BLOCKERS)
            for item in section.items
            if item.kind is ItemKind.TEXT and item.text not in wanted
        ]
        return self._apply_first([edits], "the blockers", self._has_same_step) if edits else self

    def _apply_first(self, ways: Iterable[list[Edit]], what: str, is_right: Callable[[Checkpoint], bool]) -> "Update":
        """Apply the first edits after which the note reads correctly. Raises CheckpointError if there are none."""
        old = self.checkpoint
        for edits in ways:
            update = self._edited(edits)
            new = update.checkpoint
            if new.unreadable:
                raise CheckpointError(f"{old.path} is not updated, because then {new.unreadable}.")
            if is_right(new) and len(new.older_entries) == len(old.older_entries) and not new.header_problem:
                return update
        raise CheckpointError(f"{old.path} is not updated: there is no place in it for {what}. Edit the file itself.")

    def _edited(self, edits: list[Edit]) -> "Update":
        new = self.parse(apply_edits(self.checkpoint.source.text, edits))
        return replace(self, checkpoint=replace(new, encoding=self.checkpoint.encoding))

    def _has_same_step(self, new: Checkpoint) -> bool:
        return new.next_action == self.checkpoint.next_action


def _texts_of(checkpoint: Checkpoint, role: Role) -> set[str]:
    """Return the texts of a role's items and of their cells."""
    items = checkpoint.items(role)
    return {item.text for item in items} | {value for item in items for _, value in item.cells}
