"""Findings in a briefing: one warning for each cause, and a mark beside each line."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..analysis.findings import Finding, Severity
from ..analysis.rules.structure import missing_next_action
from ..claims.file.evidence import FileVerdict, WhyUnshared
from ..claims.model import Outcome
from ..note.language.phrases import mentions
from ..note.model import Checkpoint
from ..note.roles import STEP_ROLES, Role
from ..rules.engine import RULES
from ..rules.links import dead_link
from ..rules.model import Checked
from ..rules.staleness import moved_lines, stale_file, stale_lines
from ..rules.wording import why_unshared
from ..text.display import join_first, plural
from .budget import one_line_redacted

_MAX_CAUSES = 5
"""For each rule."""
_MARKED = (Outcome.CHANGED, Outcome.MOVED, Outcome.GONE)
_SUMMARIES = {
    stale_file.name: "{files} changed: {paths}. The lines that cite them may still be true.",
    stale_lines.name: "The cited lines of {files} changed: {paths}. What is said of them may still be true.",
    moved_lines.name: "The cited lines of {files} moved: {paths}.",
    dead_link.name: "{files} cannot be found: {paths}.",
}
_UNSHARED_MARKS = {
    WhyUnshared.NEVER_COMMITTED: "never committed",
    WhyUnshared.ON_OTHER_BRANCH: "on another branch",
    WhyUnshared.NOT_IN_CLONE: "in no commit here",
}


class Mark(NamedTuple):
    """A short verdict that stands beside a line of the note."""

    text: str
    explanation: str = ""
    is_warning: bool = False


def warnings(checked: Checked, findings: Sequence[Finding]) -> list[str]:
    """Return a line for each cause among the findings, rule by rule. Work that never arrived is a cause apart."""
    unshared = {claim.span: why_unshared(evidence) for claim, _, evidence in checked.files if evidence.unshared}
    by_rule: dict[tuple[str, str | None], list[Finding]] = {}
    for finding in findings:
        by_rule.setdefault((finding.rule, unshared.get(finding.span)), []).append(finding)
    return [line for each in by_rule.values() for line in _of_one_rule(checked, each)]


def urgent_findings(checked: Checked) -> list[Finding]:
    """Return the findings that a briefing warns of: errors first, then what has gone stale."""
    return sorted(_urgent(checked), key=lambda each: (each.severity is not Severity.ERROR, not each.about_staleness))


def without_style(checked: Checked) -> Checked:
    """Return the check without the findings that only the note's author can use."""
    return replace(checked, findings=tuple(each for each in checked.findings if not RULES[each.rule].is_about_style))


def warned_paths(checked: Checked) -> set[str]:
    """Return the changed, moved and missing files that the warnings are about."""
    spans = {finding.span for finding in checked.findings if finding.is_about_code and not finding.mark}
    reported = [each.evidence for each in checked.files if each.claim.span in spans and each.outcome in _MARKED]
    return {path for each in reported for path in (each.path, each.renamed_to) if path}


def _of_one_rule(checked: Checked, findings: list[Finding]) -> list[str]:
    """Return one rule's warnings. Each mark is a cause: the first is given in full, the others by their marks."""
    by_mark: dict[str, list[Finding]] = {}
    for finding in findings:
        by_mark.setdefault(finding.mark, []).append(finding)
    first, *others = by_mark.values()
    brief = [
        one_line_redacted(f"{cause[0].rule}, {_lines(checked, cause)}: {cause[0].mark}")
        for cause in others[:_MAX_CAUSES]
    ]
    if rest := [finding for cause in others[_MAX_CAUSES:] for finding in cause]:
        brief.append(f"{rest[0].rule}, {_lines(checked, rest)}: see `checkpoint check`")
    return [_warning(checked, first), *brief]


def marks(checked: Checked) -> dict[int, str]:
    """Return the text to append to each marked line of the note, by its number from 0."""
    return {
        line: f" [{one_line_redacted('; '.join(mark.text for mark in each))}]"
        for line, each in marks_by_line(checked).items()
    }


