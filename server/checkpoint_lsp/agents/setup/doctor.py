"""`checkpoint doctor`: whether each hook and MCP server that is set up works, and how to fix it."""

import os
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from enum import StrEnum, auto
from pathlib import Path
from typing import NamedTuple

from ...errors import describe
from ...store import marks
from ...store.user import user_folder
from ..hooks.dispatch import set_up_key
from ..hooks.main import is_disabled
from .installed import Installed
from .smoke_test import SmokeTest


class Health(StrEnum):
    WORKS = auto()
    BROKEN = auto()
    UNCHECKED = auto()


class Result(NamedTuple):
    """One set-up's health, with what to do about it."""

    installed: Installed
    health: Health
    problem: str | None
    remedy: str | None
    last_fired: float | None


def examine(found: list[Installed], root: Path) -> list[Result]:
    """Try each set-up. A server that hosts share is tried once, at the same time as the hooks."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, ThreadPoolExecutor(1) as background:
        smoke_test = SmokeTest(Path(scratch))
        commands = {each.words for each in found if each.part == "mcp" and each.words}
        servers = {words: background.submit(smoke_test.server, words) for words in commands}
        hooks = [each for each in found if each.part == "hooks" and each.words]
        problems = {each: smoke_test.hook(each.words, each.line, each.host) for each in hooks}
        problems |= {each: servers[each.words].result() for each in found if each.words in servers}
    return [_result(each, problems.get(each), root) for each in found]


def general_warnings() -> list[str]:
    """Return what keeps the hooks of every host from working."""
    warnings = ["CHECKPOINT_DISABLE is set, so hooks that inherit it do nothing."] if is_disabled() else []
    try:
        user_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=user_folder()).close()
    except OSError as error:
        warnings.append(f"No journal can be kept ({describe(error)}). Set CHECKPOINT_STATE_DIR to another folder.")
    return warnings


def _result(found: Installed, problem: str | None, root: Path) -> Result:
    key = set_up_key(found.host, found.scope, root) if found.part == "hooks" else (found.host.name, "mcp")
    fired = marks.last_fired(*key)
    again = f"checkpoint init{' --user' * (found.scope != 'project')} --agent {found.host.name}"
    if found.fault:
        return Result(found, Health.BROKEN, found.fault, f"Correct the file, and run `{again}`.", fired)
    if not found.words:
        return Result(found, Health.UNCHECKED, "it is not as `init` writes it, so it was not run", None, fired)
    if problem is None:
        remedy = f"`{again}` brings them up to date." if found.is_outdated else None
        return Result(found, Health.WORKS, None, remedy, fired)
    if found.is_outdated and shutil.which(found.words[0]):
        return Result(found, Health.BROKEN, problem, f"`{again}` brings them up to date.", fired)
    if os.path.isabs(found.words[0]):
        return Result(found, Health.BROKEN, problem, f"Run `{again}`, with `--command PATH` if need be.", fired)
    return Result(found, Health.BROKEN, problem, "Put a working `checkpoint` on PATH, as `pipx install` does.", fired)
