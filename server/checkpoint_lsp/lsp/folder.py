"""One workspace in the server: watching it, and keeping its config, its files and its notes current."""

import asyncio
import posixpath
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from ..conversations.journal import Journals
from ..git.ls_files import Listing
from ..note.endings import has_note_ending
from ..output import Json
from ..rules.condition import standing_of, status_of
from ..rules.model import Checked
from ..workspace.config import CONFIG_FILES, load_config
from ..workspace.locations import ARCHIVE, location_folders
from ..workspace.watch import Watcher
from ..workspace.workspace import Workspace
from . import scan
from .checker import Checker
from .convert import Client
from .notes import Notes, dead_paths
from .status_watch import StatusWatch
from .watched_files import files_elsewhere, git_files
from .worker import Worker

CHANGED = "checkpoint/changed"
"""The notification that tells a client to ask for the overview or the status again."""

_FILE_LIST_SECONDS = 2.0
"""How long the list of files is trusted to show that a link is dead."""
_WAIT_SECONDS, _WAIT_SECONDS_PER_NOTE = 0.3, 0.002
"""How long an overview waits for checks. That of many notes is slow to send, so it is sent less often."""


class Folder:
    def __init__(
        self,
        server: LanguageServer,
        client: Client,
        root: Path,
        client_root: Path,
        track_documents: Callable[[], None],
        listing: Listing | None,
    ) -> None:
        """`client_root` is the root as the client names it, which may be through a symlink."""
        self.server, self.client, self.root, self._client_root = server, client, root, client_root
        self.active_at = time.monotonic()
        self.workspace = self._open(listing)
        self.notes = Notes()
        self.checker = Checker(self)
        self._track_documents = track_documents
        self._loop = asyncio.get_running_loop()
        self._watcher = Watcher(root, self._on_loop(self._on_disk_change), self._on_loop(self._on_polling))
        self._refs: list[str] = []
        self._fingerprint: object = None
        """That of the notes when they were last listed."""
        self._wants_files = self._wants_notes = False
        self._files_listed_at = time.monotonic()
        """When the list of files was last asked for or finished."""
        self._watched_code: set[str] = set()
        """The watched paths that cannot be notes, so that a change to one needs no scan."""
        self._list_lock = asyncio.Lock()
        self._status: StatusWatch | None = None
        self._elsewhere: set[Path] = set()
        """The followed files of other work trees."""
        self._scanner = Worker(f"Scanning {root}", self._scan)
        self._scanner.wake()

    def uri_of(self, path: str) -> str:
        return self.notes.open_uri(path) or (self._client_root / path).as_uri()

    def record_activity(self) -> None:
        self.active_at = time.monotonic()

    def rescan(self) -> None:
        """List the files and the notes again, since files may have come or gone where nothing is watched."""
        self._wants_notes = True
        self._relist_files()

    async def check_all(self, *, fresh: bool) -> None:
        """List the notes and wait briefly for their checks. From then on, all of them are kept checked.

        The client is told to ask again if checks are left. With `fresh`, no earlier check counts.
        """
        if fresh or not self.notes.has_sidebar:
            self.notes.has_sidebar = True
            self._recheck_all()
        await self._list_notes(self.workspace.refreshed(relist=False), force=fresh)
        with suppress(TimeoutError):
            seconds = _WAIT_SECONDS + _WAIT_SECONDS_PER_NOTE * len(self.notes.listed)
            await asyncio.wait_for(self.checker.finished(), seconds)
        if self.checker.is_busy:
            self._notify_sidebar()
        self.update_watches()

    async def status(self, read: Callable[[Workspace], Json]) -> Json:
        """Return the lines of work. The client is told when they are no longer so."""
        self._status = self._status or StatusWatch(self._notify_client)
        return await self._status.current(lambda: read(self.workspace.refreshed()))

    def notify_changed(self) -> None:
        """Tell the client that its list of notes and its code lenses are out of date."""
        self._notify_sidebar()
        if self.client.refreshes_lenses:
            self.server.workspace_code_lens_refresh(None)

    def on_checked(self, key: str, before: Checked | None, checked: Checked) -> None:
        """Tell the client of a changed verdict, and list the files again if a dead link may be a rename."""
        has_diagnostics, dead = key in self.notes.with_diagnostics, dead_paths(checked)
        if has_diagnostics and before and _verdict_summary(before) != _verdict_summary(checked):
            self.notify_changed()
        is_list_old = self.notes.invalidated_at > self._files_listed_at + _FILE_LIST_SECONDS
        if (before and dead - dead_paths(before)) or (dead and has_diagnostics and is_list_old):
            self._relist_files()  # the file may have turned up, or moved, where nothing is watched

    def update_watches(self) -> None:
        paths, cited = (
            {*self.notes.listed, *self.notes.instructions, *self.notes.buffers()},
            self.notes.cited_to_watch(),
        )
        files = [self.root / path for path in (*cited, *paths, *CONFIG_FILES, ".gitignore")]
        names = location_folders(self.root, self.workspace.config) | set(map(posixpath.dirname, paths))
        folders = [self.root / name for name in names]
        if self.notes.has_sidebar:
            files.append(self.workspace.store.log.file)
            folders += [self.root / ARCHIVE, Journals(self.workspace.store).folder]
        self._watched_code = {path for path in cited - paths - names if not has_note_ending(path)}
        self._elsewhere = files_elsewhere(self.workspace.refreshed(relist=False), self.notes.cited_with_diagnostics())
        self._watcher.follow([*files, *self._git_files()], folders, self._elsewhere)

    def close(self) -> None:
        self._watcher.stop()
        self._scanner.stop()
        if self._status:
            self._status.stop()
        self.checker.stop()

    def _open(self, listing: Listing | None = None) -> Workspace:
        workspace = Workspace.at(self.root, listing=listing)
        if workspace.config.problem:
            self._warn(f"{workspace.config.problem} (the defaults apply until it is fixed)")
        workspace.index.listing.start()
        return workspace

    def _on_disk_change(self, changed: set[str], is_new: bool) -> None:
        """Invalidate what depends on the changed paths. `is_new` says that they have only just come to be watched."""
        files = set(map(Path, changed)) - self._elsewhere
        if self._status and not is_new:
            self._status.wake()
        if len(files) < len(changed) and (len(self._elsewhere) > 1 or not is_new):
            self.checker.recheck(self.notes.with_diagnostics)
        if files and self.notes.has_sidebar:
            self._notify_sidebar()  # the client asks only once this has returned
        if all(file.is_relative_to(self.workspace.store.folder) for file in files):
            return
        if not is_new:
            self.record_activity()
        paths = {file.relative_to(self.root).as_posix() for file in files if file.is_relative_to(self.root)}
        is_reconfigured = load_config(self.root, self.workspace.store) != self.workspace.config
        if is_reconfigured:
            self.workspace = self._open()
            self._track_documents()
        has_git_changed = ".gitignore" in paths or not files.isdisjoint(self._git_files())
        if is_reconfigured or (has_git_changed and not is_new):
            self.rescan()
            self._recheck_all()
            return
        self.checker.recheck(self.notes.citing(paths))
        if not paths <= self._watched_code:
            self._scanner.wake()

    def _recheck_all(self) -> None:
        self.checker.recheck([*self.notes.documents, *self.notes.listed, *self.notes.instructions])

    def _relist_files(self) -> None:
        self._wants_files, self._files_listed_at = True, time.monotonic()
        self._scanner.wake()

    async def _scan(self) -> None:
        """List the notes, and first the files if that was asked for."""
        relist, force = self._wants_files, self._wants_notes
        self._wants_files = self._wants_notes = False
        old, new = self.workspace, self.workspace.refreshed(relist=relist)
        if relist or not self._refs:
            new.index.listing.start()
            self._refs = await asyncio.to_thread(scan.branch_refs, new.git)
        if relist:
            await asyncio.to_thread(new.index.warm)
            has_same_files = await asyncio.to_thread(scan.lists_same_files, old, new)
            if self.workspace is not old:  # the config has changed, and another scan is due
                return
            self.workspace, self._files_listed_at = new, time.monotonic()
            keys = self.notes.with_diagnostics if has_same_files else self.notes.checks
            self.checker.recheck([key for key in keys if (each := self.notes.checks.get(key)) and dead_paths(each)])
            if self.notes.has_sidebar and not has_same_files:
                self._notify_sidebar()
        await self._list_notes(new, force=force)
        self.update_watches()
        await asyncio.to_thread(new.index.learn_names, old.index)

    async def _list_notes(self, workspace: Workspace, *, force: bool) -> None:
        """List the notes and choose the latest. Without `force`, only if a note has come, gone or changed."""
        async with self._list_lock:
            fingerprint = await asyncio.to_thread(scan.fingerprint, workspace)
            if force or fingerprint != self._fingerprint:
                found, before = await asyncio.to_thread(scan.list_notes, workspace), set(self.notes.listed)
                self.notes.set_list(found)
                self._fingerprint = fingerprint
                if before != found.times.keys():
                    self._track_documents()
                self.checker.wake()
                self.notify_changed()

    def _git_files(self) -> list[Path]:
        return git_files(self.workspace.git, self._refs)

    def _on_polling(self, reason: str) -> None:
        self._warn(f"Files cannot be watched ({reason}), so they are checked every second instead.")

    def _on_loop(self, handler: Callable[..., None]) -> Callable[..., None]:
        """Wrap a handler so that the watcher's thread can call it."""

        def schedule(*arguments: object) -> None:
            if not self._loop.is_closed():
                self._loop.call_soon_threadsafe(handler, *arguments)

        return schedule

    def _notify_sidebar(self) -> None:
        if self.client.is_extension or self.notes.has_sidebar:
            self._notify_client()

    def _notify_client(self) -> None:
        self.server.protocol.notify(CHANGED, {"root": self._client_root.as_uri()})

    def _warn(self, message: str) -> None:
        self.server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, f"Checkpoint: {message}"))


def _verdict_summary(checked: Checked) -> object:
    """Return what the code lenses and the side bar show of a check, for comparing two."""
    return (
        status_of(checked),
        standing_of(checked)[0],
        len(checked.findings),
        [(evidence.target, outcome) for _, outcome, evidence in checked.files],
    )
