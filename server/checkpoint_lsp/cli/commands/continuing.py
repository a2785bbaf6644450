"""`checkpoint continue`."""

import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...actions.conversations.launch import Launch, plan_launch
from ...actions.select.catalog import Catalog
from ...errors import CheckpointError
from ...hosts.base import BRIEFED_VARIABLE
from ...workspace.workspace import Workspace
from ..streams import warn

_IS_WINDOWS = sys.platform == "win32"
_BATCH_FILES = (".cmd", ".bat")
"""Windows runs these through cmd.exe, which would cut an argument at its first line end and obey its `&`."""
_SPECIAL_IN_BATCH = r'[&|<>^%!"\r\n]'


def continue_in(workspace: Workspace, name: str | None, host: str, conversation: str | None, only_print: bool) -> int:
    """Start the host, wait for it, and return its exit code."""
    launch = plan_launch(Catalog(workspace), host, name, conversation)
    if only_print:
        print(_command_line(launch))  # the briefing is redacted, and to do so again could take a quotation mark
        return 0
    launcher, program = launch.launcher, launch.program
    if program is None:
        missing = f"{launcher.title} was not found: no `{launcher.programs[0]}` is on PATH."
        raise CheckpointError(f"{missing} To get it: {launcher.install}")
    how = "with the briefing" if launch.briefing else "on its own conversation"
    warn(f"Starting {launcher.title} in {launch.folder}, {how}.")
    environment = os.environ | {"PWD": str(launch.folder)} | ({BRIEFED_VARIABLE: host} if launch.briefing else {})
    with _prompt(launch.briefing, program) as prompt, _interrupts_left_to_child():
        done = subprocess.run([program, *launch.arguments, *prompt], cwd=launch.folder, env=environment, check=False)
    return done.returncode if done.returncode >= 0 else 128 - done.returncode


@contextmanager
def _prompt(briefing: str, program: str) -> Iterator[list[str]]:
    """Give the briefing as one argument. A batch file gets the path of a private file, which lasts while it runs."""
    if not (briefing and program.lower().endswith(_BATCH_FILES)):
        yield [briefing] if briefing else []
        return
    with tempfile.TemporaryDirectory(prefix="checkpoint-") as folder:
        file = Path(folder, "briefing.md")
        if re.search(_SPECIAL_IN_BATCH, str(file)):
            raise CheckpointError(f"{file} cannot be named safely to a batch file. Set TEMP to a plainer folder.")
        file.write_bytes(briefing.encode())
        yield [f"Read the briefing in {file} and continue the work that it describes."]


@contextmanager
def _interrupts_left_to_child() -> Iterator[None]:
    """Keep Ctrl+C from ending us, and with us the host, to which it means only "stop this turn"."""
    before = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _command_line(launch: Launch) -> str:
    """Return the command for sh, or on Windows for PowerShell."""
    program = Path(launch.program).stem if launch.program else launch.launcher.programs[0]
    words = [*launch.arguments, *filter(None, [launch.briefing])]
    if not _IS_WINDOWS:
        return f"cd {shlex.quote(str(launch.folder))} && {shlex.join([program, *words])}"
    folder, *quoted = map(_for_powershell, [str(launch.folder), *words])
    return f"Set-Location -LiteralPath {folder}; {program} {' '.join(quoted)}"


def _for_powershell(word: str) -> str:
    """Quote a word. PowerShell also takes the typographic single quotes for its own."""
    return "'" + re.sub("['\u2018-\u201b]", lambda quote: quote[0] * 2, word) + "'"
