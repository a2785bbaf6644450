"""A folder's one list of notes, its open documents, the last check of each, and which checks are out of date.

A check is kept under a key: the path for a note's file, and the URI for an open document's text. While a document has
its file's text, one check serves both keys. All of this is changed only on the event loop.
"""

import asyncio
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from ..claims.model import Outcome
from ..clock import now
from ..rules.model import Checked
from ..store.drafts import DraftRecord
from .scan import NoteList

_MOST_WATCHED = 200
"""How many of the newest notes have their cited files watched for a side bar."""


@dataclass
class Document:
    """A note or a draft that is open in the editor."""

    uri: str
    path: str | None
    """None for a draft, which is outside the workspace."""
    draft: DraftRecord | None
    text: str
    version: int
    saved_text: str
    replaced_text: str | None = None
    """The file's text before a save whose baselines have not been recorded yet."""
    debounce: asyncio.TimerHandle | None = None
    """Set from an edit until the full check of that edit starts."""


class Notes:
    def __init__(self) -> None:
        self.listed: dict[str, datetime] = {}
        """The time of each note, by path, oldest first."""
        self.latest: str | None = None
        self.instructions: list[str] = []
        self.documents: dict[str, Document] = {}
        """By URI."""
        self.checks: dict[str, Checked] = {}
        self.unchecked: set[str] = set()
        """The paths whose entry in `checks` holds only the parsed note so far."""
        self.dirty: set[str] = set()
        """The keys to check again. One that nothing shows stays here until something does."""
        self.invalidations, self.invalidated_at = 0, time.monotonic()
        self.has_sidebar = False
        """Whether the client has asked for an overview, for which every note is checked."""

    def buffers(self) -> dict[str, str]:
        """Return the texts of the open notes, by path."""
        return {each.path: each.text for each in self.documents.values() if each.path}

    def draft_buffers(self) -> dict[str | None, str]:
        """Return the texts of the open drafts, by branch."""
        return {each.draft.branch: each.text for each in self.documents.values() if each.draft}

    def draft_at(self, uri: str) -> DraftRecord | None:
        return self.documents[uri].draft if uri in self.documents else None

    def open_uri(self, path: str) -> str | None:
        """Return the URI under which a note is open, if it is. Other threads may call this."""
        return next((each.uri for each in list(self.documents.values()) if each.path == path), None)

    @property
    def latest_key(self) -> str | None:
        """The key of the latest note: its document's if it is open. None if the latest is an autosave."""
        if self.latest is None or self.checks[self.latest].checkpoint.is_autosave:
            return None
        return self.open_uri(self.latest) or self.latest

    @property
    def with_diagnostics(self) -> list[str]:
        """The keys whose findings the editor shows: the open documents, the latest note and the instruction files."""
        instructions = [self.open_uri(path) or path for path in self.instructions]
        return list(dict.fromkeys(filter(None, [*self.documents, self.latest_key, *instructions])))

    def due(self) -> Iterator[str]:
        """Yield the dirty keys that something shows, the most urgent first."""
        yield from (key for key in self.with_diagnostics if key in self.dirty)
        if self.has_sidebar:
            paths = [path for path in reversed(self.listed) if path in self.dirty]
            yield from sorted(paths, key=lambda path: path not in self.unchecked)

    def cited_to_watch(self) -> set[str]:
        """Return the files that are cited by the notes with diagnostics, and by the newest in a side bar."""
        return self._cited_by(
            [*self.with_diagnostics, *(list(self.listed)[-_MOST_WATCHED:] if self.has_sidebar else ())]
        )

    def cited_with_diagnostics(self) -> set[str]:
        """Return the files that are cited by the notes with diagnostics."""
        return self._cited_by(self.with_diagnostics)

    def _cited_by(self, keys: list[str]) -> set[str]:
        return {path for key in keys if key in self.checks for path in cited_paths(self.checks[key])}

    def citing(self, paths: set[str]) -> list[str]:
        """Return the keys whose checks depend on one of these files, as the note itself or as one that it cites."""
        own = [each.uri for each in self.documents.values() if each.path in paths]
        return own + [key for key, each in self.checks.items() if key in paths or paths & cited_paths(each)]

    def invalidate(self, keys: Iterable[str]) -> None:
        self.dirty.update(keys)
        self.invalidations, self.invalidated_at = self.invalidations + 1, time.monotonic()

    def store(self, key: str, checked: Checked) -> None:
        self.checks[key] = checked
        self.unchecked.discard(key)

    def set_list(self, found: NoteList) -> None:
        """Take a new list of notes, and mark those as dirty that are new, have changed, or have become the latest."""
        was_latest, has_same_paths = self.latest, self.listed.keys() == found.times.keys()
        self.invalidate(set(found.instructions) - set(self.instructions))
        self.listed, self.latest, self.instructions = found.times, found.latest, found.instructions
        for checkpoint in found.checkpoints:
            path, last = checkpoint.path, self.checks.get(checkpoint.path)
            old = last and (last.checkpoint.source.text, last.checkpoint.found)
            if old != (checkpoint.source.text, checkpoint.found):
                self.checks[path] = Checked(checkpoint, now())
                self.unchecked.add(path)
                self.invalidate([path])
        for key in self.checks.keys() - self.listed.keys() - self.documents.keys() - set(self.instructions):
            self.forget(key)
        if not has_same_paths:
            self.invalidate(key for key, each in self.checks.items() if each.checkpoint.header.parent)
        if self.latest and self.latest != was_latest:
            self.invalidate([self.latest])

    def forget(self, key: str) -> None:
        self.documents.pop(key, None)
        self.checks.pop(key, None)
        self.unchecked.discard(key)
        self.dirty.discard(key)


def cited_paths(checked: Checked) -> set[str]:
    """Return the cited paths that are worth watching. A missing path that is no dead link may be no file at all."""
    paths = set()
    for _, outcome, evidence in checked.files:
        if outcome is Outcome.GONE or not evidence.is_missing:
            paths |= {evidence.path, evidence.renamed_to or ""}
    paths.update(change.path for verdict in checked.verdicts.elsewhere for change in verdict.evidence)
    return paths - {"", "."}


def dead_paths(checked: Checked) -> set[str]:
    return {evidence.path for _, outcome, evidence in checked.files if outcome is Outcome.GONE}
