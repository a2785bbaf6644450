"""The patterns in schemas/claims.json, and the lines in which claims are searched for."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

from ...note.model import Checkpoint
from ...text import resources
from ...text.source import Span

T = TypeVar("T")

_LONGEST_LINE = 1000

pattern = partial(resources.pattern, "claims", "patterns")
"""Returns the compiled pattern of that name."""


def in_lines(checkpoint: Checkpoint, find: Callable[[str], Iterable[T]], most: int) -> list[tuple[Span, str, T]]:
    """Return about `most` results of `find`, each with its line's span and text.

    Our header and a log's older entries are skipped. This runs at every keystroke, so `find` should cache its results.
    """
    source, found = checkpoint.source, list[tuple[Span, str, T]]()
    past = [entry.span for entry in checkpoint.older_entries] + [checkpoint.header_span or Span(0, 0)]
    passed_over = source.lines_in(span for span in past if span.end > span.start)
    for number, line in enumerate(source.lines):
        if line and number not in passed_over:
            text = line[:_LONGEST_LINE]
            for each in find(text):
                found.append((source.line_span(number), text, each))
            if len(found) >= most:
                break
    return found
