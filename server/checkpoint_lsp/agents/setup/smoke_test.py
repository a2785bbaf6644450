"""Running a hook or the MCP server as a host would, on a scratch workspace and store."""

import json
import os
import shutil
import subprocess
import threading
from pathlib import Path

from ... import __version__
from ...errors import describe
from ...fs.root import CONFIG
from ..hosts.base import Host
from ..hosts.payload import as_object

_STEP = "Tell the user that the hook works"
_SECONDS = 20
_ATTEMPTS = 3
"""A hook gives up after three seconds, which a first run on a busy machine can take."""
_NOT_PASSED_ON = ("CHECKPOINT_DISABLE", "CLAUDE_PROJECT_DIR")


class SmokeTest:
    """Each method gives what went wrong, or None."""

    def __init__(self, scratch: Path) -> None:
        self._folder = scratch / "project"
        self._folder.mkdir()
        (self._folder / CONFIG).touch()
        (self._folder / "HANDOFF.md").write_text(f"# Trial\n\n## Next action\n{_STEP}\n", "utf-8")
        inherited = {name: value for name, value in os.environ.items() if name not in _NOT_PASSED_ON}
        self._environment = inherited | {"CHECKPOINT_STATE_DIR": str(scratch / "state")}

    def hook(self, words: tuple[str, ...], line: str | None, host: Host) -> str | None:
        """The line hides its own failure, so the cause comes from running its program alone."""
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
        if not (program := shutil.which(words[0])):
            return _missing(words[0])
        log = self._folder.with_name(f"server-{threading.get_ident()}.log")
        try:
            with log.open("wb") as errors:
                pipe, place = subprocess.PIPE, self._folder
                arguments = [program, *words[1:]]
                with subprocess.Popen(
                    arguments, stdin=pipe, stdout=pipe, stderr=errors, cwd=place, env=self._environment
                ) as server:
                    timer = threading.Timer(_SECONDS, server.kill)
                    timer.start()
                    try:
                        answer = _list_tools(server)
                    finally:
                        timer.cancel()
                        server.kill()
        except OSError as error:
            return f"it does not run ({_last_line(log.read_text('utf-8', 'replace')) or describe(error)})"
        if "checkpoint_restore" in answer:
            return None
        return f"it lists no tools ({_last_line(log.read_text('utf-8', 'replace')) or 'no answer'})"

    def _briefs(self, arguments: list[str], host: Host, *, appended: bool = False) -> bool:
        return any(_STEP in self._start(arguments, host, appended=appended).stdout for _ in range(_ATTEMPTS))

    def _start(self, arguments: list[str], host: Host, *, appended: bool = False) -> subprocess.CompletedProcess[str]:
        """With `appended`, the last argument is a shell line, and the payload follows it as a here-document."""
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


def _list_tools(server: subprocess.Popen[bytes]) -> str:
    """The protocol's handshake, and one request."""
    assert server.stdin and server.stdout
    client = {"name": "checkpoint-doctor", "version": __version__}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    messages: list[dict[str, object]] = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/list"},
    ]
    answer = ""
    for message in messages:
        server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        server.stdin.flush()
        if "id" in message and "result" not in as_object(answer := server.stdout.readline().decode("utf-8", "replace")):
            break
    return answer


def _missing(program: str) -> str:
    return f"{program} is missing, or is no program" if os.path.isabs(program) else f"`{program}` is not on PATH"


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2][:200]
