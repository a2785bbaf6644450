"""What every host can do. A subclass says how it is started and what its tools are called."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from pathlib import Path

from checkpoint_lsp.text import jsonc
from tests.hosts.scripted_model import Json, Reply
from tests.project import TOP


@dataclass(frozen=True)
class Run:
    requests: list[tuple[str, Json]]  # each body that the model was sent, as a "turn", a "summary" or an "aside"
    exit_code: int | None  # None if the host was killed
    output: str

    @property
    def turns(self) -> list[str]:
        """The text of each request that used up a step. `turns[n]` holds the results of the first n steps."""
        return ["\n".join(_strings(body)) for kind, body in self.requests if kind == "turn"]


class Host(ABC):
    name: str
    installed = TOP / ".tools/hosts/node_modules/.bin"
    summary_request: str  # a pattern that only the request for a compaction summary matches
    full: int  # a token count at which the host compacts
    plugin_verb = "install"
    go_on: tuple[str, ...] = ("--continue",)  # what makes a one-shot run a further turn of the last conversation

    def __init__(self, repository: Path, home: Path, path: list[Path]) -> None:
        """`path` is where it finds `checkpoint`."""
        self.repository, self.home = repository, home
        self.program = self.installed / self.name
        self.path = [*path, Path(shutil.which("node") or "/usr/bin/node").parent, Path("/usr/bin"), Path("/usr/sbin")]

    @abstractmethod
    def prepare(self, prompt: str) -> tuple[list[str], dict[str, str]]:
        """Write the user's settings, and return the arguments and the variables."""

    @abstractmethod
    def shell(self, command: str) -> Reply: ...

    @abstractmethod
    def read(self, path: str) -> Reply: ...

    @abstractmethod
    def write(self, path: str, text: str) -> Reply: ...

    @abstractmethod
    def subagent(self, prompt: str, *steps: Reply) -> list[Reply]:
        """The steps by which it starts a subagent that takes these steps, reports, and ends."""

    def todos(self, *items: str) -> list[Reply]:
        """No step at all in a host whose to-do tool is off by default."""
        return []

    def say(self, text: str) -> Reply:
        return Reply(text)

    def mcp(self, tool: str, **arguments: object) -> Reply:
        return Reply(tool=tool, arguments=arguments)

    def wait_for_mcp(self) -> Reply:
        """Claude Code, Codex and OpenCode 2 begin a turn while MCP servers are still starting."""
        return replace(self.mcp("checkpoint_list"), waits_for_tool=True)

    def hang(self) -> Reply:
        """The model never answers, and the host gets SIGKILL."""
        return Reply(hangs=True)

    def limit(self) -> Reply:
        """The provider refuses every request from now on."""
        return Reply(is_limited=True)

    def compact(self) -> list[Reply]:
        """Steps that report a full context, so that the host compacts by itself."""
        return [self.shell("echo one"), self.shell("echo two"), replace(self.shell("echo three"), tokens=self.full)]

    def install_plugin(self, marketplace: Path) -> None:
        _, variables = self.prepare("")
        for arguments in (["marketplace", "add", str(marketplace)], [self.plugin_verb, "checkpoint@checkpoint"]):
            run = self.execute(["plugin", *arguments], variables)
            assert run.exit_code == 0, run.output

    def run(self, prompt: str, *script: Reply, folder: str = ".") -> Run:
        arguments, variables = self.prepare(prompt)
        return self.execute(arguments, variables, script, folder)

    def run_next(self, prompt: str, *script: Reply) -> Run:
        """Run a further turn of the last conversation."""
        arguments, variables = self.prepare(prompt)
        return self.execute([*arguments, *self.go_on], variables, script)

    @abstractmethod
    def prepare_for_a_person(self) -> None:
        """Answer the questions that it asks at its first start in a terminal."""

    def start_by_us(self, *script: Reply) -> Run:
        """Run `checkpoint continue` in a terminal, with this host's installed copy first on PATH."""
        _, variables = self.prepare("")
        self.prepare_for_a_person()
        path = ":".join(map(str, [self.installed, *self.path]))
        command = [TOP / "tests/hosts/terminal.py", "checkpoint", "continue", "--in", self.name]
        return self.execute(command, variables | {"PATH": path, "TERM": "xterm"}, script, program=sys.executable)

    def execute(
        self,
        arguments: list[str],
        variables: dict[str, str],
        script: tuple[Reply, ...] = (),
        folder: str = ".",
        program: str = "",
    ) -> Run:
        """Run the host's program with loopback as its only network, and no variable but these."""
        job, cwd = self.home / "job.pickle", (self.repository / folder).resolve()
        scratch = self.home / "tmp"
        scratch.mkdir(exist_ok=True)
        job.write_bytes(pickle.dumps(([program or self.program, *arguments], cwd, script, self.summary_request)))
        as_root = ["--map-root-user"] if os.getuid() else []
        isolate = ["unshare", "--net", "--pid", "--kill-child", "--mount-proc", *as_root]
        base = {"HOME": str(self.home), "PWD": str(cwd), "PATH": ":".join(map(str, self.path)), "LANG": "C.UTF-8"}
        base["CHECKPOINT_HOOK_SECONDS"] = "60"  # so that a busy machine changes no answer
        done = subprocess.run(
            [*isolate, sys.executable, "-B", "-m", f"{__package__}.sandbox", job],
            env=base | {"SHELL": "/bin/bash", "TMPDIR": str(scratch), "CLAUDE_CODE_TMPDIR": str(scratch)} | variables,
            cwd=TOP,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        if done.returncode:
            raise RuntimeError(done.stdout)
        requests, exit_code = pickle.loads(job.read_bytes())
        return Run(requests, exit_code, done.stdout)

    def add_settings(self, path: str, settings: Json) -> None:
        """Add top-level keys to a JSON file in the home folder."""
        file = self.home / path
        file.parent.mkdir(parents=True, exist_ok=True)
        before = jsonc.loads(file.read_text("utf-8")) if file.exists() else {}
        file.write_text(json.dumps(before | settings), "utf-8")


def patch(path: str, text: str) -> str:
    added = "".join(f"+{line}\n" for line in text.splitlines())
    return f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch\n"


def _strings(value: object) -> list[str]:
    if isinstance(value, dict):
        value = [each for key, each in value.items() if key != "tools"]
    if isinstance(value, list):
        return [text for each in value for text in _strings(each)]
    return [value] if isinstance(value, str) else []
