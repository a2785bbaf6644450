"""Text for terminals and CI logs."""

import os
import sys
import time
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import Any, TypeVar

from ..actions.check import Report
from ..document.secrets import redact
from ..document.text import Source, one_line, plural, printable
from ..rules.model import Finding

T = TypeVar("T")

_COLOURS = {
    "error": "1;31",
    "warning": "1;33",
    "info": "1;36",
    "incomplete": "31",
    "stale": "33",
    "valid": "32",
    "bold": "1",
    "dim": "2",
    "+": "32",
    "-": "31",
    "@": "36",
    "#": "1",
}
_EXCERPT = 110
_NONE_FOUND = "No checkpoints found. `checkpoint save` makes one."


def findings(report: Report) -> str:
    """Each finding with its line, the span marked. Secrets are masked."""
    if not report.findings:
        return ""
    source = Source(redact(report.checkpoint.source.text, keep_length=True))
    return "".join(_finding(report.checkpoint.path, source, finding) for finding in report.findings)


def summary(reports: list[Report], fixed: int) -> str:
    if not reports:
        return _NONE_FOUND
    counts = Counter[str](finding.severity for report in reports for finding in report.findings)
    found = ", ".join(
        plural(counts[kind], noun)
        for kind, noun in (("error", "error"), ("warning", "warning"), ("info", "note"))
        if counts[kind]
    )
    fixable = sum(any(fix.safe for fix in finding.fixes) for report in reports for finding in report.findings)
    tail = f" Fixed {fixed}." if fixed else f" `checkpoint check --fix` mends {fixable}." if fixable else ""
    return f"Checked {plural(len(reports), 'checkpoint')}: {found or 'no findings'}.{tail}"


def annotations(report: Report, prefix: str) -> str:
    """GitHub workflow commands. Paths are relative to the repository."""

    def escape(text: str, also: str = "") -> str:
        return "".join(f"%{ord(c):02X}" if c in "%\r\n" + also else c for c in text)

    lines = []
    for finding in report.findings:
        (line, column), (end_line, end_column) = map(report.checkpoint.source.position, finding.span)
        where = f"line={line + 1},endLine={end_line + 1}" + (
            f",col={column + 1},endColumn={end_column + 1}" if line == end_line else ""
        )
        level, file = finding.severity.replace("info", "notice"), escape(prefix + report.checkpoint.path, ":,")
        lines.append(f"::{level} file={file},{where},title={finding.rule}::{escape(finding.message)}\n")
    return "".join(lines)


def table(rows: list[dict[str, Any]]) -> str:
    if not rows:
        return _NONE_FOUND
    parents = {row["name"]: row["parent"] for row in rows}
    cells = [["#", "NAME", "AGE", "STATUS", "TASK"]]
    for row in rows:
        chain = [row["name"]]
        while (parent := parents.get(chain[-1])) and parent not in chain:
            chain.append(parent)
        broken = " (broken stack)" * any(finding["rule"] == "broken-stack" for finding in row["findings"])
        number = f"{row.get('number', '-')}{'*' * row['latest']}"
        cells.append(
            [number, one_line(" ← ".join(chain), 70) + broken, row["age"], row["status"], one_line(row["task"], 60)]
        )
    widths = [max(_width(line[column]) for line in cells) for column in range(5)]
    padded = (
        [_paint(cell, cell if n == 3 else "") + " " * (widths[n] - _width(cell)) for n, cell in enumerate(line)]
        for line in cells
    )
    legend = "\n* the latest, which `checkpoint restore` takes" * any(row["latest"] for row in rows)
    return "\n".join("  ".join(line).rstrip() for line in padded) + legend


def diff(text: str) -> str:
    return "\n".join(_paint(line, line[:1]) for line in text.split("\n"))


def with_progress(items: list[T]) -> Iterator[T]:
    """On a terminal, count the items off once the work has taken half a second."""
    due, shown = time.monotonic() + 0.5, False
    for number, item in enumerate(items, 1):
        if time.monotonic() > due and sys.stderr.isatty():
            print(f"\rChecking {number}/{len(items)}", end="", file=sys.stderr, flush=True)
            due, shown = time.monotonic() + 0.1, True
        yield item
    if shown:
        print("\r" + " " * 30 + "\r", end="", file=sys.stderr, flush=True)


def _finding(path: str, source: Source, finding: Finding) -> str:
    (line, column), (end_line, end_column) = map(source.position, finding.span)
    text = source.lines[line]
    end = min(end_column if end_line == line else len(text), column + _EXCERPT)
    left = max(0, end - _EXCERPT)
    before, marked, after = (
        printable(part).replace("\t", " ")
        for part in (text[left:column], text[column:end], text[end : left + _EXCERPT])
    )
    before, after = "…" * bool(left) + before, after + "…" * (len(text) > left + _EXCERPT)
    gutter = " " * len(str(line + 1))
    where = _paint(f"{printable(path)}:{line + 1}:{column + 1}", "bold")
    lines = [f"{where}: {_paint(f'{finding.severity}[{finding.rule}]', finding.severity)} {finding.message}"]
    if text.strip():
        marks = " " * _width(before) + _paint("^" * max(1, _width(marked)), finding.severity)
        lines += [
            f" {_paint(f'{line + 1} |', 'dim')} {before}{marked}{after}",
            f" {_paint(f'{gutter} |', 'dim')} {marks}",
        ]
    lines += [
        f" {gutter} {_paint('=', 'dim')} {'safe fix' if fix.safe else 'fix'}: {printable(fix.title)}"
        for fix in finding.fixes
    ]
    return "\n".join(lines) + "\n\n"


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.category(c) in ("Mn", "Cf") else 2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in text
    )


def _paint(text: str, kind: str) -> str:
    understands = os.name != "nt" or "WT_SESSION" in os.environ or "TERM_PROGRAM" in os.environ
    is_terminal = sys.stdout.isatty() and understands and os.environ.get("TERM") != "dumb"
    wanted = not os.environ.get("NO_COLOR") and (is_terminal or os.environ.get("FORCE_COLOR"))
    return f"\x1b[{_COLOURS[kind]}m{text}\x1b[0m" if wanted and kind in _COLOURS else text
