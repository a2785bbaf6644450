"""The phrases in which findings and briefings give their evidence."""

from datetime import datetime
from itertools import islice

from ..analysis.findings import Finding
from ..claims.file.evidence import Basis, Cause, Doubt, FileEvidence, Provenance, WhyUnshared
from ..note.commit import Commit
from ..text.display import plural
from ..text.format_time import age
from ..text.redaction import truncate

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
    Cause.IN_OTHER_COMMIT: "a commit outside this branch has the same line, with another version of the file",
    Cause.OTHER_COMMITTER: "the line's commit has a committer other than its author, so the line may be older",
    Cause.OTHER_DATE: "the line's commit has a commit date other than its author date, so the line may be older",
    Cause.SQUASH_SUBJECT: "the line's commit has the subject of a squash or a merge, so the line may be older",
    Cause.UNTRACED: "git does not show for certain which commit wrote the line",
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
_UNSHARED_FILE = {
    WhyUnshared.NEVER_COMMITTED: "was never committed",
    WhyUnshared.ON_OTHER_BRANCH: "was committed only on another branch",
    WhyUnshared.NOT_IN_CLONE: "may never have been committed, or this clone lacks the commit",
}
_UNSHARED_CHANGES = {
    WhyUnshared.NEVER_COMMITTED: "was saved with changes that were never committed",
    WhyUnshared.ON_OTHER_BRANCH: "was saved with changes that were committed only on another branch",
    WhyUnshared.NOT_IN_CLONE: "was saved with uncommitted changes that no commit in this clone shows",
}


def subject_of(commit: Commit) -> str:
    """Return a commit's subject, redacted and shortened."""
    return truncate(commit.subject, _MAX_SUBJECT)


def commit_in_words(commit: Commit) -> str:
    return f'commit {commit.id[:7]} "{subject_of(commit)}"'


def evidence_paragraphs(finding: Finding, now: datetime) -> list[str]:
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


def why_unshared(evidence: FileEvidence) -> str:
    """Return the end of the sentence "It ...", for a file whose saved work never arrived."""
    assert evidence.unshared
    return (_UNSHARED_FILE if evidence.is_missing else _UNSHARED_CHANGES)[evidence.unshared.why]


def unshared_message(name: str, evidence: FileEvidence) -> str:
    """Return why the saved work of a file is not here, and where to get it."""
    assert evidence.unshared
    _, commit, work_tree = evidence.unshared
    it = "it" if evidence.is_missing else "them"
    if commit:
        source = f"Commit {commit[:7]} has {it}."
    elif work_tree:
        source = f"The work tree {work_tree} has {it}."
    else:
        source = f"Ask the note's author for {it}."
    return f"{name} {why_unshared(evidence)}. {source}"


def why_unknown(doubt: Doubt | None) -> str:
    """Return the reason why a file could not be compared, as a clause."""
    if doubt is None:
        return "it has not been compared yet"
    return doubt.error or _CAUSES[doubt.cause]
