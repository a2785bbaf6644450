"""What a rule is, and running a list of them."""

from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any, Generic, NamedTuple, TypeVar

from ..errors import describe
from ..note.model import Checkpoint
from ..text.redaction import sanitize
from .findings import Finding, Severity
from .silence import Silences

T = TypeVar("T")
"""What a rule is given: a `Checkpoint` if it needs only the text, or else a `Checked`."""


class Rule(NamedTuple, Generic[T]):
    """A named check, with its default severity."""

    name: str
    severity: Severity
    check: Callable[[T], Iterable[Finding]]
    """Its docstring is the rule's page. The tests run the examples in it."""
    about_staleness: bool = False
    is_about_code: bool = False
    is_about_style: bool = False
    """Whether only the note's author can use its findings. A briefing leaves those out."""


class RuleFailure(NamedTuple):
    """A rule that crashed."""

    rule: str
    message: str


def rule(
    name: str,
    severity: Severity,
    *,
    about_staleness: bool = False,
    is_about_code: bool = False,
    is_about_style: bool = False,
) -> Callable[[Callable[[T], Iterable[Finding]]], Rule[T]]:
    """Make a rule of a function that yields findings."""
    return lambda check: Rule(name, severity, check, about_staleness, about_staleness or is_about_code, is_about_style)


def rules_in(*modules: ModuleType) -> list[Rule[Any]]:
    """Return the rules that the modules define, in their order."""
    return [found for module in modules for found in vars(module).values() if isinstance(found, Rule)]


def run_rules(rules: Iterable[Rule[T]], given: T, checkpoint: Checkpoint) -> tuple[list[Finding], list[RuleFailure]]:
    """Run each rule, and leave out what the note's comments silence. A rule that crashes does not stop the others."""
    findings, failures, silences = list[Finding](), [], Silences(checkpoint.source)
    for each in rules:
        try:
            found = [finding for finding in each.check(given) if not silences.cover(each.name, finding.span)]
        except Exception as error:
            failures.append(
                RuleFailure(each.name, f"The rule {each.name} failed on {checkpoint.path}: {describe(error)}")
            )
        else:
            findings += [_with_rule(finding, each) for finding in found]
    return findings, failures


def _with_rule(finding: Finding, by: Rule[T]) -> Finding:
    """Return the finding with its rule's fields filled in, and its message made safe to show."""
    return finding._replace(
        rule=by.name,
        severity=by.severity,
        about_staleness=by.about_staleness,
        is_about_code=by.is_about_code,
        message=sanitize(finding.message),
        hint=finding.hint and sanitize(finding.hint),
    )
