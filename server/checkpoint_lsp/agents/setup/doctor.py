"""`checkpoint doctor`: whether each hook and MCP server that is set up works, and how to fix it."""

import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from enum import StrEnum, auto
from pathlib import Path
from typing import NamedTuple

from ...errors import describe
from ...hosts import HOSTS
from ...store import marks
from ...store.user import user_folder
from ..hooks.dispatch import set_up_key
from ..hooks.main import is_disabled
from .installed import Installed
from .scopes import Scope
from .smoke_test import Cause, Problem, SmokeTest
from .versions import major, version_of

_IF_SLOW = "The machine may be busy: try again later. Meanwhile an agent may get a briefing that is not checked."
_PUT_ON_PATH = "Put a working `checkpoint` on PATH, as `pipx install` does."


class Health(StrEnum):
    WORKS = auto()
    SLOW = auto()
    BROKEN = auto()
    UNCHECKED = auto()


class Result(NamedTuple):
    """One set-up's health, with what to do about it."""

    installed: Installed
    health: Health
    problem: str | None = None
    remedy: str | None = None
    is_repairable: bool = False
    """Whether `init` is that remedy."""
    needs_path: bool = False
    """Whether it calls `checkpoint` by name, and PATH has none."""
    last_fired: float | None = None
    host_version: str | None = None


def examine(found: list[Installed], root: Path, *, with_versions: bool) -> list[Result]:
    """Try each set-up. A server that hosts share is tried once. The hooks come last and alone, since they are timed."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        smoke_test = SmokeTest(Path(scratch))
        runnable = [each for each in found if each.words and not each.fault]
        with ThreadPoolExecutor(2) as pool:
            commands = {each.words for each in runnable if each.part == "mcp"}
            servers = {words: pool.submit(smoke_test.server, words) for words in commands}
            hosts = {each.host for each in found if with_versions}
            versions = {host: pool.submit(version_of, host, Path(scratch)) for host in hosts}
        problems = {
            each: smoke_test.hooks(each) if each.part == "hooks" else servers[each.words].result() for each in runnable
        }
    results = []
    for each in found:
        version = versions[each.host].result() if with_versions else None
        key = set_up_key(each.host, each.scope, root) if each.part == "hooks" else (each.host.name, "mcp")
        result = _result(each, problems.get(each), version)
        results.append(result._replace(last_fired=marks.last_fired(*key), host_version=version))
    return results


def host_warnings(results: list[Result], scopes: list[Scope]) -> list[str]:
    """Return a sentence for each host that is newer than those we test, or that runs only another host's hooks."""
    versions = {each.installed.host: each.host_version for each in results}
    warnings = [
        f"{host.title} {version} is newer than Checkpoint is tested with, and only our side was tried: "
        'see that it says "last used" after a conversation.'
        for host, version in versions.items()
        if version and host.newest_tested is not None and major(version) > host.newest_tested
    ]
    with_hooks = {each.installed.host.name for each in results if each.installed.part == "hooks"}
    if (
        "claude" in with_hooks
        and "cursor" not in with_hooks
        and any(each.is_in_use(HOSTS["cursor"]) for each in scopes)
    ):
        warnings.append(
            "Cursor runs Claude Code's hooks, but tells them of no failed command and no reply. Set Cursor up too."
        )
    return warnings


def general_warnings() -> list[str]:
    """Return what keeps the hooks of every host from working."""
    warnings = ["CHECKPOINT_DISABLE is set, so hooks that inherit it do nothing."] if is_disabled() else []
    try:
        user_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=user_folder()).close()
    except OSError as error:
        warnings.append(f"No journal can be kept ({describe(error)}). Set CHECKPOINT_STATE_DIR to another folder.")
    return warnings


def _result(found: Installed, problem: Problem | None, version: str | None) -> Result:
    flag = "" if found.scope == "project" else " --extension" if found.scope == "extension" else " --user"
    again = f"`checkpoint init{flag} --agent {found.host.name}`"
    update = f"{again} brings them up to date." if found.is_outdated else None
    if found.fault:
        return Result(found, Health.BROKEN, found.fault, update or f"Correct the file, and run {again}.", bool(update))
    if version and found.host.script and not found.host.loads_script(found.text, major(version)):
        remedy = update or f"Remove the file, which has your edits, and run {again}."
        return Result(found, Health.BROKEN, f"version {major(version)} does not load it", remedy, bool(update))
    if not found.words:
        return Result(found, Health.UNCHECKED, "it is not as `init` writes it, so it was not run")
    if problem is None:
        return Result(found, Health.WORKS, None, update, bool(update))
    if problem.cause is Cause.SLOW:
        return Result(found, Health.SLOW, problem.text, update or _IF_SLOW, bool(update))
    if problem.cause is Cause.LINE:
        remedy = update or "See that the shell's start-up files print nothing, and leave PATH and the input alone."
        return Result(found, Health.BROKEN, problem.text, remedy, bool(update))
    if os.path.isabs(found.words[0]):
        return Result(found, Health.BROKEN, problem.text, f"Run {again}, with `--command PATH` if need be.", True)
    return Result(found, Health.BROKEN, problem.text, _PUT_ON_PATH, needs_path=problem.cause is Cause.MISSING_PROGRAM)
