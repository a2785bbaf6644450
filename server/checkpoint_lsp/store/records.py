"""Each stored shape. See schemas/state.schema.json."""

from typing import Any, Literal, NamedTuple

from ..document.model import Baseline

Json = dict[str, Any]


class Sighting(NamedTuple):
    """The baseline of a line that no header covers, taken when the line was written or first seen."""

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
    paragraph: str | None = None
    """The letters around it, redacted, by which it is known when its lines are wrapped anew."""
    commit: str | None = None
    """The commit that it is taken from. It counts once a rebase or a squash has replaced that."""

    def to_json(self) -> Json:
        entry = {"key": self.key, "claim": self.context, "time": self.time, "witnessed": self.witnessed}
        optional = {"blob": self.blob, "paragraph": self.paragraph, "commit": self.commit}
        return without_nulls(entry | {"baseline": self.baseline.to_json()} | optional)

    @staticmethod
    def from_json(entry: Json) -> "Sighting":
        baseline = Baseline.from_json(entry["baseline"])
        optional = entry.get("blob"), entry.get("paragraph"), entry.get("commit")
        return Sighting(entry["key"], entry["claim"], entry["time"], entry["witnessed"], baseline, *optional)


class SeenText(NamedTuple):
    """A note's text before any commit had it. It shows how old each line is."""

    time: float
    wording: str
    """Its letters and digits, redacted."""
    saved: str | None = None
    """The time in its header."""


class Sightings(NamedTuple):
    """Those of one checkpoint, oldest first."""

    path: str
    current: tuple[Sighting, ...] = ()
    dropped: tuple[Sighting, ...] = ()
    """Of lines that a witnessed write left out. They still count if the line returns unwitnessed, as by a checkout."""
    texts: tuple[SeenText, ...] = ()

    def to_json(self) -> Json:
        current, dropped = [each.to_json() for each in self.current], [each.to_json() for each in self.dropped]
        texts = [without_nulls(each._asdict()) for each in self.texts]
        return {"path": self.path, "notes": current, "dropped": dropped, "texts": texts}

    @staticmethod
    def from_json(entry: Json) -> "Sightings":
        current, dropped = map(Sighting.from_json, entry["notes"]), map(Sighting.from_json, entry.get("dropped", ()))
        texts = [SeenText(each["time"], each["wording"], each.get("saved")) for each in entry.get("texts", ())]
        return Sightings(entry["path"], tuple(current), tuple(dropped), tuple(texts))


class OldSnapshot(NamedTuple):
    """Format 1: work files at one moment. Headers name it, so it is read where it is."""

    time: float
    branch: str | None
    files: dict[str, str | None]
    """Each path's blob; None for a file that was absent."""
    executable: list[str]
    baselines: list[str]
    """The files' blobs with LF line ends. Empty if it was taken for an undo."""

    def to_json(self) -> Json:
        return self._asdict()

    @staticmethod
    def from_json(entry: Json) -> "OldSnapshot":
        return OldSnapshot(entry["time"], entry["branch"], entry["files"], entry["executable"], entry["baselines"])


class Discarded(NamedTuple):
    """Format 1: a checkpoint's text from before it was deleted or overwritten."""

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


class Undo(NamedTuple):
    """Format 1: the last restore of files."""

    snapshot: str
    """The files as they were before it."""
    restored: str
    """What was written over them."""
    stage: Literal["restoring", "undoing", "finished"]

    def to_json(self) -> Json:
        return self._asdict()

    @staticmethod
    def from_json(entry: Json) -> "Undo":
        return Undo(entry["snapshot"], entry["restored"], entry["stage"])


class Conversation(NamedTuple):
    path: str | None = None
    """The checkpoint that it works from."""
    own: bool = False
    """Whether it saved or restored that one, rather than being briefed with it."""
    reminded: int = 0
    """The highest context threshold that it has been told of."""

    def to_json(self) -> Json:
        return without_nulls(self._asdict())

    @staticmethod
    def from_json(entry: Json) -> "Conversation":
        return Conversation(entry.get("path"), entry.get("own", False), entry.get("reminded", 0))


class TestRun(NamedTuple):
    command: str
    passed: bool
    time: float


class WorkspaceState(NamedTuple):
    opted_in: bool = False
    work: str | None = None
    """Digest of the uncommitted work at the last save or autosave."""
    autosaved: str | None = None
    """Digest of the facts in the last autosave."""
    failed_command: str | None = None
    tidied: float = 0
    size: int = 0
    """Of the blobs, in bytes: what the last tidying left, and what has been added since."""
    last_test: TestRun | None = None

    def to_json(self) -> Json:
        return without_nulls(self._asdict() | {"last_test": self.last_test._asdict() if self.last_test else None})

    @staticmethod
    def from_json(entry: Json) -> "WorkspaceState":
        known = {key: entry[key] for key in WorkspaceState._fields if key in entry}
        test = known.pop("last_test", None)
        last_test = TestRun(test["command"], test["passed"], test["time"]) if test else None
        return WorkspaceState(**known, last_test=last_test)


def without_nulls(entry: Json) -> Json:
    return {key: value for key, value in entry.items() if value is not None}
