"""The step log of a `team` checkpoint."""

import re
from dataclasses import dataclass, field

from ..language.keywords import normalize_label, normalize_words
from ..model import Checkpoint, Item
from ..roles import Role
from .markdown_lines import parse_line


@dataclass
class LoggedStep:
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
        """Whether its status ends in success, as "Failed, retried, completed" does."""
        verdicts = re.findall(r"(?i)fail|❌|\bcomplete|\bdone|\bpassed|✅", self.fields.get("status", ""))
        return bool(verdicts) and verdicts[-1].lower() not in ("fail", "❌")

    @property
    def attempt(self) -> int:
        return max(map(int, re.findall(r"(?i)attempt (\d{1,4})", self.fields.get("status", ""))), default=1)


def present_steps(logged: list[LoggedStep]) -> list[LoggedStep]:
    """Return the last entry of each step, in the order of their numbers."""
    last_entries = {step.number: step for step in logged}
    return [last_entries[number] for number in sorted(last_entries)]


def logged_steps(checkpoint: Checkpoint) -> list[LoggedStep]:
    """Return the entries of the step log, in the author's order."""
    found: list[LoggedStep] = []
    label = ""
    for item in checkpoint.items(Role.STEPS):
        number = re.match(r"\W*Step (\d{1,4})\W*", item.text) if item.depth < 0 else None
        if number:
            found.append(LoggedStep(int(number[1]), item._replace(text=item.text[number.end() :]), item.span.end))
        elif found:
            line = parse_line(item.text.split("\n")[0])
            if line.label and normalize_words(line.label) and not item.depth:
                label = normalize_label(line.label)
                found[-1].fields[label] = item.text[line.value :]
            elif label in found[-1].fields:
                found[-1].fields[label] = f"{found[-1].fields[label]}\n{item.text}".strip()
            found[-1].end = item.span.end
    return found
