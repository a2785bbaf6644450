"""Checking a folder's dirty notes one at a time, and publishing their diagnostics.

A keystroke is answered at once from the last verdicts. The full check follows in a thread after a debounce, and its
result is dropped if the text has changed again.
"""

import asyncio
import logging
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from lsprotocol import types

from ..actions.check.check import check_while_typing
from ..actions.save.buffers import check_buffer
from ..actions.save.save_draft import check_draft, destination
from ..note.model import Checkpoint
from ..rules.model import Checked
from ..store.drafts import DraftRecord
from ..workspace.workspace import Workspace
from .notes import Document
from .worker import Worker

if TYPE_CHECKING:
    from .folder import Folder

_DEBOUNCE = 0.15
_MOST_DIAGNOSTICS = 500

log = logging.getLogger("checkpoint")


class Checker:
    def __init__(self, folder: "Folder") -> None:
        self._folder, self._notes = folder, folder.notes
        self._published: dict[str, list[types.Diagnostic] | None] = {}
        """The diagnostics last sent for each URI. None if the next are to be sent even if they are the same."""
        self._checking: str | None = None
        self._progress = asyncio.Event()
        self._worker = Worker("Checking", self._check_due)

    def opened(self, uri: str, path: str | None, draft: DraftRecord | None, text: str, version: int) -> None:
        self._notes.documents[uri] = Document(uri, path, draft, text, version, saved_text=text)
        self._published[uri] = None
        self.recheck([uri])

    def edited(self, uri: str, text: str, version: int) -> None:
        document, last, workspace = self._notes.documents[uri], self._notes.checks.get(uri), self._folder.workspace
        document.text, document.version = text, version
        if document.debounce:
            document.debounce.cancel()
        document.debounce = asyncio.get_running_loop().call_later(_DEBOUNCE, self.recheck, [uri])
        if last and workspace.index.is_ready:
            if document.draft:
                checked = check_draft(workspace, document.draft, text, last)
            else:
                checked = check_while_typing(workspace, self.parsed(uri), last)
            self._notes.store(uri, checked)
            self._published[uri] = None  # every version gets an answer
            self._publish(uri, checked)

    def saved(self, uri: str) -> None:
        document = self._notes.documents[uri]
        if document.replaced_text is None:
            document.replaced_text = document.saved_text
        document.saved_text = document.text
        self.recheck([uri])

    def closed(self, uri: str) -> None:
        document = self._notes.documents[uri]
        if document.debounce:
            document.debounce.cancel()
        self._notes.forget(uri)
        self.recheck([document.path] if document.path and document.path in self._notes.with_diagnostics else [])

    def recheck(self, keys: Iterable[str]) -> None:
        self._notes.invalidate(keys)
        self.wake()

    def wake(self) -> None:
        """Act on a change in the notes: clear the diagnostics that are no longer wanted, and check what is due."""
        self._clear_except(set(map(self._uri_for, self._notes.with_diagnostics)))
        self._wake_waiters()
        self._worker.wake()

    def stop(self) -> None:
        self._worker.stop()
        for uri in list(self._notes.documents):
            self.closed(uri)
        self._clear_except(set())
        self._checking, self._notes.dirty = None, set()
        self._wake_waiters()

    def parsed(self, uri: str) -> Checkpoint:
        """Parse an open document's current text."""
        document, workspace = self._notes.documents[uri], self._folder.workspace
        path = destination(workspace, document.draft, document.text).path if document.draft else document.path
        return workspace.parse(path or "", document.text)

    async def current(self, key: str) -> Checked | None:
        """Wait for the full check of a key's current text. None if it has none, or has lost its diagnostics."""
        notes = self._notes

        def is_pending() -> bool:
            is_edited = key in notes.documents and notes.documents[key].debounce is not None
            return key in notes.with_diagnostics and (is_edited or key in notes.dirty or key == self._checking)

        await self._wait_while(is_pending)
        return notes.checks.get(key) if key in notes.with_diagnostics and key not in notes.unchecked else None

    @property
    def is_busy(self) -> bool:
        return self._checking is not None or any(self._notes.due())

    async def finished(self) -> None:
        """Wait until no check is due."""
        await self._wait_while(lambda: self.is_busy)

    async def _wait_while(self, condition: Callable[[], bool]) -> None:
        while condition():
            await self._progress.wait()

    def _wake_waiters(self) -> None:
        self._progress.set()
        self._progress.clear()

    async def _check_due(self) -> None:
        """Check every key that is due. The side bar's notes share a snapshot until anything is invalidated."""
        notes, shared, shared_since = self._notes, None, 0
        while key := next(notes.due(), None):
            self._checking, has_diagnostics = key, key in notes.with_diagnostics
            notes.dirty.discard(key)
            try:
                workspace = self._folder.workspace.refreshed(relist=False)
                if key in notes.documents:
                    await self._check_document(workspace, notes.documents[key])
                elif has_diagnostics:
                    await self._check_file(workspace, key)
                else:
                    if shared is None or shared_since != notes.invalidations:
                        shared_since, paths = notes.invalidations, [key, *(notes.dirty & notes.listed.keys())]
                        shared = await asyncio.to_thread(workspace.for_checking, paths)
                    await self._check_file(shared, key)
            except Exception:
                log.exception("Checking %s failed", key)
            self._checking = None
            self._wake_waiters()
            if has_diagnostics and self.is_busy:
                self._folder.update_watches()  # without waiting for the side bar's notes
        self._folder.update_watches()

    async def _check_file(self, workspace: Workspace, path: str) -> None:
        checked = await asyncio.to_thread(check_buffer, workspace, path, None)
        if path in self._notes.listed or path in self._notes.instructions:
            self._accept(path, checked)

    async def _check_document(self, workspace: Workspace, document: Document) -> None:
        """Check a document's text. If that is its file's text too, the result also serves for the file."""
        notes, path, text, version = self._notes, document.path or "", document.text, document.version
        if document.debounce:
            document.debounce.cancel()
        replaced, document.replaced_text, document.debounce = document.replaced_text, None, None
        dirty_file = notes.dirty & {path}
        notes.dirty -= dirty_file
        try:
            if document.draft:
                checked = await asyncio.to_thread(check_draft, workspace, document.draft, text)
            else:
                checked = await asyncio.to_thread(check_buffer, workspace, path, text, replaced)
            if checked.checkpoint.file_digest and path in notes.listed:
                notes.store(path, checked)
                dirty_file = set()
        finally:
            notes.dirty |= dirty_file
        await asyncio.to_thread(workspace.index.warm)
        if notes.documents.get(document.uri) is document and document.version == version:
            is_first = document.uri not in notes.checks
            self._accept(document.uri, checked)
            if is_first:  # the check may have come from the cache, and the first keystroke needs the parser loaded
                await asyncio.to_thread(workspace.parse, checked.checkpoint.path, text)

    def _accept(self, key: str, checked: Checked) -> None:
        before = None if key in self._notes.unchecked else self._notes.checks.get(key)
        self._notes.store(key, checked)
        if key in self._notes.with_diagnostics:
            self._publish(key, checked)
        self._folder.on_checked(key, before, checked)

    def _uri_for(self, key: str) -> str:
        return key if key in self._notes.documents else self._folder.uri_of(key)

    def _publish(self, key: str, checked: Checked) -> None:
        for failure in checked.failures:
            log.warning(failure)
        folder, uri, document = self._folder, self._uri_for(key), self._notes.documents.get(key)
        source, findings = checked.checkpoint.source, checked.marked[:_MOST_DIAGNOSTICS]
        diagnostics = [folder.client.diagnostic(source, finding, folder.uri_of) for finding in findings]
        if diagnostics != self._published.get(uri):
            self._published[uri] = diagnostics
            params = types.PublishDiagnosticsParams(uri, diagnostics, document.version if document else None)
            folder.server.text_document_publish_diagnostics(params)

    def _clear_except(self, uris: set[str]) -> None:
        for uri in self._published.keys() - uris:
            del self._published[uri]
            self._folder.server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
