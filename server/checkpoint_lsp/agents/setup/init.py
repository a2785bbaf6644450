"""`checkpoint init`: wiring hooks, MCP and a skill into a host. A file that cannot be changed stops no other."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...actions.host_files import SettingsChange, SettingsFile, apply_change
from ...errors import CheckpointError, Unreadable, describe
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
    is_copy: bool = False
    """Whether another work tree had this set-up first."""


class Plan(NamedTuple):
    changes: list[SettingsChange]
    problems: list[str]
    """A sentence for each file that is left alone. `apply` adds those that it cannot write."""


def plan(scope: Scope, hosts: list[Host], command: str | None) -> Plan:
    """Return the changes that set these hosts up. With no command, they remove our entries."""
    planned = Plan([], [])
    for host in hosts:
        try:
            by_file = _by_file(scope, host, command, elsewhere=False)
        except CheckpointError as error:
            planned.problems.append(f"{host.title} is left alone. {error}")
            continue
        for file, parts in by_file.items():
            try:
                if (change := _change(file, parts)).is_needed:
                    planned.changes.append(change)
            except CheckpointError as error:
                planned.problems.append(str(error))
    return planned


def plan_elsewhere(root: Path, hosts: list[Host], command: str | None) -> list[SettingsChange]:
    """Return the same changes for another work tree, without those that git would show or that cannot be made."""
    scope, changes = Scope(root, is_users=False, copied_hosts=frozenset(host.name for host in hosts)), []
    for host in hosts:
        by_file = {}
        with suppress(CheckpointError):
            by_file = _by_file(scope, host, command, elsewhere=True)
        for file, parts in by_file.items():
            with suppress(CheckpointError, host_config.Unparsable):
                changes.append(_unseen_change(file, parts))
    return [change for change in changes if change and change.is_needed]


def apply(planned: Plan, *, dry_run: bool) -> Iterator[str]:
    """Make the changes, unless it is a dry run, and yield a line about each."""
    for change in planned.changes:
        verb = "update"
        if change.new is None:
            verb = "remove"
        elif change.old is None:
            verb = "create"
        is_hidden = change.set_up and change.set_up.hidden
        remark = " (kept out of git: it names a path of this machine)" if is_hidden else ""
        if change.set_up and change.set_up.copied:
            remark = " (kept out of git: another work tree had it first)"
        if dry_run:
            yield f"Would {verb} {change.file.label}{remark}"
            continue
        try:
            apply_change(change)
        except (OSError, CheckpointError) as error:
            planned.problems.append(f"{change.file.label} could not be changed ({describe(error)}).")
        else:
            yield f"{verb.capitalize()}d {change.file.label}{remark}"


def as_called(command: str | None) -> str:
    """Return the command as hooks call it. A path is made absolute, since a host may run them in any folder."""
    if not command:
        return PORTABLE
    return Path(os.path.abspath(os.path.expanduser(command))).as_posix() if os.path.dirname(command) else command


def _by_file(scope: Scope, host: Host, command: str | None, *, elsewhere: bool) -> dict[SettingsFile, list[_Part]]:
    by_file: dict[SettingsFile, list[_Part]] = {}
    for part in _parts(scope, host, command, elsewhere=elsewhere):
        by_file.setdefault(part.file, []).append(part._replace(is_copy=host.name in scope.copied_hosts))
    return by_file


def _parts(scope: Scope, host: Host, command: str | None, *, elsewhere: bool) -> Iterator[_Part]:
    yield from _hook_parts(scope, host, command, elsewhere=elsewhere)
    for servers in scope.files(host).mcp:
        file = scope.file(host, servers.path)
        yield _Part(file, partial(host_config.mcp, servers), _command_for(scope, file, command))
    for path, name in scope.files(host).texts:
        yield _Part(scope.file(host, path), partial(host_config.own_file, name), PORTABLE if command else None)


def _hook_parts(scope: Scope, host: Host, command: str | None, *, elsewhere: bool) -> Iterator[_Part]:
    """Yield the parts of the hook files. A path of this machine goes only into the host's local file, if it has one."""
    files = scope.hook_files(host)
    local = files.pop("local", None)
    if local and _is_local(command):
        if _may_hold_a_path(scope, local):
            yield _Part(local, partial(host_config.hooks, host, "local"), command)
            return
        command = PORTABLE
    if local and command and _needs_local_file(host, files[None], local, elsewhere=elsewhere):
        yield _Part(files[None], partial(host_config.hooks, host, None), None)
        yield _Part(local, partial(host_config.hooks, host, "local"), command)
        return
    for via, file in files.items():
        yield _Part(file, partial(host_config.hooks, host, via), _command_for(scope, file, command))
    if local and (command is None or local.remembered()):
        yield _Part(local, partial(host_config.hooks, host, "local"), None)


