"""Finding the steps that a note leaves to do, and the blockers that it says still stand."""

from bisect import bisect_right
from collections.abc import Iterator

from ...note.model import Checkpoint
from ...note.roles import Role
from .model import Claim, OpenStep

MOST_STEPS = 200


def step_claims(checkpoint: Checkpoint) -> Iterator[Claim[OpenStep]]:
    """Yield each open step and blocker, with the heading above it."""
    blockers = {item.span for item in checkpoint.items(Role.BLOCKERS)}
    for item in checkpoint.open_work[:MOST_STEPS]:
        above = bisect_right(checkpoint.sections, item.span.start, key=lambda section: section.span.start)
        heading = checkpoint.sections[above - 1].label if above else ""
        yield Claim(item.span, OpenStep(item.text, item.span in blockers and item.checked is None, heading))
