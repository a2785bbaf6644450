"""A progress bar for long work, on a terminal."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")

_MANY = 20


def with_progress(items: Iterable[T], total: int) -> Iterable[T]:
    """Return the items, with a progress bar if there are many and standard error is a terminal."""
    if total < _MANY or not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, "Checking", total=total, console=Console(stderr=True), transient=True)
