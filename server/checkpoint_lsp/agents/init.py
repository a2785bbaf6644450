"""`checkpoint init`: wiring hooks, MCP and a skill into a project. Every file is worked out before any is written."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..document.encoding import Encoding
from ..errors import CheckpointError, UsageError
from ..workspace.files import Unreadable, writable, write_file
from ..workspace.ignore import exclude
from ..workspace.view import Workspace
from .hosts import HOSTS, Change
from .merge import Unparsable

_PORTABLE = "checkpoint"
_SHARED_SETTINGS, _LOCAL_SETTINGS = ".claude/settings.json", ".claude/settings.local.json"


class _Step(NamedTuple):
    path: str
    old: bytes | None
    new: bytes | None
    command: str | None


def init(agents: list[str], *, dry_run: bool, remove: bool, command: str | None) -> None:
    workspace = Workspace.open(Path.cwd())
    found = [
        name for name, host in HOSTS.items() if remove or any((workspace.root / sign).exists() for sign in host.signs)
    ]
    names = list(dict.fromkeys(agents)) or found
    if not names:
        raise UsageError(f"No coding agent was detected in this project. Name yours with --agent: {', '.join(HOSTS)}.")
    wanted = None if remove else Path(command).as_posix() if command else _PORTABLE
    steps = [
        step
        for name in names
        for path, change in HOSTS[name].files.items()
        for step in _steps(workspace, path, change, wanted)
    ]
    changed = [step for step in steps if step.old != step.new]
    for step in changed:
        verb = "remove" if step.new is None else "create" if step.old is None else "update"
        is_private = step.command not in (None, _PORTABLE) and workspace.git.top is not None
        if not dry_run:
            _carry_out(workspace, step, is_private)
        did = f"Would {verb}" if dry_run else f"{verb.capitalize()}d"
        print(f"{did} {step.path}" + " (kept out of git: it names a path of this machine)" * is_private)
    if not changed:
        print("Nothing to remove." if remove else f"Already set up for {', '.join(names)}.")
    if dry_run:
        return
    if not remove or not agents:
        workspace.store.update("workspace", "state", opted_in=not remove)
    notes = [HOSTS[name].afterwards for name in names if changed and not remove]
    if any(step.command == _PORTABLE for step in steps) and not shutil.which(_PORTABLE):
        notes.append(
            "Some of these files call `checkpoint`, which is not on PATH. Put it there, for example with "
            "`pipx install`."
        )
    for note in filter(None, notes):
        print(note)


def _steps(workspace: Workspace, path: str, change: Change, command: str | None) -> list[_Step]:
    """A path of this machine goes only into files that git does not track."""
    is_local = command not in (None, _PORTABLE)
    if path == _SHARED_SETTINGS and is_local:
        return [_step(workspace, _LOCAL_SETTINGS, change, command)]
    if path == _SHARED_SETTINGS and command is None:
        return [_step(workspace, each, change, None) for each in (path, _LOCAL_SETTINGS)]
    if path.endswith((".md", ".mdc")):
        return [_step(workspace, path, change, command and _PORTABLE)._replace(command=None)]
    return [
        _step(workspace, path, change, _PORTABLE if is_local and workspace.git.ask("ls-files", "--", path) else command)
    ]


def _step(workspace: Workspace, path: str, change: Change, command: str | None) -> _Step:
    try:
        text, encoding = workspace.read(path) if writable(workspace.root, path).exists() else (None, Encoding())
        plain = text and text.replace("\r\n", "\n")
        new = change(plain, command)
    except (Unparsable, Unreadable) as error:
        raise CheckpointError(f"{path} is left alone, because {error}. Nothing was changed.") from None
    new = text if new == plain else new and new.replace("\n", "\r\n" if text and "\r\n" in text else "\n")
    return _Step(
        path, None if text is None else encoding.encode(text), None if new is None else encoding.encode(new), command
    )


def _carry_out(workspace: Workspace, step: _Step, is_private: bool) -> None:
    if is_private or (step.new is None and step.path != _LOCAL_SETTINGS):
        exclude(workspace.git, [step.path], remove=not is_private)
    if step.new is not None:
        write_file(workspace.root, step.path, step.new)
        return
    (workspace.root / step.path).unlink()
    with suppress(OSError):
        for folder in Path(step.path).parents[:-1]:
            (workspace.root / folder).rmdir()
