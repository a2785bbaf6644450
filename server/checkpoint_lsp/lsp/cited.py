"""The files that a check depends on."""

from ..claims.model import Outcome
from ..rules.model import Checked


def cited_paths(checked: Checked) -> set[str]:
    """Those worth watching. A missing path that is not dead may be no file at all."""
    paths = set()
    for _, outcome, evidence in checked.files:
        if outcome is Outcome.GONE or not evidence.is_missing:
            paths |= {evidence.path, evidence.renamed_to or ""}
    return paths - {"", "."}


def dead_paths(checked: Checked) -> set[str]:
    return {evidence.path for _, outcome, evidence in checked.files if outcome is Outcome.GONE}
