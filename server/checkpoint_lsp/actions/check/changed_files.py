"""The cited files that have changed since a checkpoint, then and now."""

from typing import NamedTuple

from ...briefing.diff import ChangedFile, lines_of
from ...claims.context import CheckContext
from ...claims.file.baselines import Baselines
from ...claims.file.evidence import Cause, FileVerdict, has_changed
from ...claims.model import Outcome
from ...fs.content import read_content
from ...git.line_diff import differences
from ...rules.condition import file_state_of
from ...rules.model import Checked
from ...rules.refreshing import can_be_refreshed, changes_left_by_refresh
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
    """Return the files whose changes a refresh would clear, and those that it would verify for the first time."""
    summaries: dict[str, list[str]] = {}
    pending = {each.claim: each for each in pending_verdicts(checked)}
    for file in (each for each in changed if each.verdict.claim in pending):
        summaries.setdefault(file.path, []).append(file.summary)
    for verdict in filter(_is_unverified, pending.values()):
        summaries.setdefault(verdict.evidence.path, [f"{verdict.evidence.path}: {file_state_of(verdict)[1]}"])
    return [
        Pending(path, "; ".join(said), digest(read_content(workspace.root, path) or b""))
        for path, said in summaries.items()
    ]


def pending_verdicts(checked: Checked) -> list[FileVerdict]:
    """Return the verdicts on the references that a refresh would accept."""
    if not can_be_refreshed(checked.checkpoint):
        return []
    left = {each.claim for each in changes_left_by_refresh(checked)}
    return [each for each in checked.files if (has_changed(each) or _is_unverified(each)) and each.claim not in left]


def has_pending_files(checked: Checked) -> bool:
    """Whether a refresh would accept anything."""
    return bool(pending_verdicts(checked))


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


def _then_and_now(baselines: Baselines, verdict: FileVerdict) -> ChangedFile:
    path = verdict.evidence.renamed_to or verdict.evidence.path
    old = None if is_secret_like(path) else as_text(baselines.old_content(verdict.evidence.basis))
    new = None if old is None else as_text(baselines.content(path))
    return ChangedFile(verdict, old, new or "", differences(lines_of(old or ""), lines_of(new or "")))


def as_text(content: bytes | None) -> str | None:
    """Return content as redacted text, or None if it is binary."""
    return None if content is None or b"\0" in content else redact(content.decode("utf-8", "replace"))
