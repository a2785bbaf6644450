"""The result of checking one checkpoint."""

from dataclasses import dataclass
from datetime import datetime

from ..analysis.findings import Finding, Severity
from ..claims.evidence import NO_VERDICTS, DoneSign, StepEvidence, Verdicts
from ..claims.file.evidence import FileVerdict
from ..note.model import Checkpoint


@dataclass(frozen=True)
class Checked:
    """A checkpoint, its verdicts and its findings. The rules about verdicts get it before there are any findings."""

    checkpoint: Checkpoint
    now: datetime
    verdicts: Verdicts = NO_VERDICTS
    """Empty where the text alone were checked."""
    findings: tuple[Finding, ...] = ()
    failures: tuple[str, ...] = ()
    """A line for each rule that crashed. The others have run."""
    gap: str | None = None
    """Why some of its claims were not judged, if any were not."""

    @property
    def files(self) -> tuple[FileVerdict, ...]:
        return self.verdicts.files

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity is Severity.ERROR]

    @property
    def marked(self) -> list[Finding]:
        """The findings that are shown unasked. A found note is the user's own document, so its style is left alone."""
        return [finding for finding in self.findings if finding.is_about_code or not self.checkpoint.found]

    @property
    def changes_to_next_action(self) -> list[StepEvidence]:
        """The later commits that changed a file which the next action cites, where nothing says more than that."""
        first = {step.span for step in self.checkpoint.first_step}
        found = [each.evidence for each in self.verdicts.steps if each.claim.span in first]
        return [each for each in found if each and each.sign is DoneSign.CHANGED_FILE]

    @property
    def why_unchecked(self) -> str | None:
        """Why the check is not complete, or None if it is."""
        return self.gap or ("a rule failed" if self.failures else None)
