"""The planning parts of a `team` checkpoint: tasks and their dependencies, partitions, costs and the step log."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from .lines import shape
from .model import Checkpoint, Item
from .patterns import lazy
from .vocabulary import core, normalise, says_nothing

ISSUE_ID = lazy(r"\b[A-Z][A-Z0-9]{1,9}-[A-Z0-9]{1,8}\b")


class Task(NamedTuple):
    item: Item
    role: str
    id: str | None
    needs: tuple[str, ...]


@dataclass
class Step:
    """One entry of the step log, with its fields by lower-case label."""

    number: int
    title: Item
    end: int
    fields: dict[str, str] = field(default_factory=dict)

    @property
    def failed(self) -> bool:
        return bool(re.search(r"(?i)fail|❌", self.fields.get("status", ""))) and not self.completed

    @property
    def completed(self) -> bool:
        """The last word decides: "Failed, retried, completed" is completed."""
        verdicts = re.findall(r"(?i)fail|❌|\bcomplete|\bdone|\bpassed|✅", self.fields.get("status", ""))
        return bool(verdicts) and verdicts[-1].lower() not in ("fail", "❌")

    @property
    def attempt(self) -> int:
        return max(map(int, re.findall(r"(?i)attempt (\d{1,4})", self.fields.get("status", ""))), default=1)


def cell(item: Item, *columns: str) -> str:
    return next((value for column, value in item.cells if column in columns), "")


def tasks(checkpoint: Checkpoint) -> list[Task]:
    found = []
    for role in ("progress", "now", "remaining"):
        for item in checkpoint.items(role):
            own = ISSUE_ID.search(cell(item, "linear", "issue", "id", "ticket", "tracker") if item.cells else item.text)
            needs = ISSUE_ID.findall(cell(item, "dependencies", "depends on", "blocked by"))
            found.append(Task(item, role, own[0] if own else None, tuple(needs)))
    return found


def unblocked(checkpoint: Checkpoint) -> list[Task]:
    """Remaining work whose dependencies are all completed."""
    every = tasks(checkpoint)
    done = {task.id for task in every if task.role == "progress"}
    return [task for task in every if task.role == "remaining" and task.item.is_filled and done.issuperset(task.needs)]


def issue_ids(checkpoint: Checkpoint) -> list[str]:
    listed = [found for item in checkpoint.items("issues") for found in ISSUE_ID.findall(item.text)]
    return list(dict.fromkeys(listed + [task.id for task in tasks(checkpoint) if task.id and task.item.cells]))


def approvals(checkpoint: Checkpoint) -> list[Item]:
    return [item for item in checkpoint.items("approvals") if item.kind == "row" and item.is_filled] or [
        item for item in checkpoint.items("approvals") if item.is_filled and item.text.endswith("?")
    ]


def open_forks(checkpoint: Checkpoint) -> list[Item]:
    """The fork points that record no choice."""
    decided = re.compile(r"(?i)\W*(?:decision|decided|chosen|resolved|resolution|outcome)\W*:\W*(?!pending|tbd)\w")
    return [
        Item(section.label, section.span)
        for section in checkpoint.of_role("fork")
        if any(item.is_filled for item in section.items) and not any(decided.match(item.text) for item in section.items)
    ]


def partitions(checkpoint: Checkpoint) -> list[tuple[Item, str, list[str]]]:
    """Each owner's line, name and paths."""
    found = []
    for item in checkpoint.items("partitions"):
        owner, _, listed = item.text.replace(" | ", ":", 1).partition(":")
        paths = [
            path.strip("`* ").removeprefix("./").rstrip("/*") for path in re.sub(r"\([^()]*\)", "", listed).split(",")
        ]
        found.append((item, owner.strip("* "), [path for path in paths if not says_nothing(path)]))
    return found


def steps(checkpoint: Checkpoint) -> list[Step]:
    found: list[Step] = []
    label = ""
    for item in checkpoint.items("steps"):
        number = re.match(r"\W*Step (\d{1,4})\W*", item.text) if item.depth < 0 else None
        if number:
            found.append(Step(int(number[1]), item._replace(text=item.text[number.end() :]), item.span.end))
        elif found:
            line = shape(item.text.split("\n")[0])
            if line.label and normalise(line.label) and not item.depth:
                label = core(line.label)
                found[-1].fields[label] = item.text[line.value :]
            elif label in found[-1].fields:
                found[-1].fields[label] = f"{found[-1].fields[label]}\n{item.text}".strip()
            found[-1].end = item.span.end
    return found
