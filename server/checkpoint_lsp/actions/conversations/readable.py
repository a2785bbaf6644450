"""Which hosts' transcripts can be read on this machine, for `doctor`."""

import os
from typing import NamedTuple

from ...hosts.readers import READERS
from ...hosts.reading.model import Reader
from ...workspace.workspace import Workspace
from .places import Places
from .reading import read_conversation
from .sources import Sources

_MOST_TRIED = 5


class Readable(NamedTuple):
    """What was found of one host's transcripts."""

    reader: Reader
    location: str | None
    """None if the host has no store here."""
    read: int
    """How many of the newest few that may be this repository's were read, and are."""
    problems: list[str]


def readable_transcripts(workspace: Workspace) -> list[Readable]:
    """Try the newest conversations of each host that may be this repository's."""
    return [_try(workspace, reader) for reader in READERS]


def _try(workspace: Workspace, reader: Reader) -> Readable:
    location = next((str(each) for each in reader.locations() if os.path.exists(each)), None)
    sources = Sources(workspace, [reader])
    newest = [each._replace(journals=()) for each in sources.newest_first() if each.transcripts]
    newest.sort(key=lambda source: not sources.started_here(source))
    read = [read_conversation(sources, each, workspace.deadline) for each in newest[:_MOST_TRIED]]
    count = len(list(filter(None, map(Places(sources.roots).place, filter(None, read)))))
    return Readable(reader, location, count, sources.problems)
