"""Running a slow query of git in a thread, while the process goes on importing or reading."""

import math
import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class BackgroundQuery(Generic[T]):
    """A query that runs once, from when it is started or first waited for."""

    def __init__(self, query: Callable[[], T]) -> None:
        self.result: T | None = None
        self._thread = threading.Thread(target=self._run, args=(query,), daemon=True)
        self._lock = threading.Lock()

    def start(self) -> None:
        with self._lock:
            if self._thread.ident is None:
                self._thread.start()

    def wait(self, deadline: float) -> bool:
        """Wait for the result until a monotonic time, and say whether the query has ended."""
        self.start()
        self._thread.join(None if deadline == math.inf else max(deadline - time.monotonic(), 0))
        return not self._thread.is_alive()

    def _run(self, query: Callable[[], T]) -> None:
        self.result = query()
