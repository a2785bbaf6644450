"""Where Gemini CLI keeps its conversations: in `tmp/NAME/chats`, with a NAME for each folder that it started in."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from ...errors import Unreadable
from ..payload import as_object
from ..reading.files import file_transcript, first_bytes, json_file, names_in
from ..reading.model import Folders, Reader, Transcript, UnknownFormat
from ..reading.recorder import Recorder
from . import Gemini
from .records import is_subagents, records_in, session_id
from .replay import GeminiReplay

_HASH = re.compile("[0-9a-f]{64}")
"""Older versions take the SHA-256 of the folder for its NAME."""
_MOST_SUBFOLDERS = 300


class GeminiReader(Reader):
    host = Gemini()
    title, launcher = host.title, host.launcher

    def locations(self) -> list[Path]:
        """Return the usual place, and the one that is used inside the sandbox of macOS."""
        return [Path(self.host.user_file(path)) for path in (".gemini/tmp", ".cache/.gemini/tmp")]

    def find(self, folders: Folders) -> Iterator[Transcript]:
        found: dict[str, dict[str, Transcript]] = {}
        for store in self.locations():
            for name, folder in _projects(store, folders):
                for each in _files_in(store / name / "chats", folder):
                    # An upgrade copies a file to the new NAME, and a resume copies it to the new format.
                    copies = found.setdefault(each.id, {})
                    if each.modified >= copies.get(each.file.stem, each).modified:
                        copies[each.file.stem] = each
        for name, copies in found.items():
            files = [copies[stem].file for stem in sorted(copies)]
            if own := [each for each in copies.values() if not is_subagents(each.file)]:
                newest, size = max(own, key=lambda each: each.modified), sum(each.size for each in own)
                yield newest._replace(size=size, read=partial(_read, name, files))


def _projects(store: Path, folders: Folders) -> Iterator[tuple[str, str]]:
    """Yield the NAME and the folder of each project that may be the repository's."""
    names, index = names_in(store), {}
    with suppress(Unreadable, OSError):
        listed = as_object(json_file(store.with_name("projects.json")).get("projects")) if names else {}
        index = {name: folder for folder, name in listed.items() if isinstance(name, str)}
    hashes = {name for name in names if name not in index and _HASH.fullmatch(name)}
    for name in names:
        if name not in hashes and (name not in index or folders.admits(index[name])):
            marked = first_bytes(os.path.join(store, name, ".project_root")).decode("utf-8", "replace").strip()
            if folders.admits(folder := marked or index.get(name, "")):
                yield name, folder
    if hashes:
        from hashlib import sha256

        for folder in (*map(str, (*folders.roots, *folders.above)), *islice(_subfolders(folders), _MOST_SUBFOLDERS)):
            if (name := sha256(folder.encode("utf-8", "replace")).hexdigest()) in hashes:
                yield name, folder


def _subfolders(folders: Folders) -> Iterator[str]:
    """Yield the folders in the work trees, the highest first. A hash can only be compared with known folders."""
    queue = list(map(str, folders.roots))
    for parent in queue:
        with suppress(OSError), os.scandir(parent) as entries:
            for each in entries:
                if each.is_dir(follow_symlinks=False) and not each.name.startswith((".", "node_modules")):
                    queue.append(each.path)
                    yield each.path


def _files_in(chats: Path, folder: str) -> Iterator[Transcript]:
    for name in sorted(names_in(chats)):
        if name.startswith("session-") and name.endswith((".json", ".jsonl")):
            file = chats / name
            conversation = session_id(file) or file.stem.rpartition("-")[2]
            yield from file_transcript(conversation, folder, file, partial(_read, conversation, [file]))


def _read(conversation: str, files: list[Path], recorder: Recorder) -> None:
    """Read a conversation's files in order. Older versions begin a new one at each compaction."""
    own, replay = [file for file in files if not is_subagents(file)], GeminiReplay(recorder)
    count = replay.read(record for file in own for record in records_in(file))
    if not count and not any(map(session_id, own)):
        raise UnknownFormat
    inner = files[-1].parent / conversation
    apart = [inner / name for name in sorted(names_in(inner)) if name.endswith((".json", ".jsonl"))]
    for file in (*(file for file in files if file not in own), *apart):
        with recorder.subagent(is_apart=True):
            GeminiReplay(recorder).read(records_in(file))
