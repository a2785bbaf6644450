"""The store's small records, and their conversion to and from JSON. See schemas/state.schema.json."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

Json = dict[str, Any]

_Record = TypeVar("_Record", bound=NamedTuple)


def to_json(record: NamedTuple) -> Json:
    """Return the fields of a flat record that are not None."""
    return {key: value for key, value in record._asdict().items() if value is not None}


def from_json(record_type: type[_Record], entry: Json, **converters: Callable[[Any], object]) -> _Record:
    """Build a flat record, passing each field that has a converter through it.

    An unknown key is ignored. A missing key gets the field's default, or else raises TypeError.
    """
    fields = {key: entry[key] for key in record_type._fields if key in entry}
    fields |= {key: convert(fields[key]) for key, convert in converters.items() if key in fields}
    build: Callable[..., _Record] = record_type
    return build(**fields)


class OldSnapshot(NamedTuple):
    """A snapshot of format 1. Headers refer to it by its file's name, so the migration leaves it in place."""

    time: float
    branch: str | None
    files: dict[str, str | None]
    """Each path's blob; None for a file that was absent."""
    executable: list[str]
    baselines: list[str]
    """The files' blobs with LF line ends. Empty if it was taken for an undo."""


class ConversationRecord(NamedTuple):
    """What is remembered of one conversation."""

    path: str | None = None
    """The checkpoint that it works from."""
    own: bool = False
    """Whether it saved or restored that one, rather than being briefed with it."""
    reminded: int = 0
    """The highest context threshold that it has been reminded of."""
    compacted: bool = False
    """Whether a briefing is due, in a host that has no event after compaction."""
    earlier: tuple[str, ...] = ()
    """The checkpoints that were its own before that one."""
    briefed: float | None = None
    """When it was last given a briefing."""
    closed: float | None = None
    """When the user last said that its work is done, or saved it."""
    saved_in: str | None = None
    """The checkpoint that was last filled from it."""
    left_out: float | None = None
    """When a save was last about something else. No save until then covers it by naming its files."""
    asked_about: str | None = None
    """The last commit after which it was told of its open steps."""
    compactions: int | None = None
    has_delegated: bool | None = None

    @property
    def own_paths(self) -> tuple[str, ...]:
        """The checkpoints that the conversation has saved or restored, oldest first."""
        return (*self.earlier, self.path) if self.own and self.path else self.earlier


class SetUp(NamedTuple):
    """What `init --remove` needs to know about a host's file, beyond its content."""

    remnant: str | None = None
    """Digest of what taking our entries out leaves, if that is not the original."""
    original: bytes | None = None
    hidden: bool = False
    """Whether `init` made the file and told git to ignore it."""
    copied: bool | None = None
    """Whether it was made for a set-up that another work tree had first, and is kept out of git in this one alone."""

    def to_json(self) -> Json:
        return to_json(self) | ({} if self.original is None else {"original": self.original.hex()})

    @staticmethod
    def from_json(entry: Json) -> "SetUp":
        return from_json(SetUp, entry, original=bytes.fromhex)._replace(hidden=entry["hidden"])


class WorkspaceState(NamedTuple):
    """What is remembered of a workspace between commands."""

    opted_in: bool = False
    work: str | None = None
    """Digest of the uncommitted work at the last save or autosave."""
    autosaved: str | None = None
    """Digest of the facts in the last autosave."""
    saved_path: str | None = None
    """The last save here, even once that checkpoint is done or deleted."""
    settled_path: str | None = None
    settled: float | None = None
    """The note whose lines were last settled here, and when. That leaves the note's own date alone."""
    forgotten: float | None = None
    """When `forget` last ran. Nothing earlier is taken from a transcript."""
    tidied: float = 0
    """When garbage was last collected."""
    size: int = 0
    """The blobs' size in bytes: what the last garbage collection left, and what has been added since."""
