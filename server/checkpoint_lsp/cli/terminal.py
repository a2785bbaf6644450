"""Findings and diffs, in colour where the terminal takes it."""

import sys
from collections import Counter

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from ..analysis.findings import Finding, Severity
from ..note.model import Checkpoint
from ..rules.model import Checked
from ..text.display import plural, printable
from ..text.redaction import redact, sanitize
from ..text.source import Source, Span
from ..workspace.workspace import Workspace

_SEVERITY_STYLES = {Severity.ERROR: "bold red", Severity.WARNING: "bold yellow", Severity.INFO: "bold cyan"}
_SEVERITY_NOUNS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan", "#": "bold"}
_EXCERPT = 110
_UNLIMITED = 10_000
NONE_FOUND = "No checkpoints found. `checkpoint save` makes one."


def print_findings(workspace: Workspace, checked: Checked) -> None:
    """Print each finding with its line, and mark the span. Secrets are masked."""
    if checked.findings:
        console, source = new_console(), Source(workspace.derived(checked.checkpoint, _masked_text))
        for finding in checked.findings:
            console.print(_finding(checked.checkpoint.path, source, finding), soft_wrap=True)


def summary(checks: list[Checked], fixed: int) -> str:
    """Return the last line of `check`: the counts of findings, and of fixes made or available."""
    if not checks:
        return NONE_FOUND
    findings = [finding for checked in checks for finding in checked.findings]
    counts = Counter(finding.severity for finding in findings)
    found = ", ".join(plural(counts[severity], noun) for severity, noun in _SEVERITY_NOUNS.items() if counts[severity])
    instructions = sum(checked.checkpoint.is_instructions for checked in checks)
    kinds = {"checkpoint": len(checks) - instructions, "instruction file": instructions}
    files = " and ".join(plural(count, noun) for noun, count in kinds.items() if count)
    text = f"Checked {files}: {found or 'no findings'}."
    if found_notes := sum(checked.checkpoint.found is not None for checked in checks):
        text += f" The exit code leaves out {plural(found_notes, 'found note')}."
    if fixed:
        return f"{text} Fixed {fixed}."
    fixable = sum(each.has_safe_fix for checked in checks if not checked.checkpoint.found for each in checked.findings)
    return f"{text} `checkpoint check --fix` can fix {fixable}." if fixable else text


def print_diff(text: str) -> None:
    """Print a diff in colour on a terminal. Elsewhere rich is left out, since it would turn tabs into spaces."""
    console = new_console()
    if not console.is_terminal:
        print(printable(text))
        return
    lines = [Text(line, _DIFF_STYLES.get(line[:1], "")) for line in printable(text).split("\n")]
    console.print(Text("\n").join(lines), soft_wrap=True)


def new_console() -> Console:
    """Return a console that reads no markup, and that does not wrap what goes into a pipe."""
    return Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else _UNLIMITED)


def _masked_text(checkpoint: Checkpoint) -> str:
    return redact(checkpoint.source.text, keep_length=True)


def _finding(path: str, source: Source, finding: Finding) -> Text:
    line, column = source.position(finding.span.start)
    style, gutter = _SEVERITY_STYLES[finding.severity], " " * len(str(line + 1))
    text = Text.assemble(
        (f"{sanitize(path)}:{line + 1}:{column + 1}", "bold"),
        ": ",
        (f"{finding.severity}[{finding.rule}]", style),
        f" {finding.with_hint}\n",
    )
    if source.lines[line].strip():
        before, marked, after = _excerpt(source, finding.span)
        text.append(f" {line + 1} |", "dim").append(f" {before}{marked}{after}\n")
        text.append(f" {gutter} |", "dim").append(" " * (1 + cell_len(before)))
        text.append("^" * max(1, cell_len(marked)), style).append("\n")
    for fix in finding.fixes:
        text.append(f" {gutter} =", "dim").append(f" {'safe fix' if fix.safe else 'fix'}: {sanitize(fix.title)}\n")
    return text


def _excerpt(source: Source, span: Span) -> tuple[str, str, str]:
    """Return the text before, in and after the span on its first line, cut to a width."""
    (line, start), (end_line, end) = map(source.position, span)
    text = printable(source.lines[line]).replace("\t", " ")
    end = min(end if end_line == line else len(text), start + _EXCERPT)
    left = max(0, end - _EXCERPT)
    right = left + _EXCERPT
    before = f"…{text[left:start]}" if left else text[:start]
    after = f"{text[end:right]}…" if right < len(text) else text[end:]
    return before, text[start:end], after
