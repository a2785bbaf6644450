"""What a rule is given, and what it gives back."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from ..document.model import Baseline, Checkpoint, LineRange, Reference
from ..document.text import Edit, Span

Severity = Literal["error", "warning", "info"]


class FileFact(NamedTuple):
    """What the workspace knows about one reference."""

    state: Literal["file", "folder", "missing", "unchecked"] = "unchecked"
    """`unchecked` covers what is ignored, outside the workspace or ambiguous."""
    path: str | None = None
    anchored: bool = False
    """Whether a missing path's first folder exists."""
    existed: bool = False
    """Whether the header shows that a missing file was there at save."""
    line_count: int | None = None
    verdict: Literal["verified", "moved", "changed", "unknown"] = "unknown"
    evidence: str = ""
    """What the verdict was measured against, or why there is none."""
    baseline: Baseline | None = None
    weak: bool = False
    """Whether the baseline may be younger than the claim."""
    extent: str = ""
    """The size of a change, such as "+12 -3, 2 commits"."""
    place: LineRange | None = None
    """Where the cited lines are now, or where the first change is."""
    renamed_to: str | None = None
    similar: tuple[str, ...] = ()

    def present_lines(self, reference: Reference) -> LineRange | None:
        return self.place if self.verdict == "moved" else reference.lines

    def is_dead(self, reference: Reference) -> bool:
        sure = reference.certainty == "file" or (reference.certainty == "anchored" and self.anchored)
        return self.state == "missing" and (sure or self.existed)


@dataclass(frozen=True)
class Facts:
    now: datetime
    files: tuple[FileFact, ...] = ()
    """One for each of the checkpoint's references, or none to judge the text alone."""
    other_branch: str | None = None
    """The current branch, if the checkpoint's work is not on it."""
    stack_problem: str | None = None

    def of(self, checkpoint: Checkpoint) -> Iterable[tuple[Reference, FileFact]]:
        return zip(checkpoint.references, self.files, strict=False)


class Fix(NamedTuple):
    title: str
    edits: Callable[[], Sequence[Edit]] = tuple
    """Worked out only when the fix is wanted."""
    safe: bool = False
    rename_to: str | None = None


class Place(NamedTuple):
    path: str
    lines: LineRange
    note: str


class Finding(NamedTuple):
    span: Span
    message: str
    fixes: tuple[Fix, ...] = ()
    related: Place | None = None
    rule: str = ""
    severity: Severity = "warning"


Check = Callable[[Checkpoint, Facts], Iterable[Finding]]


class Rule(NamedTuple):
    name: str
    severity: Severity
    check: Check
    """Its docstring is the rule's page. The tests run the examples in it."""
    about_staleness: bool = False


def rule(name: str, severity: Severity, *, about_staleness: bool = False) -> Callable[[Check], Rule]:
    return lambda check: Rule(name, severity, check, about_staleness)
