"""Rules about the plan in a `team` checkpoint."""

import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from ...note.dialects import Dialect
from ...note.model import Checkpoint
from ...note.parser import team_plan
from ...note.roles import Role
from ...text.redaction import truncate
from ..findings import Finding, Severity
from ..rule import rule


@rule("plan-conflict", Severity.WARNING)
def plan_conflict(checkpoint: Checkpoint) -> Iterator[Finding]:
    """The plan in a `team` checkpoint contradicts itself.

    A task depends on an id that the file does not list, dependencies form a cycle, two owners have the same files, or
    the totals disagree with the cost log. Token estimates may differ by 5%.

    Bad:

        ## Remaining Work
        | Task | Linear | Dependencies |
        |---|---|---|
        | Refund endpoint | PAY-1 | PAY-2 |
        | Refund form | PAY-2 | PAY-1 |

    Good:

        ## Remaining Work
        | Task | Linear | Dependencies |
        |---|---|---|
        | Refund endpoint | PAY-1 | |
        | Refund form | PAY-2 | PAY-1 |
    """
    has_plan = checkpoint.of_role(Role.PARTITIONS, Role.COSTS) or "remaining work" in checkpoint.labels
    if checkpoint.dialect is Dialect.TEAM or has_plan:
        yield from _dependencies(checkpoint)
        yield from _overlaps(checkpoint)
        yield from _totals(checkpoint)


@rule("open-decision", Severity.INFO)
def open_decision(checkpoint: Checkpoint) -> Iterator[Finding]:
    """A decision under "Fork Point", or a pending approval, is waiting for someone.

    The briefing lists it. Once it is decided, write `Decision: ...` under the fork point, or remove the approval's row.

    Bad:

        ## Fork Point: Refund storage
        - A column on orders, or a table of its own

    Good:

        ## Fork Point: Refund storage
        - A column on orders, or a table of its own
        - Decision: a table, because an order can have several refunds
    """
    if not checkpoint.is_done:
        for item in team_plan.open_forks(checkpoint):
            yield Finding(item.span, 'This fork point is open. Get a decision, and note it here as "Decision: ...".')
        for item in team_plan.approvals(checkpoint):
            yield Finding(item.span, "This approval is pending. Look for a reply before going on, then remove the row.")


def _dependencies(checkpoint: Checkpoint) -> Iterator[Finding]:
    tasks, known = team_plan.tasks(checkpoint), set(team_plan.issue_ids(checkpoint))
    known |= {task.id for task in tasks if task.id}
    for task in tasks:
        for dependency in task.needs:
            if dependency not in known:
                yield Finding(
                    task.item.span,
                    f"This depends on {dependency}, which the plan does not list. Add it or correct the id.",
                )
    by_id = {task.id: task for task in tasks if task.id and task.role is not Role.PROGRESS}
    try:
        TopologicalSorter({name: task.needs for name, task in by_id.items()}).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        yield Finding(
            by_id[circle[0]].item.span,
            f"These depend on each other: {truncate(' → '.join(circle))}. Remove one dependency.",
        )


def _overlaps(checkpoint: Checkpoint) -> Iterator[Finding]:
    partitions = team_plan.partitions(checkpoint)
    owners = {path: owner for _, owner, paths in reversed(partitions) for path in paths}
    for item, owner, paths in partitions:
        for path in paths:
            parts = path.split("/")[:50]
            for outer in ("/".join(parts[:n]) for n in range(1, len(parts) + 1)):
                if owners.get(outer, owner) != owner:
                    yield Finding(
                        item.span,
                        truncate(f"{path} overlaps {outer} of {owners[outer]}") + ". Give each path one owner.",
                    )
                    break


def _totals(checkpoint: Checkpoint) -> Iterator[Finding]:
    items, rows = checkpoint.items(Role.COSTS), team_plan.cost_rows(checkpoint)
    logged = team_plan.logged_tokens(rows)
    for item in (item for item in items if not item.cells and "total" in item.text[:40].lower()):
        count = re.search(r"(\d{1,6}) delegation", item.text)
        tokens = re.search(team_plan.TOKENS + " tokens", item.text)
        if count and int(count[1]) != len(rows):
            yield Finding(item.span, f"The total says {count[1]} delegations, but the log has {len(rows)}. Update it.")
        elif tokens and logged is not None and abs(team_plan.amount_of(tokens) - logged) > logged * 0.05:
            yield Finding(
                item.span, f"The total says {tokens[0]}, but the log adds up to {logged / 1000:g}K. Update it."
            )
