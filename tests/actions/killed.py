"""Run the command line until just before its Nth change to the disk: `killed.py kill|fill N ARGUMENTS`.

Then it dies without any clean-up, or finds the disk full from there on.
"""

import errno
import os
import sys

from checkpoint_lsp.cli.main import main

fate, left = sys.argv[1], int(sys.argv[2])
REACHED = 99


def count(event, arguments):
    global left
    if not event.startswith(("open", "os.")) or "__pycache__" in str(arguments[:1]):
        return
    writes = (
        event == "open"
        and isinstance(arguments[0], str | os.PathLike)
        and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        and arguments[0] != os.devnull
    )
    if writes or (fate == "kill" and event in ("os.rename", "os.link", "os.remove")):
        left -= 1
        if left < 0 and fate == "kill":
            os._exit(REACHED)
        if left < 0:
            raise OSError(errno.ENOSPC, "No space left on device")


sys.addaudithook(count)
code = main(sys.argv[3:])
sys.exit(REACHED if left < 0 else code)
