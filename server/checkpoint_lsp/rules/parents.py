"""The rule about a checkpoint's chain of parents."""

from collections.abc import Iterator

from ..analysis.findings import Finding, Severity
from ..analysis.rule import rule
from ..text.redaction import truncate
from .model import Checked


@rule("broken-stack", Severity.WARNING)
def broken_stack(checked: Checked) -> Iterator[Finding]:
    """The checkpoint's parent is missing, or its parents form a cycle.

    The briefing cannot include the decisions of a parent that it cannot find. Correct `parent` in the header, or bring
    the parent back with `checkpoint undelete`.
    """
    advice = "Correct `parent` in the header."
    for claim, _, chain in checked.verdicts.parent:
        if chain.missing:
            yield Finding(claim.span, f'The parent "{truncate(chain.missing, 80)}" does not exist. {advice}')
        elif chain.repeated:
            names = [checked.checkpoint.name, *(parent.name for parent in chain.parents), chain.repeated]
            yield Finding(claim.span, truncate(f"The parents form a cycle: {' → '.join(names)}") + f". {advice}")
