"""The steps that a command wrote and nobody has edited. A later save may replace those, and no others."""

from collections.abc import Sequence

from ...note.model import Checkpoint, Item
from ...note.roles import Role
from ...note.writer.render import Draft
from ...text.digest import digest

_LONGEST_PLAN = 200


def steps_digest(steps: Sequence[Item]) -> str:
    """Return what the header keeps as `step`."""
    return digest("\n".join(step.text for step in steps))[:8]


def own_steps(checkpoint: Checkpoint) -> tuple[Item, ...]:
    """Return the first open steps, as far as the header shows that a command wrote them."""
    steps = checkpoint.steps[:_LONGEST_PLAN] if checkpoint.header.step else ()
    starts = (steps[:count] for count in range(1, len(steps) + 1))
    return next((start for start in starts if steps_digest(start) == checkpoint.header.step), ())


def as_replacement(draft: Draft, old: Checkpoint) -> tuple[Draft, int]:
    """Return the draft with the steps to write, and how many of the note's they replace.

    A plan replaces a plan, and a step a step. One step leaves a plan standing: it goes ahead of it, or moves up in it.
    """
    own, given = own_steps(old), draft.texts(Role.NEXT)
    if len(given) > 1 or len(own) <= len(old.first_step):
        return draft, len(own)
    texts = [step.text for step in own]
    if given and given[0] in texts and len({step.depth for step in own}) == 1:
        return draft.with_plan(list(dict.fromkeys(given + texts))), len(own)
    return draft, 0
