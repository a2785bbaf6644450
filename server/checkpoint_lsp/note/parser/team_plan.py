"""The planning parts of a `team` checkpoint: tasks and their dependencies, partitions and costs."""

import re
from typing import NamedTuple

from ..language.phrases import says_nothing
from ..model import Checkpoint, Item, ItemKind
from ..roles import Role

ISSUE_ID = re.compile(r"\b[A-Z][A-Z0-9]{1,9}-[A-Z0-9]{1,8}\b")
TOKENS = r"(\d[\d,]{0,12}(?:\.\d{1,3})?) ?([KkMm]?)"


class Task(NamedTuple):
    """A task of the plan, with its issue's id and the ids that it depends on."""

    item: Item
    role: Role
    id: str | None
    needs: tuple[str, ...]


def cell(item: Item, *columns: str) -> str:
    """Return a row's value in the first of its columns that has one of these names, or else ""."""
    return next((value for column, value in item.cells if column in columns), "")


def whole_row(item: Item) -> str:
    """Return a row's text, with what its other cells add."""
    details = [f"{column}: {value}" for column, value in item.cells if value and value not in item.text]
    return f"{item.text} ({', '.join(details)})" if details else item.text


def tasks(checkpoint: Checkpoint) -> list[Task]:
    """Return the completed, present and remaining tasks."""
    found = []
    for role in (Role.PROGRESS, Role.NOW, Role.REMAINING):
        for item in checkpoint.items(role):
            own = ISSUE_ID.search(cell(item, "linear", "issue", "id", "ticket", "tracker") if item.cells else item.text)
            needs = ISSUE_ID.findall(cell(item, "dependencies", "depends on", "blocked by"))
            found.append(Task(item, role, own[0] if own else None, tuple(needs)))
    return found


def unblocked(checkpoint: Checkpoint) -> list[Task]:
    """Return the remaining tasks whose dependencies are all completed."""
    every = tasks(checkpoint)
    done = {task.id for task in every if task.role is Role.PROGRESS}
    return [
        task for task in every if task.role is Role.REMAINING and task.item.is_filled and done.issuperset(task.needs)
    ]


def issue_ids(checkpoint: Checkpoint) -> list[str]:
    """Return the ids in the section of issues and in the tasks' tables, each once."""
    listed = [found for item in checkpoint.items(Role.ISSUES) for found in ISSUE_ID.findall(item.text)]
    return list(dict.fromkeys(listed + [task.id for task in tasks(checkpoint) if task.id and task.item.cells]))


def approvals(checkpoint: Checkpoint) -> list[Item]:
    """Return the rows of the table of pending approvals, or with no table the questions."""
    filled = [item for item in checkpoint.items(Role.APPROVALS) if item.is_filled]
    rows = [item for item in filled if item.kind is ItemKind.ROW]
    return rows or [item for item in filled if item.text.endswith("?")]


def open_forks(checkpoint: Checkpoint) -> list[Item]:
    """Return the fork points that record no choice."""
    decided = re.compile(r"(?i)\W*(?:decision|decided|chosen|resolved|resolution|outcome)\W*:\W*(?!pending|tbd)\w")
    return [
        Item(section.label, section.label_span)
        for section in checkpoint.of_role(Role.FORK)
        if any(item.is_filled for item in section.items) and not any(decided.match(item.text) for item in section.items)
    ]


def partitions(checkpoint: Checkpoint) -> list[tuple[Item, str, list[str]]]:
    """Return each owner's line, name and paths."""
    found = []
    for item in checkpoint.items(Role.PARTITIONS):
        owner, _, listed = item.text.replace(" | ", ":", 1).partition(":")
        paths = [
            path.strip("`* ").removeprefix("./").rstrip("/*") for path in re.sub(r"\([^()]*\)", "", listed).split(",")
        ]
        found.append((item, owner.strip("* "), [path for path in paths if not says_nothing(path)]))
    return found


def cost_rows(checkpoint: Checkpoint) -> list[Item]:
    """Return the rows of the cost log."""
    return [item for item in checkpoint.items(Role.COSTS) if item.cells]


def logged_tokens(rows: list[Item]) -> float | None:
    """Return the sum of the cost log's tokens, or None unless every row has a figure."""
    costs = [re.search(TOKENS, cell(row, "est tokens", "tokens")) for row in rows]
    return sum(amount_of(cost) for cost in costs if cost) if all(costs) else None


def amount_of(match: re.Match[str]) -> float:
    """Return the number that a match of `TOKENS` stands for."""
    return float(match[1].replace(",", "")) * {"k": 1e3, "m": 1e6, "": 1}[match[2].lower()]
