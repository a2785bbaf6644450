"""The conversations of OpenCode before 1.2: a JSON file for each session, message and part."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from ...errors import Unreadable
from ..payload import Payload, as_object, first_text
from ..reading.files import json_file, names_in
from ..reading.model import Folders, Transcript
from ..reading.recorder import Recorder
from ..reading.times import seconds_of
from .replay import SESSION_ID, Message, OpenCodeReplay


def in_files(storage: Path, folders: Folders, migrated: set[str]) -> Iterator[Transcript]:
    """Yield the conversations that started in these folders, and that no database has taken over."""
    for project in names_in(storage / "session"):
        if not _may_be_here(_record(storage / "project" / f"{project}.json"), folders):
            continue
        sessions = dict(_records_in(storage / "session" / project))
        for name, session in sessions.items():
            folder = first_text(session, ("directory",))
            is_own = not session.get("parentID") and name not in migrated and SESSION_ID.fullmatch(name)
            if is_own and folders.admits(folder):
                modified = seconds_of(as_object(session.get("time")).get("updated"))
                file = storage / "session" / project / f"{name}.json"
                yield Transcript(name, folder, modified, 0, file, partial(_read, storage, sessions, name))


def _may_be_here(project: Payload, folders: Folders) -> bool:
    """Whether one of a project's work trees is admitted. That of the project for all other folders is the root."""
    others = project.get("sandboxes")
    trees = [project.get("worktree", "/"), *(others if isinstance(others, list) else [])]
    return any(isinstance(tree, str) and (tree == "/" or folders.admits(tree)) for tree in trees)


def _read(storage: Path, sessions: dict[str, Payload], name: str, recorder: Recorder) -> None:
    OpenCodeReplay(recorder).read(_messages(storage, name), as_object(sessions[name].get("revert")))
    family = [name]
    for parent in family:
        family += [child for child, session in sessions.items() if session.get("parentID") == parent]
    for child in family[1:]:
        with recorder.subagent(is_apart=True):
            OpenCodeReplay(recorder).read(_messages(storage, child), {})


def _messages(storage: Path, session: str) -> Iterator[Message]:
    for name, info in _records_in(storage / "message" / session):
        parts = (part for _, part in _records_in(storage / "part" / name))
        yield Message(name, as_object(info.get("time")).get("created"), info, parts)


def _records_in(folder: Path) -> Iterator[tuple[str, Payload]]:
    """Yield the id and the object of each file in a folder. The ids of messages and parts rise with time."""
    for name, ending in map(os.path.splitext, sorted(names_in(folder))):
        if ending == ".json":
            yield name, _record(folder / f"{name}.json")


def _record(file: Path) -> Payload:
    with suppress(Unreadable, OSError):
        return json_file(file)
    return {}
