"""The claim that the work is on a branch. It has moved if the current one lacks that work, and is gone once merged."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..note.model import Checkpoint
from .merges import Merge, is_unmerged, merge_of, tips_of, trunks
from .model import CheckContext, Claim, ClaimKind, Outcome, Verdict


class BranchEvidence(NamedTuple):
    current: str | None
    """None on a detached HEAD, or without git."""
    merge: Merge | None = None


def merge_of_note(context: CheckContext) -> Merge | None:
    """That of its branch. On that branch itself, work that was written down after the merge goes on."""
    workspace, checkpoint, branch = context.workspace, context.checkpoint, context.checkpoint.branch
    if not branch or not context.past.has_history or branch in trunks(workspace):
        return None
    merge = merge_of(workspace, branch, checkpoint.header.commit or checkpoint.stated_commit)
    if workspace.git.branch != branch:
        return merge or _brought_along(context, branch)
    if merge is None or merge.commit is None:
        return None
    written = checkpoint.created.timestamp() if checkpoint.created else context.past.revisions.of_note.time
    return merge if merge.commit.committed >= (written or 0) else None


def _brought_along(context: CheckContext, branch: str) -> Merge | None:
    """The branch is no more, and one commit brought both its note and its work: a squash, seen from a clone."""
    workspace, current = context.workspace, context.workspace.git.branch
    if current not in trunks(workspace) or not context.checkpoint.header.commit or tips_of(workspace, branch):
        return None
    last = workspace.git.last_change(workspace.git.head or "HEAD", context.checkpoint.path)
    commits = [commit for commit in context.past.since_note.commits if last and commit.id == last.commit]
    return Merge(branch, current or "", commits[0]) if commits else None


def _extract(checkpoint: Checkpoint) -> Iterator[Claim[str]]:
    if checkpoint.branch:
        yield Claim(BRANCH, checkpoint.branch_span or checkpoint.title, checkpoint.branch)


def _judge(context: CheckContext, claims: Sequence[Claim[str]]) -> Iterator[Verdict[str, BranchEvidence]]:
    for claim in claims:
        current, merge = context.workspace.git.branch, merge_of_note(context)
        if merge:
            outcome = Outcome.GONE
        elif current == claim.asserts:
            outcome = Outcome.HOLDS
        else:
            outcome = Outcome.MOVED if current and is_unmerged(context.workspace, claim.asserts) else Outcome.UNKNOWN
        yield Verdict(claim, outcome, BranchEvidence(current, merge))


BRANCH: ClaimKind[str, BranchEvidence] = ClaimKind(_extract, _judge)
