"""The rule about changes in the repository's other work trees."""

from collections.abc import Iterator

from ..analysis.findings import Finding, Severity
from ..analysis.rule import rule
from ..claims.model import Outcome
from ..text.display import join_first
from .model import Checked


@rule("overlap", Severity.WARNING, is_about_code=True)
def overlap(checked: Checked) -> Iterator[Finding]:
    """Another work tree has changed a cited file, or has removed a name that an open step uses.

    This work tree does not have that change, which may be uncommitted. Look at it before you build on the file, since
    the two will have to be merged. The note keeps its status, but is not called verified. See [Lines of
    work](lines-of-work.md#overlaps).
    """
    for claim, outcome, (first, *others) in checked.verdicts.elsewhere:
        where = f"the work tree {first.label} ({first.root})"
        where += f", and in {join_first([each.label for each in others], 3)}" if others else ""
        if outcome is Outcome.GONE:
            message, mark = f"{claim.asserts} is no longer in {first.path} in {where}.", f"{claim.asserts} is gone"
        else:
            also = "here and also " if first.is_changed_here else ""
            message, mark = f"{first.path} has been changed {also}in {where}.", f"{first.path} is changed"
        yield Finding(claim.span, message, mark=f"{mark} in work tree {first.label}")
