"""Starting git, so that it takes no optional lock and starts no program that a repository names."""

import os
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..fs import subprocesses

TIMEOUT = 5.0
_PATHS_AT_ONCE = 150
"""So that a command line stays within what Windows takes."""
_SAFE_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
_SAFE_CONFIG = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "log.showSignature": "false",
    "log.showRoot": "true",
    "core.quotePath": "false",
    "submodule.recurse": "false",
}
_INHERITED_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


def run_git(
    arguments: Iterable[str],
    folder: Path,
    config: dict[str, str] | None = None,
    stdin: bytes = b"",
    seconds: float = TIMEOUT,
) -> subprocess.CompletedProcess[bytes]:
    """Run git in a folder, which need not be in a repository. Raises OSError and TimeoutExpired."""
    environment = _environment(_SAFE_CONFIG | (config or {}))
    command = [_program(environment["PATH"]), "--no-pager", *arguments]
    return subprocesses.run(command, folder, environment, stdin, seconds)


def batches(paths: list[str]) -> Iterator[list[str]]:
    """Split paths into as many as one command line takes."""
    return (paths[start : start + _PATHS_AT_ONCE] for start in range(0, len(paths), _PATHS_AT_ONCE))


def as_lines(names: Iterable[str]) -> bytes:
    """Encode names for git's standard input."""
    return "".join(f"{name}\n" for name in names).encode()


def text_of(output: bytes | memoryview) -> str:
    """Decode git's output, so that a path that is not UTF-8 still names its file."""
    return str(output, "utf-8", "surrogateescape")


def split(output: bytes | None) -> list[str]:
    """Split the output of a command that was given `-z`."""
    return [part for part in text_of(output or b"").split("\0") if part]


def _environment(settings: dict[str, str]) -> dict[str, str]:
    environment = {key: value for key, value in os.environ.items() if key not in _INHERITED_REPOSITORY}
    given = int(environment.get("GIT_CONFIG_COUNT") or 0)
    for number, (key, value) in enumerate(settings.items(), given):
        environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    # A relative entry, such as ./bin, would find a `git` that the workspace supplies.
    path = os.pathsep.join(filter(os.path.isabs, os.get_exec_path())) or os.devnull
    return environment | _SAFE_ENVIRONMENT | {"GIT_CONFIG_COUNT": str(given + len(settings)), "PATH": path}


def _program(path: str) -> str:
    """Find git on a PATH. Windows itself would search the current folder and our own PATH, and not the child's."""
    files = (os.path.join(folder, "git.exe" if os.name == "nt" else "git") for folder in path.split(os.pathsep))
    for file in files:
        if os.path.isfile(file) and os.access(file, os.X_OK):
            return file
    raise FileNotFoundError("git")
