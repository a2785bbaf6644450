"""Finding the names from the code that a note puts in backticks."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ...note.model import Checkpoint
from ...text.source import Span
from .model import Claim, Symbol
from .patterns import in_lines

MOST_SYMBOLS = 300

_CODE_SPAN = re.compile(r"(?<!`)`(?:\w+(?:\.|::|#))*([A-Za-z_]\w{3,79})(\([^`]{0,80}\))?`")
_UNLIKE_A_WORD = re.compile(r"[a-z0-9][A-Z]|[A-Za-z0-9]_[A-Za-z0-9]|^_|[A-Z]{2}[a-z]")


def symbol_claims(checkpoint: Checkpoint) -> Iterator[Claim[Symbol]]:
    """Yield each name that is not also a reference to a file."""
    files = {reference.span.start for reference in checkpoint.references}
    for line, text, (span, name) in in_lines(checkpoint, symbols_in, MOST_SYMBOLS):
        if line.start + span.start not in files:
            yield Claim(span.shifted(line.start), Symbol(name, text))


@lru_cache(maxsize=2048)
def symbols_in(line: str) -> tuple[tuple[Span, str], ...]:
    """Return each code span that is a name and no plain word, with the name's last part."""
    found = [match for match in _CODE_SPAN.finditer(line) if match[2] or _UNLIKE_A_WORD.search(match[1])]
    return tuple((Span(match.start() + 1, match.end() - 1), match[1]) for match in found if match[1].isascii())
