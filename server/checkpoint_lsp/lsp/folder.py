"""One workspace in the server: its open checkpoints, the latest one, and keeping their diagnostics true.

State changes only on the event loop. A keystroke is answered at once from the last facts; the full check follows in
a thread after a lull, and its result is dropped if the text has moved on.
"""

import asyncio
import logging
import os
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from ..actions.catalog import Catalog
from ..actions.check import Report, check, recheck_typing
from ..actions.edit import new_since, note_written
from ..actions.latest import choose_latest
from ..document.text import Source
from ..errors import UsageError
from ..workspace.config import CONFIG_FILES, Config
from ..workspace.files import modified
from ..workspace.locations import location_folders
from ..workspace.view import Workspace
from ..workspace.watch import Watcher
from .convert import Client

CHANGED = "checkpoint/changed"
"""Tells our extension that its list of checkpoints is out of date."""

_LULL = 0.15
_LISTING_AGE = 2.0
_MOST_DIAGNOSTICS = 500

log = logging.getLogger("checkpoint")


@dataclass
class Document:
    """An open checkpoint, or with no version the latest one while it is closed."""

    uri: str
    text: str = ""
    version: int | None = None
    saved_text: str = ""
    replaced_text: str | None = None
    """The file's text before a save whose baselines have not been noted yet."""
    report: Report | None = None
    published: list[types.Diagnostic] | None = None
    lull: asyncio.TimerHandle | None = None
    settled: asyncio.Event = field(default_factory=asyncio.Event)


