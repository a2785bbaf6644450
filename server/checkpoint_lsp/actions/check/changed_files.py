"""The cited files that have changed since a checkpoint, then and now."""

from typing import NamedTuple

from ...briefing.diff import ChangedFile, lines_of
from ...claims.context import CheckContext
from ...claims.file.baselines import Baselines
from ...claims.file.evidence import Cause, FileVerdict, has_drifted
from ...claims.model import Outcome
from ...fs.content import read_content
from ...git.line_diff import differences
from ...rules.condition import file_state_of
from ...rules.model import Checked
from ...text.digest import digest
from ...text.redaction import redact
from ...workspace.secret_files import is_secret_like
from ...workspace.workspace import Workspace

_NEVER_COMPARED = (Cause.UNREADABLE, Cause.REPEATED_LINES)


class Pending(NamedTuple):
    """One file whose present state a refresh would accept."""

    path: str
    summary: str
    state: str
    """Stands for its content, so that what is accepted is what was shown."""


def pending_files(workspace: Workspace, checked: Checked, changed: list[ChangedFile]) -> list[Pending]:
    """Return the changed files, and those that a refresh would call verified though they were never compared."""
    summaries: dict[str, list[str]] = {}
    for file in changed:
        summaries.setdefault(file.path, []).append(file.summary)
    for verdict in filter(_is_unverified, checked.files):
        summaries.setdefault(verdict.evidence.path, [f"{verdict.evidence.path}: {file_state_of(verdict)[1]}"])
    return [
        Pending(path, "; ".join(said), digest(read_content(workspace.root, path) or b""))
        for path, said in summaries.items()
    ]


def has_pending_files(checked: Checked) -> bool:
    """Whether a refresh would accept anything."""
    return any(has_changed(verdict) or _is_unverified(verdict) for verdict in checked.files)


def has_changed(verdict: FileVerdict) -> bool:
    """Whether a cited file has changed, moved or gone since its baseline."""
    return has_drifted(verdict) or _was_there(verdict)


def changed_files(workspace: Workspace, checked: Checked) -> list[ChangedFile]:
    """Return the old and the new text of each changed file and range."""
    baselines = Baselines(CheckContext(workspace, checked.checkpoint))
    verdicts: dict[object, FileVerdict] = {}
    for verdict in checked.files:
        if has_changed(verdict):
            verdicts.setdefault((verdict.evidence.path, verdict.claim.asserts.lines), verdict)
    return [_then_and_now(baselines, verdict) for verdict in verdicts.values()]


def _is_unverified(verdict: FileVerdict) -> bool:
    _, outcome, evidence = verdict
    is_comparable = not (is_secret_like(evidence.path) or (evidence.doubt and evidence.doubt.cause in _NEVER_COMPARED))
    return evidence.is_file and outcome is Outcome.UNKNOWN and is_comparable


def _was_there(verdict: FileVerdict) -> bool:
    _, outcome, evidence = verdict
    return outcome is Outcome.GONE and bool(evidence.baseline or evidence.renamed_to or evidence.target.existed)


def _then_and_now(baselines: Baselines, verdict: FileVerdict) -> ChangedFile:
    path = verdict.evidence.renamed_to or verdict.evidence.path
    old = None if is_secret_like(path) else as_text(baselines.old_content(verdict.evidence.basis))
    new = None if old is None else as_text(baselines.content(path))
    return ChangedFile(verdict, old, new or "", differences(lines_of(old or ""), lines_of(new or "")))


def as_text(content: bytes | None) -> str | None:
    """Return content as redacted text, or None if it is binary."""
    return None if content is None or b"\0" in content else redact(content.decode("utf-8", "replace"))
