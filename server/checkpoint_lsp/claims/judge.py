"""Judging every kind of claim."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from ..analysis.claims.extract import has_reached_a_limit
from ..analysis.claims.model import Claim, Claims
from ..note.header_records import DoubtedLine
from .branch import judge_branch
from .command import judge_commands
from .context import CheckContext
from .elsewhere import claims_for_elsewhere, judge_elsewhere
from .evidence import Verdicts
from .file.judge import judge_files, reuse_file_verdicts
from .file.removed import judge_removed_files
from .git_state import judge_git_states
from .model import Outcome, Verdict
from .parent import judge_parent
from .step.judge import judge_steps
from .symbol import judge_symbols

A = TypeVar("A")
E = TypeVar("E")


def judge(context: CheckContext, claims: Claims) -> Verdicts:
    """Hold every claim against the repository. The slowest kinds are last, so that a late hook goes without those."""
    if context.checkpoint.is_instructions:
        return Verdicts(
            files=tuple(judge_removed_files(context)),
            commands=tuple(judge_commands(context, claims.commands)),
            symbols=tuple(judge_symbols(context, claims.symbols)),
        )
    files = tuple(judge_files(context, context.checkpoint.references))
    return Verdicts(
        files=files,
        branch=tuple(judge_branch(context, claims.branch)),
        parent=tuple(judge_parent(context, claims.parent)),
        steps=_unless_confirmed(context, judge_steps(context, claims.steps, files)),
        git_states=_unless_confirmed(context, judge_git_states(context, claims.git_states)),
        commands=_unless_confirmed(context, judge_commands(context, claims.commands)),
        symbols=_unless_confirmed(context, judge_symbols(context, claims.symbols)),
        elsewhere=tuple(judge_elsewhere(context, claims, files)),
    )


def reuse_verdicts(context: CheckContext, claims: Claims, earlier: Verdicts) -> Verdicts:
    """Give an edited text the verdicts on the text before it, with no git and no file's content."""
    files = tuple(reuse_file_verdicts(context, earlier.files))
    if context.checkpoint.is_instructions:  # only the full check can show that a missing file once existed
        files = tuple(each for each in files if each.outcome is not Outcome.GONE or each.evidence.target.existed)
    elsewhere = claims_for_elsewhere(context.checkpoint, claims, files) if earlier.elsewhere else []
    return Verdicts(
        files=files,
        branch=_reuse_unchanged(claims.branch, earlier.branch),
        parent=_reuse_unchanged(claims.parent, earlier.parent),
        steps=_reuse_unchanged(claims.steps, earlier.steps),
        git_states=_reuse_unchanged(claims.git_states, earlier.git_states),
        commands=_reuse_unchanged(claims.commands, earlier.commands),
        symbols=_reuse_unchanged(claims.symbols, earlier.symbols),
        elsewhere=_reuse_unchanged(elsewhere, earlier.elsewhere),
    )


def why_not_all_judged(context: CheckContext, claims: Claims) -> str | None:
    """Say what kept `judge` from holding every claim against the repository, if anything did."""
    workspace, git = context.workspace, context.workspace.git
    if workspace.seconds_left <= 0 or workspace.index.listing.is_late:
        return "the time ran out"
    if gap := git.problem or workspace.status.problem or context.past.search_gap:
        return gap
    if git.shallow_commits and context.checkpoint.first_commit != git.head:
        return "this shallow clone lacks part of the history"
    return "it has more claims than are judged" if has_reached_a_limit(claims) else None


def doubted_lines(context: CheckContext, verdicts: Verdicts) -> tuple[DoubtedLine, ...]:
    """Return the lines that the history speaks against, each with when it was written."""
    against = [verdict.claim.span for verdict in verdicts.about_history if verdict.outcome is not Outcome.UNKNOWN]
    return tuple(
        dict.fromkeys(context.past.as_doubted(span) for span in against if not context.past.is_confirmed(span))
    )


def _unless_confirmed(
    context: CheckContext, verdicts: Iterable[Verdict[A, E | None]]
) -> tuple[Verdict[A, E | None], ...]:
    """Set aside the evidence that was already there when a line was confirmed."""

    def is_answered(verdict: Verdict[A, E | None]) -> bool:
        if verdict.evidence is None or not context.past.is_confirmed(verdict.claim.span):
            return False
        since, commit = context.past.since(verdict.claim.span), getattr(verdict.evidence, "commit", None)
        return all(each.id != commit.id for each in since.all_read) if commit else not since.commits

    return tuple(Verdict(each.claim, Outcome.UNKNOWN, None) if is_answered(each) else each for each in verdicts)


def _reuse_unchanged(claims: Sequence[Claim[A]], earlier: Sequence[Verdict[A, E]]) -> tuple[Verdict[A, E], ...]:
    """Give each claim the verdict on one that asserted the same. A new claim waits for the full check."""
    known = {verdict.claim.asserts: verdict for verdict in earlier}
    return tuple(known[claim.asserts]._replace(claim=claim) for claim in claims if claim.asserts in known)
