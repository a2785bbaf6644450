"""What each cited file held when its line was written: from the header, a stored baseline, a commit, or file times."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from ...analysis.line_identity import claim_digest, paragraph_of
from ...fs.content import normalise, read_content
from ...fs.read import MAX_CITED, modified
from ...git.blame import Origin
from ...note.header_records import Baseline
from ...note.reference import LineRange, Reference
from ...note.target import Presence, Target
from ...store.baselines import StoredBaseline
from ...store.snapshots import Snapshot, get_snapshot
from ...text.digest import digest
from ...text.redaction import redact
from ...workspace.secret_files import is_secret_like
from ...workspace.workspace import Workspace, memoized_read
from ..context import CheckContext
from ..model import Outcome
from .committed import Committed
from .compare import baseline_of, compare
from .evidence import Basis, Cause, Doubt, Provenance
from .stored_baselines import StoredBaselineIndex

_CLOCK_SLACK = 1.0
_LARGEST_COPY = MAX_CITED // 8


class Baselines:
    """The baselines of one checkpoint, and the cited files now and then. It only reads."""

    def __init__(self, context: CheckContext) -> None:
        self.workspace, self.checkpoint, self._on_disk = context.workspace, context.checkpoint, context.on_disk
        self.git = self.workspace.git
        self.origins = context.past.origins
        self._committed = Committed(context)
        self._saved: dict[tuple[str, LineRange | None], list[Baseline]] = {}
        for baseline in self.checkpoint.header.files:
            self._saved.setdefault((baseline.path, baseline.lines), []).append(baseline)
        self._contents: dict[str, bytes | None] = {}

    def content(self, path: str) -> bytes | None:
        """Return a file's present content, normalised."""
        if path not in self._contents:
            self._contents[path] = _present_content(self.workspace, path)
        return self._contents[path]

    def prepare(self, cited: Iterable[tuple[Reference, Target]]) -> None:
        """Fetch at once the committed files that `choose` will want."""
        wanted = []
        for reference, target in cited:
            if not self._in_header(reference, target) and (origin := self.origins.of_reference(reference)):
                wanted.append((origin, target.path))
        self._committed.prepare(wanted)

    def choose(self, reference: Reference, target: Target) -> tuple[Basis, StoredBaseline | None]:
        """Return a reference's strongest baseline, and one to store if the store does not know the line."""
        if saved := self._in_header(reference, target):
            return self._from_header(saved), None
        stored = self._stored.find(reference)
        if stored and stored.witnessed:
            return self._from_stored(stored, reference), None
        if origin := self.origins.of_reference(reference):
            return self._from_commit(origin, reference, target, stored)
        if self.git.problem:
            return Basis(doubt=Doubt(Cause.GIT_FAILED, self.git.problem)), None
        if stored:
            return self._from_stored(stored, reference), None
        if not self._on_disk:
            return Basis(doubt=Doubt(Cause.NOT_SAVED)), None
        stored = self._from_work_tree(reference, target, witnessed=False)
        return self._from_stored(stored, reference), stored

    def for_written_line(self, reference: Reference, target: Target) -> StoredBaseline | None:
        """Return the baseline to store for a line that has just been written, unless it already has one that holds."""
        if self._in_header(reference, target):
            return None
        if earlier := self._stored.find_current(reference):
            # A watcher may have seen the new line a moment before its writer reported it.
            if earlier.witnessed or earlier.time != self._written:
                return None
        if self.origins.of_reference(reference) or self.git.problem:
            return None
        stored = self._from_work_tree(reference, target, witnessed=True)
        for earlier in self._stored.of_same_words(reference):
            if earlier.baseline.path and earlier.baseline.hash in (None, stored.baseline.hash):
                # The line has only followed its lines or its file, so it is as sure as it was.
                return stored._replace(witnessed=earlier.witnessed, commit=earlier.commit, time=earlier.time)
        return stored

    def as_it_is_now(self, reference: Reference, target: Target) -> StoredBaseline:
        """Return the baseline to store for a line that someone has just confirmed."""
        return self._from_work_tree(reference, target, witnessed=True)

    def renumbered(self, reference: Reference, basis: Basis) -> StoredBaseline | None:
        """Return the baseline to store for a range that a fix has renumbered. It is as strong as the one before."""
        if basis.baseline is None or basis.provenance in (Provenance.SAVED, Provenance.REFRESHED):
            return None
        is_doubted = basis.doubt is not None and basis.doubt.cause is not Cause.ONLY_TIMES
        commit = basis.commit if is_doubted else None
        baseline = basis.baseline._replace(lines=reference.lines)
        stored = self._new_stored(reference, baseline, witnessed=basis.doubt is None, commit=commit)
        return stored._replace(blob=_blob_for(baseline.path, self.content(baseline.path)))

    def old_content(self, basis: Basis) -> bytes | None:
        """Return the whole file at the baseline, if the store or git still has it."""
        baseline = basis.baseline
        if baseline is None:
            return None
        for raw in self._old_versions(basis, baseline):
            if raw is not None and baseline_of(baseline.path, normalise(raw), baseline.lines).hash == baseline.hash:
                return normalise(raw)
        return None

    @cached_property
    def _stored(self) -> StoredBaselineIndex:
        return StoredBaselineIndex(self.workspace.store.note_record(self.checkpoint.path), self.checkpoint)

    @cached_property
    def _written(self) -> float:
        return modified(self.workspace.root, self.checkpoint.path)

    @cached_property
    def _snapshot(self) -> Snapshot:
        return get_snapshot(self.workspace.store, self.checkpoint.header.snapshot) or Snapshot({})

    def _old_versions(self, basis: Basis, baseline: Baseline) -> Iterator[bytes | None]:
        """Yield each copy of the file that may be the baseline's, the quickest to read first."""
        store, is_in_header = self.workspace.store, basis.provenance in (Provenance.SAVED, Provenance.REFRESHED)
        yield store.blob(basis.blob)
        if is_in_header:
            yield from map(store.blob, self._snapshot.blobs_of(baseline.path))
        yield self._committed.content(basis.commit, baseline.path)
        if is_in_header:
            yield self._committed.content(self.origins.header_commit, baseline.path)

    def _in_header(self, reference: Reference, target: Target) -> Baseline | None:
        entries = self._saved.get((target.path, reference.lines))
        if not entries:  # a file that is not read has no ranges
            return next((each for each in self._saved.get((target.path, None), ()) if each.hash is None), None)
        return entries[0] if len(entries) == 1 else self._among(entries, reference)

    def _among(self, entries: list[Baseline], reference: Reference) -> Baseline:
        """Choose the line's own header entry. A line that has none gets the one that the file does not match."""
        own = claim_digest(self.checkpoint, reference)
        content = self.content(entries[0].path) or b""
        unmatched = [each for each in entries if compare(each, content, None).outcome is not Outcome.HOLDS]
        return ([each for each in entries if each.claim == own] or unmatched or entries)[0]

    def _from_header(self, saved: Baseline) -> Basis:
        if saved.hash is None:
            return Basis(doubt=Doubt(Cause.NOT_RECORDED))
        header = self.checkpoint.header
        provenance = Provenance.REFRESHED if header.refreshed else Provenance.SAVED
        return Basis(saved, provenance, commit=header.commit, blob=None if saved.lines else saved.hash)

    def _from_commit(
        self, origin: Origin, reference: Reference, target: Target, stored: StoredBaseline | None
    ) -> tuple[Basis, StoredBaseline | None]:
        """Take the baseline from the line's commit, unless the store has a different one from before that commit."""
        basis = self._committed.basis(origin, target.path, reference, self.content(target.path))
        if stored is None:
            first = self._new_stored(reference, basis.baseline, commit=origin.commit) if basis.baseline else None
            return basis, first if self._on_disk else None
        if stored.commit in (None, origin.commit) and stored.baseline == basis.baseline:
            return basis, None
        if stored.baseline.path:
            return self._from_stored(stored, reference), None
        return basis._replace(doubt=Doubt(Cause.DID_NOT_EXIST)), None

    def _from_stored(self, stored: StoredBaseline, reference: Reference) -> Basis:
        path = stored.baseline.path
        if not path:
            return Basis(doubt=Doubt(Cause.DID_NOT_EXIST))
        if stored.commit:
            return Basis(stored.baseline, Provenance.COMMIT, Doubt(Cause.UNTRACED), stored.commit)
        commit = self.workspace.history.last_before(stored.time, self.git.head) if self.git.head else None
        doubt = Doubt(Cause.ONLY_TIMES)
        if stored.witnessed:
            return Basis(stored.baseline, Provenance.WITNESSED, None, commit, stored.blob)
        if stored.baseline.hash:
            return Basis(stored.baseline, Provenance.FIRST_SEEN, doubt, commit, stored.blob)
        then = self._committed.content(commit, path)
        baseline = None if then is None else baseline_of(path, then, reference.lines)
        return Basis(baseline, Provenance.TIMES, doubt, commit)

    def _from_work_tree(self, reference: Reference, target: Target, *, witnessed: bool) -> StoredBaseline:
        stored = self._new_stored(reference, Baseline(""), witnessed=witnessed)
        content = self.content(target.path) if target.presence is Presence.FILE else None
        if content is None:
            return stored
        if not witnessed and modified(self.workspace.root, target.path) > self._written + _CLOCK_SLACK:
            return stored._replace(baseline=Baseline(target.path))
        blob = _blob_for(target.path, content)
        return stored._replace(baseline=baseline_of(target.path, content, reference.lines), blob=blob)

    def _new_stored(
        self, reference: Reference, baseline: Baseline, *, witnessed: bool = False, commit: str | None = None
    ) -> StoredBaseline:
        context, paragraph = redact(reference.context), redact(paragraph_of(self.checkpoint, reference))
        return StoredBaseline(reference.key, context, self._written, witnessed, baseline, None, paragraph, commit)


@memoized_read
def _present_content(workspace: Workspace, path: str) -> bytes | None:
    """Return a work file's normalised content, or None if it cannot be read."""
    return read_content(workspace.root, path)


def _blob_for(path: str, content: bytes | None) -> str | None:
    """Return the content's name in the store, if it may be copied there."""
    if content is None or len(content) > _LARGEST_COPY or is_secret_like(path):
        return None
    return digest(content)
