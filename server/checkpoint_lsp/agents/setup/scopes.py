"""The two places in which a host can be set up: one project, or the user's home folder."""

from pathlib import Path
from typing import NamedTuple

from ...actions.host_files import SettingsFile
from ...hosts.base import Host, HostFiles


class Scope(NamedTuple):
    """A project, or the user's home folder."""

    base: Path
    is_users: bool

    @staticmethod
    def of_user() -> "Scope":
        return Scope(Path.home(), is_users=True)

    @property
    def name(self) -> str:
        return "user" if self.is_users else "project"

    def files(self, host: Host) -> HostFiles:
        """Return what `init` writes here for a host."""
        return host.for_user if self.is_users else host.in_project

    def file(self, host: Host, path: str) -> SettingsFile:
        """Return one of a host's files here."""
        named = Path(host.user_file(path)) if self.is_users else self.base / path
        return SettingsFile(self.base, named, in_project=not self.is_users)

    def hook_files(self, host: Host) -> dict[str | None, SettingsFile]:
        """Return the hook files by the `--via` of their lines, which tells apart set-ups that report the same event."""
        files = self.files(host)
        paths = {"user" if self.is_users else None: files.hooks, "local": files.local_hooks}
        return {via: self.file(host, path) for via, path in paths.items() if path}

    def is_in_use(self, host: Host) -> bool:
        """Whether files here show that the host is used."""
        return any(
            self.file(host, marker).named.exists() for marker in ((host.home,) if self.is_users else host.markers)
        )
