"""One command's argument, and the ways in which a command reaches back to the client."""

import asyncio
import json
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from ..actions.save.buffers import check_buffer, is_saved, write_view
from ..actions.save.edit import Change, change_file, change_for_buffer
from ..actions.save.undo import last_version
from ..actions.select.catalog import Catalog
from ..actions.select.latest import named_or_latest
from ..errors import ChangedMeanwhile, NeedsConsent, UnsavedChanges, UsageError
from ..note.model import Checkpoint, Editor, EditorState
from ..rules.model import Checked
from ..store.drafts import DraftRecord, record_of
from ..store.versions import VersionEvent
from ..text import resources
from ..text.redaction import redact
from ..workspace.discovery import is_note
from ..workspace.locations import ARCHIVE
from ..workspace.workspace import Workspace
from .convert import path_of
from .folder import Folder
from .session import Session

T = TypeVar("T")

MOST_EDITORS = 30


class Request:
    """`uri` names a checkpoint, or any file or folder of a workspace. See schemas/command.schema.json."""

    def __init__(self, session: Session, argument: Any) -> None:
        given = resources.without_nulls(argument or {})
        if wrong := resources.violation("command", given):
            raise UsageError(f"The command's argument is wrong: {wrong}.")
        self.session, self._given = session, given

    def get(self, key: str) -> Any:
        return self._given.get(key)

    def require(self, key: str) -> str:
        if not self.get(key):
            raise UsageError(f"The command needs `{key}`.")
        return str(self.get(key))

    @cached_property
    def draft(self) -> DraftRecord | None:
        """The draft that `uri` names, if it does."""
        file = path_of(self.get("uri") or "")
        return record_of(file, self.session.folders) if file else None

    @property
    def folders(self) -> list[Folder]:
        """The one that `uri` names, or else all."""
        return [self.folder] if self.get("uri") is not None else list(self.session.folders.values())

    @cached_property
    def folder(self) -> Folder:
        if self.draft:
            return self.session.folder_at(Path(self.draft.root))
        if file := path_of(self.get("uri") or ""):
            return self.session.folder_at(self.session.root_of(file))
        if len(self.session.folders) != 1:
            raise UsageError("The command needs `uri`, to say which workspace is meant.")
        return next(iter(self.session.folders.values()))

    @cached_property
    def workspace(self) -> Workspace:
        return self.folder.workspace.refreshed()

    @cached_property
    def path(self) -> str | None:
        """The checkpoint that `uri` names, if it does."""
        path = self._relative(self.get("uri") or "")
        return path if path and (path.startswith(ARCHIVE + "/") or is_note(self.workspace, path)) else None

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

    @property
    def resumed(self) -> tuple[str, ...]:
        """The path of the checkpoint that the user last resumed, if the client names one."""
        return tuple(filter(None, [self._relative(self.get("resumed") or "")]))

    def desk(self) -> EditorState:
        """Where a draft or a checkpoint had the focus, it goes to the tab behind that, not to another group."""
        found = [Editor.from_json(each | {"path": path}) for path, each in self._in_code("editors")]
        focused = [each.get("group") for each in (self.get("editors") or [])[:1]]
        first = [editor for editor in found if editor.group in focused][:1]
        editors = [*first, *(editor for editor in found if editor not in first)][:MOST_EDITORS]
        layout = self.get("layout") if any(editor.group not in (None, 1) for editor in editors) else None
        return EditorState(tuple(editors), layout and json.dumps(layout, separators=(",", ":")))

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

    async def apply(self, checked: Checked, change: Change, event: VersionEvent) -> None:
        """Edit the buffer if the checkpoint is open and the client can, and else the file."""
        path, source = checked.checkpoint.path, checked.checkpoint.source
        if not self.session.client.applies_edits and path in self.unsaved():
            raise UnsavedChanges(path)
        if not self.session.client.applies_edits or path not in self.folder.documents.buffers():
            await asyncio.to_thread(change_file, self.workspace, checked, change, event)
            return
        edits = await asyncio.to_thread(change_for_buffer, self.workspace, checked, change, event)
        if self.folder.documents.buffers().get(path) != source.text:
            raise ChangedMeanwhile(path)
        edit = types.WorkspaceEdit(changes={self.folder.uri_of(path): self.session.client.edits(source, edits)})
        if not (await self.session.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit))).applied:
            raise ChangedMeanwhile(path)

    async def report(self, message: str, written: str | None = None) -> dict[str, Any]:
        """A command is over. If it has `written` or removed a checkpoint, `undo` is the version to undo."""
        self.folder.look_again()
        self.tell(message)
        undo = await asyncio.to_thread(last_version, self.workspace, written) if written else None
        return {"message": message, "undo": undo}

    async def with_consent(self, action: Callable[..., T]) -> T | None:
        """Run it, and again with `force` if it has a question to which the user agrees."""
        try:
            return await asyncio.to_thread(action, force=bool(self.get("force")))
        except NeedsConsent as question:
            agrees = await self.choose(str(question), [question.answer])
        return await asyncio.to_thread(action, force=True) if agrees else None

    async def choose(self, question: str, answers: list[str], unasked: str | None = None) -> str | None:
        """None if the user gives no answer. `unasked` stands for that of a client that cannot ask."""
        items = [types.MessageActionItem(answer) for answer in answers]
        params = types.ShowMessageRequestParams(types.MessageType.Warning, redact(question), items)
        try:
            chosen = await self.session.window_show_message_request_async(params)
        except JsonRpcException:
            return unasked
        return chosen.title if chosen else None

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
