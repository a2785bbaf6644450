"""Finding a commit that changed a file which a step cites, after the step was written."""

from collections.abc import Sequence

from ...fs.content import normalise
from ...note.commit import Commit
from ...text.source import Span
from ..context import CheckContext
from ..evidence import DoneSign, StepEvidence
from ..file.compare import compare
from ..file.evidence import FileVerdict, Provenance
from ..model import Outcome


def change_to_cited_file(context: CheckContext, step: Span, files: Sequence[FileVerdict]) -> StepEvidence | None:
    """Return the newest such commit. One that only brought the note, or what its author had seen, does not count."""
    cited = [each for each in files if step.covers(each.claim.span.start) and each.evidence.path]
    for commit in context.past.since_review(step).commits if cited else ():
        for verdict in cited:
            if commit.status_of(verdict.evidence.path) and not _was_known(context, step, commit, verdict):
                return StepEvidence(DoneSign.CHANGED_FILE, commit, verdict.evidence.path)
    return None


def _was_known(context: CheckContext, step: Span, commit: Commit, verdict: FileVerdict) -> bool:
    """Whether the commit left the file as it was when the step was written."""
    past, path, basis = context.past, verdict.evidence.path, verdict.evidence.basis
    is_at_writing = basis.provenance in (Provenance.SAVED, Provenance.WITNESSED)
    if commit.id == past.start_of(step).introducing_commit and not is_at_writing:
        return True
    content = context.workspace.git.content(commit.id, path)
    if content is None:
        return False
    seen = None if past.is_confirmed(step) else past.saved_content(path)
    if seen is not None and normalise(seen) == normalise(content):
        return True
    if basis.baseline is None or not is_at_writing or (past.earlier_doubt(step) and not past.is_confirmed(step)):
        return False
    is_all_that_changed = basis.baseline.lines is None or bool(basis.baseline.committed)
    return is_all_that_changed and compare(basis.baseline, normalise(content), None).outcome is Outcome.HOLDS
