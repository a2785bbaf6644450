"""The claim that the work is on a branch. It has moved if that branch has commits that the current one lacks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..document.model import Checkpoint
from .model import Claim, Kind, Outcome, Subject, Verdict


class BranchEvidence(NamedTuple):
    current: str | None
    """None on a detached HEAD, or without git."""


def _spot(checkpoint: Checkpoint) -> Iterator[Claim[str]]:
    if checkpoint.branch:
        yield Claim(BRANCH, checkpoint.branch_span or checkpoint.title, checkpoint.branch)


def _judge(subject: Subject, claims: Sequence[Claim[str]]) -> Iterator[Verdict[str, BranchEvidence]]:
    git = subject.workspace.git
    for claim in claims:
        outcome = Outcome.UNKNOWN
        if git.branch == claim.asserts:
            outcome = Outcome.HOLDS
        elif git.branch and git.is_unmerged(claim.asserts):
            outcome = Outcome.MOVED
        yield Verdict(claim, outcome, BranchEvidence(git.branch))


BRANCH: Kind[str, BranchEvidence] = Kind(_spot, _judge)
