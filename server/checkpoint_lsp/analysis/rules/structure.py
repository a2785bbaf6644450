"""Rules about whether a note has its parts, and has filled them in."""

from collections.abc import Iterator

from ...note.dialects import TEMPLATES, Template
from ...note.language.done_markers import ticked_steps
from ...note.language.headings import role_of
from ...note.language.keywords import normalize_label
from ...note.language.phrases import is_placeholder
from ...note.model import Checkpoint, ItemKind
from ...note.roles import STEP_ROLES, Role
from ...text.redaction import truncate
from ...text.source import Edit
from ..findings import Finding, Fix, Severity
from ..rule import rule

_WRITTEN_ROLES = (
    *STEP_ROLES, Role.TASK, Role.CREATED, Role.BRANCH, Role.NOW, Role.PROGRESS, Role.BLOCKERS, Role.DECISIONS,
    Role.TRIED, Role.QUESTIONS, Role.CONSTRAINTS,
)  # fmt: skip


@rule("missing-next-action", Severity.ERROR)
def missing_next_action(checkpoint: Checkpoint) -> Iterator[Finding]:
    """The next action is missing, empty or only a placeholder.

    Without it, the next agent has to guess where to start. Write the very next step. If the work is finished, run
    `checkpoint done` or write `Status: done`. An autosave needs no next action.

    Bad:

        ## Next Action
        TBD

    Good:

        ## Next Action
        Run `pytest -k refund` and fix the first failure
    """
    if checkpoint.steps or not checkpoint.needs_next_action:
        return
    advice = "Write the very next step: the command to run or the change to make. If the work is over, mark it done."
    if ticked := ticked_steps(checkpoint):
        yield Finding(ticked[-1].span, f"Every step is ticked, so there is no next action. {advice}")
    elif sections := checkpoint.step_sections:
        span = sections[0].items[0].span if sections[0].items else sections[0].label_span
        yield Finding(span, f"The next action is not filled in. {advice}")
    else:
        yield Finding(
            checkpoint.title, f"There is no next action. {advice}", _add(checkpoint, "Next Action", Role.NEXT)
        )


@rule("missing-section", Severity.WARNING, is_about_style=True)
def missing_section(checkpoint: Checkpoint) -> Iterator[Finding]:
    """A note that follows a template lacks its task or its progress.

    A heading with a similar meaning is accepted. A team's own template must have the sections that `required` lists in
    `.checkpoint.toml`.

    Bad:

        # Checkpoint: refund-rounding
        **Task:** Round refunds per line
        ## Next Action
        ## Blockers

    Good:

        # Checkpoint: refund-rounding
        **Task:** Round refunds per line
        ## Progress
        ## Next Action
        ## Blockers
    """
    for label in checkpoint.required:
        if normalize_label(label) in checkpoint.labels:
            continue
        role = role_of(label)
        if not (role and checkpoint.of_role(role)):
            yield Finding(checkpoint.title, f'The "{label}" section is missing. Add it.', _add(checkpoint, label, role))


@rule("placeholder", Severity.WARNING, is_about_style=True)
def placeholder(checkpoint: Checkpoint) -> Iterator[Finding]:
    """A placeholder from the template was never filled in.

    Fill it in, or delete the line.

    Bad:

        **Task:** <one-line summary>

    Good:

        **Task:** Round refunds per line item
    """
    lacks_next_action = not checkpoint.steps and not checkpoint.is_done
    for section in checkpoint.of_role(*_WRITTEN_ROLES):
        if lacks_next_action and section.role in STEP_ROLES:
            continue  # `missing-next-action` says so
        for item in section.items:
            if item.kind is not ItemKind.CODE and is_placeholder(item.text):
                yield Finding(item.span, f'"{truncate(item.text, 60)}" is a placeholder. Fill it in or delete it.')


def _add(checkpoint: Checkpoint, label: str, role: Role | None) -> tuple[Fix, ...]:
    """Return the fix that adds an empty section, or none for a YAML note."""
    template = TEMPLATES[checkpoint.dialect]
    if template.yaml_keys:
        return ()
    heading = next((slot.heading for slot in template.slots if slot.role is role), f"## {label}")
    if role in template.fields:
        at = checkpoint.source.line_end(checkpoint.title.end)
        edit = checkpoint.source.edit(at, at, "\n\n" + template.field_style.format(label=label, value=""))
        cursor = len(edit.text)
    else:
        edit = _insert_heading(checkpoint, template, heading, role)
        cursor = edit.text.index(heading) + len(heading) + len(checkpoint.source.newline)
    return (Fix(f'Add the "{heading.lstrip("# ")}" section', edit, cursor=cursor),)


def _insert_heading(checkpoint: Checkpoint, template: Template, heading: str, role: Role | None) -> Edit:
    """Return the edit that adds a heading and an empty line to type on.

    It goes above the first heading that the template puts later, or else at the end.
    """
    source, order = checkpoint.source, [slot.role for slot in template.slots]
    later = order[order.index(role) + 1 :] if role and role in order else []
    for section in checkpoint.of_role(*later):
        if source[section.label_span].startswith("#"):
            return source.edit(section.span.start, section.span.start, heading + "\n\n\n")
    return source.append(heading)
