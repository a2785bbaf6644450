"""Running the rules, and summing up their findings."""

from collections.abc import Mapping, Sequence
from typing import Literal, cast

from ..document.model import Checkpoint
from ..document.patterns import lazy
from ..document.secrets import redact
from ..document.text import Edit, Span, printable
from ..errors import describe
from . import content, hygiene, links, names, plans, staleness, structure
from .model import Facts, Finding, Rule, Severity

Status = Literal["valid", "stale", "incomplete", "done"]

RULES: dict[str, Rule] = {
    found.name: found
    for module in (structure, names, content, hygiene, plans, links, staleness)
    for found in vars(module).values()
    if isinstance(found, Rule)
}

_SILENCE = lazy(r"<!-- ?checkpoint-ignore(-file)?(?![\w-]):? ?((?:[a-z]+(?:-[a-z]+)*[, ]*){0,30})")


def run_rules(checkpoint: Checkpoint, facts: Facts, grades: Mapping[str, str]) -> tuple[list[Finding], list[str]]:
    """The findings in source order, and a line for each rule that failed."""
    findings: list[Finding] = []
    failures = []
    silenced = _silenced(checkpoint)
    for rule in [RULES["unreadable"]] if checkpoint.unreadable else RULES.values():
        grade = grades.get(rule.name, rule.severity)
        if grade == "off":
            continue
        try:
            findings += [
                finding._replace(
                    rule=rule.name, severity=cast(Severity, grade), message=printable(redact(finding.message))
                )
                for finding in rule.check(checkpoint, facts)
                if not (silenced and _is_silenced(checkpoint, silenced, rule.name, finding.span))
            ]
        except Exception as error:
            failures.append(f"The rule {rule.name} failed on {checkpoint.path}: {describe(error)}")
    return sorted(findings, key=lambda finding: finding.span), failures


def status_of(checkpoint: Checkpoint, findings: Sequence[Finding]) -> Status:
    if checkpoint.is_done:
        return "done"
    if any(finding.severity == "error" for finding in findings):
        return "incomplete"
    return "stale" if any(f.severity == "warning" and RULES[f.rule].about_staleness for f in findings) else "valid"


def freshness_of(checkpoint: Checkpoint, facts: Facts) -> tuple[str, str]:
    """`changed`, `verified` or `unknown`, and why. Silencing a rule does not make a file fresh."""
    pairs = list(facts.of(checkpoint))
    if any(fact.verdict == "changed" or fact.is_dead(ref) or links.is_past_end(ref, fact) for ref, fact in pairs):
        return "changed", "some cited files have changed or gone"
    files = [fact for _, fact in pairs if fact.state == "file"]
    if weak := next((fact for fact in files if fact.verdict == "unknown"), None):
        return "unknown", f"{weak.path}: {weak.evidence or 'nothing to compare it with'}"
    return ("verified", "every cited file matches its baseline") if files else ("unknown", "it cites no file to check")


def safe_edits(findings: Sequence[Finding]) -> list[Edit]:
    """The edits of the safe fixes, leaving out any fix that collides with an earlier one."""
    taken: dict[Span, Edit] = {}
    for fix in (fix for finding in findings for fix in finding.fixes if fix.safe):
        edits = fix.edits()
        if all(taken.get(edit.span, edit) == edit for edit in edits):
            taken |= {edit.span: edit for edit in edits}
    return list(taken.values())


def _silenced(checkpoint: Checkpoint) -> set[tuple[int | None, str]]:
    """Pairs of line (None for the whole file) and rule ("" for all)."""
    source, pairs = checkpoint.source, set[tuple[int | None, str]]()
    for match in _SILENCE.finditer(source.text) if "checkpoint-ignore" in source.text else ():
        line, column = source.position(match.start())
        if not source.lines[line][:column].strip(" \t#"):  # on a line of its own, it covers the next one with text
            line = next((n for n in range(line + 1, len(source.lines)) if source.lines[n].strip()), line)
        pairs |= {(None if match[1] else line, name) for name in match[2].replace(",", " ").split() or [""]}
    return pairs


def _is_silenced(checkpoint: Checkpoint, silenced: set[tuple[int | None, str]], name: str, span: Span) -> bool:
    line = checkpoint.source.position(span.start)[0]
    return not silenced.isdisjoint([(line, name), (line, ""), (None, name), (None, "")])
