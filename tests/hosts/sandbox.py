"""The first process of a run's namespaces. When it ends, the kernel kills the host and all that the host started."""

import pickle
import socket
import subprocess
import sys
import threading
from pathlib import Path

from tests.hosts.scripted_model import ScriptedModel

DEADLINE = 90


def main(job: Path) -> None:
    command, folder, script, summary_request = pickle.loads(job.read_bytes())
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("A host is run only where loopback is the sole network.")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    model = ScriptedModel(script, summary_request)
    threading.Thread(target=model.serve_forever, daemon=True).start()
    host = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL)
    threading.Thread(target=lambda: (host.wait(), model.over.set()), daemon=True).start()
    if not model.over.wait(DEADLINE):
        sys.exit(f"The host was still running after {DEADLINE} seconds.")
    job.write_bytes(pickle.dumps((model.requests, host.returncode)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
