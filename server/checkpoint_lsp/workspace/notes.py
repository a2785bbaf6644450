"""Private baselines for lines that no header or commit covers."""

from contextlib import suppress
from typing import NamedTuple

from ..document.header import baseline_from_json, baseline_to_json
from ..document.model import Baseline, Reference
from ..document.secrets import redact
from .claims import is_same_claim
from .store import Store, digest


class Note(NamedTuple):
    key: str
    claim: str
    time: float
    witnessed: bool
    baseline: Baseline
    """With no path, the file did not exist. With no hash, it had already been modified when first seen."""
    blob: str | None = None


class Notes:
    def __init__(self, store: Store, path: str) -> None:
        self._store, self._path = store, path
        record = store.read("notes", digest(path))
        self._old = [
            Note(**note | {"baseline": baseline_from_json(note["baseline"])})
            for note in (record or {}).get("notes", ())
        ]
        self._by_key: dict[str, dict[str, Note]] = {}
        for note in self._old:
            self._by_key.setdefault(note.key, {})[note.claim] = note

    def find(self, reference: Reference) -> Note | None:
        claims, claim = self._by_key.get(reference.key, {}), redact(reference.claim)
        return claims.get(claim) or next((note for note in claims.values() if is_same_claim(claim, note.claim)), None)

    def keep_only(self, notes: list[Note]) -> None:
        notes = list(dict.fromkeys(note._replace(claim=redact(note.claim)) for note in notes))
        if notes != self._old:
            records = [
                {k: v for k, v in note._asdict().items() if v is not None}
                | {"baseline": baseline_to_json(note.baseline)}
                for note in notes
            ]
            with suppress(OSError):
                self._store.write("notes", digest(self._path), {"path": self._path, "notes": records})
