"""What a save answers, so that its author can see what the next agent will read."""

from collections.abc import Iterable

from ..note.model import Checkpoint
from ..note.parser.dated_lines import dated_lines
from ..text.redaction import REDACTED
from .budget import one_line_redacted


def confirmation(checkpoint: Checkpoint, remarks: Iterable[str]) -> str:
    """Return the answer to a save: the name, the task, the next action and any remarks."""
    facts = {"Name": checkpoint.name, "Task": checkpoint.task, "Next action": checkpoint.next_action or "none"}
    lines = [f"Saved {checkpoint.path}.", *(f"{label}: {one_line_redacted(text)}" for label, text in facts.items())]
    return "\n".join([*lines, *map(one_line_redacted, remarks), *_if_redacted(checkpoint.source.text)])


def short_confirmation(checkpoint: Checkpoint) -> str:
    """Return the short answer to a save, for someone who has just seen the whole text."""
    return "\n".join([f"Saved {checkpoint.path}.", *_if_redacted(checkpoint.source.text)])


def note_confirmation(checkpoint: Checkpoint) -> str:
    """Return the answer to `checkpoint note`."""
    newest = "".join(line.text for line in dated_lines(checkpoint)[-1:])
    until = ["This branch has no checkpoint, so the next save will take the line."] if checkpoint.is_autosave else []
    return "\n".join([f"Noted in {checkpoint.path}.", *until, *_if_redacted(newest)])


def _if_redacted(text: str) -> list[str]:
    return [f"What looked like a password or a key stands as {REDACTED}."] if REDACTED in text else []
