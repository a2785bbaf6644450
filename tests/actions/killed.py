"""Run the command line, and die without any clean-up just before the Nth change to the disk."""

import os
import sys

from checkpoint_lsp.cli.main import main

left = int(sys.argv[1])


def count(event, arguments):
    global left
    writes = (
        event == "open"
        and isinstance(arguments[0], str | os.PathLike)
        and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        and arguments[0] != os.devnull
    )
    if writes or event in ("os.rename", "os.link", "os.remove"):
        left -= 1
        if left < 0:
            os._exit(99)


sys.dont_write_bytecode = True
sys.addaudithook(count)
sys.exit(main(sys.argv[2:]))
