"""The phrases in which findings and briefings give their evidence."""

from datetime import datetime
from enum import StrEnum, auto
from itertools import islice
from typing import Literal

from ..analysis.findings import Finding, Severity
from ..claims.file.evidence import Basis, Cause, Doubt, FileEvidence, FileVerdict, Provenance
from ..claims.model import Outcome
from ..note.commit import Commit
from ..text.format_time import age
from ..text.redaction import truncate
from ..text.source import plural
from .model import Checked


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

_MAX_SUBJECT = 100
_MAX_PATHS = 6
_SINCE = {
    Provenance.SAVED: "since this was saved",
    Provenance.REFRESHED: "since this was refreshed",
    Provenance.WITNESSED: "since this line was written",
    Provenance.COMMIT: "since commit {commit:.7} wrote this line",
    Provenance.FIRST_SEEN: "since this checkpoint was first checked",
    Provenance.TIMES: "after this checkpoint, going by modification times",
}
_CAUSES = {
    Cause.NOT_RECORDED: "its content was not recorded",
    Cause.NOT_SAVED: "this line has not been saved yet",
    Cause.NOT_IN_COMMIT: "it was not in the commit that wrote this line",
    Cause.DID_NOT_EXIST: "it did not exist when this line was written",
    Cause.SHALLOW: "this shallow clone lacks the commit that wrote the line",
    Cause.REWRITTEN: "the commit that wrote the line has been rewritten, or cannot be traced",
    Cause.CHANGED_ALONG: "it changed along with this line, and git does not show which came first",
    Cause.CHANGED_BEFORE_COMMIT: "it was modified after the note, before that was committed",
    Cause.CHANGED_EARLIER: "it changed before this line was committed, and the line may be older than that",
    Cause.CONTENT_LACKING: "its old content is behind a git filter, or not in this partial clone",
    Cause.COPIED: "this line also stands in another note, and may be as old as that",
    Cause.NAMESAKE_GONE: "a file of that name has been deleted since",
    Cause.ONLY_TIMES: "only modification times show that it is as old as the checkpoint",
    Cause.REPEATED_LINES: "the cited lines stand several times in the file",
    Cause.GIT_FAILED: "git failed",
    Cause.OLD_ENTRY: "a log's old entries are not compared",
    Cause.OUT_OF_TIME: "there was no time to compare it; `checkpoint restore` does",
    Cause.UNREADABLE: "it could not be read",
    Cause.AMBIGUOUS: "several files have that name",
    Cause.PATTERN: "the files of a pattern are not compared",
    Cause.LEFT_OUT: "it is not checked out",
    Cause.OUT_OF_REACH: "it is ignored, or outside the workspace",
}


def freshness_of(checked: Checked) -> tuple[Freshness, str]:
    """Sum up the verdicts on the cited files, and say why. Silencing a rule does not make a file fresh."""
    if any(verdict.outcome in (Outcome.CHANGED, Outcome.GONE) for verdict in checked.files):
        return Freshness.CHANGED, "some cited files have changed or gone"
    for claim, outcome, evidence in checked.files:
        if evidence.doubt or (evidence.is_file and outcome is Outcome.UNKNOWN):
            name = evidence.path if evidence.is_file else truncate(claim.asserts.path)
            return Freshness.UNKNOWN, f"{name}: {why_unknown(evidence.doubt)}"
    if not any(verdict.evidence.is_file for verdict in checked.files):
        return Freshness.UNKNOWN, "it cites no file to check"
    return Freshness.VERIFIED, "every cited file matches its baseline"


def standing_of(checked: Checked) -> tuple[Standing, str]:
    """Return the standing, and a sentence that says why.

    A note is verified only if its files were compared and nothing speaks against any of its lines.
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
    if freshness is Freshness.VERIFIED:
        return Standing.VERIFIED, "Every cited file is as it was."
    return Standing.UNVERIFIED, f"Not verified: {why}."


def subject_of(commit: Commit) -> str:
    """Return a commit's subject, redacted and shortened."""
    return truncate(commit.subject, _MAX_SUBJECT)


def commit_in_words(commit: Commit) -> str:
    return f'commit {commit.id[:7]} "{subject_of(commit)}"'


def evidence_of(finding: Finding, now: datetime) -> list[str]:
    """Return a title and paragraphs for a finding's hover.

    An editor shows the message beside them, so where a commit is the evidence they describe that instead.
    """
    commit = finding.commit
    if commit is None:
        return [truncate(finding.mark), finding.message]
    paths = [truncate(path) for path in islice(commit.each_path(), _MAX_PATHS)]
    others = commit.files.count("\0") // 2 - len(paths)
    touched = [f"It changed {', '.join(paths)}{f' and {others} more' if others else ''}."] if paths else []
    return [f"Commit {commit.id[:7]}, {age(commit.time, now)}", subject_of(commit), *touched]


def since_baseline(basis: Basis) -> str:
    """Return the end of the sentence "It changed ..."."""
    assert basis.provenance
    return _SINCE[basis.provenance].format(commit=basis.commit)


def since_and_how_much(evidence: FileEvidence) -> str:
    """Return the end of the sentence "It changed ...", with the counts of lines and commits."""
    change, sizes = evidence.change, []
    if change and (change.added or change.removed):
        sizes.append(f"+{change.added} -{change.removed}")
    if change and change.commits:
        sizes.append(plural(change.commits, "commit"))
    return f"{since_baseline(evidence.basis)} ({', '.join(sizes)})" if sizes else since_baseline(evidence.basis)


def state_of(verdict: FileVerdict) -> tuple[CitedFileState, str]:
    """Return a cited file's state, and a sentence that explains it."""
    _, outcome, evidence = verdict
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


def why_unknown(doubt: Doubt | None) -> str:
    """Return the reason why a file could not be compared, as a clause."""
    if doubt is None:
        return "it has not been compared yet"
    return doubt.error or _CAUSES[doubt.cause]
