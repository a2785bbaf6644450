"""Finding Copilot CLI's transcripts: a folder for each conversation, or in older versions a file, with an index."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from ..payload import as_object, first_text
from ..reading.files import file_transcript, first_bytes, indexed_folders, is_alive, names_in
from ..reading.model import Folders, Reader, Transcript
from ..reading.recorder import Recorder
from ..reading.starting_folder import folder_in
from . import Copilot

_EVENTS = "events.jsonl"
_IN_WORKSPACE = re.compile(r"(?m)^cwd:[ \t]*(?:[>|]-?)?(.*(?:\n[ \t]+.*)*)")
_TRUSTED = re.compile(rb'"Folder ((?:[^"\\\n]|\\.)+?) has been added to trusted folders')
"""The only word of its folder in a transcript of the first versions."""


class CopilotReader(Reader):
    host = Copilot()
    title, launcher = "Copilot CLI", host.launcher
    tells_if_running = True

    def locations(self) -> list[Path]:
        return [Path(self.host.user_file(".copilot/session-state"))]

    def find(self, folders: Folders) -> Iterator[Transcript]:
        (store,) = self.locations()
        names = names_in(store)
        index = indexed_folders([store.with_name("session-store.db")], "select id, cwd from sessions") if names else {}
        admits, place = cache(folders.admits), str(store)
        for name in names:
            indexed = index.get(name)
            folder = indexed if indexed and isinstance(indexed, str) else _folder_of(os.path.join(place, name))
            if admits(folder):
                session = name.removesuffix(".jsonl")
                file = store / name / _EVENTS if session == name else store / name
                if session == name or not os.path.exists(store / session / _EVENTS):
                    yield from file_transcript(session, folder, file, partial(_read, file))

    def is_running(self, transcript: Transcript) -> bool:
        folder = transcript.file.parent
        for name in names_in(folder) if transcript.file.name == _EVENTS else ():
            lock = re.fullmatch(r"inuse\.(\d+)\.lock", name)
            with suppress(OSError):
                if lock and is_alive(lock[1], (folder / name).stat().st_mtime):
                    return True
        return False


def _folder_of(place: str) -> str:
    """Return where the conversation in a folder or a file started, or nothing."""
    start = first_bytes(place if place.endswith(".jsonl") else os.path.join(place, _EVENTS))
    if not start:
        return ""
    if folder := folder_in(start.partition(b"\n")[0]) or _in_workspace(os.path.join(place, "workspace.yaml")):
        return folder
    trusted = _TRUSTED.search(start)
    return _json_string(f'"{trusted[1].decode("utf-8", "replace")}"') if trusted else ""


def _in_workspace(file: str) -> str:
    """Return the `cwd` of a workspace.yaml. It may be quoted, or folded over several lines."""
    found = _IN_WORKSPACE.search(first_bytes(file).decode("utf-8", "replace"))
    value = " ".join(line.strip() for line in found[1].strip().split("\n")) if found else ""
    if value.startswith("'"):
        return value[1:-1].replace("''", "'")
    return _json_string(value) if value.startswith('"') else value


def _json_string(literal: str) -> str:
    return first_text(as_object(f'{{"value": {literal}}}'), ("value",))


def _read(file: Path, recorder: Recorder) -> None:
    from .replay import CopilotReplay  # which is not needed until there is something to read

    CopilotReplay(recorder, file).read()