class Folder:
    def __init__(
        self,
        server: LanguageServer,
        client: Client,
        root: Path,
        spelling: Path,
        on_reconfigured: Callable[[], None],
    ) -> None:
        """`spelling` is the root as the client names it, which may be through a symlink."""
        self.server, self.client, self.root, self._spelling = server, client, root, spelling
        self._on_reconfigured = on_reconfigured
        self.documents: dict[str, Document] = {}
        self.active_at = time.monotonic()
        self.workspace = self._open_workspace()
        self._loop = asyncio.get_running_loop()
        self._watcher = Watcher(self._from_watcher(self._on_disk_change), self._from_watcher(self._on_fallback))
        self._latest: str | None = None
        self._listing: dict[str, float] | None = None
        self._pending: set[str] = set()
        self._wants_relist = False
        self._wake_checker, self._wake_lister = asyncio.Event(), asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []
        self.start(self._keep_checking())
        self.start(self._keep_listing())
        self._wake_lister.set()

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        """Run a background task until the folder closes."""
        task = self._loop.create_task(work)
        task.add_done_callback(_log_failure)
        self._tasks.append(task)

    def uri_of(self, path: str) -> str:
        return self.documents[path].uri if path in self.documents else (self._spelling / path).as_uri()

    def buffers(self) -> dict[str, str]:
        """The texts of the open checkpoints, by path."""
        return {path: each.text for path, each in self.documents.items() if each.version is not None}

    def close(self) -> None:
        self._watcher.stop()
        for task in self._tasks:
            task.cancel()
        for path in list(self.documents):
            self._forget(path)

    def opened(self, path: str, uri: str, text: str, version: int) -> None:
        if path in self.documents and self.documents[path].uri != uri:
            self._forget(path)
        self.documents[path] = Document(uri, text, version, text)
        self._recheck(path)

    def edited(self, path: str, text: str, version: int) -> None:
        document = self.documents[path]
        document.text, document.version, self.active_at = text, version, time.monotonic()
        document.settled.clear()
        if document.lull:
            document.lull.cancel()
        document.lull = self._loop.call_later(_LULL, self._recheck, path)
        if document.report and self.workspace.index.is_ready:
            self._publish(
                document, recheck_typing(self.workspace, self.workspace.parse(path, text), document.report), always=True
            )

    def saved(self, path: str) -> None:
        document = self.documents[path]
        document.replaced_text = document.saved_text if document.replaced_text is None else document.replaced_text
        document.saved_text = document.text
        self._recheck(path)

    def closed(self, path: str) -> None:
        if path == self._latest:
            self.documents[path].version = None
            self._recheck(path)
        else:
            self._forget(path)

    def look_again(self) -> None:
        """Files have come or gone, perhaps where nothing is watched."""
        self._wants_relist, self._listing = True, None
        self._wake_lister.set()

    async def settled_report(self, path: str) -> Report | None:
        """The full check of the present text."""
        while (document := self.documents.get(path)) and not document.settled.is_set():
            await document.settled.wait()
        return document.report if document else None

    def _read_config_times(self) -> list[float]:
        return [modified(self.root, path) for path in CONFIG_FILES]

    def _open_workspace(self) -> Workspace:
        self._config_times = self._read_config_times()
        try:
            workspace = Workspace.at(self.root)
        except UsageError as error:
            self._tell(f"{error} (the defaults apply until it is mended)")
            workspace = Workspace.at(self.root, Config())
        workspace.index.start()
        return workspace

    def _recheck(self, *paths: str) -> None:
        for path in paths:
            if path in self.documents:
                self.documents[path].settled.clear()
                self._pending.add(path)
        self._wake_checker.set()

    async def _keep_checking(self) -> None:
        while await self._wake_checker.wait():
            self._wake_checker.clear()
            while self._pending:
                await self._check(self._pending.pop())
            self._follow()

    async def _check(self, path: str) -> None:
        document = self.documents.get(path)
        if document is None:
            return
        version, text, replaced = document.version, self.buffers().get(path), document.replaced_text
        document.replaced_text = None
        try:
            report = await asyncio.to_thread(_full_check, self.workspace.again(relist=False), path, text, replaced)
        except Exception:
            log.exception("Checking %s failed", path)
            document.settled.set()
            return
        if self.documents.get(path) is not document or document.version != version:
            return
        before, dead = document.report, _dead_paths(report)
        self._publish(document, report)
        if path not in self._pending:
            document.settled.set()
        if before and _states(before) != _states(report):
            self._announce()
        if dead and (
            (before and dead - _dead_paths(before)) or time.monotonic() > self.workspace.index.made + _LISTING_AGE
        ):
            self._wants_relist = True  # the file may have turned up, or moved, where nothing is watched
            self._wake_lister.set()

    async def _keep_listing(self) -> None:
        while await self._wake_lister.wait():
            self._wake_lister.clear()
            try:
                await self._list()
            except Exception:
                log.exception("Listing %s failed", self.root)

    async def _list(self) -> None:
        relist, self._wants_relist = self._wants_relist, False
        config, workspace = self.workspace.config, self.workspace.again(relist=relist)
        earlier = self.workspace.index
        listing = await asyncio.to_thread(_list_checkpoints, workspace)
        if self.workspace.config is not config:
            return
        if relist:
            workspace.index.made = time.monotonic()
            self.workspace = workspace
            self._recheck(*(path for path, each in self.documents.items() if each.report and _dead_paths(each.report)))
        if listing != self._listing:
            self._listing = listing
            choice = await asyncio.to_thread(choose_latest, Catalog(workspace))
            self._set_latest(choice.checkpoint.path if choice and not choice.checkpoint.is_autosave else None)
            self._announce()
        self._follow()
        await asyncio.to_thread(workspace.index.learn_names, earlier)

    def _set_latest(self, path: str | None) -> None:
        old, self._latest = self._latest, path
        if old and old != path and old in self.documents and self.documents[old].version is None:
            self._forget(old)
        if path and path not in self.documents:
            self.documents[path] = Document(self.uri_of(path))
            self._recheck(path)

    def _follow(self) -> None:
        cited = {path for document in self.documents.values() for path in _cited_paths(document.report)}
        checkpoints = {*self.documents, *(self._listing or ())}
        files = [self.root / path for path in (*cited, *checkpoints, *CONFIG_FILES, ".gitignore")]
        folders = location_folders(self.root, self.workspace.config) | {os.path.dirname(path) for path in checkpoints}
        self._watcher.follow([*files, *self._git_files()], [self.root / folder for folder in folders])

    def _git_files(self) -> list[Path]:
        folder = self.workspace.git.folder
        return [folder / "HEAD", folder / "logs" / "HEAD"] if folder else []

    def _on_disk_change(self, changed: set[str], is_new: bool) -> None:
        """`is_new` says that the paths have only just come to be watched."""
        paths = {
            Path(path).relative_to(self.root).as_posix() for path in changed if Path(path).is_relative_to(self.root)
        }
        if not is_new:
            self.active_at = time.monotonic()
        is_reconfigured = self._config_times != self._read_config_times()
        if is_reconfigured:
            self.workspace = self._open_workspace()
            self._on_reconfigured()
        git_moved = ".gitignore" in paths or not changed.isdisjoint(map(str, self._git_files()))
        if is_reconfigured or (git_moved and not is_new):
            self.look_again()
            self._recheck(*self.documents)
        self._recheck(
            *(path for path, each in self.documents.items() if path in paths or paths & _cited_paths(each.report))
        )
        self._wake_lister.set()

    def _on_fallback(self, reason: str) -> None:
        self._tell(f"Files cannot be watched ({reason}), so they are checked every second instead.")

    def _from_watcher(self, handler: Callable[..., None]) -> Callable[..., None]:
        def hand_over(*arguments: object) -> None:
            if not self._loop.is_closed():
                self._loop.call_soon_threadsafe(handler, *arguments)

        return hand_over

    def _publish(self, document: Document, report: Report, *, always: bool = False) -> None:
        document.report, source = report, report.checkpoint.source
        diagnostics = [
            self.client.diagnostic(source, finding, self.uri_of) for finding in report.findings[:_MOST_DIAGNOSTICS]
        ]
        for failure in report.failures:
            log.warning(failure)
        if always or diagnostics != document.published:
            document.published = diagnostics
            self.server.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(document.uri, diagnostics, document.version)
            )

    def _forget(self, path: str) -> None:
        document = self.documents.pop(path)
        document.settled.set()
        self.server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(document.uri, []))
        self._wake_checker.set()

    def _announce(self) -> None:
        if self.client.is_extension:
            self.server.protocol.notify(CHANGED, {"root": self._spelling.as_uri()})
        if self.client.refreshes_lenses:
            self.server.workspace_code_lens_refresh(None)

    def _tell(self, message: str) -> None:
        self.server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, f"Checkpoint: {message}"))


