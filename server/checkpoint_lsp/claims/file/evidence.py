"""What a verdict on a cited file rests on."""

from enum import StrEnum, auto
from typing import NamedTuple

from ...note.commit import Commit, WhyUnsure
from ...note.header_records import Baseline
from ...note.reference import LineRange, Reference
from ...note.target import Presence, Target, WhyUnchecked
from ..model import Outcome, Verdict


class Provenance(StrEnum):
    """Where a baseline comes from."""

    SAVED = auto()
    REFRESHED = auto()
    WITNESSED = auto()
    COMMIT = auto()
    FIRST_SEEN = auto()
    TIMES = auto()


class Cause(StrEnum):
    """Why there is no baseline, or why a match with it proves nothing."""

    NOT_RECORDED = auto()
    NOT_SAVED = auto()
    NOT_IN_COMMIT = auto()
    DID_NOT_EXIST = auto()
    SHALLOW = auto()
    IN_OTHER_COMMIT = auto()
    OTHER_COMMITTER = WhyUnsure.OTHER_COMMITTER
    OTHER_DATE = WhyUnsure.OTHER_DATE
    SQUASH_SUBJECT = WhyUnsure.SQUASH_SUBJECT
    UNTRACED = WhyUnsure.UNTRACED
    CHANGED_ALONG = auto()
    CHANGED_BEFORE_COMMIT = auto()
    CHANGED_EARLIER = auto()
    CONTENT_LACKING = auto()
    COPIED = auto()
    NAMESAKE_GONE = auto()
    ONLY_TIMES = auto()
    REPEATED_LINES = auto()
    GIT_FAILED = auto()
    UNREADABLE = auto()
    OLD_ENTRY = auto()
    OUT_OF_TIME = auto()
    AMBIGUOUS = WhyUnchecked.AMBIGUOUS
    PATTERN = WhyUnchecked.PATTERN
    LEFT_OUT = WhyUnchecked.LEFT_OUT
    OUT_OF_REACH = WhyUnchecked.OUT_OF_REACH


class Doubt(NamedTuple):
    """Why a file cannot be called unchanged."""

    cause: Cause
    error: str = ""
    """What git or the system said."""


class Basis(NamedTuple):
    """The baseline that was chosen for one claim."""

    baseline: Baseline | None = None
    provenance: Provenance | None = None
    doubt: Doubt | None = None
    commit: str | None = None
    """The commit at, or last before, the baseline."""
    blob: str | None = None
    """A copy of the whole file in the store."""


class Change(NamedTuple):
    """The size of a change, as far as it is known."""

    added: int = 0
    removed: int = 0
    commits: int = 0
    """Those that changed the cited text."""
    removes_all: bool = False
    """Whether all of the cited lines were taken out, with nothing in their place."""


class WhyUnshared(StrEnum):
    """Why a file, or the changes that it had at the save, never reached this branch."""

    NEVER_COMMITTED = auto()
    ON_OTHER_BRANCH = auto()
    NOT_IN_CLONE = auto()
    """No commit here shows it, but the clone lacks some, or git could not search them."""


class Unshared(NamedTuple):
    """Work that a note was saved with and that never arrived here, with where it is if that is known."""

    why: WhyUnshared
    commit: str | None = None
    work_tree: str | None = None


class FileEvidence(NamedTuple):
    target: Target
    basis: Basis = Basis()
    doubt: Doubt | None = None
    """Why the file is not verified, if it has not changed."""
    line_count: int | None = None
    is_past_end: bool = False
    """Whether the file ends before the cited lines."""
    change: Change | None = None
    """Set if the content differs from the baseline, in a renamed file too."""
    place: LineRange | None = None
    """Where the cited lines are now, in a renamed file too, or where the first change is."""
    renamed_to: str | None = None
    similar: tuple[str, ...] = ()
    unshared: Unshared | None = None
    """Set if the file is missing or different only because the saved work never arrived."""
    deleted_by: Commit | None = None
    """Known only for an instruction file."""

    @property
    def path(self) -> str:
        return self.target.path

    @property
    def baseline(self) -> Baseline | None:
        return self.basis.baseline

    @property
    def is_file(self) -> bool:
        return self.target.presence is Presence.FILE

    @property
    def is_folder(self) -> bool:
        return self.target.presence is Presence.FOLDER

    @property
    def lacks_cited_lines(self) -> bool:
        """Whether the cited lines are past the end of the file, were removed, or are not in the renamed file."""
        return self.is_past_end or bool(self.change and self.change.removes_all)

    @property
    def is_missing(self) -> bool:
        return self.target.presence is Presence.MISSING


FileVerdict = Verdict[Reference, FileEvidence]


def present_lines(verdict: FileVerdict) -> LineRange | None:
    """Return where the cited lines are now."""
    return verdict.evidence.place if verdict.outcome is Outcome.MOVED else verdict.claim.asserts.lines


def has_drifted(verdict: FileVerdict) -> bool:
    """Whether the content differs from its baseline, or stands elsewhere."""
    return verdict.evidence.change is not None or verdict.outcome is Outcome.MOVED


def has_changed(verdict: FileVerdict) -> bool:
    """Whether a cited file has changed, moved or gone since its baseline."""
    _, outcome, evidence = verdict
    was_there = bool(evidence.baseline or evidence.renamed_to or evidence.target.existed)
    return has_drifted(verdict) or (outcome is Outcome.GONE and was_there)
