"""Rules about whether the file can be read, and has its parts."""

from collections.abc import Iterator
from datetime import timedelta

from ..document import data
from ..document.model import Checkpoint
from ..document.render import append_block
from ..document.text import Edit, Span, one_line
from ..document.vocabulary import STEP_ROLES, core, is_placeholder, role_of
from .model import Facts, Finding, Fix, rule

_WRITTEN_ROLES = (
    *STEP_ROLES,
    "task",
    "created",
    "branch",
    "now",
    "progress",
    "blockers",
    "decisions",
    "tried",
    "questions",
    "constraints",
)


@rule("unreadable", "error")
def unreadable(checkpoint: Checkpoint, facts: Facts) -> Iterator[Finding]:
    """The file is not text that can be checked.

    It is binary, not a regular file, a link out of the workspace, larger than 1 MB or nested more than 100 levels
    deep. Save it as plain text, and move logs and data to files of their own.
    """
    if checkpoint.unreadable:
        yield Finding(
            Span(0, 0), f"This checkpoint cannot be read: {checkpoint.unreadable}. Save it as a plain text file."
        )


@rule("invalid-header", "error")
def invalid_header(checkpoint: Checkpoint, facts: Facts) -> Iterator[Finding]:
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
    if problem := checkpoint.header_problem:
        yield Finding(problem.span, f"The header cannot be used: {one_line(problem.message)}. Mend it or remove it.")


@rule("invalid-date", "warning")
def invalid_date(checkpoint: Checkpoint, facts: Facts) -> Iterator[Finding]:
    """The stated date does not exist, could mean two days, or lies in the future.

    The date decides which checkpoint is the latest and how old it is. Write the year first, and give the offset.

    Bad:

        **Created:** 03/04/2026

    Good:

        **Created:** 2026-03-04 09:30 GMT+1
    """
    advice = "Write it like 2026-03-01 14:30 GMT+8."
    if problem := checkpoint.date_problem:
        yield Finding(problem.span, f"{problem.message}. {advice}")
    elif checkpoint.created_span and is_in_future(checkpoint, facts):
        yield Finding(
            checkpoint.created_span, f"This date lies in the future, so it is not used for ordering. {advice}"
        )


def is_in_future(checkpoint: Checkpoint, facts: Facts) -> bool:
    return checkpoint.created is not None and checkpoint.created > facts.now + timedelta(days=1)


@rule("missing-next-action", "error")
def missing_next_action(checkpoint: Checkpoint, facts: Facts) -> Iterator[Finding]:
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
    if checkpoint.steps or checkpoint.is_done or checkpoint.is_autosave:
        return
    advice = "Write the very next step: the command to run or the change to make. If the work is over, mark it done."
    if sections := checkpoint.step_sections:
        span = sections[0].items[0].span if sections[0].items else sections[0].span
        yield Finding(span, f"The next action is not filled in. {advice}")
    else:
        yield Finding(checkpoint.title, f"There is no next action. {advice}", _add(checkpoint, "Next Action", "next"))


@rule("missing-section", "warning")
def missing_section(checkpoint: Checkpoint, facts: Facts) -> Iterator[Finding]:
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
    for label in checkpoint.required:
        role = role_of(label, False)
        if core(label) not in checkpoint.labels and not (role and checkpoint.of_role(role)):
            yield Finding(checkpoint.title, f'The "{label}" section is missing. Add it.', _add(checkpoint, label, role))


@rule("placeholder", "warning")
def placeholder(checkpoint: Checkpoint, facts: Facts) -> Iterator[Finding]:
    """A slot of the template was never filled in.

    Replace it with the real thing, or delete the line.

    Bad:

        **Task:** <one-line summary>

    Good:

        **Task:** Round refunds per line item
    """
    reported = not checkpoint.steps and not checkpoint.is_done  # as the missing next action
    for section in checkpoint.of_role(*_WRITTEN_ROLES):
        for item in () if reported and section.role in STEP_ROLES else section.items:
            if item.kind != "code" and is_placeholder(item.text):
                yield Finding(item.span, f'"{one_line(item.text, 60)}" is a placeholder. Fill it in or delete it.')


@rule("broken-stack", "warning")
def broken_stack(checkpoint: Checkpoint, facts: Facts) -> Iterator[Finding]:
    """The checkpoint's parent is missing, or the chain of parents is a cycle.

    The briefing cannot inherit decisions across the break. Correct `parent` in the header, or bring the parent back
    with `checkpoint undelete`.
    """
    if facts.stack_problem:
        yield Finding(checkpoint.title, f"{facts.stack_problem} Correct `parent` in the header.")


def _add(checkpoint: Checkpoint, label: str, role: str | None) -> tuple[Fix, ...]:
    source, template = checkpoint.source, data.load("dialects")[checkpoint.dialect]
    if "keys" in template:
        return ()
    order = {spec["role"]: spec["heading"] for spec in template.get("sections", ())}
    heading = order.get(role, f"## {label}")

    def edits() -> list[Edit]:
        if role in template.get("fields", ()):
            at = source.line_end(checkpoint.title.end)
            return [source.edit(at, at, "\n\n" + template["field_style"].format(label=label, value=""))]
        later = list(order)[list(order).index(role) + 1 :] if role in order else []
        before = next((s for s in checkpoint.of_role(*later) if source[s.span].startswith("#")), None)
        return [
            source.edit(before.span.start, before.span.start, heading + "\n\n")
            if before
            else append_block(source, heading)
        ]

    return (Fix(f'Add the "{heading.lstrip("# ")}" section', edits),)
