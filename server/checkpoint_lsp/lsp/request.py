"""One command's argument, and the ways in which a command reaches back to the client."""

import asyncio
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from lsprotocol import types

from ..actions.buffers import check_buffer, is_saved, write_view
from ..actions.catalog import Catalog
from ..actions.edit import Change, change_file, change_for_buffer
from ..actions.latest import named_or_latest
from ..document import data
from ..document.model import Checkpoint, Editor
from ..document.redaction import redact
from ..errors import ChangedMeanwhile, UnsavedChanges, UsageError
from ..rules.model import Checked
from ..store.versions import Event
from ..workspace.files import inside
from ..workspace.finding import is_note
from ..workspace.view import Workspace
from .convert import path_of
from .folder import Folder
from .session import Session

T = TypeVar("T")


class Request:
    """`uri` names a checkpoint, or any file or folder of a workspace. See schemas/command.schema.json."""

    def __init__(self, session: Session, argument: Any) -> None:
        given = data.without_nulls(argument or {})
        if wrong := data.violation("command", given):
            raise UsageError(f"The command's argument is wrong: {wrong}.")
        self.session, self._given = session, given
        self.is_addressed = "uri" in given

    def get(self, key: str) -> Any:
        return self._given.get(key)

    def require(self, key: str) -> str:
        if not self.get(key):
            raise UsageError(f"The command needs `{key}`.")
        return str(self.get(key))

    @cached_property
    def folder(self) -> Folder:
        if file := path_of(self.get("uri") or ""):
            return self.session.folder_at(self.session.root_of(file))
        if len(self.session.folders) != 1:
            raise UsageError("The command needs `uri`, to say which workspace is meant.")
        return next(iter(self.session.folders.values()))

    @cached_property
    def workspace(self) -> Workspace:
        return self.folder.workspace.again()

    @cached_property
    def path(self) -> str | None:
        """The checkpoint that `uri` names, if it does."""
        path = self._relative(self.get("uri") or "")
        return path if path and is_note(self.workspace, path) else None

    @property
    def file(self) -> str:
        """What `uri` names, checkpoint or not."""
        path = self._relative(self.require("uri"))
        if path is None:
            raise UsageError("`uri` names nothing in the workspace.")
        return path

    @property
    def wanted(self) -> str | None:
        return self.get("name") or self.path

    def editors(self) -> tuple[Editor, ...]:
        found = self._in_code("editors")[:30]
        return tuple(Editor(path, each.get("line", 1), each.get("column", 1)) for path, each in found)

    def reopenable(self, checkpoint: Checkpoint) -> list[Editor]:
        editors = checkpoint.header.editors
        return [
            e for e in editors[:30] if inside(self.workspace.root, e.path) and (self.workspace.root / e.path).is_file()
        ]

    def problems(self) -> list[tuple[str, int, str]]:
        """The editor's errors, as path, line and message."""
        return [(path, each["line"], each["message"]) for path, each in self._in_code("problems")]

    def unsaved(self) -> frozenset[str]:
        """The files that the client says are unsaved, and the open checkpoints that differ from their files."""
        differing = (
            path
            for path, text in self.folder.documents.buffers().items()
            if (self.workspace.root / path).exists() and not is_saved(self.workspace.load(path), text)
        )
        return frozenset([*filter(None, map(self._relative, self.get("unsaved") or ())), *differing])

    async def stored_checkpoint(self) -> Checkpoint:
        checkpoint = await asyncio.to_thread(Catalog(self.workspace).find, self.wanted or self.require("name"))
        if checkpoint.path in self.unsaved():
            raise UnsavedChanges(checkpoint.path)
        return checkpoint

    async def checked(self) -> Checked:
        """A new check of the checkpoint that is meant, as its buffer has it if it is open."""
        path = self.path if not self.get("name") else None
        path = path or (await asyncio.to_thread(named_or_latest, Catalog(self.workspace), self.wanted)).path
        return await asyncio.to_thread(check_buffer, self.workspace, path, self.folder.documents.buffers().get(path))

    async def apply(self, checked: Checked, change: Change, event: Event) -> None:
        """Edit the buffer if the checkpoint is open, and else the file."""
        path, source = checked.checkpoint.path, checked.checkpoint.source
        if path not in self.folder.documents.buffers():
            await asyncio.to_thread(change_file, self.workspace, checked, change, event)
            return
        edits = await asyncio.to_thread(change_for_buffer, self.workspace, checked, change, event)
        if self.folder.documents.buffers().get(path) != source.text:
            raise ChangedMeanwhile(path)
        edit = types.WorkspaceEdit(changes={self.folder.uri_of(path): self.session.client.edits(source, edits)})
        if not (await self.session.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit))).applied:
            raise ChangedMeanwhile(path)

    async def carry_out(self, action: Callable[[Workspace, T], str], subject: T) -> dict[str, Any]:
        message = await asyncio.to_thread(action, self.workspace, subject)
        self.folder.look_again()
        self.tell(message)
        return {"message": message}

    def tell(self, message: str) -> None:
        """Our extension shows results itself; a bare client needs to be told."""
        if not self.session.client.is_extension:
            self.session.window_show_message(types.ShowMessageParams(types.MessageType.Info, redact(message)))

    async def show(self, name: str, text: str) -> None:
        if self.session.client.is_extension or not self.session.client.shows_documents:
            return self.tell(text)
        try:
            file = await asyncio.to_thread(write_view, self.workspace, name, text)
        except OSError:
            return self.tell(text)
        self.session.window_show_document(types.ShowDocumentParams(file.as_uri(), take_focus=True))
        return None

    def _in_code(self, key: str) -> list[tuple[str, Any]]:
        """The entries under `key` that are in the workspace and in no checkpoint, each with its path."""
        found = ((self._relative(each["uri"]), each) for each in self.get(key) or ())
        return [(path, each) for path, each in found if path and not self.workspace.is_checkpoint(path)]

    def _relative(self, uri: str) -> str | None:
        file = path_of(uri)
        return self.workspace.relative(file) if file else None
