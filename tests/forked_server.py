"""Starting the language server as a fork of a process that has loaded it, which saves a second for each test.

The editor starts `forked_client.py`, which hands its streams, folder and environment to the fork.
"""

import atexit
import functools
import gc
import importlib
import json
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
import traceback

from checkpoint_lsp.__main__ import main
from tests.project import COMMAND, TOP

ARGUMENTS = ("lsp", "--stdio")


def server_command():
    """Other systems get the installed command, since they cannot fork, or not safely."""
    if sys.platform != "linux":
        return (COMMAND, *ARGUMENTS)
    return (sys.executable, "-I", "-S", str(TOP / "tests/forked_client.py"), _address())


@functools.cache
def _address():
    folder = tempfile.TemporaryDirectory()
    address = os.path.join(folder.name, "socket")
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address)
        listener.listen()
        command = [sys.executable, "-m", "tests.forked_server", str(listener.fileno())]
        parent = subprocess.Popen(command, cwd=TOP, stdin=subprocess.PIPE, pass_fds=[listener.fileno()])
    atexit.register(lambda: (parent.communicate(), folder.cleanup()))
    return address


def _fork_for_each_client(listener):
    """Ends when the test process closes our input."""
    for name in ("tests.warm_up", "checkpoint_lsp.lsp.server"):
        importlib.import_module(name)
    importlib.import_module("lsprotocol.converters").get_converter()
    gc.freeze()
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as client:
            if not os.fork():
                _report_exit(client)
            os.wait()


def _report_exit(client):
    """Detach, run the server in a further fork, and send its exit code. The server dies with its client."""
    if os.fork():
        os._exit(0)
    if not (server := os.fork()):
        try:
            _serve(client)
        finally:
            traceback.print_exc()
            os._exit(1)
    threading.Thread(target=_kill_at_hang_up, args=(client, server), daemon=True).start()
    try:
        ended = os.waitid(os.P_PID, server, os.WEXITED | os.WNOWAIT)  # its id stays taken, so the kill hits no other
        client.send(bytes([ended.si_status if ended.si_code == os.CLD_EXITED else 128 + ended.si_status]))
    finally:
        os._exit(0)


def _kill_at_hang_up(client, server):
    poll = select.poll()
    poll.register(client, select.POLLHUP)
    poll.poll()
    os.kill(server, signal.SIGKILL)


def _serve(client):
    for number, stream in enumerate(socket.recv_fds(client, 1, 3)[1]):
        os.dup2(stream, number)
        os.close(stream)
    sys.stdin, sys.stdout, sys.stderr = (
        os.fdopen(number, mode, encoding="utf-8", closefd=False) for number, mode in enumerate("rww")
    )
    folder, environment = json.loads(client.makefile("rb").readline())
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    sys.argv = [COMMAND, *ARGUMENTS]
    main()


if __name__ == "__main__":
    _fork_for_each_client(socket.socket(fileno=int(sys.argv[1])))
