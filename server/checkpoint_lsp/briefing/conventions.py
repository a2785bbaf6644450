"""What the published templates ask of a briefing, beyond the note itself: questions, ready work and the stack."""

import re
from collections.abc import Iterator

from ..analysis.rules.content import unconfirmed_items
from ..note.model import Checkpoint, Item
from ..note.parser import team_plan
from ..note.parser.step_log import logged_steps, present_steps
from ..note.roles import Role
from ..rules.model import Checked
from .budget import Part, one_line_redacted, quote

_MOST_ITEMS = 50


def convention_parts(checked: Checked) -> Iterator[Part]:
    checkpoint = checked.checkpoint
    parents = [parent for verdict in checked.verdicts.parent for parent in verdict.evidence.parents]
    stack = [*reversed(parents), checkpoint]
    yield Part("Ask the user first", [quote(f"- {_question(item)}") for item in unconfirmed_items(checkpoint)[:3]])
    yield Part("Failed step", _failed(checkpoint))
    yield Part("Unblocked remaining work", _unblocked(checkpoint))
    if ids := team_plan.issue_ids(checkpoint):
        yield Part("Issues to look up", [quote(", ".join(ids))])
    if parents:
        yield Part("Stack", [one_line_redacted(" → ".join(each.name for each in stack))])
        yield Part("Decided earlier", _inherited(stack, Role.DECISIONS))
        yield Part("Tried earlier, and failed", _inherited(stack, Role.TRIED))


def _failed(checkpoint: Checkpoint) -> list[str]:
    failed = [step for step in present_steps(logged_steps(checkpoint)) if step.failed]
    lines = [
        quote(f"Step {step.number}, {step.title.text}: {step.fields.get('error', 'no error was logged')}")
        for step in failed[:_MOST_ITEMS]
    ]
    return [*lines, "`checkpoint replay` prints the prompt for a retry."] if lines else []


def _unblocked(checkpoint: Checkpoint) -> list[str]:
    """This is news only where some work waits for other work."""
    if not any(task.needs for task in team_plan.tasks(checkpoint)):
        return []
    return [quote(f"- {team_plan.whole_row(task.item)}") for task in team_plan.unblocked(checkpoint)[:_MOST_ITEMS]]


def _inherited(stack: list[Checkpoint], role: Role) -> list[str]:
    """What only the parents say, each from the nearest one that does."""
    nearest = {text: each for each in stack for text in each.texts(role)[:_MOST_ITEMS]}
    return [quote(f"- {text} (from {each.name})") for text, each in nearest.items() if each is not stack[-1]]


def _question(item: Item) -> str:
    doubted = re.sub(r"[`*(\[]*UNCONFIRMED[`*)\]:]*", "", item.text).strip(" :-—")
    return doubted if doubted.endswith(("?", "？")) else f"Can you confirm this: {doubted.rstrip('.')}?"
