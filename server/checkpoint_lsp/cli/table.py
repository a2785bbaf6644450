"""The table of `checkpoint list`."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..briefing.choice import why_found
from ..briefing.model import ListedCheckpoint
from ..claims.model import Outcome
from ..note.model import Checkpoint
from ..rules.condition import Status, status_of
from ..rules.model import Checked
from ..text.display import one_line, printable
from ..text.format_time import age
from ..text.redaction import truncate
from .terminal import NONE_FOUND, new_console

_STATUS_STYLES = {
    Status.INCOMPLETE: "red",
    Status.UNCHECKED: "yellow",
    Status.STALE: "yellow",
    Status.VALID: "green",
    Status.DONE: "",
}


def print_table(entries: list[ListedCheckpoint]) -> None:
    console = new_console()
    if not entries:
        console.print(NONE_FOUND)
        return
    table = Table(box=None, pad_edge=False)
    for title in ("#", "NAME", "AGE", "STATUS", "TASK"):
        table.add_column(title, no_wrap=title not in ("NAME", "TASK"), overflow="fold")
    for entry in entries:
        checked, status = entry.checked, status_of(entry.checked)
        table.add_row(
            f"{entry.number or '-'}{'*' if entry.is_latest else ''}",
            Text(_stack(checked)),
            age(entry.when, checked.now),
            Text(status, _STATUS_STYLES[status]),
            Text(truncate(_about(checked.checkpoint), 60)),
        )
    for segments in console.render_lines(table, pad=False):
        line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
        line.rstrip()  # rich pads the last column too
        console.print(line)
    if any(entry.is_latest for entry in entries):
        console.print("* the latest, which `checkpoint restore` takes")
    _print_why_found(console, entries)


def _print_why_found(console: Console, entries: list[ListedCheckpoint]) -> None:
    found = [(entry, reason) for entry in entries if (reason := entry.checked.checkpoint.found)]
    if found:
        console.print("\nFound notes (`checkpoint adopt PATH` keeps one, `checkpoint ignore PATH` drops it):")
    for entry, reason in found:
        line = f"{entry.number}. {entry.checked.checkpoint.path}, found {why_found(reason)}"
        console.print(printable(line).replace("\n", " "), soft_wrap=True)


def _about(checkpoint: Checkpoint) -> str:
    return checkpoint.task or (f"Next: {checkpoint.next_action}" if checkpoint.next_action else "")


def _stack(checked: Checked) -> str:
    """Return the checkpoint's name, then those of its parents."""
    names, remark = [checked.checkpoint.name], ""
    for _, outcome, chain in checked.verdicts.parent:
        names += [parent.name for parent in chain.parents]
        if chain.missing:
            names.append(chain.missing)
        if outcome is Outcome.GONE:
            remark = " (broken stack)"
    return one_line(" ← ".join(names), 70) + remark
