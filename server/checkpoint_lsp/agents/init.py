"""`checkpoint init`: wiring hooks, MCP and a skill into a project. Every file is worked out before any is written."""

import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..actions.setup import FileChange, carry_out, current_text
from ..actions.work import set_opted_in
from ..errors import CheckpointError, Unreadable, UsageError
from ..workspace.view import Workspace
from . import merge
from .hosts import HOSTS
from .hosts.base import Host

_PORTABLE = "checkpoint"

_Merge = Callable[[str | None, str | None], str | None]
"""From a file's text and the command (None to take us out), to its new text. None is no file."""


class _Step(NamedTuple):
    change: FileChange
    command: str | None
    """The one that the file calls."""


def set_up(workspace: Workspace, agents: list[str], command: str | None, *, dry_run: bool) -> Iterator[str]:
    """Gives the lines to show."""
    hosts = _named(agents) or _detected(workspace)
    wanted = Path(command).as_posix() if command else _PORTABLE
    steps = [step for host in hosts for step in _steps(workspace, host, wanted)]
    changes = _changes(steps)
    yield from _apply(workspace, changes, dry_run=dry_run)
    if not changes:
        yield f"Already set up for {', '.join(host.name for host in hosts)}."
    if dry_run:
        return
    set_opted_in(workspace, True)
    if changes:
        yield from (host.afterwards for host in hosts if host.afterwards)
    if any(step.command == _PORTABLE for step in steps) and not shutil.which(_PORTABLE):
        yield (
            "Some of these files call `checkpoint`, which is not on PATH. "
            "Put it there, for example with `pipx install`."
        )


def take_out(workspace: Workspace, agents: list[str], *, dry_run: bool) -> Iterator[str]:
    """Gives the lines to show. With no agent named, the workspace also opts out of autosave."""
    hosts = _named(agents) or list(HOSTS.values())
    changes = _changes([step for host in hosts for step in _steps(workspace, host, None)])
    yield from _apply(workspace, changes, dry_run=dry_run)
    if not changes:
        yield "Nothing to remove."
    if not (dry_run or agents):
        set_opted_in(workspace, False)


def _named(agents: list[str]) -> list[Host]:
    return [HOSTS[name] for name in dict.fromkeys(agents)]


def _detected(workspace: Workspace) -> list[Host]:
    found = [host for host in HOSTS.values() if any((workspace.root / sign).exists() for sign in host.signs)]
    if not found:
        raise UsageError(f"No coding agent was detected in this project. Name yours with --agent: {', '.join(HOSTS)}.")
    return found


def _changes(steps: list[_Step]) -> list[FileChange]:
    return [step.change for step in steps if step.change.old != step.change.new]


def _apply(workspace: Workspace, changes: list[FileChange], *, dry_run: bool) -> Iterator[str]:
    for change in changes:
        verb = "update"
        if change.new is None:
            verb = "remove"
        elif change.old is None:
            verb = "create"
        remark = " (kept out of git: it names a path of this machine)" if change.hidden else ""
        if dry_run:
            yield f"Would {verb} {change.path}{remark}"
        else:
            carry_out(workspace, change)
            yield f"{verb.capitalize()}d {change.path}{remark}"


def _steps(workspace: Workspace, host: Host, command: str | None) -> Iterator[_Step]:
    if host.hooks_file:
        yield from _hook_steps(workspace, host, host.hooks_file, command)
    if host.mcp_file:
        servers = merge.mcp_toml if host.mcp_file.endswith(".toml") else partial(merge.mcp_json, host)
        yield _step(workspace, host.mcp_file, servers, _command_for(workspace, host.mcp_file, command))
    for path, name in host.texts:
        whole_file = partial(merge.own_file, Path(__file__).with_name(name))
        yield _step(workspace, path, whole_file, _PORTABLE if command else None)._replace(command=None)


def _hook_steps(workspace: Workspace, host: Host, shared: str, command: str | None) -> Iterator[_Step]:
    hooks, local = partial(merge.hooks, host), host.local_hooks_file
    if local and _is_local(command):
        yield _step(workspace, local, hooks, command)
        return
    yield _step(workspace, shared, hooks, _command_for(workspace, shared, command))
    if local and command is None:
        change, _ = _step(workspace, local, hooks, None)
        yield _Step(change._replace(hidden=None), None)  # the host itself may have hidden it from git


def _is_local(command: str | None) -> bool:
    return command not in (None, _PORTABLE)


def _command_for(workspace: Workspace, path: str, command: str | None) -> str | None:
    """A path of this machine goes only into files that git does not track."""
    return _PORTABLE if _is_local(command) and workspace.git.tracks(path) else command


def _step(workspace: Workspace, path: str, merged: _Merge, command: str | None) -> _Step:
    try:
        old, encoding = current_text(workspace, path)
        new = _with_line_ends_kept(old, merged, command)
    except (merge.Unparsable, Unreadable) as error:
        raise CheckpointError(f"{path} is left alone, because {error}. Nothing was changed.") from None
    change = FileChange(path, None if old is None else encoding.encode(old), None)
    if new is None:
        return _Step(change._replace(hidden=False), command)
    hidden = True if _is_local(command) and workspace.git.top else None
    return _Step(change._replace(new=encoding.encode(new), hidden=hidden), command)


def _with_line_ends_kept(old: str | None, merged: _Merge, command: str | None) -> str | None:
    if old is None or "\r\n" not in old:
        return merged(old, command)
    plain = old.replace("\r\n", "\n")
    new = merged(plain, command)
    if new == plain:
        return old
    return None if new is None else new.replace("\n", "\r\n")
