"""One workspace in the server: what a change on disk means for its documents and its lists."""

import asyncio
import posixpath
import time
from collections.abc import Callable
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from ..git.ls_files import Listing
from ..rules.model import Checked
from ..workspace.config import CONFIG_FILES
from ..workspace.locations import ARCHIVE, location_folders
from ..workspace.watch import Watcher
from ..workspace.workspace import Workspace
from .cited import cited_paths, dead_paths
from .convert import Client
from .documents import Documents
from .sidebar_cache import SidebarCache, SidebarSnapshot
from .workspace_scanner import WorkspaceScanner

CHANGED = "checkpoint/changed"
"""Tells our extension that its list of checkpoints is out of date."""

_MOST_WATCHED = 200
"""The newest checkpoints, whose cited files are watched for a side bar."""


class Folder:
    def __init__(
        self,
        server: LanguageServer,
        client: Client,
        root: Path,
        spelling: Path,
        on_reconfigured: Callable[[], None],
        listing: Listing | None,
    ) -> None:
        """`spelling` is the root as the client names it, which may be through a symlink."""
        self.server, self.client, self.root, self._spelling = server, client, root, spelling
        self.active_at = time.monotonic()
        self._on_reconfigured = on_reconfigured
        self._loop = asyncio.get_running_loop()
        self._watcher = Watcher(root, self._on_loop(self._on_disk_change), self._on_loop(self._on_fallback))
        self.documents = Documents(server, client, spelling, lambda: self.workspace, self._on_checked, self._follow)
        self._roster = SidebarCache()
        self._lister = WorkspaceScanner(root, self._tell, self._on_relisted, self._on_latest, self._follow, listing)

    @property
    def workspace(self) -> Workspace:
        return self._lister.workspace

    def uri_of(self, path: str) -> str:
        return self.documents.uri_of(path)

    def note_activity(self) -> None:
        self.active_at = time.monotonic()

    def look_again(self) -> None:
        """Files have come or gone, perhaps where nothing is watched."""
        self._lister.start_over()

    async def look(self, *, anew: bool) -> SidebarSnapshot:
        """At all of its checkpoints, whose files are watched from then on."""
        if anew:
            self._roster.touch_all()
        alive = {path for each in self._roster.checks.values() for path in cited_paths(each)} - self._dead_in_roster()
        look = await self._roster.look(self.workspace.refreshed(relist=False), self.documents.draft_buffers())
        if alive & self._dead_in_roster():
            self._lister.list_files()  # it may have been renamed
        if self._roster.owed:
            self._announce_list()
        self._follow()
        return look

    def announce(self) -> None:
        self._announce_list()
        if self.client.refreshes_lenses:
            self.server.workspace_code_lens_refresh(None)

    def close(self) -> None:
        self._watcher.stop()
        self._lister.stop()
        self.documents.close()

    def _on_checked(self, before: Checked | None, checked: Checked) -> None:
        if before and _states(before) != _states(checked):
            self.announce()
        dead = dead_paths(checked)
        has_new_dead = before is not None and not dead <= dead_paths(before)
        if has_new_dead or (dead and self._lister.is_old):
            self._lister.list_files()  # the file may have turned up, or moved, where nothing is watched

    def _on_relisted(self) -> None:
        self.documents.recheck(*(path for path, checked in self.documents.checks().items() if dead_paths(checked)))
        if dead := self._dead_in_roster():
            self._roster.touch(dead)
            self._announce_list()

    def _dead_in_roster(self) -> set[str]:
        return {path for checked in self._roster.checks.values() for path in dead_paths(checked)}

    def _on_latest(self, path: str | None) -> None:
        self.documents.set_latest(path)
        self.announce()

    def _follow(self) -> None:
        listed = list(self._roster.checks.values())[-_MOST_WATCHED:]
        cited = {path for checked in (*self.documents.checks().values(), *listed) for path in cited_paths(checked)}
        checkpoints = {path for path in self.documents.paths() if not self.documents.draft_at(path)}
        checkpoints.update(self._lister.checkpoints)
        files = [self.root / path for path in (*cited, *checkpoints, *CONFIG_FILES, ".gitignore")]
        folders = location_folders(self.root, self.workspace.config) | set(map(posixpath.dirname, checkpoints))
        places = [self.root / folder for folder in folders]
        if self._roster.is_wanted:
            files.append(self.workspace.store.log.file)
            places += [self.root / ARCHIVE, self.workspace.store.journals.folder]
        self._watcher.follow([*files, *self._git_files()], places)

    def _git_files(self) -> list[Path]:
        """What a commit, a switch, a merge, a push or a fetch writes to, however the refs are stored."""
        own, common = self.workspace.git.folder, self.workspace.git.common_folder
        if own is None or common is None:
            return []
        files = [own / "HEAD", own / "logs/HEAD", own / "FETCH_HEAD", common / "packed-refs"]
        files += [folder / "reftable/tables.list" for folder in (own, common)]
        return files + [common / name for name in self._lister.refs]

    def _on_disk_change(self, changed: set[str], is_new: bool) -> None:
        """`is_new` says that the paths have only just come to be watched."""
        files = set(map(Path, changed))
        if self._roster.is_wanted:
            self._announce_list()  # the client asks only once this has returned
        if all(file.is_relative_to(self.workspace.store.folder) for file in files):
            return
        paths = {file.relative_to(self.root).as_posix() for file in files if file.is_relative_to(self.root)}
        if not is_new:
            self.note_activity()
        is_reconfigured = self._lister.reload_config()
        if is_reconfigured:
            self._on_reconfigured()
        git_moved = ".gitignore" in paths or not files.isdisjoint(self._git_files())
        if is_reconfigured or (git_moved and not is_new):
            self.look_again()
            self.documents.recheck(*self.documents.paths())
            self._roster.touch_all()
        self._roster.touch(paths)
        citing = [path for path, checked in self.documents.checks().items() if paths & cited_paths(checked)]
        self.documents.recheck(*paths, *citing)
        self._lister.list_checkpoints()

    def _on_fallback(self, reason: str) -> None:
        self._tell(f"Files cannot be watched ({reason}), so they are checked every second instead.")

    def _on_loop(self, handler: Callable[..., None]) -> Callable[..., None]:
        """The handler, for the watcher's thread to call."""

        def hand_over(*arguments: object) -> None:
            if not self._loop.is_closed():
                self._loop.call_soon_threadsafe(handler, *arguments)

        return hand_over

    def _announce_list(self) -> None:
        if self.client.is_extension or self._roster.is_wanted:
            self.server.protocol.notify(CHANGED, {"root": self._spelling.as_uri()})

    def _tell(self, message: str) -> None:
        self.server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, f"Checkpoint: {message}"))


def _states(checked: Checked) -> object:
    return checked.status, len(checked.findings), [(evidence.target, outcome) for _, outcome, evidence in checked.files]
