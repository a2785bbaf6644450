"""Findings for an agent to act on."""

from ..rules.model import Checked


def finding_lines(checked: Checked) -> list[str]:
    """Return a list item for each finding, with its line, severity and rule."""
    source = checked.checkpoint.source
    return [
        f"- line {source.line_number(finding.span.start)}, {finding.severity} {finding.rule}: {finding.with_hint}"
        for finding in checked.findings
    ]
