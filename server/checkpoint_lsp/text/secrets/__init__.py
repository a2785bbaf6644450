"""Finding secrets: by a well-known shape, by their label, by their place in a command, or by how random they look.

Only the first is sure enough to be a finding. The others are used only to redact.
"""

from collections.abc import Iterator

from ..source import Span
from .placeholders import has_placeholder_part
from .well_known import PATTERNS, PRIVATE_KEY


def find_secrets(text: str) -> Iterator[tuple[Span, str]]:
    """Yield the span of each secret with a well-known shape, and its kind in words."""
    for kind, pattern in PATTERNS.items():
        for span, value in pattern.find(text, text):
            if kind == PRIVATE_KEY or not has_placeholder_part(value):
                yield span, kind
