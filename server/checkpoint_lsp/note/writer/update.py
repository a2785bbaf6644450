"""Bringing a draft into an existing file, by edits that leave the rest of it alone.

People lay out their notes in every way. So each edit is tried, and the first is taken after which the file reads as
it should. If there is none, the update is refused.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from ...errors import CheckpointError
from ...text.source import Edit, apply_edits
from ..dialects import TEMPLATES, Dialect, Slot, Style, Template
from ..language.keywords import normalize_label
from ..language.phrases import says_nothing
from ..model import Checkpoint, Item, ItemKind, Section
from ..parser.dated_lines import LABEL, dated_lines, holds_dated_lines
from ..parser.escape import code_span, escape_inline
from ..parser.numbered_lists import numbered_list
from ..roles import Role, Synonyms
from .insertion import Insertions
from .render import Draft, field_line, field_values

_LISTS = (Role.PROGRESS, Role.CONSTRAINTS, Role.QUESTIONS, Role.DECISIONS, Role.TRIED, Role.FILES)
_DATED_LINES = Slot(Role.FILES, f"## {LABEL}", Style.BULLETS, (), True)


@dataclass(frozen=True)
class Update:
    """A checkpoint that is being edited. Each method returns a new `Update`."""

    checkpoint: Checkpoint
    parse: Callable[[str], Checkpoint]
    synonyms: Synonyms = ()
    dialect: Dialect = Dialect.NAMED
    """The template that new sections follow."""

    def with_draft(self, draft: Draft, *, replaced_steps: int = 0, replaces_blockers: bool = False) -> "Update":
        """Merge a draft into the note. Its steps take the place of the first `replaced_steps` open ones."""
        update = self
        for task in draft.texts(Role.TASK):
            update = update._with_task(task)
        if plan := list(dict.fromkeys(draft.texts(Role.NEXT))):
            update = update._with_plan(plan, replaced_steps)
        if now := draft.texts(Role.NOW):
            update = update._without_others(Role.NOW, now)._with_texts(self._template.slot(Role.NOW), now)
        for role in _LISTS:
            update = update._with_texts(self._template.slot(role), draft.texts(role))
        blockers = draft.texts(Role.BLOCKERS)
        if blockers and (replaces_blockers or any(says_nothing(each) for each in draft.blockers if each.strip())):
            update = update._without_others(Role.BLOCKERS, blockers)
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

    def with_first(self, ways: Iterable[list[Edit]], is_right: Callable[[Checkpoint], bool]) -> "Update | None":
        """Apply the first edits after which the note reads correctly, if there are any."""
        old = self.checkpoint
        for edits in ways:
            update = self._edited(edits)
            new = update.checkpoint
            if new.unreadable:
                raise CheckpointError(f"{old.path} is not updated, because then {new.unreadable}.")
            if is_right(new) and len(new.older_entries) == len(old.older_entries) and not new.header_problem:
                return update
        return None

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

    def _with_plan(self, plan: list[str], replaced: int) -> "Update":
        """Put the steps first. What someone else planned is kept whole, except that no step is listed twice."""
        steps = self.checkpoint.steps
        if len(steps) == 1 and steps[0].checked is None and steps[0].kind is ItemKind.TEXT:
            replaced = 1
        if count_of_plan(self.checkpoint, plan) >= max(replaced, 1):
            return self
        going = [*steps[:replaced], *(step for step in _without_children(steps[replaced:]) if step.text in plan)]
        is_swap = len(plan) == 1 and going == list(steps[:1])
        update = self if is_swap else self._without_steps(going)
        ways = update._ways_to_plan(plan, is_swap=is_swap)
        return update._apply_first(ways, "the next action", lambda new: count_of_plan(new, plan) > 0)

    def _without_steps(self, steps: list[Item]) -> "Update":
        sections = self._sections(Role.NEXT, Role.RESUME)
        edits = [self._insertions.without(each, step) for each in sections for step in steps if step in each.items]
        return self._edited(edits) if edits else self

    def _ways_to_plan(self, plan: list[str], *, is_swap: bool) -> Iterator[list[Edit]]:
        """Yield the ways to add the steps ahead of the others, or with `is_swap` to put one in place of the first."""
        insertions, steps, slot = self._insertions, self.checkpoint.steps, self._template.slot(Role.NEXT)
        sections = self._sections(Role.NEXT, Role.RESUME)
        for section in sections:
            if not any(item in section.items for item in steps[:1]):
                continue
            if is_swap:
                yield from insertions.instead_of(section, steps[0], plan[0])
            yield from insertions.ahead_of(section, steps, plan)
        without_steps = [section for section in sections if not any(item in steps for item in section.items)]
        yield from self._ways_to_add(without_steps, slot, plan, TEMPLATES[Dialect.TIMELINE].yaml_keys[Role.NEXT])
        yield from insertions.as_first_section(TEMPLATES[Dialect.NAMED].slot(Role.NEXT), plan, sections)

    def _with_texts(self, slot: Slot, texts: list[str]) -> "Update":
        """Add the texts that the file does not have yet."""
        known = _texts_of(self.checkpoint, slot.role)
        if slot.role is Role.FILES:  # a timeline's paths have no backticks
            known |= set(map(code_span, known))
        new = [text for text in dict.fromkeys(texts) if not _is_among(text, known)]
        if not new:
            return self
        sections = [each for each in self._sections(slot.role) if self._may_append_to(each)]
        ways = self._ways_to_add(sections, slot, new, TEMPLATES[Dialect.TIMELINE].yaml_keys[slot.role])

        def has_them(updated: Checkpoint) -> bool:
            texts = _texts_of(updated, slot.role)
            return all(_is_among(text, texts) for text in new) and self._has_same_step(updated)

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

    def _without_others(self, role: Role, wanted: list[str]) -> "Update":
        """Remove a role's items, other than the wanted ones."""
        edits = [
            self._insertions.without(section, item)
            for section in self._sections(role)
            for item in section.items
            if item.kind is ItemKind.TEXT and item.text not in wanted
        ]
        return self._apply_first([edits], f"the {role}", self._has_same_step) if edits else self

    def _apply_first(self, ways: Iterable[list[Edit]], what: str, is_right: Callable[[Checkpoint], bool]) -> "Update":
        """Apply edits as `with_first` does. Raises CheckpointError if none will do."""
        if update := self.with_first(ways, is_right):
            return update
        path = self.checkpoint.path
        raise CheckpointError(f"{path} is not updated: there is no place in it for {what}. Edit the file itself.")

    def _edited(self, edits: list[Edit]) -> "Update":
        new = self.parse(apply_edits(self.checkpoint.source.text, edits))
        return replace(self, checkpoint=replace(new, encoding=self.checkpoint.encoding))

    def _has_same_step(self, new: Checkpoint) -> bool:
        return new.next_action == self.checkpoint.next_action


def _texts_of(checkpoint: Checkpoint, role: Role) -> set[str]:
    """Return the texts of a role's items and of their cells."""
    items = checkpoint.items(role)
    return {item.text for item in items} | {value for item in items for _, value in item.cells}


def count_of_plan(checkpoint: Checkpoint, plan: list[str]) -> int:
    """Return how many of a note's first open items are the plan's, or 0 if its steps do not start with the plan."""
    texts = [step.text for step in checkpoint.steps]
    for wanted in (plan, [text for step in plan for text in numbered_list(step).texts]):
        if texts[: len(wanted)] == wanted and (len(checkpoint.first_step) <= len(wanted) or len(plan) > 1):
            return len(wanted)
    return len(checkpoint.first_step) if [checkpoint.next_action] == plan else 0


def _is_among(text: str, texts: set[str]) -> bool:
    return text in texts or texts.issuperset(numbered_list(text).texts)


def _without_children(steps: Sequence[Item]) -> list[Item]:
    """Return the steps that have nothing under them."""
    following = [*(step.depth for step in steps[1:]), -1]
    return [step for step, depth in zip(steps, following, strict=False) if depth <= step.depth]
