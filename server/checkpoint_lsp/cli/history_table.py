"""The table of `checkpoint history`."""

from datetime import datetime

from rich.cells import cell_len

from ..store.versions import BY_HOOKS, Version, VersionEvent, VersionHistory
from ..text.display import plural
from ..text.redaction import truncate
from .streams import say

_SHOWN = 40
_COMMANDS_SHOWN = 5
_TITLES = ("ID", "TIME", "EVENT", "NAME", "HOLDS", "")
_REWIND_HINT = "`checkpoint rewind ID` puts the files back as they were before that turn or command."
_HINT = """\
`checkpoint restore --from ID` shows a version, and with `--files` brings back its files.
`checkpoint undelete NAME --from ID` brings back its text."""


def print_history(history: VersionHistory, *, whole: bool) -> None:
    versions = history.versions if whole else _newest(history.versions)
    if not versions:
        say("No version can be listed." if history.has_later_format else "There are no versions yet.")
        return
    titles, *rows = _aligned([_TITLES, *map(_row, versions)])
    lines = [titles]
    for version, row in zip(versions, rows, strict=True):
        lines += [row, *(" " * (len(version.id) + 2) + detail for detail in _details(version))]
    if more := len(history.versions) - len(versions):
        lines.append(f"`--all` also lists {plural(more, 'older version')}.")
    if history.dropped:
        count, until = history.dropped
        lines.append(f"The store's size limit has removed {plural(count, 'version')}, the newest from {_when(until)}.")
    lines += ["", *([_REWIND_HINT] if any(each.event in BY_HOOKS for each in versions) else [])]
    say("\n".join([*lines, *([_HINT] if any(each.event not in BY_HOOKS for each in versions) else [])]))


def _newest(versions: list[Version]) -> list[Version]:
    """Return the versions to show. Only a few commands are, since one turn's could push out all other turns."""
    hidden = {each.id for each in [each for each in versions if each.event is VersionEvent.COMMAND][_COMMANDS_SHOWN:]}
    return [each for each in versions if each.id not in hidden][:_SHOWN]


def _row(version: Version) -> tuple[str, ...]:
    held = ["text"] if version.text else []
    if version.event in BY_HOOKS and version.snapshot:
        held.append("work tree")
    elif version.files:
        held.append(plural(version.files, "file"))
    name, summary = truncate(version.name or version.host or "", 32), truncate(version.summary, 50)
    if summary and version.event in BY_HOOKS:
        summary = f'"{summary}"' if version.event is VersionEvent.TURN else f"before {summary}"
    return version.id, _when(version.time), version.event, name or "-", ", ".join(held) or "-", summary


def _details(version: Version) -> list[str]:
    details = [f"in {truncate(version.work_tree)}, which is gone"] if version.work_tree else []
    if version.problem:
        details.append(f"no snapshot: {truncate(version.problem)}")
    if version.changed is not None:
        named = [truncate(path, 60) for path in version.changed[:3]]
        more = (version.changed_count or 0) - len(named)
        details.append(f"changed {', '.join(named) or 'no file'}{f' and {more} more' if more else ''}")
    return details


def _aligned(rows: list[tuple[str, ...]]) -> list[str]:
    """Pad the cells into columns.

    A rich table takes a hundred times as long, seconds for `--all`, and has no lines that span its columns, as the
    details below a row do.
    """
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    padded = ([cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)] for row in rows)
    return ["  ".join(cells).rstrip() for cells in padded]


def _when(time: float) -> str:
    return f"{datetime.fromtimestamp(time):%Y-%m-%d %H:%M}"
