"""Results as JSON data. The shapes are public: see schemas/output.schema.json."""

from datetime import datetime
from typing import Any

from ..document.dates import age
from ..document.model import Reference
from ..document.secrets import redact
from ..document.text import Source
from ..rules.links import is_past_end
from ..rules.model import FileFact, Finding
from ..rules.staleness import since
from .catalog import Catalog
from .check import Report, check
from .latest import choose_latest
from .restore import NOTHING, Restored

Json = dict[str, Any]


def listing(reports: list[Report]) -> Json:
    return {"version": 1, "checkpoints": [checkpoint(report) for report in reports]}


def numbered(catalog: Catalog, *, with_archive: bool = False) -> list[tuple[Report, Json]]:
    """What `list` shows."""
    choice, rows = choose_latest(catalog), []
    for number, found in enumerate([*catalog.checkpoints, *(catalog.archived if with_archive else ())], 1):
        report = check(catalog.workspace, found)
        row = checkpoint(report, catalog.when(found)) | {"latest": bool(choice and choice.checkpoint is found)}
        rows.append((report, row | ({"number": number} if number <= len(catalog.checkpoints) else {})))
    return rows


def restored(result: Restored | None) -> Json:
    if result is None:
        return {"version": 1, "checkpoint": None, "reason": NOTHING, "briefing": ""}
    return {
        "version": 1,
        "checkpoint": checkpoint(result.report, result.when),
        "reason": result.reason,
        "briefing": result.briefing,
    }


def checkpoint(report: Report, when: datetime | None = None) -> Json:
    found, (freshness, why) = report.checkpoint, report.freshness
    when = when or found.created
    return {
        "path": found.path,
        "name": found.name,
        "dialect": found.dialect,
        "status": report.status,
        "freshness": freshness,
        "freshness_reason": why,
        "task": _text(found.task),
        "created": found.created and found.created.isoformat(),
        "age": age(when, report.facts.now) if when else "undated",
        "branch": found.branch and _text(found.branch),
        "parent": found.parent,
        "autosave": found.is_autosave,
        "next_action": found.next_action and _text(found.next_action),
        "findings": [finding(found.source, each) for each in report.findings],
    }


def finding(source: Source, found: Finding) -> Json:
    (line, column), (end_line, end_column) = map(source.position, found.span)
    return {
        "rule": found.rule,
        "severity": found.severity,
        "message": found.message,
        "line": line + 1,
        "column": column + 1,
        "end_line": end_line + 1,
        "end_column": end_column + 1,
        "fixes": [{"title": fix.title, "safe": fix.safe} for fix in found.fixes],
    }


def cited_files(report: Report) -> list[Json]:
    """Each cited file and range once, with its state."""
    files: dict[object, Json] = {}
    for reference, fact in report.facts.of(report.checkpoint):
        if fact.state == "file" or fact.is_dead(reference):
            state, detail = reference_state(reference, fact)
            lines = fact.present_lines(reference)
            entry = {"path": fact.path, "line": lines and lines.first, "state": state, "detail": detail}
            files.setdefault((fact.path, reference.lines), entry | {"lines": lines and lines.words})
    return list(files.values())


def reference_state(reference: Reference, fact: FileFact) -> tuple[str, str]:
    """One word, and a sentence."""
    if fact.state == "missing":
        return ("renamed", f"It is now {fact.renamed_to}.") if fact.renamed_to else ("missing", "It does not exist.")
    if fact.state == "folder":
        return "folder", "It exists."
    if fact.verdict == "changed" or is_past_end(reference, fact):
        return (
            "changed",
            f"It changed {since(fact)}." if fact.verdict == "changed" else "It ends before the cited lines.",
        )
    if fact.verdict == "moved" and fact.place:
        return "moved", f"The cited text is unchanged, at {fact.place.words} now."
    if fact.verdict == "verified":
        return "unchanged", f"It has not changed {fact.evidence}."
    return "unverified", f"It exists, but {fact.evidence or 'it has not been compared yet'}."


def findings_text(report: Report) -> str:
    """The findings for an agent to act on, one a line."""
    source = report.checkpoint.source
    return "\n".join(
        f"- line {source.position(f.span.start)[0] + 1}, {f.severity} {f.rule}: {f.message}" for f in report.findings
    )


def _text(text: str) -> str:
    return redact(text).encode("utf-8", "replace").decode()
