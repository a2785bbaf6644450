"""Which version of a host is installed."""

import os
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from ...fs import subprocesses
from ...hosts.base import Host

_SECONDS = 20


def version_of(host: Host, folder: Path) -> str | None:
    """Return what the host's command on PATH says to `--version`. It runs in this folder, and not in a project."""
    names = host.version_programs or (host.launcher.programs if host.launcher else ())
    for program in filter(os.path.isabs, filter(None, map(shutil.which, names))):
        with suppress(OSError, subprocess.TimeoutExpired):
            done = subprocesses.run([program, "--version"], folder, os.environ, b"", _SECONDS)
            if not done.returncode and (found := re.search(rb"\d{1,9}\.\d{1,9}\.\d{1,9}", done.stdout)):
                return found[0].decode()
    return None


def major(version: str) -> int:
    return int(version.partition(".")[0])
