"""The small stored shapes. See schemas/state.schema.json."""

from typing import Any, Literal, NamedTuple

Json = dict[str, Any]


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
    compacted: bool = False
    """Whether it is owed a briefing, in a host that has no event after compaction."""
    earlier: tuple[str, ...] = ()
    """The checkpoints that were its own before that one."""

    @property
    def own_paths(self) -> tuple[str, ...]:
        return (*self.earlier, self.path) if self.own and self.path else self.earlier

    def to_json(self) -> Json:
        return without_nulls(self._asdict())

    @staticmethod
    def from_json(entry: Json) -> "Conversation":
        return Conversation(
            entry.get("path"),
            entry.get("own", False),
            entry.get("reminded", 0),
            entry.get("compacted", False),
            tuple(entry.get("earlier", ())),
        )


class SetUp(NamedTuple):
    """What `init --remove` needs to know of a file, beyond what stands in it."""

    remnant: str | None = None
    """Digest of what taking our entries out leaves, if that is not the original."""
    original: bytes | None = None
    hidden: bool = False
    """Whether `init` made the file and told git to overlook it."""

    def to_json(self) -> Json:
        return without_nulls(self._asdict() | {"original": None if self.original is None else self.original.hex()})

    @staticmethod
    def from_json(entry: Json) -> "SetUp":
        original = bytes.fromhex(entry["original"]) if "original" in entry else None
        return SetUp(entry.get("remnant"), original, entry["hidden"])


class WorkspaceState(NamedTuple):
    opted_in: bool = False
    work: str | None = None
    """Digest of the uncommitted work at the last save or autosave."""
    autosaved: str | None = None
    """Digest of the facts in the last autosave."""
    failed_command: str | None = None
    failed_at: float = 0
    saved_path: str | None = None
    saved_at: float = 0
    """These two tell of the last save here, even once that checkpoint is done or deleted."""
    tidied: float = 0
    size: int = 0
    """Of the blobs, in bytes: what the last tidying left, and what has been added since."""

    def to_json(self) -> Json:
        return without_nulls(self._asdict())

    @staticmethod
    def from_json(entry: Json) -> "WorkspaceState":
        return WorkspaceState(**{key: entry[key] for key in WorkspaceState._fields if key in entry})


def without_nulls(entry: Json) -> Json:
    return {key: value for key, value in entry.items() if value is not None}
