"""Codex's files, which it calls rollouts: their names, and what their first line says."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...errors import Unreadable
from ..payload import Payload, as_int, as_object, first_text
from ..reading.files import json_lines, names_in
from ..reading.starting_folder import plain_folder

COMPRESSED = ".jsonl.zst"

_ID_AT = len("rollout-2000-01-01T00-00-00-")
_DATE_LEVELS = 3


class RolloutHeader(NamedTuple):
    """What a file's first line says of its thread."""

    id: str
    folder: str = ""
    is_subagents: bool = False
    parent: str = ""
    base: str = ""
    """The id of the file that holds the earlier history, after a fork or a rewind."""
    base_end: int = 0
    """The ordinal of the first record of that file which is not part of it."""


def rollouts_in(folder: str, levels: int = _DATE_LEVELS) -> Iterator[tuple[str, str]]:
    """Yield the folder and the name of each file, oldest first. A compressed copy comes before the plain file."""
    for name in sorted(names_in(folder), key=lambda name: name + "~"):
        if name.startswith("rollout-") and name.endswith((".jsonl", COMPRESSED)):
            yield folder, name
        elif levels and name.isdigit():
            yield from rollouts_in(os.path.join(folder, name), levels - 1)


def thread_of(name: str) -> str:
    """Return the thread's id in a file's name. After a rewind, `_` and the new file's own id follow it."""
    return name[_ID_AT:].partition(".")[0].partition("_")[0]


def header_of(file: Path) -> RolloutHeader:
    """Return a file's header. If it cannot be read, only the id is known."""
    meta: Payload = {}
    if not file.name.endswith(COMPRESSED):
        with suppress(Unreadable, OSError):
            first = next(json_lines(file), {})
            meta = as_object(first.get("payload")) if first.get("type") == "session_meta" else {}
    source, base = as_object(meta.get("source")), as_object(meta.get("history_base"))
    spawn = as_object(as_object(source.get("subagent")).get("thread_spawn"))
    parent = first_text(meta, ("parent_thread_id",)) or first_text(spawn, ("parent_thread_id",))
    return RolloutHeader(
        first_text(meta, ("id",)) or thread_of(file.name),
        plain_folder(meta.get("cwd")),
        bool(parent) or "subagent" in source or "internal" in source or meta.get("thread_source") == "subagent",
        parent,
        first_text(base, ("thread_id",)),
        as_int(base.get("end_ordinal_exclusive")) or 0,
    )


def bases_of(header: RolloutHeader, sessions: Path) -> list[tuple[Path, int]]:
    """Return the files that hold a thread's earlier history, oldest first, each with the ordinal at which it ends."""
    places = (sessions, sessions.with_name("archived_sessions")) if header.base else ()
    files = {
        name[_ID_AT:].partition(".")[0].rpartition("_")[2]: (place, name)
        for each in places
        for place, name in rollouts_in(str(each))
    }
    bases = []
    while header.base in files:
        file = Path(*files.pop(header.base))
        bases.append((file, header.base_end))
        header = header_of(file)
    return bases[::-1]
