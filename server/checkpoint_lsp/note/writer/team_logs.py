"""Adding subagents' runs to the cost log and the step log of a `team` checkpoint."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from ...text.display import plural
from ...text.format_time import timestamp
from ...text.source import Edit
from ..dialects import DONE_CELL
from ..language.keywords import normalize_label
from ..model import Checkpoint
from ..parser.escape import escape_cell, escape_inline
from ..parser.step_log import LoggedStep, logged_steps
from ..parser.team_plan import cost_rows, logged_tokens
from ..roles import Role
from .update import Update

_COLUMNS = ("#", "Agent", "Linear", "Model Tier", "Est. Tokens", "Duration", "Status")
_ENDED = "Ended"
UNNAMED = "A subagent"
_FAILED = "❌ Failed"


class Delegation(NamedTuple):
    """One run of a subagent. What its host did not record is empty, and is left out of the logs."""

    task: str
    ended: datetime | None
    has_failed: bool | None
    agent: str = ""
    model: str = ""
    tokens: int = 0
    seconds: float = 0
    report: str = ""
    """Or its error."""


def not_logged(checkpoint: Checkpoint, runs: Sequence[Delegation]) -> list[Delegation]:
    """Return the runs that the step log lacks. An entry that a person wrote has no time, and is known by its title."""
    unmatched, new = logged_steps(checkpoint), []
    for run in runs:
        times = [timestamp(run.ended + timedelta(minutes=by)) for by in (0, -1, 1)] if run.ended else []
        same = [each for each in unmatched if _is_entry_of(each, run, times)]
        unmatched = [each for each in unmatched if not same or each is not same[0]]
        new += [] if same else [run]
    return new


def with_delegation(update: Update, run: Delegation) -> Update | None:
    """Add a run to both logs, and bring the totals up to date. None if the note has no place for it."""
    old = update.checkpoint

    def has_grown(new: Checkpoint) -> bool:
        return len(cost_rows(new)) == len(cost_rows(old)) + 1 and new.next_action == old.next_action

    with_row = update.with_first([[_row_edit(old, run)]], has_grown)
    if with_row is None:
        return None
    edits = [*_total_edits(with_row.checkpoint), _step_edit(with_row.checkpoint, run)]
    return with_row.with_first([edits], lambda new: has_grown(new) and len(logged_steps(new)) > len(logged_steps(old)))


def _is_entry_of(entry: LoggedStep, run: Delegation, times: list[str]) -> bool:
    """Whether an entry is the run's. Its title may be the agent's name, from a save that was not given the words."""
    if _ENDED.lower() not in entry.fields:
        return entry.title.text == run.task
    is_named = entry.title.text in (run.task, run.agent) or run.task == (run.agent or UNNAMED)
    return entry.fields[_ENDED.lower()] in times and (is_named or entry.title.text == UNNAMED)


def _row_edit(checkpoint: Checkpoint, run: Delegation) -> Edit:
    """Return the edit that adds a row, in the columns that the log has."""
    source, rows = checkpoint.source, cost_rows(checkpoint)
    values = {
        "": str(len(rows) + 1), "agent": run.agent, "task": run.task, "model": run.model, "model tier": run.model,
        "tokens": _tokens(run.tokens), "est tokens": _tokens(run.tokens), "duration": _duration(run.seconds),
        "status": {True: _FAILED, False: DONE_CELL, None: ""}[run.has_failed],
    }  # fmt: skip
    section = next(iter(checkpoint.of_role(Role.COSTS)), None)
    table = [at for at in source.lines_of(section.span) if source.lines[at].lstrip().startswith("|")] if section else []
    columns = source.lines[table[0]].strip().strip("|").split("|") if table else _COLUMNS
    row = "| " + " | ".join(escape_cell(values.get(normalize_label(each), "")) for each in columns) + " |"
    if table:
        return source.edit(end := source.line_span(table[-1]).end, end, f"\n{row}")
    lines = [
        "",
        "| " + " | ".join(_COLUMNS) + " |",
        "|" + "---|" * len(_COLUMNS),
        row,
        "",
        "**Running totals:** 0 delegations",
    ]
    if section is None:
        return source.append("\n".join(["## Delegation Cost Log", *lines]))
    return source.edit(end := source.line_end(section.span.end), end, "\n".join(["", *lines]))


def _total_edits(checkpoint: Checkpoint) -> Iterator[Edit]:
    """Yield the edits to the running totals. The sum of tokens is only given if every row has its own."""
    rows, source = cost_rows(checkpoint), checkpoint.source
    count, tokens = plural(len(rows), "delegation"), logged_tokens(rows)
    for item in checkpoint.items(Role.COSTS):
        if not item.cells and (
            total := re.compile(r"\d+ delegations?( / \S+ tokens)?").search(source.text, *item.span)
        ):
            yield source.edit(*total.span(), f"{count} / {_tokens(round(tokens))} tokens" if tokens else count)


def _step_edit(checkpoint: Checkpoint, run: Delegation) -> Edit:
    """Return the edit that adds an entry. A failed step that is run again keeps its number."""
    source, logged = checkpoint.source, logged_steps(checkpoint)
    attempts = _failed_attempts(logged, run.task)
    number = attempts[0].number if attempts else max((each.number for each in logged), default=0) + 1
    attempt = f" (attempt {len(attempts) + 1})" if attempts or run.has_failed else ""
    fields = {
        "Agent": run.agent,
        "Status": {True: _FAILED + attempt, False: f"✅ Completed{attempt}", None: ""}[run.has_failed],
        "Duration": _duration(run.seconds),
        _ENDED: timestamp(run.ended) if run.ended else "",
        "Error" if run.has_failed else "Cached Context": run.report,
    }
    lines = [f"### Step {number}: {escape_inline(run.task)}"]
    lines += [f"- **{label}:** {escape_inline(value)}" for label, value in fields.items() if value]
    for section in checkpoint.of_role(Role.STEPS)[-1:]:
        return source.edit(end := source.line_end(section.span.end), end, "\n".join(["", "", *lines]))
    return source.append("\n".join(["## Step Output Log", "", *lines]))


def _failed_attempts(logged: list[LoggedStep], task: str) -> list[LoggedStep]:
    same = [each for each in logged if each.title.text == task]
    return [each for each in same if each.number == same[-1].number] if same and same[-1].failed else []


def _tokens(count: int) -> str:
    return f"{count:,}" if count else ""


def _duration(seconds: float) -> str:
    return f"{seconds / 60:.0f} min" if seconds >= 90 else f"{max(round(seconds), 1)} s" if seconds else ""
