"""The history: one log of every version, a line of JSON for each.

Lines are only appended, so a kill or a full disk can tear the last one and no other. A version that changes is
appended again under its id, and the later line counts.
"""

import json
import os
import re
from collections.abc import Iterable
from enum import StrEnum, auto
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..fs.write import OWNER_ONLY, naming, write_atomically
from ..notices import notify
from .records import Json, from_json, to_json

FORMAT = 3
LATER_FORMAT = (
    "A newer release of Checkpoint has written to the history, in a format that this one cannot read. "
    "Those versions are kept, but cannot be listed or brought back until you upgrade."
)


class VersionEvent(StrEnum):
    """What made a version."""

    # It holds what the command wrote.
    SAVE = auto()
    UPDATE = auto()
    NOTE = auto()
    REFRESH = auto()
    SETTLE = auto()
    FIX = auto()
    AUTOSAVE = auto()
    UNDELETE = auto()
    # It holds what the command took away.
    DELETE = auto()
    DONE = auto()
    PRUNE = auto()
    RESTORE = auto()
    REWIND = auto()
    UNDO = auto()
    # It holds what was found there.
    EDIT = auto()
    BASELINE = auto()
    # It holds the work files as a hook found them, at a request or before a shell command.
    TURN = auto()
    COMMAND = auto()


BY_HOOKS = (VersionEvent.TURN, VersionEvent.COMMAND)
AUTOMATIC = (*BY_HOOKS, VersionEvent.AUTOSAVE, VersionEvent.PRUNE)
"""These hold nothing that a user saved or deleted."""
FILE_RESTORES = (VersionEvent.RESTORE, VersionEvent.REWIND, VersionEvent.UNDO)


class Stage(StrEnum):
    """How far a restore of files, or its undo, has come."""

    STARTED = auto()
    FINISHED = auto()
    CANCELLED = auto()


class Version(NamedTuple):
    """A checkpoint's text, work files, or both."""

    id: str
    time: float
    event: VersionEvent
    name: str | None = None
    path: str | None = None
    text: str | None = None
    """The blob of the checkpoint's bytes."""
    mode: int | None = None
    written: float | None = None
    """When that file was last modified."""
    snapshot: str | None = None
    header_snapshot: str | None = None
    """The one that its text names, if that is another."""
    files: int = 0
    summary: str = ""
    replaced: float | None = None
    """When something took its place."""
    target: str | None = None
    """The snapshot that a restore wrote over these files."""
    stage: Stage | None = None
    previous: str | None = None
    """The blob of the text that it took the place of. Another version holds that."""
    branch: str | None = None
    host: str | None = None
    conversation: str | None = None
    """The key of the journal that has a turn's request, under the turn's time. The log holds no words of it."""
    changed: list[str] | None = None
    changed_count: int | None = None
    """The first of the files that a turn went on to change, and the number of all. None until the turn has ended."""
    problem: str | None = None
    """Why a hook took no snapshot."""
    rewound_to: str | None = None
    """The id of the version that a rewind went back to."""
    work_tree: str | None = None
    """The path of the removed work tree in which it was made."""

    @property
    def kept_since(self) -> float:
        """When the version was made or replaced, from which its 30 days count."""
        return max(self.time, self.replaced or 0)


class Dropped(NamedTuple):
    """What the store's size limit has removed before its time."""

    versions: int
    until: float
    """The time of the newest of them."""


class VersionHistory(NamedTuple):
    """The content of the log."""

    versions: list[Version]
    """In the order in which they were made or replaced."""
    dropped: Dropped | None = None
    has_later_format: bool = False

    @property
    def last_restore(self) -> Version | None:
        """The newest restore, rewind or undo of this work tree's files."""
        return next((version for version in reversed(self.versions) if version.stage and not version.work_tree), None)


class VersionLog:
    """The file that lists the versions. Whoever writes to it holds the store's lock."""

    def __init__(self, file: Path) -> None:
        self.file = file

    def read(self) -> VersionHistory:
        """Read every version, skipping damaged lines and cancelled restores."""
        versions: dict[str, Version] = {}
        dropped, has_later_format = None, False
        for line in self._content().decode("ascii", "replace").split("\n"):
            try:
                entry = json.loads(line)
                if entry["format"] > FORMAT:
                    has_later_format = True
                elif "dropped" in entry:
                    dropped = Dropped(int(entry["dropped"]), float(entry["until"]))
                else:
                    version = _version_from(entry)
                    versions.pop(version.id, None)
                    versions[version.id] = version
            except (ValueError, KeyError, TypeError):
                continue
        if has_later_format:
            notify(LATER_FORMAT)
        listed = [version for version in versions.values() if version.stage is not Stage.CANCELLED]
        return VersionHistory(listed, dropped, has_later_format)

    def last_with(self, path: str, text: str) -> Version | None:
        """Return the latest version that holds these bytes of that file. No other line is parsed."""
        return self._last({"path": path, "text": text})

    def last_of(self, *events: VersionEvent) -> Version | None:
        """Return the last written version of one of these events. No other line is parsed."""
        return self._last(*({"event": event} for event in events))

    def new_id(self) -> str:
        """Return an id that no line has. As every writer calls this, it also notifies of a later format."""
        content = self._content()
        if any(int(number) > FORMAT for number in set(re.findall(rb'\{"format": ?(\d+)', content))):
            notify(LATER_FORMAT)
        while (candidate := os.urandom(4).hex()).encode() in content:
            pass
        return candidate

    def append(self, *versions: Version) -> None:
        """Add the versions' lines, and sync them to the disk. The blobs that they name must be stored first."""
        try:
            with open(self.file, "a+b", opener=partial(os.open, mode=OWNER_ONLY)) as stream:
                stream.seek(max(stream.tell() - 1, 0))
                is_torn = stream.read() not in (b"", b"\n")
                stream.write((b"\n" if is_torn else b"") + _lines(map(to_json, versions)))
                stream.flush()
                os.fsync(stream.fileno())
        except OSError as error:
            raise naming(self.file, error) from error

    def rewrite(self, history: VersionHistory) -> None:
        """Replace the whole log, atomically."""
        entries = [to_json(version) for version in history.versions]
        if history.dropped:
            entries.insert(0, {"dropped": history.dropped.versions, "until": history.dropped.until})
        write_atomically(self.file, _lines(entries), mode=OWNER_ONLY)

    def _last(self, *wanted: Json) -> Version | None:
        content = self._content()
        at = max(content.rfind(_line(fields).strip(b"{}\n")) for fields in wanted)
        if at < 0:
            return None
        try:
            entry = json.loads(content[content.rfind(b"\n", 0, at) + 1 : content.index(b"\n", at)])
            return _version_from(entry) if entry["format"] <= FORMAT else None
        except (ValueError, KeyError, TypeError):
            return None

    def _content(self) -> bytes:
        """Return the log's bytes. A log that exists but cannot be read raises, and does not pass for an empty one."""
        try:
            return self.file.read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return b""


def _version_from(entry: Json) -> Version:
    return from_json(Version, entry, time=float, event=VersionEvent, stage=Stage)


def _lines(entries: Iterable[Json]) -> bytes:
    return b"".join(_line({"format": FORMAT, **entry}) for entry in entries)


def _line(entry: Json) -> bytes:
    return json.dumps(entry, separators=(",", ":")).encode() + b"\n"
