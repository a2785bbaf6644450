"""Runs a hook on a clock that moves only while every thread waits, so that the machine's speed changes no answer.

The argument is the subcommand of git that hangs until its timeout, or empty for all. Any other is really run.
"""

import math
import subprocess
import sys
import threading
import time

from checkpoint_lsp.__main__ import main
from checkpoint_lsp.fs import subprocesses


class Clock:
    def __init__(self):
        self.now, self._waits, self._lock = 0.0, {}, threading.Lock()

    def wait(self, seconds, for_thread=None):
        """Return when the seconds have passed, or the thread has ended."""
        me = threading.current_thread()
        with self._lock:
            self._waits[me] = (self.now + seconds, for_thread)
        while True:
            with self._lock:
                alive = threading.enumerate()
                if self._is_over(me, alive):
                    del self._waits[me]
                    return
                if all(each in self._waits and not self._is_over(each, alive) for each in alive):
                    self.now = min(due for due, _ in self._waits.values())
            time.sleep(0.005)

    def _is_over(self, thread, alive):
        due, awaited = self._waits[thread]
        return self.now >= due or (awaited is not None and awaited not in alive)


def run_hook(hanging):
    clock, really_run, really_join = Clock(), subprocesses.run, threading.Thread.join

    def run(command, folder, environment, stdin, seconds):
        if seconds <= 0 or not hanging or hanging in command:
            clock.wait(seconds)
            raise subprocess.TimeoutExpired(command, seconds)
        return really_run(command, folder, environment, stdin, None)

    def join(thread, timeout=None):
        clock.wait(math.inf if timeout is None else timeout, thread)
        if thread not in threading.enumerate():
            really_join(thread)

    time.monotonic, subprocesses.run, threading.Thread.join = lambda: clock.now, run, join
    sys.argv[1:] = ["hook", "--host", "claude"]
    main()


if __name__ == "__main__":
    run_hook(sys.argv[1])
