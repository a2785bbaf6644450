"""What has changed in the cited files, as a unified diff."""

from difflib import unified_diff
from typing import NamedTuple

from ..claims.file.evidence import FileVerdict
from ..claims.model import Outcome
from ..document.model import LineRange
from ..document.redaction import shown
from ..document.text import Source
from ..rules.model import Checked
from ..rules.wording import freshness_of, since_and_how_much

_MOST_LINES = 20_000


class ChangedFile(NamedTuple):
    verdict: FileVerdict
    old: str | None
    """The whole file at the checkpoint, if it is still to be had and is text."""
    new: str
    """Both are redacted whole, since a hunk may hold too little of a secret to know it by."""

    @property
    def path(self) -> str:
        return self.verdict.evidence.renamed_to or self.verdict.evidence.path

    @property
    def summary(self) -> str:
        claim, outcome, evidence = self.verdict
        if evidence.renamed_to:
            return f"{evidence.path} was renamed to {evidence.renamed_to}"
        if outcome is Outcome.GONE:
            return f"{evidence.path} is gone"
        name = f"{evidence.path} {claim.asserts.lines.words}" if claim.asserts.lines else evidence.path
        if outcome is Outcome.MOVED and evidence.place:
            return f"{name} moved to {evidence.place.words}, unchanged"
        return f"{name} changed {since_and_how_much(evidence)}"


def diff_text(checked: Checked, files: list[ChangedFile]) -> str:
    """For a cited range, only the hunks that touch it."""
    if files:
        text = "\n\n".join("\n".join([f"# {file.summary}", *_diff(file)]) for file in files)
    else:
        freshness, why = freshness_of(checked)
        text = (
            f"No cited file is known to have changed since {checked.checkpoint.name}. Freshness: {freshness} ({why})."
        )
    return shown(text)


def _diff(file: ChangedFile) -> list[str]:
    if file.old is None:
        return ["(The earlier content is not available as text.)"]
    old, new = _lines(file.old), _lines(file.new)
    if old == new and file.verdict.outcome is Outcome.CHANGED:
        return ["(Only a secret or the last line end has changed.)"]
    if len(old) + len(new) > _MOST_LINES:
        return ["(The file is too long to compare here.)"]
    kept, keeping, cited = [], True, file.verdict.claim.asserts.lines
    for line in list(unified_diff(old, new, lineterm=""))[2:]:
        if line.startswith("@@") and cited:
            keeping = _touches(line, cited)
        if keeping:
            kept.append(line)
    return [f"--- a/{file.path}", f"+++ b/{file.path}", *kept] if kept else []


def _touches(hunk_header: str, cited: LineRange) -> bool:
    first, _, count = hunk_header.split()[1].removeprefix("-").partition(",")
    return int(first) <= cited.last and int(first) + int(count or 1) > cited.first


def _lines(text: str) -> list[str]:
    return Source(text.removesuffix("\n")).lines if text else []
