"""Checking one checkpoint."""

from dataclasses import dataclass, replace
from datetime import datetime

from ..document.model import Checkpoint, Reference
from ..rules.engine import Status, freshness_of, run_rules, status_of
from ..rules.model import Facts, FileFact, Finding
from ..workspace.evidence import Baselines, Witness
from ..workspace.resolve import Resolver
from ..workspace.survey import other_branch, survey
from ..workspace.view import Workspace
from .stack import ancestors


@dataclass(frozen=True)
class Report:
    checkpoint: Checkpoint
    facts: Facts
    findings: list[Finding]
    failures: list[str]
    """Rules that crashed. The others have run."""

    @property
    def status(self) -> Status:
        return status_of(self.checkpoint, self.findings)

    @property
    def freshness(self) -> tuple[str, str]:
        return freshness_of(self.checkpoint, self.facts)


def now() -> datetime:
    return datetime.now().astimezone()


def check(
    workspace: Workspace, checkpoint: Checkpoint, *, on_disk: bool = True, witness: Witness | None = None
) -> Report:
    """Check the text and every file that it cites, as they are at this moment."""
    files = survey(Baselines(workspace, checkpoint, on_disk=on_disk, witness=witness))
    facts = Facts(now(), files, other_branch(workspace, checkpoint), ancestors(workspace, checkpoint)[1])
    return _judge(workspace, checkpoint, facts)


def check_text(workspace: Workspace, checkpoint: Checkpoint) -> Report:
    """Check the words alone."""
    return _judge(workspace, checkpoint, Facts(now()))


def recheck_typing(workspace: Workspace, checkpoint: Checkpoint, last: Report) -> Report:
    """Check edited text with the last full check's facts. A new reference is only looked up: no git, no hashing."""
    known = {(ref.path, ref.lines, ref.certainty, ref.claim): fact for ref, fact in last.facts.of(last.checkpoint)}
    resolver = Resolver(workspace, checkpoint)

    def on_edited_line(ref: Reference) -> FileFact:
        same_file = (
            fact for key, fact in known.items() if key[0] == ref.path and key[1:3] == (ref.lines, ref.certainty)
        )
        return next(same_file, None) or resolver.resolve(ref)

    files = tuple(
        known.get((ref.path, ref.lines, ref.certainty, ref.claim)) or on_edited_line(ref)
        for ref in checkpoint.references
    )
    branch = last.facts.other_branch if checkpoint.branch == last.checkpoint.branch else None
    return _judge(workspace, checkpoint, replace(last.facts, now=now(), files=files, other_branch=branch))


def _judge(workspace: Workspace, checkpoint: Checkpoint, facts: Facts) -> Report:
    return Report(checkpoint, facts, *run_rules(checkpoint, facts, workspace.config.grades))
