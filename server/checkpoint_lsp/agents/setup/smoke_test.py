"""Running a hook or the MCP server as a host would, on a scratch workspace and store."""

import json
import os
import shutil
import subprocess
import threading
from pathlib import Path

from ...errors import describe
from ...fs.root import CONFIG
from ...hosts.base import Host
from ..mcp.client import tool_names

_STEP = "Tell the user that the hook works"
_SECONDS = 20
_ATTEMPTS = 3
"""A hook gives up after three seconds, which a first run on a busy machine can take."""
_NOT_PASSED_ON = ("CHECKPOINT_DISABLE", "CLAUDE_PROJECT_DIR")


class SmokeTest:
    """A scratch workspace with one note, in which set-ups are tried."""

    def __init__(self, scratch: Path) -> None:
        self._folder = scratch / "project"
        self._folder.mkdir()
        (self._folder / CONFIG).touch()
        (self._folder / "HANDOFF.md").write_text(f"# Smoke test\n\n## Next action\n{_STEP}\n", "utf-8")
        inherited = {name: value for name, value in os.environ.items() if name not in _NOT_PASSED_ON}
        self._environment = inherited | {"CHECKPOINT_STATE_DIR": str(scratch / "state")}

    def hook(self, words: tuple[str, ...], line: str | None, host: Host) -> str | None:
        """Run a start hook, and return what went wrong. A line hides its failure, so its program is then run alone."""
        if not (program := shutil.which(words[0])):
            return _missing(words[0])
        alone = [program, *words[1:]]
        shell = shutil.which("sh") if line and os.name != "nt" else None
        in_shell = [shell, "-c", line] if shell and line else None
        try:
            if not self._briefs(in_shell or alone, host):
                done = self._start(alone, host)
                return f"it gives no briefing ({_last_line(done.stderr) or f'exit code {done.returncode}'})"
            if in_shell and host.appends_payload and not self._briefs(in_shell, host, appended=True):
                return f"the line does not get the payload in {host.title}'s command line"
        except (OSError, subprocess.TimeoutExpired) as error:
            return f"it does not run ({describe(error)})"
        return None

    def server(self, words: tuple[str, ...]) -> str | None:
        """Ask an MCP server for its tools, and return what went wrong."""
        if not (program := shutil.which(words[0])):
            return _missing(words[0])
        log = self._folder.with_name(f"server-{threading.get_ident()}.log")
        try:
            with log.open("w", encoding="utf-8") as errors:
                tools = tool_names([program, *words[1:]], self._folder, self._environment, errors, _SECONDS)
        except OSError as error:
            return f"it does not run ({describe(error)})"
        if "checkpoint_restore" in tools:
            return None
        return f"it lists no tools ({_last_line(log.read_text('utf-8', 'replace')) or 'no answer'})"

    def _briefs(self, arguments: list[str], host: Host, *, appended: bool = False) -> bool:
        return any(_STEP in self._start(arguments, host, appended=appended).stdout for _ in range(_ATTEMPTS))

    def _start(self, arguments: list[str], host: Host, *, appended: bool = False) -> subprocess.CompletedProcess[str]:
        """Send a start event. With `appended`, the last argument is a shell line, and gets it as a here-document."""
        event = {"hook_event_name": host.start_event, "session_id": os.urandom(8).hex(), "cwd": str(self._folder)}
        payload = json.dumps(event)
        return subprocess.run(
            [*arguments[:-1], f"{arguments[-1]} <<'PAYLOAD'\n{payload}\nPAYLOAD"] if appended else arguments,
            input="" if appended else payload,
            cwd=self._folder,
            env=self._environment,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS / _ATTEMPTS,
            check=False,
        )


def _missing(program: str) -> str:
    return f"{program} is missing, or is no program" if os.path.isabs(program) else f"`{program}` is not on PATH"


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2][:200]
