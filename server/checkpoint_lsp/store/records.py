"""Each stored shape. See schemas/state.schema.json."""

from enum import StrEnum, auto
from typing import Any, NamedTuple

from ..document.model import Baseline

Json = dict[str, Any]


class Sighting(NamedTuple):
    """The baseline of a line that no header or commit covers, taken when the line was written or first seen."""

    key: str
    """The reference as written."""
    context: str
    """The text around it, redacted."""
    time: float
    witnessed: bool
    """Whether an editor or a hook saw the line being written."""
    baseline: Baseline
    """With no path, the file did not exist. With no hash, it had already been modified when first seen."""
    blob: str | None = None

    def to_json(self) -> Json:
        entry = {"key": self.key, "claim": self.context, "time": self.time, "witnessed": self.witnessed}
        return _without_nulls(entry | {"baseline": self.baseline.to_json(), "blob": self.blob})

    @staticmethod
    def from_json(entry: Json) -> "Sighting":
        baseline = Baseline.from_json(entry["baseline"])
        return Sighting(entry["key"], entry["claim"], entry["time"], entry["witnessed"], baseline, entry.get("blob"))


class Sightings(NamedTuple):
    """Those of one checkpoint, oldest first."""

    path: str
    current: tuple[Sighting, ...] = ()
    dropped: tuple[Sighting, ...] = ()
    """Of lines that a witnessed write left out. They still count if the line returns unwitnessed, as by a checkout."""

    def to_json(self) -> Json:
        current, dropped = [each.to_json() for each in self.current], [each.to_json() for each in self.dropped]
        return {"path": self.path, "notes": current, "dropped": dropped}

    @staticmethod
    def from_json(entry: Json) -> "Sightings":
        current, dropped = map(Sighting.from_json, entry["notes"]), map(Sighting.from_json, entry.get("dropped", ()))
        return Sightings(entry["path"], tuple(current), tuple(dropped))


class Snapshot(NamedTuple):
    """Work files at one moment."""

    time: float
    branch: str | None
    files: dict[str, str | None]
    """Each path's blob; None for a file that was absent."""
    executable: list[str]
    baselines: list[str]
    """The files' blobs with LF line ends, as a header's hashes name them."""

    def to_json(self) -> Json:
        return self._asdict()

    @staticmethod
    def from_json(entry: Json) -> "Snapshot":
        return Snapshot(entry["time"], entry["branch"], entry["files"], entry["executable"], entry["baselines"])


class Discarded(NamedTuple):
    """A checkpoint's text from before it was deleted or overwritten."""

    path: str
    name: str
    time: float
    blob: str
    snapshot: str | None

    def to_json(self) -> Json:
        return self._asdict()

    @staticmethod
    def from_json(entry: Json) -> "Discarded":
        return Discarded(entry["path"], entry["name"], entry["time"], entry["blob"], entry["snapshot"])


class Stage(StrEnum):
    RESTORING = auto()
    UNDOING = auto()
    FINISHED = auto()


class Undo(NamedTuple):
    """The last restore of files."""

    snapshot: str
    """The files as they were before it."""
    restored: str
    """What was written over them."""
    stage: Stage

    def to_json(self) -> Json:
        return self._asdict()

    @staticmethod
    def from_json(entry: Json) -> "Undo":
        return Undo(entry["snapshot"], entry["restored"], Stage(entry["stage"]))


class Conversation(NamedTuple):
    path: str | None = None
    """The checkpoint that it works from."""
    own: bool = False
    """Whether it saved or restored that one, rather than being briefed with it."""
    reminded: int = 0
    """The highest context threshold that it has been told of."""

    def to_json(self) -> Json:
        return _without_nulls(self._asdict())

    @staticmethod
    def from_json(entry: Json) -> "Conversation":
        return Conversation(entry.get("path"), entry.get("own", False), entry.get("reminded", 0))


class WorkspaceState(NamedTuple):
    opted_in: bool = False
    work: str | None = None
    """Digest of the uncommitted work at the last save or autosave."""
    autosaved: str | None = None
    """Digest of the facts in the last autosave."""
    failed_command: str | None = None
    tidied: float = 0

    def to_json(self) -> Json:
        return _without_nulls(self._asdict())

    @staticmethod
    def from_json(entry: Json) -> "WorkspaceState":
        return WorkspaceState(**{key: entry[key] for key in WorkspaceState._fields if key in entry})


def _without_nulls(entry: Json) -> Json:
    return {key: value for key, value in entry.items() if value is not None}
