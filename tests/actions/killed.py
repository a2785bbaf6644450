"""Running the command line in another process, until just before its Nth change to the disk.

Then it dies without any clean-up, or finds the disk full from there on.
"""

import errno
import multiprocessing
import os
import sys
import tempfile
from pathlib import Path

from checkpoint_lsp.cli.main import main

REACHED = 99

# Hundreds of these processes are started. Where the system can, each is forked from one that has run some commands.
_PROCESSES = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
if os.name != "nt":
    _PROCESSES.set_forkserver_preload([__name__, "tests.warm_up"])


def interrupted(project, fate, step, *arguments):
    """Says whether the command came as far as that step. The fate is `kill` or `fill`."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log")
        process = _PROCESSES.Process(target=_run, args=(project.root, dict(os.environ), log, fate, step, arguments))
        process.start()
        process.join()
        output = log.read_text("utf-8")
    assert process.exitcode in (0, REACHED) and "Traceback" not in output, output
    return process.exitcode == REACHED


def _run(folder, environment, log, fate, left, arguments):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.stdout = sys.stderr = log.open("w", buffering=1, encoding="utf-8")

    def count(event, details):
        nonlocal left
        if _changes_disk(event, details, fate):
            left -= 1
            if left < 0 and fate == "kill":
                os._exit(REACHED)
            if left < 0:
                raise OSError(errno.ENOSPC, "No space left on device")

    sys.addaudithook(count)
    code = main(list(arguments))
    sys.exit(REACHED if left < 0 else code)


def _changes_disk(event, details, fate):
    if not event.startswith(("open", "os.")) or "__pycache__" in str(details[:1]):
        return False
    writes = (
        event == "open"
        and isinstance(details[0], str | os.PathLike)
        and details[2] & (os.O_WRONLY | os.O_RDWR)
        and details[0] != os.devnull
    )
    return writes or (fate == "kill" and event in ("os.rename", "os.link", "os.remove"))
