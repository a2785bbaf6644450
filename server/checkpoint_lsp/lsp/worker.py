"""Work in the background of the event loop."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

log = logging.getLogger("checkpoint")


class Worker:
    """Runs a job once after any number of wake-ups, never twice at a time. A failure is logged, and it goes on."""

    def __init__(self, name: str, job: Callable[[], Awaitable[None]]) -> None:
        self._name, self._job, self._due = name, job, asyncio.Event()
        self._task = asyncio.get_running_loop().create_task(self._run())

    def wake(self) -> None:
        self._due.set()

    def stop(self) -> None:
        self._task.cancel()

    async def _run(self) -> None:
        while await self._due.wait():
            self._due.clear()
            try:
                await self._job()
            except Exception:
                log.exception("%s failed", self._name)
