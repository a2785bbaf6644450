"""Checking one checkpoint: analyse its text, judge its claims, and run the rules. No baseline is stored."""

from dataclasses import replace

from ...analysis.analyze import Analysis, analyze
from ...claims.context import CheckContext
from ...claims.evidence import NO_VERDICTS, Verdicts
from ...claims.judge import judge, reuse_verdicts, why_not_all_judged
from ...clock import now
from ...note.model import Checkpoint
from ...rules.engine import with_findings
from ...rules.model import Checked
from ...workspace.instructions import as_instructions
from ...workspace.workspace import Workspace


def check(workspace: Workspace, checkpoint: Checkpoint, *, on_disk: bool = True) -> Checked:
    """Check the text, and every claim in it as things are at this moment."""
    return check_in(CheckContext(workspace, checkpoint, on_disk))


def check_in(context: CheckContext) -> Checked:
    """Check as `check` does, for a caller that goes on to use what the judges have left in the context."""
    analysis = context.workspace.derived(context.checkpoint, analyze)
    verdicts = judge(context, analysis.claims)
    return _with_rules(context, analysis, verdicts, why_not_all_judged(context, analysis.claims))


def check_text(workspace: Workspace, checkpoint: Checkpoint) -> Checked:
    """Check the words alone."""
    return _with_rules(CheckContext(workspace, checkpoint), workspace.derived(checkpoint, analyze), NO_VERDICTS)


def check_text_only(workspace: Workspace, checkpoint: Checkpoint, why: str) -> Checked:
    """Check the words of a note that is shown to someone, with the reason why its claims are not judged."""
    return replace(check_text(workspace, checkpoint), gap=why)


def check_while_typing(workspace: Workspace, checkpoint: Checkpoint, last: Checked) -> Checked:
    """Check edited text with the last verdicts, which runs no git and reads no file."""
    checkpoint = as_instructions(checkpoint) if last.checkpoint.is_instructions else checkpoint
    context = CheckContext(workspace, replace(checkpoint, found=last.checkpoint.found), on_disk=False)
    analysis = analyze(context.checkpoint)
    return _with_rules(context, analysis, reuse_verdicts(context, analysis.claims, last.verdicts), last.gap)


def _with_rules(context: CheckContext, analysis: Analysis, verdicts: Verdicts, gap: str | None = None) -> Checked:
    checked = Checked(context.checkpoint, now(), verdicts, gap=gap)
    return with_findings(checked, analysis, dict(context.workspace.config.severity_overrides))
