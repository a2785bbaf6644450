"""Finding secrets: by a well-known shape, by their label, by their place in a command, or by how random they look.

Only the first is sure enough to be a finding. The others are used only to redact.
"""

from collections.abc import Iterator
from functools import lru_cache

from ..source import Span
from .placeholders import has_placeholder_part
from .well_known import MARKERS, PATTERNS, PRIVATE_KEY


def find_secrets(text: str) -> Iterator[tuple[Span, str]]:
    """Yield the span of each secret with a well-known shape, and its kind in words."""
    marked_lines = "\n".join(filter(_has_marker, text.split("\n")))
    for kind, pattern in PATTERNS.items():
        for span, value in pattern.find(text, marked_lines):
            if kind == PRIVATE_KEY or not has_placeholder_part(value):
                yield span, kind


@lru_cache(maxsize=2048)
def _has_marker(line: str) -> bool:
    """Whether a line holds any pattern's marker. It is cached, so that a keystroke searches one line."""
    return any(map(line.__contains__, MARKERS))
