"""Limiting a check to what a pull request is answerable for."""

from dataclasses import replace

from ...analysis.analyze import Analysis
from ...analysis.claims.model import Claims
from ...claims.proposed_change import ProposedChange
from ...rules.dates import invalid_date
from ...rules.engine import with_findings
from ...rules.model import Checked

_NO_TEXT = Analysis(Claims(), (), ())


def within_change(checked: Checked, change: ProposedChange) -> Checked | None:
    """Return all of a changed file's check, and of another's the findings that the change has caused, if any."""
    if checked.checkpoint.path in change.paths:
        return checked
    effect = with_findings(replace(checked, verdicts=change.effect_on(checked.verdicts)), _NO_TEXT, {})
    caused = {(each.rule, each.span) for each in effect.findings if each.rule != invalid_date.name}
    findings = tuple(each for each in checked.findings if (each.rule, each.span) in caused)
    return replace(checked, findings=findings) if findings else None
