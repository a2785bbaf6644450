"""Rules about lines that were true when they were written, and that the repository now contradicts."""

import re
from collections.abc import Iterator

from ..analysis.claims.model import ClaimedState, GitState
from ..analysis.findings import Finding, Fix, Severity
from ..analysis.rule import rule
from ..claims.evidence import DoneSign, GitEvidence, StepEvidence
from ..note.dialects import Dialect
from ..note.endings import is_data_file
from ..note.model import Checkpoint
from ..note.writer.ticking import ways_to_tick
from ..text.display import plural
from ..text.redaction import truncate
from ..text.source import Edit, Span, apply_edits
from .model import Checked
from .wording import commit_in_words

_GIT_MARKS = {
    ClaimedState.UNCOMMITTED: "committed since",
    ClaimedState.UNPUSHED: "pushed since",
    ClaimedState.UNMERGED: "merged since",
    ClaimedState.HEAD_AT: "HEAD has moved on",
}


@rule("maybe-done", Severity.INFO, is_about_code=True)
def maybe_done(checked: Checked) -> Iterator[Finding]:
    """A step may have been done, or a blocker resolved, since it was written.

    The message gives the evidence: a commit whose subject describes the step, a file or a name that the step would
    create, a later note that ticks it, or a merge. This is only a hint, so the next action stays as it is and `check
    --fix` changes nothing. `checkpoint settle` ticks the step or records that it is still open. See [Outdated
    lines](truth.md).
    """
    for claim, _, evidence in checked.verdicts.steps:
        if evidence and evidence.sign is not DoneSign.CHANGED_FILE:
            verdict = "may be resolved" if claim.asserts.is_blocker else "may be done"
            mark = f"{verdict}: {evidence.commit.id[:7] if evidence.commit else evidence.name}"
            message = f"This {verdict}: {_sign_in_words(evidence)}."
            yield Finding(claim.span, message, _tick(checked.checkpoint, claim.span), mark=mark, commit=evidence.commit)


@rule("stale-git-state", Severity.WARNING, about_staleness=True)
def stale_git_state(checked: Checked) -> Iterator[Finding]:
    """A line says that work is uncommitted, unpushed or unmerged, or where HEAD is, and that is no longer true.

    Correct the line or remove it. There is no fix, since the rest of the sentence may depend on those words. Nothing is
    fetched, so a remote is known only as of your last fetch or push.
    """
    for claim, _, evidence in checked.verdicts.git_states:
        if evidence:
            message = _contradiction(claim.asserts, evidence)
            yield Finding(claim.span, message, mark=_GIT_MARKS[claim.asserts.state], commit=evidence.commit)


@rule("dead-command", Severity.WARNING, about_staleness=True)
def dead_command(checked: Checked) -> Iterator[Finding]:
    """A make target, an npm script or a similar task has been removed since the line was written.

    The fix offers a new task with the same body or a similar name. That is a guess, so `check --fix` does not apply it.
    A command that the repository never defined is not reported.
    """
    for claim, _, evidence in checked.verdicts.commands:
        if evidence:
            name = claim.asserts.name
            yield _gone(checked, claim.span, name, f"{evidence.path} no longer defines {name}.", evidence.renamed_to)


@rule("dead-symbol", Severity.WARNING, about_staleness=True)
def dead_symbol(checked: Checked) -> Iterator[Finding]:
    """A name in backticks was in the code when the line was written, and no source file has it now.

    If it was renamed where it is defined, the fix offers the new name. A name is not reported if it has moved to
    another file, the repository never had it, or the line says that it was removed.
    """
    for claim, _, evidence in checked.verdicts.symbols:
        if evidence:
            name = claim.asserts.name
            message = f"{name} was in {evidence.path} when this line was written, and is nowhere in the code now."
            yield _gone(checked, claim.span, name, message, evidence.renamed_to)


def _gone(checked: Checked, span: Span, name: str, message: str, new_name: str | None) -> Finding:
    if new_name is None:
        return Finding(span, message, mark=f"{name} is gone")
    renamed = re.sub(rf"\b{re.escape(name)}\b", new_name, checked.checkpoint.source[span])
    fix = Fix(f"Change to {new_name}", Edit(span, renamed))
    return Finding(span, f"{message} It seems to be {new_name} now.", (fix,), mark=f"{name} may be {new_name} now")


def _sign_in_words(evidence: StepEvidence) -> str:
    sign, commit, name = evidence
    by = f", by {commit_in_words(commit)}" if commit else ""
    return {
        DoneSign.COMMIT: f"see {commit_in_words(commit)}" if commit else "",
        DoneSign.NEW_FILE: f"{name} has been created{by}",
        DoneSign.REMOVED_FILE: f"{name} has been removed{by}",
        DoneSign.NEW_SYMBOL: f"{name} is in the code now",
        DoneSign.LATER_NOTE: f"the later note {name} has it as finished",
        DoneSign.MERGE: f"branch {name} has been merged{by}",
    }[sign]


def _contradiction(claim: GitState, evidence: GitEvidence) -> str:
    commit = commit_in_words(evidence.commit) if evidence.commit else ""
    if claim.state is ClaimedState.HEAD_AT:
        return f"HEAD has moved on by {plural(evidence.commits_later, 'commit')}, to {commit}."
    facts = {
        ClaimedState.UNCOMMITTED: f"it has been committed: see {commit}"
        if commit
        else "there are commits since, and no work is uncommitted now",
        ClaimedState.UNPUSHED: f"{evidence.where} has the work",
        ClaimedState.UNMERGED: f"it has been merged into {evidence.where}" + (f", by {commit}" if commit else ""),
    }
    return f'This says "{truncate(claim.words, 60)}", but {facts[claim.state]}.'


def _tick(checkpoint: Checkpoint, step: Span) -> tuple[Fix, ...]:
    """Return the fix that ticks a step, for a client that runs no commands."""
    item = next(each for each in checkpoint.open_work if each.span == step)
    is_yaml = is_data_file(checkpoint.path) or checkpoint.dialect is Dialect.TIMELINE
    edits = next(ways_to_tick(checkpoint, item, is_yaml=is_yaml))
    span = Span(min(each.span.start for each in edits), max(each.span.end for each in edits))
    within = [Edit(each.span.shifted(-span.start), each.text) for each in edits]
    return (Fix("Tick it as done", Edit(span, apply_edits(checkpoint.source[span], within))),)
