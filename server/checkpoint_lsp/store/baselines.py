"""The stored baselines of lines that no header covers. See `notes` in schemas/state.schema.json."""

from typing import NamedTuple

from ..note.header_records import Baseline, DoubtedLine
from ..text.resources import without_nulls
from .records import Json, from_json, to_json


class StoredBaseline(NamedTuple):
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
    """The commit that the baseline is taken from. It counts once a rebase or a squash has replaced that commit."""

    def to_json(self) -> Json:
        entry = {"key": self.key, "claim": self.context, "time": self.time, "witnessed": self.witnessed}
        optional = {"blob": self.blob, "paragraph": self.paragraph, "commit": self.commit}
        return {**entry, "baseline": self.baseline.to_json(), **without_nulls(optional)}

    @staticmethod
    def from_json(entry: Json) -> "StoredBaseline":
        baseline = Baseline.from_json(entry["baseline"])
        optional = entry.get("blob"), entry.get("paragraph"), entry.get("commit")
        return StoredBaseline(entry["key"], entry["claim"], entry["time"], entry["witnessed"], baseline, *optional)


class SeenText(NamedTuple):
    """A note's text before any commit had it. It shows how old each line is."""

    time: float
    wording: str
    """Its letters and digits, redacted."""
    saved: str | None = None
    """The time in its header."""


class NoteRecord(NamedTuple):
    """The stored baselines, texts and doubts of one checkpoint, oldest first."""

    path: str
    current: tuple[StoredBaseline, ...] = ()
    dropped: tuple[StoredBaseline, ...] = ()
    """The baselines of lines that a witnessed write removed. They count if a line returns unseen, as by a checkout."""
    texts: tuple[SeenText, ...] = ()
    doubted: tuple[DoubtedLine, ...] = ()
    doubted_in: str | None = None
    """The `last_save` of the text in which they were doubted. A later save has the doubts in its header."""
    confirmed: tuple[DoubtedLine, ...] = ()
    """Only for a note without a header."""

    def to_json(self) -> Json:
        return {
            "path": self.path,
            "notes": [each.to_json() for each in self.current],
            "dropped": [each.to_json() for each in self.dropped],
            "texts": [to_json(each) for each in self.texts],
            "doubted": [each.to_json() for each in self.doubted],
            **without_nulls(
                {"doubted_in": self.doubted_in, "confirmed": [each.to_json() for each in self.confirmed] or None}
            ),
        }

    @staticmethod
    def from_json(entry: Json) -> "NoteRecord":
        return NoteRecord(
            entry["path"],
            tuple(map(StoredBaseline.from_json, entry["notes"])),
            tuple(map(StoredBaseline.from_json, entry.get("dropped", ()))),
            tuple(from_json(SeenText, each) for each in entry.get("texts", ())),
            tuple(map(DoubtedLine.from_json, entry.get("doubted", ()))),
            entry.get("doubted_in"),
            tuple(map(DoubtedLine.from_json, entry.get("confirmed", ()))),
        )
