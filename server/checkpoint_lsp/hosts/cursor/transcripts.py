"""Cursor's plain logs, which its editor and its command line both write: a file for each conversation."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from ..reading.files import file_transcript, first_bytes, names_in
from ..reading.model import Folders, Reader, Transcript, UnknownFormat
from ..reading.recorder import Recorder
from . import Cursor
from .log_replay import Log
from .slugs import folder_of, slugs_for

_LOGS = "agent-transcripts"
_SUFFIXES = (".jsonl", ".txt")
_MOST_COMPARED, _NEWEST, _SEARCHED_BYTES = 400, 4, 512 * 1024
"""The bounds of the search under other slugs: the names in a folder, how many of them count, and a log's bytes."""


class CursorReader(Reader):
    """It has no launcher, since nothing reopens the editor's conversations, and a log does not say whose it is."""

    host = Cursor()
    title = "Cursor"

    def locations(self) -> list[Path]:
        return [Path(os.environ.get("CURSOR_DATA_DIR") or self.host.user_file(".cursor"), "projects")]

    def find(self, folders: Folders) -> Iterator[Transcript]:
        (projects,) = self.locations()
        names = names_in(projects)
        slugs = set(slugs_for(folders, names))
        for slug in sorted(slugs):
            yield from _transcripts(projects / slug, names_in(projects / slug / _LOGS), folders)
        yield from _under_other_slugs(projects, [name for name in names if name not in slugs], folders)


def _transcripts(project: Path, names: Iterable[str], folders: Folders) -> Iterator[Transcript]:
    """Yield the newest form of each conversation's log."""
    logs = project / _LOGS
    for name in dict.fromkeys(name.removesuffix(".jsonl").removesuffix(".txt") for name in names):
        for file in (folder / f"{name}{suffix}" for suffix in _SUFFIXES for folder in (logs / name, logs)):
            if found := file_transcript(name, "", file, partial(_read, file, project, folders.roots)):
                yield from found
                break


def _under_other_slugs(projects: Path, slugs: list[str], folders: Folders) -> Iterator[Transcript]:
    """Yield the newest logs that name a path here. A workspace of several folders has the slug of only one."""
    recent = [
        transcript
        for slug in _newest(projects, slugs, _LOGS)
        for logs in [projects / slug / _LOGS]
        for transcript in _transcripts(projects / slug, _newest(logs, names_in(logs)), folders)
    ]
    paths = [json.dumps(os.path.join(root, ""), ensure_ascii=False)[:-1] for root in folders.roots]
    for transcript in sorted(recent, key=lambda each: -each.modified)[:_NEWEST]:
        start = first_bytes(transcript.file, _SEARCHED_BYTES).lower()
        if any(path[1:].encode("utf-8", "replace").lower() in start for path in paths):
            yield transcript


def _newest(folder: Path, names: list[str], inner: str = "") -> list[str]:
    """Return the few names that changed last, or none if there are too many to compare."""
    times = {}
    for name in names if len(names) <= _MOST_COMPARED else ():
        with suppress(OSError):
            times[name] = os.stat(f"{folder}{os.sep}{name}{inner and os.sep}{inner}").st_mtime
    return sorted(times, key=times.__getitem__)[-_NEWEST:]


def _read(file: Path, project: Path, roots: list[Path], recorder: Recorder) -> None:
    log = Log(file, recorder)
    recorder.move_to(folder_of(project, log.first_calls, roots))
    if not log.replay():
        raise UnknownFormat
    subagents = project / _LOGS / file.stem / "subagents"
    for name in sorted(names_in(subagents)):
        if name.endswith(_SUFFIXES) and os.path.isfile(subagents / name):
            with recorder.subagent(is_apart=True):
                Log(subagents / name, recorder).replay()
