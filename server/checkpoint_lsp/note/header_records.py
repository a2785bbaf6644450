"""The records in our header: baselines, doubted lines and open editors. See schemas/header.schema.json."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from ..text.resources import without_nulls
from .reference import LineRange


class Editor(NamedTuple):
    """An open file. In a list, the first of each group is the one in front, and the very first has the focus."""

    path: str
    line: int
    column: int
    group: int | None = None
    tab: int | None = None
    """Its place among the tabs of its group. These two count from 1."""
    selections: str | None = None
    """Such as `8:1-10:5 12:3-12:3`, each from its anchor to its cursor."""

    def to_json(self) -> dict[str, Any]:
        entry: dict[str, Any] = without_nulls(self._asdict())
        return entry

    @staticmethod
    def from_json(entry: dict[str, Any]) -> "Editor":
        place = (entry["path"], entry.get("line", 1), entry.get("column", 1))
        return Editor(*place, entry.get("group"), entry.get("tab"), entry.get("selections"))


class EditorState(NamedTuple):
    """What is open in the editor."""

    editors: tuple[Editor, ...] = ()
    layout: str | None = None


NO_EDITOR_STATE = EditorState()

IN_NO_COMMIT = "none"


class Baseline(NamedTuple):
    """What a cited file, or a range of it, held."""

    path: str
    hash: str | None = None
    lines: LineRange | None = None
    size: int = 0
    copies: int = 1
    claim: str | None = None
    """In a header, the line that it is for, where another line has an older one for the same file."""
    committed: str | None = None
    """In a header, for a file that was not committed as it stood: the hash of HEAD's version, or `IN_NO_COMMIT`."""

    def to_json(self) -> dict[str, Any]:
        entry: dict[str, Any] = {"path": self.path}
        if self.lines:
            entry |= {"lines": str(self.lines), "size": self.size}
        if self.copies > 1:
            entry["copies"] = self.copies
        if self.hash:
            entry["hash"] = self.hash
        if self.claim:
            entry["claim"] = self.claim
        if self.committed:
            entry["committed"] = self.committed
        return entry

    @staticmethod
    def from_json(entry: dict[str, Any]) -> "Baseline":
        lines = LineRange(*map(int, entry["lines"].split("-"))) if "lines" in entry else None
        size, copies = entry.get("size", 0), entry.get("copies", 1)
        return Baseline(
            entry["path"], entry.get("hash"), lines, size, copies, entry.get("claim"), entry.get("committed")
        )


_DOUBTED_KEYS = ("words", "time", "base", "carrier", "snapshot")


class DoubtedLine(NamedTuple):
    """From when a line counts that was doubted or confirmed. See `doubted` in schemas/header.schema.json."""

    words: str
    time: str
    base: str | None = None
    introducing_commit: str | None = None
    snapshot: str | None = None

    def to_json(self) -> dict[str, Any]:
        entry: dict[str, Any] = without_nulls(dict(zip(_DOUBTED_KEYS, self, strict=True)))
        return entry

    @staticmethod
    def from_json(entry: dict[str, Any]) -> "DoubtedLine":
        return DoubtedLine(entry["words"], entry["time"], *map(entry.get, _DOUBTED_KEYS[2:]))


@dataclass(frozen=True)
class Header:
    """Our key in a note's front matter. See schemas/header.schema.json."""

    name: str | None = None
    created: str | None = None
    updated: str | None = None
    branch: str | None = None
    commit: str | None = None
    base: str | None = None
    parent: str | None = None
    snapshot: str | None = None
    autosave: str | None = None
    conversation: str | None = None
    carried_from: str | None = None
    done: str | None = None
    refreshed: str | None = None
    step: str | None = None
    """A digest of the next action that a command wrote, to distinguish it from one that a person did."""
    layout: str | None = None
    """How the editors' groups are split, as JSON."""
    editors: tuple[Editor, ...] = ()
    doubted: tuple[DoubtedLine, ...] = ()
    confirmed: tuple[DoubtedLine, ...] = ()
    """The lines that `settle` has found to hold or has rewritten, each with when that was."""
    files: tuple[Baseline, ...] = ()
    unknown: tuple[tuple[str, object], ...] = ()
    """Keys of a later release, written back as they are."""


NO_HEADER = Header()