def _needs_local_file(host: Host, shared: SettingsFile, local: SettingsFile, *, elsewhere: bool) -> bool:
    """Whether the local file must stand in for the shared one.

    A shared file that the user ignores reaches no other work tree. In another work tree, a tracked one is left alone.
    """
    if elsewhere and shared.is_tracked():
        return f" hook --host {host.name}".encode() not in (shared.read() or b"")
    before = shared.remembered() or SetUp()
    return not (before.hidden or before.copied) and shared.is_ignored() and local.is_ignored()


def _is_local(command: str | None) -> bool:
    return command not in (None, PORTABLE)


def _command_for(scope: Scope, file: SettingsFile, command: str | None) -> str | None:
    return PORTABLE if _is_local(command) and not _may_hold_a_path(scope, file) else command


def _may_hold_a_path(scope: Scope, file: SettingsFile) -> bool:
    """Whether it may. Excluding a new file for that would also hide the user's own of that name in other work trees."""
    twins = [] if file.named.exists() else [file._replace(base=root, named=root / file.label) for root in scope.others]
    return file.may_hold_a_path() and all(
        not twin.named.exists() or twin.is_ignored() or twin.is_tracked() for twin in twins
    )


def _change(file: SettingsFile, parts: list[_Part]) -> SettingsChange:
    try:
        old = file.read()
        new = _merged(old, parts)
        remnant = _merged(old, _without_us(parts))
        is_all_ours = old is not None and remnant is None
        before = file.remembered() or SetUp(hidden=is_all_ours)  # the first release hid such a file, and kept no record
        if not any(part.command for part in parts):
            return SettingsChange(file, old, old if new == old else _original_content(file, new), None, before.hidden)
        set_up = _undo_record(old, _merged(new, _without_us(parts))) if remnant == old else before
    except (host_config.Unparsable, Unreadable) as error:
        raise CheckpointError(f"{file.label} is left alone, because {error}.") from None
    has_path = any(_is_local(part.command) for part in parts)
    is_ours = old is None or bool(set_up.copied)
    if is_ours and all(part.is_copy for part in parts) and file.can_be_hidden() and not file.is_tracked():
        set_up = set_up._replace(hidden=has_path and file.is_excluded(), copied=True)
    else:
        is_in_git = file.in_project and find_top(file.base) is not None
        set_up = set_up._replace(hidden=has_path and is_in_git and (is_ours or set_up.hidden), copied=None)
    return SettingsChange(file, old, new, set_up, before.hidden)


def _unseen_change(file: SettingsFile, parts: list[_Part]) -> SettingsChange | None:
    """Return the change to another work tree's file. It adds nothing to `git status` there, and follows no link."""
    if file.real != file.named:
        return None
    is_removal = not any(part.command for part in parts)
    if file.is_tracked():
        committed = file.committed()
        if is_removal and _merged(committed, parts) == committed:
            return _change(file, parts)
        return SettingsChange(file, committed, committed, None, False)  # a copy that git has taken over is none now
    before = file.remembered() or SetUp()
    if not is_removal and (before.copied or not file.named.exists()) and not file.can_be_hidden():
        return _change(file, _without_us(parts))
    return _change(file, parts)


def _without_us(parts: list[_Part]) -> list[_Part]:
    return [part._replace(command=None) for part in parts]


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
