"""Findings as GitHub workflow commands."""

from ..analysis.findings import Severity
from ..rules.model import Checked

_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "notice"}


def annotations(checked: Checked, prefix: str) -> list[str]:
    """Return a workflow command for each finding. `prefix` is the workspace's path within the repository."""
    file, lines = _escape(prefix + checked.checkpoint.path, ":,"), []
    for finding in checked.marked:
        (line, column), (end_line, end_column) = map(checked.checkpoint.source.position, finding.span)
        where = f"file={file},line={line + 1},endLine={end_line + 1}"
        if line == end_line:
            where += f",col={column + 1},endColumn={end_column + 1}"
        lines.append(f"::{_LEVELS[finding.severity]} {where},title={finding.rule}::{_escape(finding.with_hint)}")
    return lines


def _escape(text: str, also: str = "") -> str:
    return "".join(f"%{ord(c):02X}" if c in "%\r\n" + also else c for c in text)
