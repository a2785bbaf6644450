"""A regular expression for one kind of secret, with a cheap test that usually saves running it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..source import Span


class SecretPattern(NamedTuple):
    """How one kind of secret is found."""

    markers: tuple[str, ...]
    """A text must hold one of these before the expression is compiled or run."""
    expression: str
    """Its last group is the secret. With no group, the whole match is."""

    def find(self, text: str, marker_text: str) -> Iterator[tuple[Span, str]]:
        """Yield each secret's span and value. The markers are searched for in `marker_text`."""
        if any(map(marker_text.__contains__, self.markers)):
            for match in re.finditer(self.expression, text):
                group = match.lastindex or 0
                yield Span(*match.span(group)), match[group]
