"""What a rule is given, and what it gives back."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto
from functools import cached_property
from typing import NamedTuple

from ..claims.file.evidence import FileVerdict
from ..claims.file.judge import FILE
from ..claims.kinds import Verdicts
from ..note.commit import Commit
from ..note.model import Checkpoint, LineRange
from ..text.source import Edit, Span


class Severity(StrEnum):
    ERROR = auto()
    WARNING = auto()
    INFO = auto()


class Status(StrEnum):
    VALID = auto()
    STALE = auto()
    UNCHECKED = auto()
    INCOMPLETE = auto()
    DONE = auto()


class Fix(NamedTuple):
    title: str
    edits: Callable[[], Sequence[Edit]] = tuple
    """Worked out only when the fix is wanted."""
    safe: bool = False
    rename_to: str | None = None


class RelatedLocation(NamedTuple):
    path: str
    lines: LineRange
    label: str


class Finding(NamedTuple):
    """A rule gives the first six fields, and the engine adds the rest."""

    span: Span
    message: str
    fixes: tuple[Fix, ...] = ()
    related: RelatedLocation | None = None
    mark: str = ""
    """What a briefing puts beside the line. A cited file's mark comes from its verdict."""
    commit: Commit | None = None
    """The one that is its evidence."""
    rule: str = ""
    severity: Severity = Severity.WARNING
    about_staleness: bool = False
    is_about_code: bool = False
    """Whether it holds a claim against the code, and not the words against our rules."""

    @property
    def has_safe_fix(self) -> bool:
        return any(fix.safe for fix in self.fixes)


@dataclass(frozen=True)
class Checked:
    """A checkpoint, its verdicts and its findings. Rules get it before there are any findings."""

    checkpoint: Checkpoint
    now: datetime
    verdicts: Verdicts = ()
    """Empty where the words alone were checked."""
    findings: tuple[Finding, ...] = ()
    failures: tuple[str, ...] = ()
    """A line for each rule that crashed. The others have run."""
    gap: str | None = None
    """Why some of its claims were not judged, if any were not."""

    @cached_property
    def files(self) -> list[FileVerdict]:
        return FILE.among(self.verdicts)

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity is Severity.ERROR]

    @property
    def marked(self) -> list[Finding]:
        """What is shown unasked. A found note is the user's own document, so its style is left alone."""
        return [finding for finding in self.findings if finding.is_about_code or not self.checkpoint.found]

    @property
    def status(self) -> Status:
        if self.checkpoint.is_done:
            return Status.DONE
        if self.errors:
            return Status.INCOMPLETE
        is_stale = any(finding.about_staleness and finding.severity is Severity.WARNING for finding in self.findings)
        if is_stale:
            return Status.STALE
        return Status.UNCHECKED if self.why_unchecked else Status.VALID

    @property
    def why_unchecked(self) -> str | None:
        return self.gap or ("a rule failed" if self.failures else None)


Check = Callable[[Checked], Iterable[Finding]]


class Rule(NamedTuple):
    name: str
    severity: Severity
    check: Check
    """Its docstring is the rule's page. The tests run the examples in it."""
    about_staleness: bool = False
    is_about_code: bool = False


def rule(
    name: str, severity: Severity, *, about_staleness: bool = False, is_about_code: bool = False
) -> Callable[[Check], Rule]:
    return lambda check: Rule(name, severity, check, about_staleness, about_staleness or is_about_code)


def fix_with(title: str, edit: Edit) -> Fix:
    return Fix(title, lambda: [edit])
