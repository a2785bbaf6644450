"""What each cited file held when its line was written: from the header, a sighting, a commit, or file times."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from ...document.model import Baseline, Reference
from ...document.secrets import redact
from ...store.records import Sighting
from ...store.store import digest
from ...workspace.content import normalise, read_content
from ...workspace.files import MAX_CITED, modified
from ...workspace.git import Origin
from ...workspace.resolve import Presence, Target
from ...workspace.secret_files import is_secret_like
from ..model import Subject
from .compare import baseline_of
from .evidence import Basis, Cause, Doubt, Provenance
from .origins import Origins
from .sightings import SightingIndex, stored_sightings

_CLOCK_SLACK = 1.0
_LARGEST_COPY = MAX_CITED // 8


class Baselines:
    """The baselines of one checkpoint, and the cited files now and then. It only reads."""

    def __init__(self, subject: Subject) -> None:
        self.workspace, self.checkpoint, self._on_disk = subject
        self.git = self.workspace.git
        self.origins = Origins(self.git, self.checkpoint)
        self._saved = {(baseline.path, baseline.lines): baseline for baseline in self.checkpoint.header.files}
        self._contents: dict[str, bytes | None] = {}

    def content(self, path: str) -> bytes | None:
        """The file now, normalised."""
        if path not in self._contents:
            self._contents[path] = read_content(self.workspace.root, path)
        return self._contents[path]

    def prepare(self, cited: Iterable[tuple[Reference, Target]]) -> None:
        """Fetch at once the committed files that `choose` will want."""
        wanted = []
        for reference, target in cited:
            if not self._in_header(reference, target) and (origin := self.origins.of(reference)):
                wanted.append((origin.commit, target.path))
        self.git.fetch(wanted)

    def choose(self, reference: Reference, target: Target) -> tuple[Basis, Sighting | None]:
        """The strongest baseline. A line that has none is sighted now, and that sighting is given as well."""
        if saved := self._in_header(reference, target):
            return self._from_header(saved), None
        sighting = self._sightings.find(reference)
        if sighting and sighting.witnessed:
            return self._from_sighting(sighting, reference), None
        if origin := self.origins.of(reference):
            return self._from_commit(origin, target.path, reference), None
        if self.git.problem:
            return Basis(doubt=Doubt(Cause.GIT_FAILED, self.git.problem)), None
        if sighting:
            return self._from_sighting(sighting, reference), None
        if not self._on_disk:
            return Basis(doubt=Doubt(Cause.NOT_SAVED)), None
        sighting = self._sight(reference, target, witnessed=False)
        return self._from_sighting(sighting, reference), sighting

    def witness(self, reference: Reference, target: Target) -> Sighting | None:
        """The sighting of a line that has just been written, unless it has a baseline that stands."""
        if self._in_header(reference, target):
            return None
        if earlier := self._sightings.find_current(reference):
            # A watcher may have seen the new line a moment before its writer reported it.
            if earlier.witnessed or earlier.time != self._written:
                return None
        if self.origins.of(reference) or self.git.problem:
            return None
        return self._sight(reference, target, witnessed=True)

    def old_content(self, basis: Basis) -> bytes | None:
        """The whole file at the baseline, if it is still to be had."""
        baseline = basis.baseline
        if baseline is None:
            return None
        for raw in self._old_versions(basis, baseline):
            if raw is not None and baseline_of(baseline.path, normalise(raw), baseline.lines).hash == baseline.hash:
                return normalise(raw)
        return None

    @cached_property
    def _sightings(self) -> SightingIndex:
        return SightingIndex(stored_sightings(self.workspace.store, self.checkpoint.path))

    @cached_property
    def _written(self) -> float:
        return modified(self.workspace.root, self.checkpoint.path)

    @cached_property
    def _snapshot_files(self) -> dict[str, str | None]:
        name = self.checkpoint.header.snapshot
        snapshot = self.workspace.store.snapshots.get(name) if name else None
        return snapshot.files if snapshot else {}

    def _old_versions(self, basis: Basis, baseline: Baseline) -> Iterator[bytes | None]:
        """Where the file may have been kept, the cheapest first."""
        store, is_in_header = self.workspace.store, basis.provenance in (Provenance.SAVED, Provenance.REFRESHED)
        yield store.blob(basis.blob)
        if is_in_header:
            yield store.blob(self._snapshot_files.get(baseline.path))
        yield self._committed(basis.commit, baseline.path)
        if is_in_header:
            yield self._committed(self.origins.header_commit, baseline.path)

    def _in_header(self, reference: Reference, target: Target) -> Baseline | None:
        if saved := self._saved.get((target.path, reference.lines)):
            return saved
        whole = self._saved.get((target.path, None))
        return whole if whole and whole.hash is None else None  # a file that is not read has no ranges

    def _from_header(self, saved: Baseline) -> Basis:
        if saved.hash is None:
            return Basis(doubt=Doubt(Cause.NOT_RECORDED))
        header = self.checkpoint.header
        provenance = Provenance.REFRESHED if header.refreshed else Provenance.SAVED
        return Basis(saved, provenance, commit=header.commit, blob=None if saved.lines else saved.hash)

    def _from_commit(self, origin: Origin, path: str, reference: Reference) -> Basis:
        old = self._committed(origin.commit, path)
        if old is None:
            lack = Doubt(Cause.GIT_FAILED, self.git.problem) if self.git.problem else Doubt(Cause.NOT_IN_COMMIT)
            return Basis(doubt=lack, commit=origin.commit)
        doubt = None
        if origin.commit in self.git.shallow_commits:
            doubt = Doubt(Cause.SHALLOW)
        elif origin.rewritten:
            doubt = Doubt(Cause.REWRITTEN)
        return Basis(baseline_of(path, old, reference.lines), Provenance.COMMIT, doubt, origin.commit)

    def _from_sighting(self, sighting: Sighting, reference: Reference) -> Basis:
        path = sighting.baseline.path
        if not path:
            return Basis(doubt=Doubt(Cause.DID_NOT_EXIST))
        commit, doubt = self.git.commit_before(sighting.time), Doubt(Cause.ONLY_TIMES)
        if sighting.witnessed:
            return Basis(sighting.baseline, Provenance.WITNESSED, None, commit, sighting.blob)
        if sighting.baseline.hash:
            return Basis(sighting.baseline, Provenance.FIRST_SEEN, doubt, commit, sighting.blob)
        then = self._committed(commit, path)
        baseline = None if then is None else baseline_of(path, then, reference.lines)
        return Basis(baseline, Provenance.TIMES, doubt, commit)

    def _sight(self, reference: Reference, target: Target, *, witnessed: bool) -> Sighting:
        sighting = Sighting(reference.key, redact(reference.context), self._written, witnessed, Baseline(""))
        content = self.content(target.path) if target.presence is Presence.FILE else None
        if content is None:
            return sighting
        if not witnessed and modified(self.workspace.root, target.path) > self._written + _CLOCK_SLACK:
            return sighting._replace(baseline=Baseline(target.path))
        may_be_copied = len(content) <= _LARGEST_COPY and not is_secret_like(target.path)
        blob = digest(content) if may_be_copied else None
        return sighting._replace(baseline=baseline_of(target.path, content, reference.lines), blob=blob)

    def _committed(self, commit: str | None, path: str) -> bytes | None:
        raw = self.git.content(commit, path) if commit else None
        return None if raw is None else normalise(raw)
