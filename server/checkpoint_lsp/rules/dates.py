"""The rule about a note's date, which needs the clock."""

from collections.abc import Iterator

from ..analysis.findings import Finding, Severity
from ..analysis.rule import rule
from .model import Checked


@rule("invalid-date", Severity.WARNING)
def invalid_date(checked: Checked) -> Iterator[Finding]:
    """The note's date does not exist, is ambiguous, or is in the future.

    The date decides which checkpoint is the latest and how old it is. Write the year first, and give the time zone.

    Bad:

        **Created:** 03/04/2026

    Good:

        **Created:** 2026-03-04 09:30 GMT+1
    """
    checkpoint = checked.checkpoint
    advice = "Write it like 2026-03-01 14:30 GMT+8."
    if problem := checkpoint.date_problem:
        yield Finding(problem.span, f"{problem.message}. {advice}")
    elif checkpoint.created_span and checkpoint.is_in_future(checked.now):
        yield Finding(
            checkpoint.created_span, f"This date lies in the future, so it is not used for ordering. {advice}"
        )
