"""Runs a command in a terminal of 120 by 40 at which nobody types, and answers a program's questions about it."""

import os
import pty
import sys
import termios

ANSWERS = {b"\x1b[6n": b"\x1b[1;1R", b"\x1b[c": b"\x1b[?62c"}

if __name__ == "__main__":
    child, terminal = pty.fork()
    if not child:
        termios.tcsetwinsize(0, (40, 120))
        os.execvp(sys.argv[1], sys.argv[1:])
    while True:
        try:
            shown = os.read(terminal, 65536)
        except OSError:
            sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        os.write(1, shown.decode("ascii", "ignore").encode())
        for question, answer in ANSWERS.items():
            os.write(terminal, answer * shown.count(question))
