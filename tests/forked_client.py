"""Stands for a server that `forked_server.py` starts: gives it this process's streams, and exits as it does."""

import json
import os
import socket
import sys

if __name__ == "__main__":
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(sys.argv[1])
        socket.send_fds(server, [b"\0"], [0, 1, 2])
        server.sendall(json.dumps([os.getcwd(), dict(os.environ)]).encode() + b"\n")
        sys.exit(ord(server.recv(1)))
