"""The server's folders, and which one a URI belongs to."""

import logging
import os
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from .. import __version__
from ..git.ls_files import Listing
from ..rules.model import Checked
from ..store.drafts import record_of
from ..workspace.discovery import is_note
from ..workspace.locations import find_root, root_for
from ..workspace.workspace import Workspace
from .autosaver import Autosaver
from .convert import Client, path_of
from .folder import Folder
from .protocol import Protocol

log = logging.getLogger("checkpoint")


class Session(LanguageServer):
    protocol: Protocol

    def __init__(self, listing: Listing | None = None) -> None:
        """`listing` has been started already, for what may be the first folder."""
        whole_texts = types.TextDocumentSyncKind.Full
        super().__init__("checkpoint", __version__, text_document_sync_kind=whole_texts, protocol_cls=Protocol)
        self.client, self.early_listing = Client(), listing
        self.folders: dict[Path, Folder] = {}
        self.notices_shown: set[str] = set()
        self.autosavers: dict[Path, Autosaver] = {}
        self.open_checkpoints: dict[str, tuple[Folder, str]] = {}
        """By the client's URI, each with its key in the folder's documents. Any other document is ignored."""
        self._opened_roots: dict[Path, Path] = {}

    def report_server_error(self, error: Exception, source: object) -> None:
        """A pop-up for each failure could mean one for each keystroke."""
        log.debug("%s", error)

    def add_opened(self, uri: str) -> None:
        if opened := path_of(uri):
            self._opened_roots[opened] = root = find_root(opened)
            self.folder_at(root)

    def remove_opened(self, uri: str) -> None:
        root = self._opened_roots.pop(path_of(uri) or Path(), None)
        if root and root not in self._opened_roots.values():
            self._close(root)

    def folder_at(self, root: Path) -> Folder:
        if root not in self.folders:
            spelling = next((opened for opened in self._opened_roots if Path(os.path.realpath(opened)) == root), root)
            early = self.early_listing
            listing = early if early and early.git.root == root else None
            self.folders[root] = Folder(self, self.client, root, spelling, self.track_all, listing)
            self.autosavers[root] = Autosaver(self.folders[root])
        return self.folders[root]

    def root_of(self, file: Path) -> Path:
        holding = [opened for opened in self._opened_roots if file.is_relative_to(opened)]
        nearest = max(holding, key=lambda opened: len(opened.parts), default=None)
        return root_for(file, self._opened_roots[nearest] if nearest else None)

    def locate(self, uri: str) -> tuple[Folder, str] | None:
        """The folder and path of a checkpoint. No folder is opened for any other file."""
        file = path_of(uri)
        if file is None:
            return None
        root = self.root_of(file)
        workspace = self.folders[root].workspace if root in self.folders else Workspace.at(root)
        path = workspace.relative(file)
        return (self.folder_at(root), path) if path and is_note(workspace, path) else None

    async def checked_at(self, uri: str) -> tuple[Folder, Checked] | None:
        """The full check of an open checkpoint's present text."""
        if uri not in self.open_checkpoints:
            return None
        folder, path = self.open_checkpoints[uri]
        checked = await folder.documents.settled(path)
        return (folder, checked) if checked else None

    def track(self, uri: str) -> None:
        """Check an open document for as long as it is a checkpoint, a found note or a draft."""
        file = path_of(uri)
        draft = record_of(file, self.folders) if file else None
        found = (self.folder_at(Path(draft.root)), uri) if draft else self.locate(uri)
        if found != self.open_checkpoints.get(uri) or (found and draft != found[0].documents.draft_at(uri)):
            self.untrack(uri)
            if found:
                self.open_checkpoints[uri] = folder, path = found
                document = self.workspace.get_text_document(uri)
                folder.documents.opened(path, uri, document.source, document.version or 0, draft)

    def untrack(self, uri: str) -> None:
        if found := self.open_checkpoints.pop(uri, None):
            folder, path = found
            folder.documents.closed(path)

    def track_all(self) -> None:
        for document in self.workspace.text_documents.values():
            self.track(document.uri)

    def close_all(self) -> None:
        for root in list(self.folders):
            self._close(root)

    def _close(self, root: Path) -> None:
        self.autosavers.pop(root).close()
        folder = self.folders.pop(root)
        self.open_checkpoints = {uri: found for uri, found in self.open_checkpoints.items() if found[0] is not folder}
        folder.close()
