"""Merging into a draft what was written to its checkpoint while the draft was open, as by an agent."""

from typing import NamedTuple

from ...git.line_merge import merged
from ...note.model import Checkpoint, Section
from ...note.roles import Role
from ...text.redaction import truncate
from ...text.source import Span
from ...workspace.workspace import Workspace
from .answers import Answers
from .buffers import with_lf

_SINGLE = {
    Role.TASK: "task",
    Role.NEXT: "next action",
    Role.NOW: "work in progress",
    Role.PHASE: "phase",
    Role.STATUS: "status",
    Role.SUMMARY: "summary",
}
"""The fields that have one value, with their names. A merge by lines would leave them with two."""
_STAMPS = (Role.CREATED, Role.BRANCH)
_KEEP_DRAFT, _KEEP_CHECKPOINT = "Keep the Draft's", "Keep the Checkpoint's"
_LONGEST_QUOTE = 160


class Merged(NamedTuple):
    text: str
    remarks: tuple[str, ...] = ()
    loses_words: bool = False
    """Whether something that the user wrote in the draft has given way."""


class _Sides(NamedTuple):
    """The checkpoint as it was when the draft was made, the draft, and the checkpoint as it is."""

    base: Checkpoint
    draft: Checkpoint
    present: Checkpoint


def with_later_edits(workspace: Workspace, old: Checkpoint, base: str, text: str, answers: Answers) -> Merged:
    """Merge the checkpoint's changes since `base` into the draft's text. Raises NeedsChoice.

    Both sides' lines stay, except in a field with one value, where the user chooses.
    """
    present = with_lf(old.body)
    if present in (base, text):
        return Merged(text)
    given = sides = _Sides(*(workspace.parse(old.path, each) for each in (base, text, present)))
    wanted, loses_words = dict[Role, str](), False
    for role in _SINGLE:
        before, mine, theirs = (_value(each, role) for each in given)
        if theirs != before:
            keeps_draft = mine != theirs and _keeps_draft(old.name, role, mine, theirs, answers)
            wanted[role] = mine if keeps_draft else theirs
            is_written = _lines(given.draft, role) not in (_lines(given.base, role), _lines(given.present, role))
            loses_words |= is_written and not keeps_draft
            sides = _with_one_section(workspace, sides, role, keeps_draft=keeps_draft)
    for role in _STAMPS:
        if _value(given.present, role) != _value(given.base, role):
            sides = _with_one_section(workspace, sides, role, keeps_draft=False)
    both = merged(workspace.git, *(each.source.text for each in sides))
    result = workspace.parse(old.path, both or "")
    if both and all(_value(result, role) == value for role, value in wanted.items()):
        return Merged(
            both, ("It had changed since the draft was made, and those changes were merged in.",), loses_words
        )
    question = f"{old.path} has changed since this draft was made. Replace it? Its text stays in the history."
    answers.choose(question, "Replace")
    return Merged(text)


def _keeps_draft(name: str, role: Role, mine: str, theirs: str, answers: Answers) -> bool:
    has, drafted = (f'"{truncate(each, _LONGEST_QUOTE)}"' if each else "none" for each in (theirs, mine))
    question = (
        f"The {_SINGLE[role]} of {name} has changed since this draft was made. "
        f"The checkpoint now has {has}, and the draft has {drafted}. Which one should it keep?"
    )
    return answers.choose(question, _KEEP_DRAFT, _KEEP_CHECKPOINT) == _KEEP_DRAFT


def _value(checkpoint: Checkpoint, role: Role) -> str:
    return (checkpoint.next_action or "") if role is Role.NEXT else "\n".join(checkpoint.texts(role))


def _section(checkpoint: Checkpoint, role: Role) -> Section | None:
    """Return the section that holds the field."""
    if role is not Role.NEXT:
        return next(iter(checkpoint.of_role(role)), None)
    sections, first = checkpoint.step_sections, checkpoint.steps[:1]
    return next((each for each in sections if not first or first[0] in each.items), None)


def _whole_lines(checkpoint: Checkpoint, span: Span) -> Span:
    source = checkpoint.source
    return Span(source.starts[source.position(span.start)[0]], source.line_end(span.end))


def _lines(checkpoint: Checkpoint, role: Role) -> str | None:
    """Return the text of the field's section, if it has one."""
    section = _section(checkpoint, role)
    return checkpoint.source[_whole_lines(checkpoint, section.span)] if section else None


def _with_one_section(workspace: Workspace, sides: _Sides, role: Role, *, keeps_draft: bool) -> _Sides:
    """Give all three sides the chosen one's section, so that the merge finds nothing to do there.

    A section that only one of the two edited sides has is taken out of the others, or of all if it was not chosen.
    """
    chosen, other = (sides.draft, sides.present) if keeps_draft else (sides.present, sides.draft)
    lines, has_both = _lines(chosen, role), _section(other, role) is not None

    def edited(side: Checkpoint, text: str) -> Checkpoint:
        section = _section(side, role)
        if section is None:
            return side
        start, end = _whole_lines(side, section.span)
        return workspace.parse(side.path, side.source.text[:start] + text + side.source.text[end + (not text) :])

    if lines and role is Role.NEXT:
        longer = "\n".join([lines, *_added_steps(other, sides.base, chosen)])
        lines = longer if edited(chosen, longer).next_action == chosen.next_action else lines
    if lines and not (has_both and _section(sides.base, role)):
        return _Sides(*(edited(each, lines if each is chosen else "") for each in sides))
    return _Sides(*(edited(each, lines or "") for each in sides))


def _added_steps(side: Checkpoint, *others: Checkpoint) -> list[str]:
    """Return the lines of the steps that only this side has, after its next action and in the same section."""
    known, section = {step.text for each in others for step in each.steps}, _section(side, Role.NEXT)
    later = [step for step in side.steps[len(side.first_step) :] if section and step in section.items]
    return [side.source[_whole_lines(side, step.span)] for step in later if step.text not in known]
