"""What a save answers, so that its author can see what the next agent will read."""

from collections.abc import Iterable

from ..note.dialects import Dialect
from ..note.language.done_markers import ticked_steps
from ..note.model import Checkpoint
from ..note.parser.dated_lines import dated_lines
from ..note.roles import Role
from ..text.display import plural
from ..text.redaction import REDACTED
from .budget import one_line_redacted


def confirmation(checkpoint: Checkpoint, remarks: Iterable[str], *, with_hints: bool = True) -> str:
    """Return the answer to a save: the name, the task, the next action and any remarks. The hints name commands."""
    facts = {"Name": checkpoint.name, "Task": checkpoint.task}
    if checkpoint.dialect is Dialect.LEDGER:
        facts["Done"] = plural(len(checkpoint.texts(Role.PROGRESS)) + len(ticked_steps(checkpoint)), "item")
        facts["Now"] = next(iter(checkpoint.texts(Role.NOW)), "not stated")
    lines = [f"Saved {checkpoint.path}.", *(f"{label}: {one_line_redacted(text)}" for label, text in facts.items())]
    lines += next_action_lines(checkpoint, with_hints=with_hints)
    return "\n".join([*lines, *map(one_line_redacted, remarks)])


def next_action_lines(checkpoint: Checkpoint, *, with_hints: bool = True) -> list[str]:
    """Return the next action, and how many open steps follow it."""
    later = len(checkpoint.plan[1:])
    hint = " `checkpoint settle` ticks those that are finished." if with_hints else ""
    after = [f"After it: {plural(later, 'open step')}.{hint}"]
    return [f"Next action: {one_line_redacted(checkpoint.next_action or 'none')}", *(after if later else [])]


def short_confirmation(checkpoint: Checkpoint, remarks: Iterable[str]) -> str:
    """Return the short answer to a save, for someone who has just seen the whole text."""
    return "\n".join([f"Saved {checkpoint.path}.", *remarks])


def note_confirmation(checkpoint: Checkpoint, given: str = "") -> str:
    """Return the answer to `checkpoint note`. `given` is the line as the user wrote it."""
    newest = "".join(line.text for line in dated_lines(checkpoint)[-1:])
    until = ["This branch has no checkpoint, so the next save will take the line."] if checkpoint.is_autosave else []
    return "\n".join([f"Noted in {checkpoint.path}.", *until, *if_redacted(newest, given)])


def if_redacted(written: str, given: str = "") -> list[str]:
    """Return the line that says that a secret was hidden, if the written text hides more than the given one did."""
    hides_more = written.count(REDACTED) > given.count(REDACTED)
    return [f"What looked like a password or a key stands as {REDACTED}."] if hides_more else []
