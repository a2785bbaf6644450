"""Rules about whether the file can be read, and has its parts."""

from collections.abc import Iterator

from ..claims.parent import PARENT
from ..note.dialects import TEMPLATES, Template
from ..note.language.headings import is_placeholder, normalize_label, role_of
from ..note.model import Checkpoint, ItemKind
from ..note.roles import STEP_ROLES, Role
from ..text.redaction import truncate
from ..text.source import Edit, Span
from .model import Checked, Finding, Fix, Severity, fix_with, rule

_WRITTEN_ROLES = (
    *STEP_ROLES, Role.TASK, Role.CREATED, Role.BRANCH, Role.NOW, Role.PROGRESS, Role.BLOCKERS, Role.DECISIONS,
    Role.TRIED, Role.QUESTIONS, Role.CONSTRAINTS,
)  # fmt: skip


@rule("unreadable", Severity.ERROR)
def unreadable(checked: Checked) -> Iterator[Finding]:
    """The file is not text that can be checked.

    It is binary, in an encoding that cannot be told, not a regular file, a link out of the workspace, larger than
    1 MB or nested more than 100 levels deep. Save it as UTF-8 text, and move logs and data to files of their own.
    """
    if reason := checked.checkpoint.unreadable:
        yield Finding(Span(0, 0), f"This checkpoint cannot be read: {reason}. Save it as plain text in UTF-8.")


@rule("invalid-header", Severity.ERROR)
def invalid_header(checked: Checked) -> Iterator[Finding]:
    """The `checkpoint_lsp` front matter is damaged, so its baselines cannot be used.

    Mend the named key, or delete the block and run `checkpoint refresh`. Other tools' front matter is never
    reported. A timeline's YAML is reported if it has aliases or is nested more than 32 deep.

    Bad:

        ---
        checkpoint_lsp:
          format: one
        ---

    Good:

        ---
        checkpoint_lsp:
          format: 1
        ---
    """
    if problem := checked.checkpoint.header_problem:
        yield Finding(problem.span, f"The header cannot be used: {truncate(problem.message)}. Mend it or remove it.")


@rule("invalid-date", Severity.WARNING)
def invalid_date(checked: Checked) -> Iterator[Finding]:
    """The stated date does not exist, could mean two days, or lies in the future.

    The date decides which checkpoint is the latest and how old it is. Write the year first, and give the offset.

    Bad:

        **Created:** 03/04/2026

    Good:

        **Created:** 2026-03-04 09:30 GMT+1
    """
    checkpoint = checked.checkpoint
    advice = "Write it like 2026-03-01 14:30 GMT+8."
    if problem := checkpoint.date_problem:
        yield Finding(problem.span, f"{problem.message}. {advice}")
    elif checkpoint.created_span and checkpoint.is_in_future(checked.now):
        yield Finding(
            checkpoint.created_span, f"This date lies in the future, so it is not used for ordering. {advice}"
        )


@rule("missing-next-action", Severity.ERROR)
def missing_next_action(checked: Checked) -> Iterator[Finding]:
    """The next action is absent, empty or only a placeholder.

    Without it, the next agent has to guess where to start. Write the very next step. If the work is finished, run
    `checkpoint done` or write `Status: done`. Autosaves are exempt.

    Bad:

        ## Next Action
        TBD

    Good:

        ## Next Action
        Run `pytest -k refund` and fix the first failure
    """
    checkpoint = checked.checkpoint
    if checkpoint.steps or checkpoint.is_done or checkpoint.is_autosave:
        return
    advice = "Write the very next step: the command to run or the change to make. If the work is over, mark it done."
    if sections := checkpoint.step_sections:
        span = sections[0].items[0].span if sections[0].items else sections[0].label_span
        yield Finding(span, f"The next action is not filled in. {advice}")
    else:
        yield Finding(
            checkpoint.title, f"There is no next action. {advice}", _add(checkpoint, "Next Action", Role.NEXT)
        )


@rule("missing-section", Severity.WARNING)
def missing_section(checked: Checked) -> Iterator[Finding]:
    """A file that evidently follows a template lacks its task or its progress.

    A synonym will do. For a team's own template, the sections under `required` in `.checkpoint.toml` are demanded.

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
    checkpoint = checked.checkpoint
    for label in checkpoint.required:
        if normalize_label(label) in checkpoint.labels:
            continue
        role = role_of(label)
        if not (role and checkpoint.of_role(role)):
            yield Finding(checkpoint.title, f'The "{label}" section is missing. Add it.', _add(checkpoint, label, role))


@rule("placeholder", Severity.WARNING)
def placeholder(checked: Checked) -> Iterator[Finding]:
    """A slot of the template was never filled in.

    Replace it with the real thing, or delete the line.

    Bad:

        **Task:** <one-line summary>

    Good:

        **Task:** Round refunds per line item
    """
    checkpoint = checked.checkpoint
    lacks_next_action = not checkpoint.steps and not checkpoint.is_done
    for section in checkpoint.of_role(*_WRITTEN_ROLES):
        if lacks_next_action and section.role in STEP_ROLES:
            continue  # `missing-next-action` says so
        for item in section.items:
            if item.kind is not ItemKind.CODE and is_placeholder(item.text):
                yield Finding(item.span, f'"{truncate(item.text, 60)}" is a placeholder. Fill it in or delete it.')


@rule("broken-stack", Severity.WARNING)
def broken_stack(checked: Checked) -> Iterator[Finding]:
    """The checkpoint's parent is missing, or the chain of parents is a cycle.

    The briefing cannot inherit decisions across the break. Correct `parent` in the header, or bring the parent back
    with `checkpoint undelete`.
    """
    advice = "Correct `parent` in the header."
    for claim, _, chain in PARENT.among(checked.verdicts):
        if chain.missing:
            yield Finding(claim.span, f'The parent "{truncate(chain.missing, 80)}" does not exist. {advice}')
        elif chain.repeated:
            names = [checked.checkpoint.name, *(parent.name for parent in chain.parents), chain.repeated]
            yield Finding(claim.span, truncate(f"The parents form a cycle: {' → '.join(names)}") + f". {advice}")


def _add(checkpoint: Checkpoint, label: str, role: Role | None) -> tuple[Fix, ...]:
    template = TEMPLATES[checkpoint.dialect]
    if template.yaml_keys:
        return ()
    heading = next((slot.heading for slot in template.slots if slot.role is role), f"## {label}")
    if role in template.fields:
        at = checkpoint.source.line_end(checkpoint.title.end)
        edit = checkpoint.source.edit(at, at, "\n\n" + template.field_style.format(label=label, value=""))
    else:
        edit = _insert_heading(checkpoint, template, heading, role)
    return (fix_with(f'Add the "{heading.lstrip("# ")}" section', edit),)


def _insert_heading(checkpoint: Checkpoint, template: Template, heading: str, role: Role | None) -> Edit:
    """Above the first heading that the template puts later, or else at the end."""
    source, order = checkpoint.source, [slot.role for slot in template.slots]
    later = order[order.index(role) + 1 :] if role and role in order else []
    for section in checkpoint.of_role(*later):
        if source[section.label_span].startswith("#"):
            return source.edit(section.span.start, section.span.start, heading + "\n\n")
    return source.append(heading)
