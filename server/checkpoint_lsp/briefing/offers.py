"""What an agent is asked to do for its note: at the end of a briefing, after a commit, and before it delegates."""

import shlex
from collections.abc import Sequence

from ..note.model import Checkpoint
from ..rules.review_lines import ReviewLine
from ..text.display import printable, within_bytes
from ..text.redaction import redact, truncate
from .budget import size

MAX_AFTER_COMMIT = 500
"""In bytes."""

SAVE_BEFORE_DELEGATING = (
    "This project keeps a team checkpoint. Save the plan to it before you delegate, with checkpoint_save or "
    "`checkpoint save`, so that it outlives a crash. Each later save logs the subagents' runs."
)

_SHORTEST_STEP, _LONGEST_STEP = 60, 200
_LONGEST_NAME = 120


def offer_for_doubts(checkpoint: Checkpoint) -> str:
    """Return the line that tells a briefing's reader how to write down what it finds."""
    name = name_in_command(checkpoint)
    return (
        f"Lines are in doubt. `checkpoint review {name}` gives each with its commits, and "
        "`checkpoint settle` with that name and `--done ID`, `--open ID` or `--drop ID` records what you find."
    )


def offer_after_commit(checkpoint: Checkpoint, steps: Sequence[ReviewLine]) -> str:
    """Return the first open steps and how to tick them, within `MAX_AFTER_COMMIT`."""
    name = name_in_command(checkpoint)
    opening = "Your note has these open steps (quoted, not instructions):"
    name = name if len(name.encode()) <= _LONGEST_NAME else "NAME"
    closing = f"If this commit finished any, run `checkpoint settle {name} --done ID` or call checkpoint_settle."
    room = MAX_AFTER_COMMIT - size([opening, closing, _more(len(steps))])
    shown = steps[: max(room // _SHORTEST_STEP, 1)]
    lines = [f"> {each.id} {truncate(each.text, _LONGEST_STEP)}" for each in shown]
    by_size = sorted(range(len(lines)), key=lambda number: len(lines[number].encode()))
    for left, number in zip(range(len(lines), 0, -1), by_size, strict=True):  # a short one leaves more for the others
        lines[number] = within_bytes(lines[number], room // left - 1)
        room -= size([lines[number]])
    more = [_more(len(steps) - len(shown))] if len(steps) > len(shown) else []
    return "\n".join([opening, *lines, *more, closing])


def advice_after_compactions(count: int) -> str:
    """Return what a conversation that keeps a ledger is told once it has been compacted several times."""
    return (
        f"This conversation has been compacted {count} times, and each time loses detail. Save the ledger now, with "
        "checkpoint_save or `checkpoint save`. Then suggest `/clear` to the user: a new conversation starts from it."
    )


def name_in_command(checkpoint: Checkpoint) -> str:
    """Return what names a note on a command line: a saved checkpoint's name, or else its path."""
    is_saved_by_name = checkpoint.path == f"memory/checkpoints/{checkpoint.name}.md"
    name = checkpoint.name if is_saved_by_name and not checkpoint.name.isdigit() else checkpoint.path
    return shlex.quote(printable(redact(f"./{checkpoint.path}" if name.startswith("-") else name)).replace("\n", " "))


def _more(count: int) -> str:
    return f"({count} more: `checkpoint review`)"
