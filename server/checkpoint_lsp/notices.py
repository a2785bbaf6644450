"""Messages for the user, from code that never prints.

An action returns its result as a `Message`. Code that could not keep something and goes on regardless calls `notify`.
A front end collects those notices of one command, and shows them with its result.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class Message(NamedTuple):
    """Words for the user, with any advice that only fits the command line kept apart from them.

    An editor shows `text`. The command line, MCP and the Python API show `str(message)`, which adds the hint.
    """

    text: str
    """Whole sentences that are right in every front end, so they hold none of our commands, flags or rule names."""
    hint: str = ""
    """Sentences that name a command or a flag."""

    def __str__(self) -> str:
        return f"{self.text} {self.hint}" if self.hint else self.text


class _Collector(NamedTuple):
    notices: list[str]
    with_hints: bool


_collector: ContextVar[_Collector | None] = ContextVar("notices", default=None)


@contextmanager
def collecting_notices(*, with_hints: bool = True) -> Iterator[list[str]]:
    """Give a list that fills with each distinct notice, from `asyncio.to_thread` too. An editor wants no hints."""
    notices = list[str]()
    token = _collector.set(_Collector(notices, with_hints))
    try:
        yield notices
    finally:
        _collector.reset(token)


def notify(text: str, hint: str = "") -> None:
    """Add a line for the front end to show when its command ends. The arguments are those of a `Message`."""
    if collector := _collector.get():
        line = str(Message(text, hint)) if collector.with_hints else text
        if line not in collector.notices:
            collector.notices.append(line)
