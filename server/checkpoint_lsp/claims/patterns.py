"""The patterns in schemas/claims.json, and the lines in which claims are looked for."""

import re
from collections.abc import Iterator
from functools import cache

from ..document import data
from ..document.model import Checkpoint
from ..document.text import Span

_LONGEST_LINE = 1000


@cache
def pattern(name: str) -> re.Pattern[str]:
    """A pattern is a list of alternatives, as one for each language."""
    return re.compile("|".join(data.load("claims")["patterns"][name]), re.IGNORECASE)


def lines_with(checkpoint: Checkpoint, markers: re.Pattern[str]) -> Iterator[tuple[Span, str]]:
    """Those that tell of the present: our header and a log's older entries do not."""
    source = checkpoint.source
    numbers = dict.fromkeys(source.position(match.start())[0] for match in markers.finditer(source.text))
    past = [entry.span for entry in checkpoint.older_entries] + [checkpoint.header_span or Span(0, 0)]
    passed_over = source.lines_in(span for span in past if span.end > span.start) if numbers else set()
    for number in numbers:
        if number not in passed_over:
            yield source.line_span(number), source.lines[number][:_LONGEST_LINE]