def check_buffer(workspace: Workspace, path: str, text: str | None, replaced: str | None = None) -> Report:
    """Check a buffer's text, or with None the file. `replaced` is what the file held before the buffer was saved."""
    checkpoint = workspace.load(path) if text is None else workspace.parse(path, text)
    on_disk = text is None or workspace.holds(path, text)
    if on_disk and replaced is not None:
        return note_written(workspace, checkpoint, new_since(checkpoint, Source(replaced).lines))
    return check(workspace, checkpoint, on_disk=on_disk)


def _full_check(workspace: Workspace, path: str, text: str | None, replaced: str | None) -> Report:
    report = check_buffer(workspace, path, text, replaced)
    workspace.index.warm()
    return report


def _log_failure(task: "asyncio.Task[None]") -> None:
    if not task.cancelled() and task.exception():
        log.error("A background task failed", exc_info=task.exception())


def _list_checkpoints(workspace: Workspace) -> dict[str, float]:
    workspace.index.warm()
    return {path: modified(workspace.root, path) for path in workspace.paths()}


def _cited_paths(report: Report | None) -> set[str]:
    pairs = report.facts.of(report.checkpoint) if report else ()
    followed = (fact for reference, fact in pairs if fact.state != "missing" or fact.is_dead(reference))
    return {path for fact in followed for path in (fact.path, fact.renamed_to) if path and path != "."}


def _dead_paths(report: Report) -> set[str | None]:
    return {fact.path for reference, fact in report.facts.of(report.checkpoint) if fact.is_dead(reference)}


def _states(report: Report) -> object:
    return report.status, [(fact.path, fact.state, fact.verdict) for fact in report.facts.files]