def marks_by_line(checked: Checked) -> dict[int, list[Mark]]:
    """Return each line's marks, by its number from 0. A path is named only where its line cites several."""
    source = checked.checkpoint.source
    reported = {finding.span: finding for finding in checked.findings if finding.is_about_code and not finding.mark}
    cited = Counter(source.position(verdict.claim.span.start)[0] for verdict in checked.files)
    found = [(finding.mark, finding) for finding in checked.findings if finding.mark]
    for verdict in checked.files:
        if verdict.claim.span in reported and verdict.outcome in _MARKED:
            is_one_of_several = cited[source.position(verdict.claim.span.start)[0]] > 1
            found.append((_mark(verdict, is_one_of_several), reported[verdict.claim.span]))
    by_line: dict[int, dict[str, Mark]] = {}
    for text, finding in found:
        mark = Mark(text, finding.message, finding.severity is not Severity.INFO)
        by_line.setdefault(source.position(finding.span.start)[0], {}).setdefault(text, mark)
    older = {line: [Mark("older entry")] for line in _superseded_headings(checked.checkpoint)}
    return older | {line: list(each.values()) for line, each in by_line.items()}


def _superseded_headings(checkpoint: Checkpoint) -> Iterator[int]:
    """Yield the lines that open an older entry's steps and blockers, which could be taken for the present ones."""
    if checkpoint.newest_entry is None:
        return
    old = checkpoint.source.lines_in(entry.span for entry in checkpoint.older_entries)
    for section in checkpoint.sections:
        line = checkpoint.source.position(section.span.start)[0]
        if line in old and (
            section.role in (*STEP_ROLES, Role.BLOCKERS, Role.NOW) or mentions(section.label, "trouble")
        ):
            yield line


def _urgent(checked: Checked) -> list[Finding]:
    """Select what to warn of. That there is no next action is said where it would stand."""
    findings = [each for each in without_style(checked).findings if each.rule != missing_next_action.name]
    if checked.checkpoint.found:
        return [each for each in findings if each.severity is Severity.ERROR or each.is_about_code]
    return [each for each in findings if each.severity is not Severity.INFO or each.is_about_code]


def _warning(checked: Checked, findings: list[Finding]) -> str:
    first = findings[0]
    spans = {finding.span for finding in findings}
    reported = [each for each in checked.files if each.claim.span in spans and each.outcome in _MARKED]
    paths = list(dict.fromkeys(each.evidence.path for each in reported))
    if len(paths) > 1 and first.is_about_code and reported[0].evidence.unshared:
        why = why_unshared(reported[0].evidence)
        return one_line_redacted(f"{first.rule}: Each of {plural(len(paths), 'file')} {why}: {join_first(paths)}.")
    if len(paths) > 1 and first.rule in _SUMMARIES:
        summary = _SUMMARIES[first.rule].format(files=plural(len(paths), "file"), paths=join_first(paths))
        return one_line_redacted(f"{first.rule}: {summary}")
    return one_line_redacted(f"{first.rule}, {_lines(checked, findings)}: {first.with_hint}")


def _lines(checked: Checked, findings: list[Finding]) -> str:
    source = checked.checkpoint.source
    lines = list(dict.fromkeys(str(source.line_number(finding.span.start)) for finding in findings))
    return f"{'lines' if len(lines) > 1 else 'line'} {join_first(lines)}"


def _mark(verdict: FileVerdict, with_path: bool) -> str:
    claim, outcome, evidence = verdict
    if evidence.renamed_to:
        state = f"renamed to {evidence.renamed_to}"
    elif evidence.unshared:
        state = ("" if evidence.is_missing else "changes ") + _UNSHARED_MARKS[evidence.unshared.why]
    elif outcome is Outcome.GONE:
        state = "missing"
    elif outcome is Outcome.MOVED and evidence.place:
        state = f"moved to {evidence.place.words}"
    else:
        state = "changed"
    return f"{claim.asserts.key} {state}" if with_path else state
