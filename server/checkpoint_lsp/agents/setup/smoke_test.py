"""Running a hook or the MCP server as a host would, on a scratch workspace and store."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from ...errors import describe
from ...fs import subprocesses
from ...fs.root import CONFIG
from ...hosts.base import HookRunner, Host, Passing
from ...hosts.payload import as_object
from ..hooks.main import allowed_seconds
from ..mcp.client import tool_names
from .installed import Installed

_STEP = "Tell the user that the hook works"
_LONGEST_WAIT = 20
_NOT_PASSED_ON = ("CHECKPOINT_DISABLE", "CHECKPOINT_BRIEFED", "CLAUDE_PROJECT_DIR")


class Cause(Enum):
    """Why a set-up did not answer as it should."""

    MISSING_PROGRAM = auto()
    FAILING_PROGRAM = auto()
    LINE = auto()
    """The program works, and the line does not in the host's shell."""
    SLOW = auto()


class Problem(NamedTuple):
    cause: Cause
    text: str


class _Start(NamedTuple):
    """One way to start a hook."""

    command: list[str]
    passing: Passing = Passing.INPUT
    must_brief: bool = True
    where: str = ""


class _Answer(NamedTuple):
    code: int
    output: str
    errors: str
    seconds: float
    got_payload: bool


class SmokeTest:
    """A scratch workspace with one note, in which set-ups are tried.

    A hook gets more time than it has in a host. Else one that is slow could not be told from one that is broken.
    """

    def __init__(self, scratch: Path) -> None:
        self._scratch, self._folder = scratch, scratch / "project"
        self._folder.mkdir()
        (self._folder / CONFIG).touch()
        (self._folder / "HANDOFF.md").write_text(f"# Smoke test\n\n## Next action\n{_STEP}\n", "utf-8")
        self._seconds = max(_LONGEST_WAIT, allowed_seconds())
        self._silent: set[str] = set()
        """The programs that have been waited for in vain."""

    def hooks(self, found: Installed) -> Problem | None:
        """Run each different line in each way that the host does, and return what went wrong."""
        if not (program := shutil.which(found.words[0])):
            return _missing(found.words[0])
        if program in self._silent:
            return self._no_answer()
        try:
            return self._first_problem(found, _Start([program, *found.words[1:]]))
        except subprocess.TimeoutExpired:
            self._silent.add(program)
            return self._no_answer()
        except OSError as error:
            return _not_started(error)

    def server(self, words: tuple[str, ...]) -> Problem | None:
        """Ask an MCP server for its tools, and return what went wrong."""
        if not (program := shutil.which(words[0])):
            return _missing(words[0])
        state = Path(tempfile.mkdtemp(dir=self._scratch))
        try:
            with (state / "log").open("w", encoding="utf-8") as log:
                tools = tool_names([program, *words[1:]], self._folder, self._environment(state), log, self._seconds)
        except OSError as error:
            return _not_started(error)
        if tools is None:
            return self._no_answer()
        if "checkpoint_restore" in tools:
            return None
        last = _last_line((state / "log").read_text("utf-8", "replace"))
        return Problem(Cause.FAILING_PROGRAM, f"it lists no tools ({last or 'no answer'})")

    def _first_problem(self, found: Installed, alone: _Start) -> Problem | None:
        """Try the lines. A line hides its failure, so the program is then run alone to find the cause."""
        longest = 0.0
        for start in list(_starts(found)) or [alone]:
            answer = self._run(start, found.host)
            if fault := _fault_in(answer, start, found.host):
                own = answer if start is alone else self._run(alone, found.host)
                if not _fault_in(own, alone, found.host):
                    return Problem(Cause.LINE, f"the line {fault} {start.where}")
                cause = _last_line(own.errors) or f"exit code {own.code}"
                return Problem(Cause.FAILING_PROGRAM, f"it gives no briefing ({cause})")
            longest = max(longest, answer.seconds)
        if longest > allowed_seconds():
            return Problem(Cause.SLOW, f"it took {longest:.1f} seconds to answer, and a hook has {allowed_seconds()}")
        return None

    def _run(self, start: _Start, host: Host) -> _Answer:
        """Send a start event. A hook that has read it leaves a mark in the store."""
        state = Path(tempfile.mkdtemp(dir=self._scratch))
        payload = json.dumps(host.start_payload(state.name, str(self._folder)))
        *program, line = start.command
        line, sent = {
            Passing.INPUT: (line, payload),
            Passing.HERE_DOCUMENT: (f"{line} <<'PAYLOAD'\n{payload}\nPAYLOAD", ""),
            Passing.PIPELINE: (f"$input | & {{ $input | {line} }}", payload),
        }[start.passing]
        began = time.monotonic()
        done = subprocesses.run([*program, line], self._folder, self._environment(state), sent.encode(), self._seconds)
        output, errors = (each.decode("utf-8", "replace") for each in (done.stdout, done.stderr))
        return _Answer(done.returncode, output, errors, time.monotonic() - began, any(state.iterdir()))

    def _environment(self, state: Path) -> dict[str, str]:
        inherited = {name: value for name, value in os.environ.items() if name not in _NOT_PASSED_ON}
        return inherited | {"CHECKPOINT_STATE_DIR": str(state), "CHECKPOINT_HOOK_SECONDS": "999"}

    def _no_answer(self) -> Problem:
        return Problem(Cause.SLOW, f"it did not answer within {self._seconds} seconds")


def _starts(found: Installed) -> Iterator[_Start]:
    """Yield each different line in each of the host's shells that is installed."""
    for runner in found.host.hook_runners():
        lines = [line for line in found.lines if line.key == runner.key]
        lines = lines or [line for line in found.lines if line.key == "command"]
        briefing = {line.text for line in lines if line.event == found.host.start_event}
        if shell := _shell_of(runner):
            where = f"in {runner.place}" if runner.place else f"in {found.host.title}"
            for text in dict.fromkeys(line.text for line in lines):
                yield _Start([*shell, text], runner.passing, text in briefing, f"{where}, with {Path(shell[0]).stem}")


def _shell_of(runner: HookRunner) -> list[str]:
    shell = next(filter(None, map(shutil.which, runner.shells)), None)
    if shell is None:
        return []
    is_powershell = Path(shell).stem.lower() in ("pwsh", "powershell")
    return [shell, "-NoProfile", "-NonInteractive", "-Command"] if is_powershell else [shell, "-c"]


def _fault_in(answer: _Answer, start: _Start, host: Host) -> str | None:
    """Say what the host would hold against an answer."""
    if not answer.got_payload:
        return "does not get the payload"
    if answer.code:
        return f"exits with {answer.code}"
    parsed = as_object(answer.output)
    if not parsed and answer.output.strip() not in ("", "{}"):
        return f"prints more than its answer ({answer.output.strip().splitlines()[0][:60]})"
    has_briefed = _STEP in answer.output and parsed.keys() & (host.reply(host.start_event, _STEP) or {})
    return "gives no briefing" if start.must_brief and not has_briefed else None


def _missing(program: str) -> Problem:
    text = f"{program} is missing, or is no program" if os.path.isabs(program) else f"`{program}` is not on PATH"
    return Problem(Cause.MISSING_PROGRAM, text)


def _not_started(error: OSError) -> Problem:
    return Problem(Cause.FAILING_PROGRAM, f"it does not run ({describe(error)})")


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2][:200]
