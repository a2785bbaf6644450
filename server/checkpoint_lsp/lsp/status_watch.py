"""Telling the client when the result of its last `status` command is out of date.

An edit in another work tree or the end of an agent's process leaves no event to wait for. So the result is worked out
again, at first often and then ever more seldom, and at once when a watched file changes.
"""

import asyncio
import time
from collections.abc import Callable

from ..output import Json
from .worker import Worker

_FIRST_PAUSE, _LONGEST_PAUSE = 1.0, 15.0
_PAUSE_PER_SECOND_OF_WORK = 20


class StatusWatch:
    """Compares the status with the one that the client has, until they differ. The client then asks again."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._read: Callable[[], Json] = dict
        self._given: Json | None = None
        self._pause = _FIRST_PAUSE
        self._timer: asyncio.TimerHandle | None = None
        self._worker = Worker("Reading the status", self._compare)

    async def current(self, read: Callable[[], Json]) -> Json:
        """Return the status, and from now on watch for a change to it."""
        self._read, self._given, self._pause = read, None, _FIRST_PAUSE
        status, seconds = await self._timed_read()
        self._given = status
        self._schedule(seconds)
        return status

    def wake(self) -> None:
        if self._given is not None:
            self._pause = _FIRST_PAUSE
            self._worker.wake()

    def stop(self) -> None:
        self._given = None
        self._worker.stop()

    async def _compare(self) -> None:
        given = self._given
        if given is None:
            return
        status, seconds = await self._timed_read()
        if self._given is not given:
            return
        if status != given:
            self._given = None
            self._on_change()
            return
        self._pause = min(self._pause * 1.5, _LONGEST_PAUSE)
        self._schedule(seconds)
        await asyncio.sleep(seconds)  # so that a stream of file changes does not keep a processor busy

    async def _timed_read(self) -> tuple[Json, float]:
        start = time.monotonic()
        return await asyncio.to_thread(self._read), time.monotonic() - start

    def _schedule(self, seconds_of_work: float) -> None:
        if self._timer:
            self._timer.cancel()
        pause = max(self._pause, seconds_of_work * _PAUSE_PER_SECOND_OF_WORK)
        self._timer = asyncio.get_running_loop().call_later(pause, self._worker.wake)
