"""The places in which a host can be set up: one project, the user's settings, or our editor extension's plugin."""

from pathlib import Path
from typing import NamedTuple

from ...actions.host_files import SettingsFile, other_checkouts
from ...actions.set_up_choice import chosen_commands
from ...fs.root import is_linked_work_tree
from ...git.repository import Git
from ...hosts.base import Host, HostFiles
from ...workspace.workspace import Workspace


class Scope(NamedTuple):
    """A project, or the user's home folder."""

    base: Path
    is_users: bool
    others: tuple[Path, ...] = ()
    """The project's folder in the repository's other work trees."""
    copied_hosts: frozenset[str] = frozenset()
    """The hosts that another work tree had first. Their new files are kept out of git here."""
    is_extensions: bool = False
    """Whether it is the plugin that the editor extension registers. That lies in the home folder too."""

    @staticmethod
    def of_project(workspace: Workspace) -> "Scope":
        copied = chosen_commands(workspace.git) if is_linked_work_tree(workspace.root) else {}
        return Scope(workspace.root, False, other_checkouts(workspace), frozenset(copied))

    @staticmethod
    def of_user() -> "Scope":
        return Scope(Path.home(), is_users=True)

    @staticmethod
    def of_extension() -> "Scope":
        return Scope(Path.home(), is_users=True, is_extensions=True)

    @property
    def name(self) -> str:
        return "extension" if self.is_extensions else "user" if self.is_users else "project"

    def files(self, host: Host) -> HostFiles:
        """Return what `init` writes here for a host."""
        return host.for_extension if self.is_extensions else host.for_user if self.is_users else host.in_project

    def file(self, host: Host, path: str) -> SettingsFile:
        """Return one of a host's files here."""
        named = Path(host.user_file(path)) if self.is_users else self.base / path
        return SettingsFile(self.base, named, in_project=not self.is_users)

    def hook_files(self, host: Host) -> dict[str | None, SettingsFile]:
        """Return the hook files by the `--via` of their lines, which tells apart set-ups that report the same event."""
        files = self.files(host)
        paths = {self.name if self.is_users else None: files.hooks, "local": files.local_hooks}
        return {via: self.file(host, path) for via, path in paths.items() if path}

    def hooks_as_read(self, host: Host) -> dict[str | None, SettingsFile]:
        """Return the hook files that the host reads here. In a linked work tree, one may be the main checkout's."""
        files, git = self.hook_files(host), Git(self.base)
        common = None if self.is_users or git.folder == git.common_folder else git.common_folder
        if common is None or common.name != ".git":
            return files
        of_main = Scope(common.parent / git.prefix, is_users=False).hook_files(host)
        if host.hooks_of_main_checkout and files[None].named.parent.is_dir():
            return of_main
        if host.local_hooks_of_main_checkout and not files["local"].named.exists():
            return files | {"local": of_main["local"]}
        return files

    def is_in_use(self, host: Host) -> bool:
        """Whether files here show that the host is used."""
        return host.name in self.copied_hosts or any(
            self.file(host, marker).named.exists() for marker in ((host.home,) if self.is_users else host.markers)
        )
