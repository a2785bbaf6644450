"""Running a program so that neither it nor what it starts outlives its time, or us.

Every hook loads this to end them, and few have started any. So `subprocess` is imported on first use.
"""

import os
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from subprocess import CompletedProcess

_running: set[int] = set()
_starting = threading.Lock()


def run(
    command: Sequence[str], folder: os.PathLike[str], environment: Mapping[str, str], stdin: bytes, seconds: float
) -> "CompletedProcess[bytes]":
    """Run a program and capture its output. Raises what `subprocess.run` does."""
    import subprocess

    pipe, hidden = subprocess.PIPE, getattr(subprocess, "CREATE_NO_WINDOW", 0)
    with _starting:
        child = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=pipe,
            start_new_session=True, creationflags=hidden,
        )  # fmt: skip
        _running.add(child.pid)
    with child:
        try:
            output, errors = child.communicate(stdin, seconds)
        except BaseException:
            _end(child.pid)
            child.kill()
            raise
        finally:
            _running.discard(child.pid)
    return subprocess.CompletedProcess(command, child.returncode, output, errors)


def end_all_and_exit(code: int) -> None:
    """End every running child, and exit at once.

    Other threads may stop anywhere: every write is atomic. The lock stays taken, so that they start no more.
    """
    _starting.acquire(timeout=0.2)
    for child in list(_running):
        _end(child)
    if sys.platform == "win32":  # where an exit unloads libraries, and can wait for ever on a stopped thread's lock
        import _winapi

        _winapi.TerminateProcess(_winapi.GetCurrentProcess(), code)
    os._exit(code)


def _end(child: int) -> None:
    """End a child with its own children: the `git` on PATH is often a wrapper, as in Git for Windows."""
    with suppress(OSError):
        if sys.platform == "win32":
            import subprocess

            taskkill = os.path.join(os.environ.get("SYSTEMROOT", r"C:\Windows"), "System32", "taskkill.exe")
            command = [taskkill, "/F", "/T", "/PID", str(child)]
            subprocess.run(command, capture_output=True, check=False, creationflags=subprocess.CREATE_NO_WINDOW)
        else:
            os.killpg(child, 9)
