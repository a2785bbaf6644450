"""Joining the findings about a note's text with those about its verdicts."""

from collections.abc import Mapping
from dataclasses import replace

from ..analysis.analyze import Analysis
from ..analysis.findings import Severity
from ..analysis.rule import rules_in, run_rules
from ..analysis.rules import content, hygiene, names, plans, readability, structure
from . import contradictions, dates, links, overlaps, parents, staleness
from .model import Checked

RULES = {
    each.name: each
    for each in rules_in(
        readability,
        dates,
        structure,
        parents,
        names,
        content,
        hygiene,
        plans,
        links,
        staleness,
        contradictions,
        overlaps,
    )
}
"""Every rule, in the order of the manual. Findings with the same span have this order too."""

_ORDER = {name: number for number, name in enumerate(RULES)}
_ABOUT_VERDICTS = rules_in(dates, parents, links, staleness, contradictions, overlaps)
_ABOUT_INSTRUCTIONS = [links.dead_link, contradictions.dead_command, contradictions.dead_symbol]


def with_findings(checked: Checked, analysis: Analysis, severity_overrides: Mapping[str, str]) -> Checked:
    """Add all findings, in source order. `severity_overrides` gives rules another severity, or "off"."""
    off = {name for name, severity in severity_overrides.items() if severity == "off"}
    possible = _ABOUT_INSTRUCTIONS if checked.checkpoint.is_instructions else _ABOUT_VERDICTS
    rules = [] if checked.checkpoint.unreadable else [each for each in possible if each.name not in off]
    found, failed = run_rules(rules, checked, checked.checkpoint)
    findings = [
        each._replace(severity=Severity(severity_overrides[each.rule])) if each.rule in severity_overrides else each
        for each in (*analysis.findings, *found)
        if each.rule not in off
    ]
    findings.sort(key=lambda finding: (finding.span, _ORDER[finding.rule]))
    failures = [failure.message for failure in (*analysis.failures, *failed) if failure.rule not in off]
    return replace(checked, findings=tuple(findings), failures=tuple(failures))
