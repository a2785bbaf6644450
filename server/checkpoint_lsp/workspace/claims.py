"""Recognising a claim in another version of its checkpoint, so that mending a typo does not renew it."""

import re
from collections.abc import Iterable

from ..document.model import Checkpoint, Reference
from ..document.patterns import lazy

_TICKED = lazy(r"\[[xX]\]|✅")


def is_same_claim(claim: str, other: str) -> bool:
    """Equal but for a few letters, line numbers and spacing. Ticking a box makes a new claim."""
    if claim == other:
        return True
    if bool(_TICKED.search(claim)) != bool(_TICKED.search(other)):
        return False
    from rapidfuzz.distance import OSA

    a, b = (re.sub(r"[\s\d]+", "", text) for text in (claim, other))
    allowed = max(4, len(a) // 8)
    return OSA.distance(a, b, score_cutoff=allowed) <= allowed


def find_claim(checkpoint: Checkpoint, reference: Reference, lines: Iterable[str]) -> int | None:
    """The number, from 0, of the line that makes this claim about the same file and range."""
    path = checkpoint.source[reference.path_span]
    numbers = (
        re.compile(rf"(?<!\d){re.escape(checkpoint.source[reference.lines_span])}(?!\d)")
        if reference.lines_span
        else None
    )
    before, after = reference.claim.find(path), len(reference.claim) - reference.claim.find(path)
    near = [(n, line.strip()) for n, line in enumerate(lines) if path in line and (not numbers or numbers.search(line))]
    if exact := [
        n for n, line in near if line == reference.claim or (len(reference.claim) > 160 and reference.claim in line)
    ]:
        return exact[0]
    for number, line in near:
        window = (
            line[max(0, line.find(path) - before) : line.find(path) + after] if len(reference.claim) > 160 else line
        )
        if is_same_claim(reference.claim, window):
            return number
    return None
