"""Running the rules."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from ..errors import describe
from ..text.redaction import sanitize
from ..text.source import Edit, Span
from . import content, hygiene, links, names, plans, staleness, structure, truth
from .model import Checked, Finding, Rule, Severity
from .silence import Silences

RULES: dict[str, Rule] = {
    found.name: found
    for module in (structure, names, content, hygiene, plans, links, staleness, truth)
    for found in vars(module).values()
    if isinstance(found, Rule)
}


def with_findings(checked: Checked, severity_overrides: Mapping[str, str]) -> Checked:
    """Add the findings, in source order. `severity_overrides` gives rules another severity, or "off"."""
    checkpoint, findings, failures = checked.checkpoint, list[Finding](), []
    silences = Silences(checkpoint.source)
    for rule in [structure.unreadable] if checkpoint.unreadable else RULES.values():
        grade = severity_overrides.get(rule.name, rule.severity)
        if grade == "off":
            continue
        try:
            found = [finding for finding in rule.check(checked) if not silences.cover(rule.name, finding.span)]
        except Exception as error:
            failures.append(f"The rule {rule.name} failed on {checkpoint.path}: {describe(error)}")
        else:
            findings += [_completed(finding, rule, Severity(grade)) for finding in found]
    findings.sort(key=lambda finding: finding.span)
    return replace(checked, findings=tuple(findings), failures=tuple(failures))


def safe_edits(findings: Iterable[Finding]) -> list[Edit]:
    """The edits of the safe fixes, leaving out any fix that collides with an earlier one."""
    taken: dict[Span, Edit] = {}
    for fix in (fix for finding in findings for fix in finding.fixes if fix.safe):
        edits = fix.edits()
        if all(taken.get(edit.span, edit) == edit for edit in edits):
            taken |= {edit.span: edit for edit in edits}
    return list(taken.values())


def _completed(finding: Finding, rule: Rule, severity: Severity) -> Finding:
    message = sanitize(finding.message)
    return finding._replace(
        rule=rule.name,
        severity=severity,
        about_staleness=rule.about_staleness,
        is_about_code=rule.is_about_code,
        message=message,
    )
