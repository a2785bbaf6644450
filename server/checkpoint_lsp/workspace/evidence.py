"""What each cited file held when its line was written: from the header, a commit, a note, or modification times."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from ..document.encoding import decode
from ..document.model import Baseline, Checkpoint, Reference
from ..document.text import Span
from ..rules.model import FileFact
from .claims import find_claim
from .content import baseline_of, normalise
from .files import MAX_CITED, modified, read_if_possible
from .git import Origin
from .notes import Note, Notes
from .snapshots import is_secret_like
from .view import Workspace

Witness = Callable[[Reference], bool]
"""Says which references the edit that has just happened wrote."""

_CLOCK_SLACK = 1.0
_MOST_REVISIONS = 20


class Evidence(NamedTuple):
    baseline: Baseline | None = None
    since: str = ""
    """Ends the sentence "It changed ..."."""
    doubt: str | None = None
    """Why a match proves nothing, or why there is no baseline."""
    commit: str | None = None
    old: Callable[[], bytes | None] = lambda: None
    """The whole file at the baseline, if it is still to be had."""
    modified_since: bool = False
    """Modification times say that it changed."""


class Baselines:
    """The evidence for one checkpoint. `on_disk` says that its text is the file's, not an unsaved buffer's."""

    def __init__(
        self, workspace: Workspace, checkpoint: Checkpoint, *, on_disk: bool = True, witness: Witness | None = None
    ) -> None:
        self.workspace, self.checkpoint, self.git = workspace, checkpoint, workspace.git
        self._on_disk, self._witness = on_disk, witness
        self._saved = {(b.path, b.lines): b for b in (checkpoint.header.files if checkpoint.header else ())}
        self._contents: dict[str, bytes | None] = {}
        self._blames: dict[tuple[str, str], tuple[list[str], list[Origin]]] = {}
        self._origins: dict[Span, Origin | None] = {}
        self._kept: list[Note] = []

    def content(self, path: str) -> bytes | None:
        """The file now, normalised."""
        if path not in self._contents:
            raw = read_if_possible(self.workspace.root, path)
            self._contents[path] = None if raw is None else normalise(raw)
        return self._contents[path]

    def prepare(self, pairs: Iterable[tuple[Reference, FileFact]]) -> None:
        """Fetch at once the committed files that `evidence` will want."""
        unsaved = ((ref, fact.path) for ref, fact in pairs if fact.path and (fact.path, ref.lines) not in self._saved)
        self.git.fetch((origin.commit, path) for ref, path in unsaved if (origin := self._origin(ref)))

    def evidence(self, reference: Reference, fact: FileFact) -> Evidence:
        path = fact.path or ""
        whole = self._saved.get((path, None))
        if saved := self._saved.get((path, reference.lines)) or (whole if whole and not whole.hash else None):
            return self._from_header(saved)
        note = self._notes.find(reference)
        origin = None if note and note.witnessed else self._origin(reference)
        if origin:
            return self._from_commit(origin, path, reference)
        if self.git.problem and not (note and note.witnessed):
            self._kept += [note] if note else []
            return Evidence(doubt=self.git.problem)
        if self._on_disk and (note is None or self._is_witnessed_now(note, reference)):
            note = self._take_note(reference, fact)
        if note is None:
            return Evidence(doubt="this line has not been saved yet")
        self._kept.append(note)
        return self._from_note(note, reference)

    def keep_notes(self) -> None:
        """Store the notes that were taken, and drop those of lines that are gone."""
        if self._on_disk and "_notes" in vars(self):
            self._notes.keep_only(self._kept)

    @cached_property
    def _notes(self) -> Notes:
        return Notes(self.workspace.store, self.checkpoint.path)

    @cached_property
    def _written(self) -> float:
        return modified(self.workspace.root, self.checkpoint.path)

    @cached_property
    def _snapshot_files(self) -> dict[str, str | None]:
        name = self.checkpoint.header and self.checkpoint.header.snapshot
        record = self.workspace.store.read("snapshots", name) if name else None
        return record["files"] if record else {}

    def _from_header(self, saved: Baseline) -> Evidence:
        header = self.checkpoint.header
        assert header

        def old() -> bytes | None:
            store = self.workspace.store
            sources: list[Callable[[], bytes | None]] = [
                lambda: None if saved.lines else store.blob(saved.hash or ""),
                lambda: store.blob(self._snapshot_files.get(saved.path) or ""),
                lambda: self._committed(header.commit, saved.path),
                lambda: self._committed(self.header_commit, saved.path),
            ]
            versions = (normalise(raw) for source in sources if (raw := source()) is not None)
            return next(
                (text for text in versions if baseline_of(saved.path, text, saved.lines).hash == saved.hash), None
            )

        if saved.hash is None:
            return Evidence(doubt="its content was not recorded")
        return Evidence(
            saved, f"since this was {'refreshed' if header.refreshed else 'saved'}", None, header.commit, old
        )

    @cached_property
    def header_commit(self) -> str | None:
        """The commit that added the header: it may hold files that were uncommitted at save."""
        lines, origins = self._blame(self.git.head, self.checkpoint.path) if self.git.head else ([], [])
        return next((origin.commit for line, origin in zip(lines, origins, strict=True) if "hash:" in line), None)

    def _from_commit(self, origin: Origin, path: str, reference: Reference) -> Evidence:
        since = f"since commit {origin.commit[:7]} wrote this line"
        old = self._committed(origin.commit, path)
        if old is None:
            return Evidence(
                doubt=self.git.problem or "it was not in the commit that wrote this line", commit=origin.commit
            )
        doubt = None
        if origin.commit in self.git.shallow_commits:
            doubt = "this shallow clone lacks the commit that wrote the line"
        elif origin.rewritten:
            doubt = "the commit that wrote the line has been rewritten"
        return Evidence(baseline_of(path, old, reference.lines), since, doubt, origin.commit, lambda: old)

    def _from_note(self, note: Note, reference: Reference) -> Evidence:
        path = note.baseline.path
        if not path:
            return Evidence(doubt="it did not exist when this line was written")
        commit = self.git.commit_before(note.time)

        def old() -> bytes | None:
            kept = self.workspace.store.blob(note.blob) if note.blob else None
            text = self._committed(commit, path) if kept is None else kept
            return (
                text
                if text is not None and baseline_of(path, text, reference.lines).hash == note.baseline.hash
                else None
            )

        if note.witnessed:
            return Evidence(note.baseline, "since this line was written", None, commit, old)
        doubt = "only modification times show that it is as old as the checkpoint"
        if note.baseline.hash:
            return Evidence(note.baseline, "since this checkpoint was first checked", doubt, commit, old)
        since, then = "after this checkpoint, going by modification times", self._committed(commit, path)
        baseline = None if then is None else baseline_of(path, then, reference.lines)
        return Evidence(baseline, since, doubt, commit, lambda: then, modified_since=then is None)

    def _is_witnessed_now(self, note: Note, reference: Reference) -> bool:
        """A watcher may have seen the new line a moment before its writer reported it."""
        return (
            not note.witnessed and note.time == self._written and self._witness is not None and self._witness(reference)
        )

    def _take_note(self, reference: Reference, fact: FileFact) -> Note:
        witnessed = self._witness is not None and self._witness(reference)
        note = Note(reference.key, reference.claim, self._written, witnessed, Baseline(""))
        content = self.content(fact.path) if fact.state == "file" and fact.path else None
        if content is None or not fact.path:
            return note
        if not witnessed and modified(self.workspace.root, fact.path) > self._written + _CLOCK_SLACK:
            return note._replace(baseline=Baseline(fact.path))
        if not is_secret_like(fact.path) and len(content) <= MAX_CITED // 8:
            with suppress(OSError):
                note = note._replace(blob=self.workspace.store.put(content))
        return note._replace(baseline=baseline_of(fact.path, content, reference.lines))

    def _committed(self, commit: str | None, path: str) -> bytes | None:
        raw = self.git.content(commit, path) if commit else None
        return None if raw is None else normalise(raw)

    def _origin(self, reference: Reference) -> Origin | None:
        if reference.span not in self._origins:
            self._origins[reference.span] = self._trace(reference)
        return self._origins[reference.span]

    def _trace(self, reference: Reference) -> Origin | None:
        """The commit that first made this claim, looking past those that only mended its line."""
        origin, version = None, (self.git.head, self.checkpoint.path) if self.git.head else None
        for _ in range(_MOST_REVISIONS):
            lines, origins = self._blame(*version) if version else ([], [])
            number = find_claim(self.checkpoint, reference, lines)
            if number is None:
                return origin
            origin, version = origins[number], origins[number].previous
        return origin and origin._replace(rewritten=True)

    def _blame(self, commit: str, path: str) -> tuple[list[str], list[Origin]]:
        if (commit, path) not in self._blames:
            blamed = self.git.blame(commit, path)
            texts = [decoded[0] if (decoded := decode(line)) else "" for line, _ in blamed]
            self._blames[commit, path] = texts, [origin for _, origin in blamed]
        return self._blames[commit, path]
