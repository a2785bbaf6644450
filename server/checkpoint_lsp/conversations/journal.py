"""Journals: what each conversation did in a work tree, a line of JSON for each thing.

A hook appends with one write, and waits for no command. Each write starts a new line, so a torn entry spoils no other.
Entries go by their times, not by their place, and a conversation's journal is every file that starts with its key.
"""

import json
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..fs.read import scan
from ..fs.write import append
from ..store.store import Store
from .entries import Entry, EntryKind, EntryState, SubagentUsage, todo_list

FORMAT = 1
KEPT_SECONDS = 30 * 86400
MAX_SIZE = 512 * 1024
MOST_CONVERSATIONS = 50

_FOLDER = "journal"
_DECODER = json.JSONDecoder()
_MOST_ENTRIES_READ = 20_000
_ROOM_FOR_A_KIND = 16 * 1024
_MORE_ROOM = {EntryKind.EDIT: 48 * 1024, EntryKind.REQUEST: 128 * 1024}
"""Together these leave a shortened journal well below `MAX_SIZE`."""


class Journals:
    """The journals of one work tree, each by its conversation's key."""

    def __init__(self, store: Store) -> None:
        self.folder, self._store = store.folder / _FOLDER, store

    def append(self, key: str, entries: Iterable[Entry]) -> None:
        """Add entries, and shorten a journal that has grown too large. Raises OSError."""
        self._store.create()
        self.folder.mkdir(mode=0o700, exist_ok=True)
        if self._write(key, entries) > MAX_SIZE:
            self._shorten(key)

    def read(self, key: str) -> list[Entry]:
        """Return a conversation's entries, oldest first."""
        return _entries(self._files().get(key, ()))

    def runs(self, key: str) -> list[Entry]:
        """Return a conversation's runs, oldest first, without parsing its other entries."""
        return _entries(self._files().get(key, ()), f'"kind":"{EntryKind.RUN}"')

    def read_all(self) -> dict[str, list[Entry]]:
        """Return the journals from the newest on, as many as a briefing has time for."""
        files, read, count = self._files(), {}, 0
        for key in _last_written(files):
            if count < _MOST_ENTRIES_READ:
                read[key] = _entries(files[key])
                count += len(read[key])
        return read

    def last_written(self) -> dict[str, float]:
        """Return each conversation's key with the time of its last write, the newest first."""
        return _last_written(self._files())

    def remove(self, key: str) -> None:
        for file in self._files().get(key, ()):
            file.unlink(missing_ok=True)

    def drop_old(self) -> None:
        """Remove the journals that have expired or are too many."""
        for number, (key, written) in enumerate(self.last_written().items()):
            if number >= MOST_CONVERSATIONS or written < time.time() - KEPT_SECONDS:
                self.remove(key)

    def _files(self) -> dict[str, list[Path]]:
        files: dict[str, list[Path]] = {}
        for file in scan(self.folder):
            files.setdefault(file.name.partition(".")[0], []).append(Path(file))
        return files

    def _write(self, key: str, entries: Iterable[Entry]) -> int:
        """Append to the file, and return its size."""
        return append(self.folder / f"{key}.jsonl", b"".join(to_line(entry) for entry in entries) + b"\n")

    def _shorten(self, key: str) -> None:
        """Keep the essential entries. The file moves aside first, so that other hooks append to the new one."""
        aside = self.folder / f"{key}.{os.getpid()}.jsonl"
        with suppress(OSError):  # another hook is doing the same
            os.replace(self.folder / f"{key}.jsonl", aside)
            self._write(key, _essential(_entries([aside])))
            aside.unlink()


def to_line(entry: Entry) -> bytes:
    """Return an entry as JSON, after a line break."""
    fields = {key: value for key, value in entry._asdict().items() if value}
    line = json.dumps({"format": FORMAT, **fields}, ensure_ascii=False, separators=(",", ":"))
    return b"\n" + line.encode("utf-8", "backslashreplace")


def _from_line(line: str) -> Entry | None:
    """Parse a line, or return None if it is torn or of another format."""
    try:
        entry = _DECODER.raw_decode(line)[0]
        state = EntryState(entry["state"]) if "state" in entry else None
        text, name, host, detail = (str(entry.get(key, "")) for key in ("text", "id", "host", "detail"))
        seconds = float(entry.get("seconds", 0))
        agent, model, tokens = entry.get("usage", ("", "", 0))
        usage = SubagentUsage(str(agent), str(model), int(tokens)) if "usage" in entry else None
        read = Entry(EntryKind(entry["kind"]), text, state, name, seconds, entry["time"] + 0, host, detail, usage)
        return read if entry["format"] == FORMAT else None
    except (ValueError, KeyError, TypeError, AttributeError):
        return None


def _last_written(files: dict[str, list[Path]]) -> dict[str, float]:
    times: dict[str, float] = {}
    for key, own in files.items():
        for file in own:
            with suppress(OSError):
                times[key] = max(file.stat().st_mtime, times.get(key, 0))
    return dict(sorted(times.items(), key=lambda each: each[1], reverse=True))


def _entries(files: Iterable[Path], containing: str = "") -> list[Entry]:
    lines: list[str] = []
    for file in files:
        with suppress(OSError):
            lines += [line for line in file.read_text("utf-8", "replace").split("\n") if containing in line]
    entries, expired = map(_from_line, filter(None, dict.fromkeys(lines))), time.time() - KEPT_SECONDS
    return sorted((entry for entry in entries if entry and entry.time > expired), key=lambda entry: entry.time)


def _essential(entries: list[Entry]) -> list[Entry]:
    """Return the first request, the present to-dos, and the newest entries of each other kind, without repeats."""
    todos = todo_list(entries)
    end_of_list = max((todo.time for todo in todos), default=0)
    others = [entry for entry in entries if entry.kind not in (EntryKind.TODO, EntryKind.NEW_LIST)]
    kept = [entry for entry in entries if entry.kind is EntryKind.REQUEST][:1]
    room, seen = dict.fromkeys(EntryKind, _ROOM_FOR_A_KIND) | _MORE_ROOM, set()
    for entry in reversed(others + [todo._replace(time=end_of_list) for todo in todos]):
        subject = (entry.kind, entry.text, entry.state) if entry.kind in (EntryKind.EDIT, EntryKind.RUN) else entry
        if subject not in seen:
            seen.add(subject)
            room[entry.kind] -= len(to_line(entry))
            if room[entry.kind] >= 0:
                kept.append(entry)
    return kept[::-1]
