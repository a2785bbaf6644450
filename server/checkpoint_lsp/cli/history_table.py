"""The table of `checkpoint history`."""

from datetime import datetime

from rich.cells import cell_len

from ..document.redaction import clipped
from ..document.text import plural
from ..store.versions import History, Version
from .streams import say

_SHOWN = 40
_TITLES = ("ID", "TIME", "EVENT", "NAME", "HOLDS", "")
_HINT = """
`checkpoint restore --from ID` shows one, and with `--files` brings back its files.
`checkpoint undelete NAME --from ID` brings back its text."""


def print_history(history: History, *, whole: bool) -> None:
    versions = history.versions if whole else history.versions[:_SHOWN]
    lines = _aligned([_TITLES, *map(_row, versions)]) if versions else ["There are no versions yet."]
    if older := len(history.versions) - len(versions):
        lines.append(f"`--all` also lists {plural(older, 'older version')}.")
    if history.dropped:
        count, until = history.dropped
        lines.append(f"The store's size limit has removed {plural(count, 'version')}, the newest from {_when(until)}.")
    say("\n".join([*lines, _HINT] if versions else lines))


def _row(version: Version) -> tuple[str, ...]:
    held = ["text"] if version.text else []
    if version.files:
        held.append(plural(version.files, "file"))
    name, summary = clipped(version.name or "", 32), clipped(version.summary, 50)
    return version.id, _when(version.time), version.event, name or "-", ", ".join(held) or "-", summary


def _aligned(rows: list[tuple[str, ...]]) -> list[str]:
    """A table of rich's takes seconds for some thousand rows."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    padded = ([cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)] for row in rows)
    return ["  ".join(cells).rstrip() for cells in padded]


def _when(time: float) -> str:
    return f"{datetime.fromtimestamp(time):%Y-%m-%d %H:%M}"
