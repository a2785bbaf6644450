"""Finding Codex's transcripts: a file of JSON lines for each thread, in folders by date, with an index in SQLite."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from ...errors import Unreadable
from ..reading.files import file_transcript, first_bytes, indexed_folders, names_in
from ..reading.model import Folders, Reader, Transcript
from ..reading.recorder import Recorder
from ..reading.starting_folder import folder_in, plain_folder
from . import Codex
from .rollouts import COMPRESSED, RolloutHeader, header_of, rollouts_in, thread_of

_INDEX = "select id, case when archived then '' else cwd end from threads"


class CodexReader(Reader):
    host = Codex()
    title, launcher = host.title, host.launcher

    def locations(self) -> list[Path]:
        return [Path(self.host.user_file(".codex/sessions"))]

    def find(self, folders: Folders) -> Iterator[Transcript]:
        (sessions,) = self.locations()
        own: list[tuple[Path, RolloutHeader]] = []
        subagents = defaultdict[str, list[tuple[Path, RolloutHeader]]](list)
        for file, folder in _admitted(sessions, folders):
            header = header_of(file)
            header = header._replace(folder=header.folder or folder)
            (subagents[header.parent] if header.is_subagents else own).append((file, header))
        for file, header in own:
            yield from file_transcript(
                header.id, header.folder, file, partial(_read, file, header, subagents, sessions)
            )


def _admitted(sessions: Path, folders: Folders) -> Iterator[tuple[Path, str]]:
    """Yield the newest file, and the folder, of each thread that may be the repository's."""
    threads = {thread_of(name): (place, name) for place, name in rollouts_in(str(sessions))}
    index = indexed_folders(_indexes(sessions.parent), _INDEX) if threads else {}
    admits = cache(lambda folder: folders.admits(plain_folder(folder)))
    for thread, (place, name) in threads.items():
        folder = index.get(thread)
        if not isinstance(folder, str):
            file = os.path.join(place, name)
            folder = folder_in(first_bytes(file)) or header_of(Path(file)).folder
        if admits(folder):
            yield Path(place, name), plain_folder(folder)


def _indexes(home: Path) -> list[Path]:
    """Return the indexes, newest version first."""
    folder = Path(os.environ.get("CODEX_SQLITE_HOME") or home)
    versions = (re.fullmatch(r"state_([0-9]+)\.sqlite", name) for name in names_in(folder))
    return [folder / each[0] for each in sorted(filter(None, versions), key=lambda each: -int(each[1]))]


def _read(
    file: Path,
    header: RolloutHeader,
    subagents: dict[str, list[tuple[Path, RolloutHeader]]],
    sessions: Path,
    recorder: Recorder,
) -> None:
    from .replay import CodexReplay  # which is not needed until there is something to read

    if file.name.endswith(COMPRESSED):
        raise Unreadable("Codex has compressed it")
    turns: set[str] = set()
    replay = CodexReplay(recorder, header.id, turns)
    replay.read_base(header, sessions)
    replay.read(file)
    replay.finish()
    parents = [header.id]
    for parent in parents:
        for inner_file, inner in subagents.get(parent, ()):
            if inner.id not in parents:
                parents.append(inner.id)
                with recorder.subagent(is_apart=True):
                    CodexReplay(recorder, inner.id, turns).read(inner_file)
