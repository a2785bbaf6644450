"""The language server: its folders, its open notes, and which folder a URI belongs to."""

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
from ..workspace.instructions import is_checked_unasked
from ..workspace.locations import find_root, root_for
from ..workspace.work_trees import other_roots
from ..workspace.workspace import Workspace
from .autosaver import Autosaver
from .convert import Client, path_of
from .folder import Folder
from .protocol import ServerProtocol

log = logging.getLogger("checkpoint")


class Server(LanguageServer):
    protocol: ServerProtocol

    def __init__(self, listing: Listing | None = None) -> None:
        """`listing` has been started already, for what may be the first folder."""
        whole_texts = types.TextDocumentSyncKind.Full
        super().__init__("checkpoint", __version__, text_document_sync_kind=whole_texts, protocol_cls=ServerProtocol)
        self.client, self.early_listing = Client(), listing
        self.folders: dict[Path, Folder] = {}
        self.notices_shown: set[str] = set()
        self.autosavers: dict[Path, Autosaver] = {}
        self.open_notes: dict[str, Folder] = {}
        """The folder of each open note or draft, by the client's URI. Any other document is ignored."""
        self._opened_roots: dict[Path, Path] = {}
        """The workspace root for each folder that the client has opened."""

    @property
    def opened_roots(self) -> set[Path]:
        """The roots of the folders that the client has opened. `folders` also has those that a URI has led to."""
        return set(self._opened_roots.values())

    def report_server_error(self, error: Exception, source: object) -> None:
        """Log the error. A pop-up, which is pygls's default, could come at each keystroke."""
        log.debug("%s", error)

    def add_workspace_folder(self, uri: str) -> None:
        if opened := path_of(uri):
            self._opened_roots[opened] = root = find_root(opened)
            self.folder_at(root)
            self.autosavers[root].is_enabled = True

    def remove_workspace_folder(self, uri: str) -> None:
        root = self._opened_roots.pop(path_of(uri) or Path(), None)
        if root and root not in self._opened_roots.values():
            self._close(root)

    def folder_at(self, root: Path) -> Folder:
        """Return the folder with that root, which is opened on first use."""
        if root not in self.folders:
            client_root = next(
                (opened for opened in self._opened_roots if Path(os.path.realpath(opened)) == root), root
            )
            early = self.early_listing
            listing = early if early and early.git.root == root else None
            self.folders[root] = Folder(self, self.client, root, client_root, self.track_all, listing)
            self.autosavers[root] = Autosaver(self.folders[root], is_enabled=self.folders[root] in self.listed_folders)
        return self.folders[root]

    @property
    def listed_folders(self) -> list[Folder]:
        """The folders, but for other work trees of a repository that the client has opened, which `status` shows."""
        opened = self.opened_roots
        others = {root for each in opened if each in self.folders for root in other_roots(self.folders[each].workspace)}
        return [folder for root, folder in self.folders.items() if root in opened or root not in others]

    def root_of(self, file: Path) -> Path:
        """Return the root of the workspace that holds a file."""
        holding = [opened for opened in self._opened_roots if file.is_relative_to(opened)]
        nearest = max(holding, key=lambda opened: len(opened.parts), default=None)
        return root_for(file, self._opened_roots[nearest] if nearest else None)

    def _locate(self, uri: str) -> tuple[Folder, str] | None:
        """Return the folder and path of a note or an instruction file. No folder is opened for any other file."""
        file = path_of(uri)
        if file is None:
            return None
        root = self.root_of(file)
        workspace = self.folders[root].workspace if root in self.folders else Workspace.at(root)
        path = workspace.relative(file)
        # Only the list has a note that nothing but its use by conversations shows.
        is_listed = root in self.folders and path in self.folders[root].notes.listed
        is_checked = path and (is_listed or is_note(workspace, path) or is_checked_unasked(workspace, path))
        return (self.folder_at(root), path) if path and is_checked else None

    async def checked_at(self, uri: str) -> tuple[Folder, Checked] | None:
        """Wait for the full check of an open note's current text."""
        folder = self.open_notes.get(uri)
        checked = await folder.checker.current(uri) if folder else None
        return (folder, checked) if folder and checked else None

    def track(self, uri: str) -> None:
        """Check an open document for as long as it is a checkpoint, a found note, an instruction file or a draft."""
        file = path_of(uri)
        draft = record_of(file, self.folders) if file else None
        folder, path = (self.folder_at(Path(draft.root)), None) if draft else self._locate(uri) or (None, None)
        known = folder.notes.documents.get(uri) if folder else None
        if known and (known.path, known.draft) == (path, draft):
            return
        self.untrack(uri)
        if folder:
            self.open_notes[uri], document = folder, self.workspace.get_text_document(uri)
            folder.checker.opened(uri, path, draft, document.source, document.version or 0)

    def untrack(self, uri: str) -> None:
        if folder := self.open_notes.pop(uri, None):
            folder.checker.closed(uri)

    def track_all(self) -> None:
        for document in self.workspace.text_documents.values():
            self.track(document.uri)

    def close_all(self) -> None:
        for root in list(self.folders):
            self._close(root)

    def _close(self, root: Path) -> None:
        self.autosavers.pop(root).close()
        folder = self.folders.pop(root)
        self.open_notes = {uri: each for uri, each in self.open_notes.items() if each is not folder}
        folder.close()
