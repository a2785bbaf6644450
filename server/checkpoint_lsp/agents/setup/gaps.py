"""The work trees in which an agent would run without us, although the project is set up. It only reads."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ...actions import git_hook
from ...actions.host_files import SettingsFile
from ...actions.set_up_choice import chosen_commands, read_choice
from ...errors import CheckpointError
from ...git.repository import Git
from ...hosts.base import Host
from ...text.display import join_first
from .installed import PARTS, Installed, installed, installed_plugin
from .scopes import Scope

_NO_HOOK = "A new work tree would get no hooks. `checkpoint init` adds the git hook that sets it up."
_NO_ROOM = (
    "A new work tree gets no hooks until the editor opens it or `checkpoint init` runs, since git's post-checkout "
    "hook is yours. Git 2.54 runs ours beside it, and `checkpoint init --user` needs none."
)


def gaps(scope: Scope, hosts: list[Host]) -> list[str]:
    """Return a sentence for each thing that a work tree lacks or a new one would lack, with what to do."""
    if Git(scope.base).top is None:
        return []
    scopes = [scope, *(Scope(root, is_users=False) for root in scope.others)]
    sentences, uncommitted = list[str](), list[Installed]()
    for host in hosts:
        everywhere = {
            each.part
            for each in (
                *installed(Scope.of_user(), host),
                *installed(Scope.of_extension(), host),
                *installed_plugin(host),
            )
        }
        found = {each: [one for one in installed(each, host) if one.part not in everywhere] for each in scopes}
        sentences += _in_present(host, found, scope.base)
        uncommitted += [each for each in found[scope] if each.part == "hooks" and not _is_committed(each.file)]
    return [*sentences, *_in_future(Git(scope.base), uncommitted), *_in_hosts_own(uncommitted)]


def _in_present(host: Host, found: dict[Scope, list[Installed]], here: Path) -> Iterator[str]:
    lacking: dict[tuple[str, str], list[str]] = {}
    for scope, own in found.items():
        others = {each.part for listed in found.values() for each in listed} - {each.part for each in own}
        by_remedy: dict[str, list[str]] = {}
        for part in sorted(others):
            by_remedy.setdefault(_remedy(scope, host, part), []).append(PARTS[part])
        for remedy, parts in by_remedy.items():
            place = "this work tree" if scope.base == here else str(scope.base)
            lacking.setdefault((" or ".join(parts), remedy), []).append(place)
    for (what, remedy), places in lacking.items():
        yield f"{host.title} has no {what} in {join_first(places)}. {remedy}"


def _remedy(scope: Scope, host: Host, part: str) -> str:
    files = scope.files(host)
    file = scope.file(host, files.mcp[0].path) if part == "mcp" and files.mcp else scope.hooks_as_read(host)[None]
    with suppress(CheckpointError):
        if file.is_tracked() or not (file.named.exists() or file.can_be_hidden()):
            return f"Commit {file.label} and merge it there: writing it would show in `git status`."
    return f"Run `checkpoint init --agent {host.name}`."


def _in_future(git: Git, uncommitted: list[Installed]) -> list[str]:
    """Say why a new work tree would get no hooks. Committed ones come with the checkout."""
    needed = {each.host.name for each in uncommitted if each.file.label != each.host.local_hooks_of_main_checkout}
    if not needed:
        return []
    has_hook = git_hook.is_installed(git)
    if not has_hook and not git_hook.has_room(git):
        return [_NO_ROOM]
    can_run = has_hook and shutil.which(read_choice(git).program)
    return [] if can_run and needed <= chosen_commands(git).keys() else [_NO_HOOK]


def _in_hosts_own(uncommitted: list[Installed]) -> list[str]:
    """Name each file to commit for a host that makes work trees without running git's hooks."""
    files = {each.file: each.host for each in uncommitted if each.host.skips_git_hooks}
    return [
        f"A work tree that {host.title} makes itself has the hooks only once {file.label} is committed."
        for file, host in files.items()
        if file.label != host.local_hooks_of_main_checkout and not file.is_ignored()
    ]


def _is_committed(file: SettingsFile) -> bool:
    with suppress(CheckpointError):
        return file.is_tracked() and b"--host" in (file.committed() or b"")
    return False
