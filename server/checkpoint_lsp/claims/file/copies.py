"""Lines that another note or a replaced commit has too. Copying a line renews nothing, and nor does a squash."""

from functools import cached_property
from itertools import chain

from ...analysis.line_identity import is_same_paragraph, paragraph_of
from ...git.branches import commits_outside_head
from ...note.model import Checkpoint
from ...note.reference import Reference
from ...workspace.notes import found_notes, located_and_archived
from ...workspace.workspace import Workspace, memoized
from ..context import CheckContext
from ..past.line_origin import LineOrigins
from .baselines import Baselines
from .committed import Committed
from .compare import baseline_of
from .evidence import Cause, FileEvidence, Provenance

_MOST_COMPARED = 3
_MOST_COMMITS = 10
_MOST_CITATIONS = 100


class Copies:
    """A search for one note's lines in other notes and in replaced commits."""

    def __init__(self, context: CheckContext) -> None:
        self._workspace, self._checkpoint = context.workspace, context.checkpoint
        self._committed = Committed(context)
        self._baselines: dict[str, Baselines] = {}

    def doubt_about(self, reference: Reference, evidence: FileEvidence) -> Cause | None:
        """Return why a line may be older than its baseline, if a copy of it suggests that."""
        if evidence.basis.provenance is Provenance.COMMIT and self._differs_in_other_commit(reference, evidence):
            return Cause.IN_OTHER_COMMIT
        if self._differs_in_other_note(reference, evidence):
            return Cause.COPIED
        return Cause.OUT_OF_TIME if self._workspace.seconds_left <= 0 else None

    @cached_property
    def _other_histories(self) -> list[LineOrigins]:
        """The note's lines as seen from each commit that touches it and that HEAD lacks."""
        tips = commits_outside_head(self._workspace.git, self._checkpoint.path)
        return [LineOrigins(self._workspace, self._checkpoint, tip) for tip in tips[:_MOST_COMMITS]]

    def _differs_in_other_commit(self, reference: Reference, evidence: FileEvidence) -> bool:
        here = self._committed.content(evidence.basis.commit, evidence.path)
        for origins in self._other_histories:
            origin = origins.of_reference(reference)
            then = self._committed.content(origin.commit, evidence.path) if origin else None
            if then and here and len({baseline_of("", each, reference.lines).hash for each in (then, here)}) > 1:
                return True
        return False

    def _differs_in_other_note(self, reference: Reference, evidence: FileEvidence) -> bool:
        """Whether the same line has another baseline there, or a weaker one."""
        paragraph, own = paragraph_of(self._checkpoint, reference), evidence.baseline
        twins: dict[str, list[Reference]] = {}
        for note, other in _references_by_path(self._workspace).get(reference.path, [])[:_MOST_CITATIONS]:
            if note.path != self._checkpoint.path and is_same_paragraph(paragraph, paragraph_of(note, other)):
                twins.setdefault(note.path, []).append(other)
                if note.path not in self._baselines:
                    self._baselines[note.path] = Baselines(CheckContext(self._workspace, note))
        for path, references in list(twins.items())[:_MOST_COMPARED]:
            bases = [self._baselines[path].choose(twin, evidence.target)[0] for twin in references]
            if not any(each.baseline and own and each.baseline.hash == own.hash and not each.doubt for each in bases):
                return True
        return False


@memoized
def _references_by_path(workspace: Workspace) -> dict[str, list[tuple[Checkpoint, Reference]]]:
    by_path: dict[str, list[tuple[Checkpoint, Reference]]] = {}
    for note in chain(located_and_archived(workspace), found_notes(workspace)):
        if workspace.seconds_left <= 0:
            break
        for reference in () if note.is_autosave else note.references:
            by_path.setdefault(reference.path, []).append((note, reference))
    return by_path
