"""The three summaries of a checked note's condition, and the state of one cited file.

A judge gives each claim an `Outcome`, and the rules turn outcomes into findings. Everything here is derived from those:

- `Status` sums up the findings, so it follows the severities and the silenced rules. It is `status` in JSON.
- `Freshness` sums up the outcomes of the cited files, whatever the rules report. It is `freshness` in JSON.
- `Standing` is the one word for the editor and the briefing. It is as bad as the worse of the two, but passes
  over a found note's faults of style, and it is `verified` only if no finding casts doubt on any line.
- `CitedFileState` is one cited file's outcome, in the word that an editor shows beside it.
"""

from enum import StrEnum, auto
from typing import Literal

from ..analysis.findings import Severity
from ..analysis.rules.content import vague_next_action, vague_progress
from ..claims.file.evidence import FileVerdict
from ..claims.model import Outcome
from ..note.roles import Role
from ..text.redaction import truncate
from .model import Checked
from .wording import since_and_how_much, since_baseline, unshared_message, why_unknown


class Status(StrEnum):
    """What the findings say of a checkpoint."""

    VALID = auto()
    STALE = auto()
    UNCHECKED = auto()
    INCOMPLETE = auto()
    DONE = auto()


class Freshness(StrEnum):
    """Whether the cited files are as they were."""

    VERIFIED = auto()
    CHANGED = auto()
    UNKNOWN = auto()


class Standing(StrEnum):
    """A checkpoint's status and freshness in one word."""

    VERIFIED = auto()
    UNVERIFIED = auto()
    STALE = auto()
    INCOMPLETE = auto()
    DONE = auto()


CitedFileState = Literal["unchanged", "moved", "changed", "renamed", "missing", "folder", "unverified"]


def status_of(checked: Checked) -> Status:
    """Sum up the findings."""
    if checked.checkpoint.is_done:
        return Status.DONE
    if checked.errors:
        return Status.INCOMPLETE
    if any(finding.about_staleness and finding.severity is Severity.WARNING for finding in checked.findings):
        return Status.STALE
    return Status.UNCHECKED if checked.why_unchecked else Status.VALID


def freshness_of(checked: Checked) -> tuple[Freshness, str]:
    """Sum up the verdicts on the cited files, and say why. Silencing a rule does not make a file fresh."""
    if differing := [each.evidence for each in checked.files if each.outcome in (Outcome.CHANGED, Outcome.GONE)]:
        if all(each.unshared for each in differing):
            return Freshness.CHANGED, "some of the cited work is in no commit of this branch"
        return Freshness.CHANGED, "some cited files have changed or gone"
    for claim, outcome, evidence in checked.files:
        if evidence.doubt or (evidence.is_file and outcome is Outcome.UNKNOWN):
            name = evidence.path if evidence.is_file else truncate(claim.asserts.path)
            return Freshness.UNKNOWN, f"{name}: {why_unknown(evidence.doubt)}"
    for change in checked.changes_to_next_action:
        return Freshness.UNKNOWN, f"{change.name}: a commit has changed it since the next action was written"
    for _, _, changes in checked.verdicts.elsewhere:
        return Freshness.UNKNOWN, f"{changes[0].path}: another work tree has changed it"
    if checked.gap and checked.checkpoint.references and not checked.files:
        return Freshness.UNKNOWN, "its files were not compared"
    if not any(verdict.evidence.is_file for verdict in checked.files):
        return Freshness.UNKNOWN, "it cites no file to check"
    return Freshness.VERIFIED, "every cited file matches its baseline"


def standing_of(checked: Checked) -> tuple[Standing, str]:
    """Return the standing, and a sentence that says why.

    A note is verified only on its own branch, if its files were compared and nothing speaks against any of its lines.
    """
    freshness, why = freshness_of(checked)
    if checked.checkpoint.is_done:
        return Standing.DONE, "The work is done."
    if errors := [finding for finding in checked.marked if finding.severity is Severity.ERROR]:
        return Standing.INCOMPLETE, errors[0].message
    if freshness is Freshness.CHANGED:
        return Standing.STALE, f"{why.capitalize()}."
    doubts = [each for each in checked.findings if each.mark or each.about_staleness]
    if stale := [each for each in doubts if each.about_staleness and each.severity is not Severity.INFO]:
        return Standing.STALE, stale[0].message
    if doubts:
        return Standing.UNVERIFIED, doubts[0].message
    if checked.why_unchecked:
        return Standing.UNVERIFIED, f"Not fully checked: {checked.why_unchecked}."
    if branch := other_branch_of(checked):
        return Standing.UNVERIFIED, f"It was written on another branch, {branch}."
    if freshness is Freshness.VERIFIED:
        return Standing.VERIFIED, "Every cited file is as it was."
    return Standing.UNVERIFIED, f"Not verified: {why}."


def other_branch_of(checked: Checked) -> str | None:
    """Return the branch on which a note was written, if another one is checked out."""
    others = (each for each in checked.verdicts.branch if each.evidence.current and each.outcome is not Outcome.HOLDS)
    return next((each.claim.asserts for each in others), None)


def is_merged(checked: Checked) -> bool:
    """Whether the branch on which a note was written has been merged."""
    return any(verdict.evidence.merge for verdict in checked.verdicts.branch)


def is_thin(checked: Checked) -> bool:
    """Whether a note says too little to go on from: it lacks its next action or its progress, or one is vague."""
    checkpoint = checked.checkpoint
    is_vague = any(each.rule in (vague_next_action.name, vague_progress.name) for each in checked.findings)
    return not checkpoint.is_done and (is_vague or not (checkpoint.steps and checkpoint.texts(Role.PROGRESS)))


def file_state_of(verdict: FileVerdict) -> tuple[CitedFileState, str]:
    """Return a cited file's state, and a sentence that explains it."""
    _, outcome, evidence = verdict
    if evidence.unshared:
        return "missing" if evidence.is_missing else "changed", unshared_message("It", evidence)
    if evidence.renamed_to:
        return "renamed", f"It is now {evidence.renamed_to}."
    if evidence.is_missing:
        return "missing", "It does not exist."
    if evidence.is_folder:
        return "folder", "It exists."
    if evidence.change:
        return "changed", f"It changed {since_and_how_much(evidence)}."
    if evidence.is_past_end:
        return "changed", "It ends before the cited lines."
    if outcome is Outcome.MOVED and evidence.place:
        return "moved", f"The cited text is unchanged, at {evidence.place.words} now."
    if outcome is Outcome.HOLDS:
        return "unchanged", f"It has not changed {since_baseline(evidence.basis)}."
    return "unverified", f"It exists, but {why_unknown(evidence.doubt)}."
