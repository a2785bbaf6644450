"""Telling the user what could not be kept, from code that goes on regardless and never prints.

A front end collects the notices of one command, and shows them with its result.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_collected: ContextVar[list[str] | None] = ContextVar("notices", default=None)


@contextmanager
def collecting_notices() -> Iterator[list[str]]:
    """Give a list that fills with each distinct notice, from `asyncio.to_thread` too."""
    notices = list[str]()
    token = _collected.set(notices)
    try:
        yield notices
    finally:
        _collected.reset(token)


def notify(text: str) -> None:
    """Add a line for the front end to show when its command ends."""
    notices = _collected.get()
    if notices is not None and text not in notices:
        notices.append(text)
