"""What has changed in the cited files since a checkpoint."""

from difflib import unified_diff
from typing import NamedTuple

from ..document.model import LineRange, Reference
from ..document.secrets import redact
from ..document.text import Source, printable
from ..rules.model import FileFact
from ..workspace.evidence import Baselines
from ..workspace.snapshots import is_secret_like
from ..workspace.view import Workspace
from .check import Report

_MOST_LINES = 20_000


class Change(NamedTuple):
    path: str
    """The present path."""
    summary: str
    old: str | None
    """The whole file at the checkpoint, if it is still to be had and is text."""
    new: str
    lines: LineRange | None


def changes(workspace: Workspace, report: Report) -> list[Change]:
    baselines = Baselines(workspace, report.checkpoint, on_disk=False)
    found: dict[object, Change] = {}
    for reference, fact in report.facts.of(report.checkpoint):
        is_gone = fact.is_dead(reference) and (fact.baseline or fact.renamed_to or fact.existed)
        if (
            fact.path
            and (fact.verdict in ("changed", "moved") or is_gone)
            and (fact.path, reference.lines) not in found
        ):
            path = fact.renamed_to or fact.path
            old = None if is_secret_like(path) else _text(baselines.evidence(reference, fact).old())
            new = "" if old is None else _text(baselines.content(path) or b"") or ""
            found[fact.path, reference.lines] = Change(path, _summary(reference, fact), old, new, reference.lines)
    return list(found.values())


def diff_text(report: Report, found: list[Change]) -> str:
    """A unified diff. For a cited range, only the hunks that touch it."""
    if not found:
        freshness, why = report.freshness
        return f"No cited file is known to have changed since {report.checkpoint.name}. Freshness: {freshness} ({why})."
    blocks = ("\n".join([f"# {change.summary}", *_hunks(change)]) for change in found)
    return printable(redact("\n\n".join(blocks)))


def _summary(reference: Reference, fact: FileFact) -> str:
    name = f"{fact.path} {reference.lines.words}" if reference.lines else fact.path
    if fact.state == "missing":
        return f"{fact.path} was renamed to {fact.renamed_to}" if fact.renamed_to else f"{fact.path} is gone"
    if fact.verdict == "moved" and fact.place:
        return f"{name} moved to {fact.place.words}, unchanged"
    return f"{name} changed {fact.evidence}" + (f" ({fact.extent})" if fact.extent else "")


def _hunks(change: Change) -> list[str]:
    if change.old is None:
        return ["(The earlier content is not available as text.)"]
    old, new = (Source(text.removesuffix("\n")).lines if text else [] for text in (change.old, change.new))
    if len(old) + len(new) > _MOST_LINES:
        return ["(The file is too long to compare here.)"]
    kept, keeping = [], True
    for line in list(unified_diff(old, new, lineterm=""))[2:]:
        if line.startswith("@@") and change.lines:
            first, _, count = line.split()[1][1:].partition(",")
            keeping = int(first) <= change.lines.last and int(first) + int(count or 1) > change.lines.first
        kept += [line] if keeping else []
    return [f"--- a/{change.path}", f"+++ b/{change.path}", *kept] if kept else []


def _text(content: bytes | None) -> str | None:
    return None if content is None or b"\0" in content else content.decode("utf-8", "replace")
