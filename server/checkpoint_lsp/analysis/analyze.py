"""Analysing a note: everything about it that needs neither the repository nor the clock."""

from typing import NamedTuple

from ..note.model import Checkpoint
from .claims.extract import extract_claims
from .claims.model import Claims
from .findings import Finding
from .rule import RuleFailure, rules_in, run_rules
from .rules import content, hygiene, names, plans, readability, structure

_RULES = rules_in(readability, structure, names, content, hygiene, plans)


class Analysis(NamedTuple):
    """The result for one text. It is cached by the file's bytes."""

    claims: Claims
    findings: tuple[Finding, ...]
    """With their rules' default severities, so that a change of the config does not outdate them."""
    failures: tuple[RuleFailure, ...]


def analyze(checkpoint: Checkpoint) -> Analysis:
    """Extract a note's claims, and run the rules about its text."""
    rules = [readability.unreadable] if checkpoint.unreadable or checkpoint.is_instructions else _RULES
    findings, failures = run_rules(rules, checkpoint, checkpoint)
    return Analysis(extract_claims(checkpoint), tuple(findings), tuple(failures))
