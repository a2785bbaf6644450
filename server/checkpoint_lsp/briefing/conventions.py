"""The sections that the published templates ask for: questions, the failed step, ready work and the stack."""

import re
from collections.abc import Iterator

from ..analysis.rules.content import unconfirmed_items
from ..note.model import Checkpoint, Item
from ..note.parser import team_plan
from ..note.parser.step_log import logged_steps, present_steps
from ..note.roles import Role
from ..rules.model import Checked
from .parts import BriefingSection, Part, Quote, Sentence

_MAX_ITEMS = 50


def convention_sections(checked: Checked) -> Iterator[BriefingSection]:
    checkpoint = checked.checkpoint
    parents = [parent for verdict in checked.verdicts.parent for parent in verdict.evidence.parents]
    stack = [*reversed(parents), checkpoint]
    yield BriefingSection("Ask the user first", [_question(item) for item in unconfirmed_items(checkpoint)[:3]])
    yield BriefingSection("Failed step", _failed(checkpoint))
    yield BriefingSection("Unblocked remaining work", _unblocked(checkpoint))
    if ids := team_plan.issue_ids(checkpoint):
        yield BriefingSection("Issues to look up", [Quote(", ".join(ids))])
    if parents:
        yield BriefingSection("Stack", [Sentence(" → ".join(each.name for each in stack))])
        yield BriefingSection("Decided earlier", _inherited(stack, Role.DECISIONS))
        yield BriefingSection("Tried earlier, and failed", _inherited(stack, Role.TRIED))


def _failed(checkpoint: Checkpoint) -> list[Part]:
    failed = [step for step in present_steps(logged_steps(checkpoint)) if step.failed]
    quotes = [
        Quote(f"Step {step.number}, {step.title.text}: {step.fields.get('error', 'no error was logged')}")
        for step in failed[:_MAX_ITEMS]
    ]
    return [*quotes, Sentence("`checkpoint replay` prints the prompt for a retry.")] if quotes else []


def _unblocked(checkpoint: Checkpoint) -> list[Quote]:
    """Return the tasks that can start, which is news only where some task waits for another."""
    if not any(task.needs for task in team_plan.tasks(checkpoint)):
        return []
    return [
        Quote(team_plan.whole_row(task.item), is_item=True) for task in team_plan.unblocked(checkpoint)[:_MAX_ITEMS]
    ]


def _inherited(stack: list[Checkpoint], role: Role) -> list[Quote]:
    """Return what only the parents say, each line from the nearest one that does."""
    nearest = {text: each for each in stack for text in each.texts(role)[:_MAX_ITEMS]}
    return [
        Quote(f"{text} (from {each.name})", is_item=True) for text, each in nearest.items() if each is not stack[-1]
    ]


def _question(item: Item) -> Quote:
    text = re.sub(r"[`*(\[]*UNCONFIRMED[`*)\]:]*", "", item.text).strip(" :-—")
    return Quote(text if text.endswith(("?", "？")) else f"Can you confirm this: {text.rstrip('.')}?", is_item=True)
