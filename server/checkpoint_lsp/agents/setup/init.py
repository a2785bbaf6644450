"""`checkpoint init`: wiring hooks, MCP and a skill into a host. Every file is worked out before any is written."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...actions.host_files import SettingsChange, SettingsFile, apply_change
from ...errors import CheckpointError, Unreadable
from ...fs.git_folders import find_top
from ...hosts.base import Host
from ...hosts.hook_commands import PORTABLE
from ...store.records import SetUp
from ...text.digest import digest
from ...text.encoding import Encoding, decode
from . import host_config
from .scopes import Scope

_Merge = Callable[[str | None, str | None], str | None]
"""A function of `host_config`: from a file's text and the command to its new text."""


class _Part(NamedTuple):
    """One thing of ours in a file."""

    file: SettingsFile
    merged: _Merge
    command: str | None


def plan(scope: Scope, hosts: list[Host], command: str | None) -> list[SettingsChange]:
    """Return the changes that set these hosts up. With no command, they remove our entries."""
    by_file: dict[SettingsFile, list[_Part]] = {}
    for host in hosts:
        for part in _parts(scope, host, command):
            by_file.setdefault(part.file, []).append(part)
    changes = [_change(file, parts) for file, parts in by_file.items()]
    return [change for change in changes if change.old != change.new]


def apply(changes: list[SettingsChange], *, dry_run: bool) -> Iterator[str]:
    """Make the changes, unless it is a dry run, and yield a line about each."""
    for change in changes:
        verb = "update"
        if change.new is None:
            verb = "remove"
        elif change.old is None:
            verb = "create"
        is_hidden = change.set_up and change.set_up.hidden
        remark = " (kept out of git: it names a path of this machine)" if is_hidden else ""
        if dry_run:
            yield f"Would {verb} {change.file.label}{remark}"
        else:
            apply_change(change)
            yield f"{verb.capitalize()}d {change.file.label}{remark}"


def as_called(command: str | None) -> str:
    """Return the command as hooks call it. A path is made absolute, since a host may run them in any folder."""
    if not command:
        return PORTABLE
    return Path(os.path.abspath(os.path.expanduser(command))).as_posix() if os.path.dirname(command) else command


def _parts(scope: Scope, host: Host, command: str | None) -> Iterator[_Part]:
    yield from _hook_parts(scope, host, command)
    for servers in scope.files(host).mcp:
        file = scope.file(host, servers.path)
        yield _Part(file, partial(host_config.mcp, servers), _command_for(file, command))
    for path, name in scope.files(host).texts:
        yield _Part(scope.file(host, path), partial(host_config.own_file, name), PORTABLE if command else None)


def _hook_parts(scope: Scope, host: Host, command: str | None) -> Iterator[_Part]:
    """Yield the parts of the hook files. A path of this machine goes only into the host's local file, if it has one."""
    files = scope.hook_files(host)
    local = files.pop("local", None)
    if local and _is_local(command):
        if local.may_hold_a_path():
            yield _Part(local, partial(host_config.hooks, host, "local"), command)
            return
        command = PORTABLE
    for via, file in files.items():
        yield _Part(file, partial(host_config.hooks, host, via), _command_for(file, command))
    if local and (command is None or local.remembered()):
        yield _Part(local, partial(host_config.hooks, host, "local"), None)


def _is_local(command: str | None) -> bool:
    return command not in (None, PORTABLE)


def _command_for(file: SettingsFile, command: str | None) -> str | None:
    return PORTABLE if _is_local(command) and not file.may_hold_a_path() else command


def _change(file: SettingsFile, parts: list[_Part]) -> SettingsChange:
    try:
        old = file.read()
        new = _merged(old, parts)
        without_us = [part._replace(command=None) for part in parts]
        remnant = _merged(old, without_us)
        is_all_ours = old is not None and remnant is None
        before = file.remembered() or SetUp(hidden=is_all_ours)  # the first release hid such a file, and kept no record
        if not any(part.command for part in parts):
            return SettingsChange(file, old, old if new == old else _original_content(file, new), None, before.hidden)
        set_up = _undo_record(old, _merged(new, without_us)) if remnant == old else before
    except (host_config.Unparsable, Unreadable) as error:
        raise CheckpointError(f"{file.label} is left alone, because {error}. Nothing was changed.") from None
    has_path = any(_is_local(part.command) for part in parts)
    is_in_git = file.in_project and find_top(file.base) is not None
    is_hidden = has_path and is_in_git and (old is None or set_up.hidden)
    return SettingsChange(file, old, new, set_up._replace(hidden=is_hidden), before.hidden)


def _undo_record(original: bytes | None, remnant: bytes | None) -> SetUp:
    """Return the record from which `--remove` restores a file.

    Taking our entries out also drops what they leave empty, such as a file that held only `{}`.
    """
    return SetUp() if remnant == original else SetUp(digest(remnant or b""), original)


def _original_content(file: SettingsFile, remnant: bytes | None) -> bytes | None:
    set_up = file.remembered()
    if set_up and set_up.remnant == digest(remnant or b""):
        return set_up.original
    if remnant is None and file.named.is_symlink():  # which must not be left dangling
        return b"{}\n" if file.named.suffix == ".json" else b""
    return remnant


def _merged(content: bytes | None, parts: list[_Part]) -> bytes | None:
    """Return the content with each part merged in, in the file's own encoding and line ends."""
    old, encoding = (None, Encoding()) if content is None else decode(content)
    has_crlf = old is not None and 0 < old.count("\r\n") == old.count("\n")
    text = plain = old.replace("\r\n", "\n") if old and has_crlf else old
    for part in parts:
        text = part.merged(text, part.command)
    if text == plain:
        return content
    return None if text is None else encoding.encode(text.replace("\n", "\r\n") if has_crlf else text)
