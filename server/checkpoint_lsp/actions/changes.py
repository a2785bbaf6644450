"""The cited files that have changed since a checkpoint, then and now."""

from ..briefing.diff import ChangedFile
from ..claims.file.baselines import Baselines
from ..claims.file.evidence import FileVerdict, has_drifted
from ..claims.model import Outcome, Subject
from ..document.redaction import redact
from ..rules.model import Checked
from ..workspace.secret_files import is_secret_like
from ..workspace.view import Workspace


def changed_files(workspace: Workspace, checked: Checked) -> list[ChangedFile]:
    """One for each file and range."""
    baselines = Baselines(Subject(workspace, checked.checkpoint))
    verdicts: dict[object, FileVerdict] = {}
    for verdict in checked.files:
        if has_drifted(verdict) or _was_there(verdict):
            verdicts.setdefault((verdict.evidence.path, verdict.claim.asserts.lines), verdict)
    return [_then_and_now(baselines, verdict) for verdict in verdicts.values()]


def _was_there(verdict: FileVerdict) -> bool:
    _, outcome, evidence = verdict
    return outcome is Outcome.GONE and bool(evidence.baseline or evidence.renamed_to or evidence.target.existed)


def _then_and_now(baselines: Baselines, verdict: FileVerdict) -> ChangedFile:
    path = verdict.evidence.renamed_to or verdict.evidence.path
    old = None if is_secret_like(path) else _as_text(baselines.old_content(verdict.evidence.basis))
    new = None if old is None else _as_text(baselines.content(path))
    return ChangedFile(verdict, old, new or "")


def _as_text(content: bytes | None) -> str | None:
    return None if content is None or b"\0" in content else redact(content.decode("utf-8", "replace"))
