"""Checking one checkpoint: judge its claims, then run the rules. Nothing is written."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime

from ...claims import kinds
from ...claims.file.judge import FILE
from ...claims.model import CheckContext
from ...note.model import Checkpoint
from ...rules.engine import with_findings
from ...rules.model import Checked
from ...rules.wording import Freshness, freshness_of
from ...workspace.workspace import Workspace


def now() -> datetime:
    return datetime.now().astimezone()


def check(workspace: Workspace, checkpoint: Checkpoint, *, on_disk: bool = True) -> Checked:
    """Check the text, and every claim in it as things are at this moment."""
    context = CheckContext(workspace, checkpoint, on_disk)
    verdicts = kinds.judge(context)
    return _with_rules(workspace, checkpoint, verdicts, kinds.why_not_all_judged(context, verdicts))


def check_text(workspace: Workspace, checkpoint: Checkpoint) -> Checked:
    """Check the words alone."""
    return _with_rules(workspace, checkpoint, ())


def check_while_typing(workspace: Workspace, checkpoint: Checkpoint, last: Checked) -> Checked:
    """Check edited text with the last verdicts: no git, no hashing."""
    checkpoint = replace(checkpoint, found=last.checkpoint.found)
    context = CheckContext(workspace, checkpoint, on_disk=False)
    return _with_rules(workspace, checkpoint, kinds.reuse(context, last.verdicts), last.gap)


def with_files_compared(workspace: Workspace, last: Checked, paths: Collection[str]) -> Checked:
    """The last check, with only these files looked at anew. It is the very same if it cites none of them."""
    again = [each for each in last.files if each.evidence.path in paths or each.evidence.renamed_to in paths]
    if not again:
        return last
    spans = {verdict.claim.span for verdict in again}
    kept = [each for each in last.files if each.claim.span not in spans]
    claims = [each.claim for each in last.files if each.claim.span in spans]
    files = sorted(
        [*kept, *FILE.judge(CheckContext(workspace, last.checkpoint), claims)], key=lambda each: each.claim.span
    )
    others = [verdict for verdict in last.verdicts if verdict.claim.kind is not FILE]
    checked = _with_rules(workspace, last.checkpoint, (*files, *others), last.gap)
    # Some doubts are only looked into when all of a checkpoint's files hold.
    return check(workspace, last.checkpoint) if freshness_of(checked)[0] is Freshness.VERIFIED else checked


def _with_rules(
    workspace: Workspace, checkpoint: Checkpoint, verdicts: kinds.Verdicts, gap: str | None = None
) -> Checked:
    return with_findings(Checked(checkpoint, now(), verdicts, gap=gap), dict(workspace.config.severity_overrides))
