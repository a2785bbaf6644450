"""A folder's open checkpoints and its latest one, and keeping their diagnostics true.

State changes only on the event loop. A keystroke is answered at once from the last verdicts; the full check follows
in a thread after a lull, and its result is dropped if the text has moved on.
"""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from ..actions.check.check import check_while_typing
from ..actions.save.buffers import check_buffer
from ..actions.save.save_draft import check_draft, destination
from ..note.model import Checkpoint
from ..rules.model import Checked
from ..store.drafts import DraftRecord
from ..workspace.workspace import Workspace
from .convert import Client
from .worker import Worker

_DEBOUNCE = 0.15
_MOST_DIAGNOSTICS = 500

log = logging.getLogger("checkpoint")


@dataclass
class Document:
    """An open checkpoint or draft, or with no version the latest checkpoint while it is closed."""

    uri: str
    text: str = ""
    version: int | None = None
    saved_text: str = ""
    draft: DraftRecord | None = None
    replaced_text: str | None = None
    """The file's text before a save whose baselines have not been recorded yet."""
    checked: Checked | None = None
    published: list[types.Diagnostic] | None = None
    debounce: asyncio.TimerHandle | None = None
    settled: asyncio.Event = field(default_factory=asyncio.Event)


class Documents:
    def __init__(
        self,
        server: LanguageServer,
        client: Client,
        spelling: Path,
        workspace: Callable[[], Workspace],
        on_checked: Callable[[Checked | None, Checked], None],
        on_settled: Callable[[], None],
    ) -> None:
        """`on_checked` gets a document's last check and its new one. `on_settled` follows once none is waiting."""
        self._server, self._client, self._spelling, self._workspace = server, client, spelling, workspace
        self._on_checked, self._on_settled = on_checked, on_settled
        self._by_path: dict[str, Document] = {}
        """A draft has no path in the workspace, so its URI stands in."""
        self._latest: str | None = None
        self._pending: set[str] = set()
        self._worker = Worker("Checking", self._check_pending)

    def uri_of(self, path: str) -> str:
        return self._by_path[path].uri if path in self._by_path else (self._spelling / path).as_uri()

    def paths(self) -> list[str]:
        return list(self._by_path)

    def buffers(self) -> dict[str, str]:
        """The texts of the open checkpoints, by path."""
        return {path: each.text for path, each in self._by_path.items() if each.version is not None and not each.draft}

    def draft_buffers(self) -> dict[str | None, str]:
        """The texts of the open drafts, by branch."""
        return {each.draft.branch: each.text for each in self._by_path.values() if each.draft}

    def draft_at(self, uri: str) -> DraftRecord | None:
        return self._by_path[uri].draft if uri in self._by_path else None

    def parsed(self, path: str) -> Checkpoint:
        """An open document's present text, unchecked."""
        document, workspace = self._by_path[path], self._workspace()
        return workspace.parse(
            destination(workspace, document.draft, document.text).path if document.draft else path, document.text
        )

    def checks(self) -> dict[str, Checked]:
        """The last check of each, by path."""
        return {path: each.checked for path, each in self._by_path.items() if each.checked}

    async def settled(self, path: str) -> Checked | None:
        """The full check of the present text."""
        while (document := self._by_path.get(path)) and not document.settled.is_set():
            await document.settled.wait()
        return document.checked if document else None

    async def latest_check(self) -> Checked | None:
        return await self.settled(self._latest) if self._latest else None

    def opened(self, path: str, uri: str, text: str, version: int, draft: DraftRecord | None = None) -> None:
        if path in self._by_path and self._by_path[path].uri != uri:
            self._forget(path)
        self._by_path[path] = Document(uri, text, version, text, draft)
        self.recheck(path)

    def edited(self, path: str, text: str, version: int) -> None:
        document, workspace = self._by_path[path], self._workspace()
        document.text, document.version = text, version
        document.settled.clear()
        if document.debounce:
            document.debounce.cancel()
        document.debounce = asyncio.get_running_loop().call_later(_DEBOUNCE, self.recheck, path)
        if document.checked and workspace.index.is_ready:
            document.published = None  # every version gets an answer
            if document.draft:
                self._publish(document, check_draft(workspace, document.draft, text, document.checked))
            else:
                self._publish(document, check_while_typing(workspace, workspace.parse(path, text), document.checked))

    def saved(self, path: str) -> None:
        document = self._by_path[path]
        if document.replaced_text is None:
            document.replaced_text = document.saved_text
        document.saved_text = document.text
        self.recheck(path)

    def closed(self, path: str) -> None:
        if path == self._latest:
            self._by_path[path].version = None
            self.recheck(path)
        else:
            self._forget(path)

    def set_latest(self, path: str | None) -> None:
        old, self._latest = self._latest, path
        if old and old != path and old in self._by_path and self._by_path[old].version is None:
            self._forget(old)
        if path and path not in self._by_path:
            self._by_path[path] = Document(self.uri_of(path))
            self.recheck(path)

    def recheck(self, *paths: str) -> None:
        for path in paths:
            if path in self._by_path:
                self._by_path[path].settled.clear()
                self._pending.add(path)
        self._worker.wake()

    def close(self) -> None:
        self._worker.stop()
        for path in self.paths():
            self._forget(path)

    async def _check_pending(self) -> None:
        while self._pending:
            await self._check(self._pending.pop())
        self._on_settled()

    async def _check(self, path: str) -> None:
        document = self._by_path.get(path)
        if document is None:
            return
        version, text = document.version, None if document.version is None else document.text
        replaced, document.replaced_text = document.replaced_text, None
        workspace = self._workspace().refreshed(relist=False)
        try:
            if document.draft:
                checked = await asyncio.to_thread(check_draft, workspace, document.draft, document.text)
            else:
                checked = await asyncio.to_thread(check_buffer, workspace, path, text, replaced)
            await asyncio.to_thread(workspace.index.warm)
        except Exception:
            log.exception("Checking %s failed", path)
            document.settled.set()
            return
        if self._by_path.get(path) is not document or document.version != version:
            return
        before = document.checked
        self._publish(document, checked)
        if path not in self._pending:
            document.settled.set()
        self._on_checked(before, checked)
        if before is None and text is not None:  # to warm the parser for the first keystroke
            await asyncio.to_thread(workspace.parse, checked.checkpoint.path, text)

    def _publish(self, document: Document, checked: Checked) -> None:
        document.checked = checked
        for failure in checked.failures:
            log.warning(failure)
        source, findings = checked.checkpoint.source, checked.marked[:_MOST_DIAGNOSTICS]
        diagnostics = [self._client.diagnostic(source, finding, self.uri_of) for finding in findings]
        if diagnostics != document.published:
            document.published = diagnostics
            params = types.PublishDiagnosticsParams(document.uri, diagnostics, document.version)
            self._server.text_document_publish_diagnostics(params)

    def _forget(self, path: str) -> None:
        document = self._by_path.pop(path)
        document.settled.set()
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(document.uri, []))
        self._worker.wake()
