"""What a running command works on, and the ways in which it reaches back to the client."""

import asyncio
import json
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from ...actions.history.undo import last_version
from ...actions.resume.editors import MOST_EDITORS
from ...actions.save.buffers import check_buffer, is_saved, write_view
from ...actions.save.edit import Change, change_file, change_for_buffer
from ...actions.select.catalog import Catalog
from ...actions.select.latest import named_or_latest
from ...errors import ChangedMeanwhile, NeedsConsent, UnsavedChanges, UsageError
from ...note.header_records import Editor, EditorState
from ...note.model import Checkpoint
from ...output import Json
from ...rules.model import Checked
from ...store.drafts import DraftRecord, record_of
from ...store.versions import VersionEvent
from ...text.redaction import redact
from ...workspace.discovery import is_note
from ...workspace.locations import is_archived
from ...workspace.workspace import Workspace
from ..convert import path_of
from ..folder import Folder
from ..server import Server

T = TypeVar("T")


class CommandContext:
    """One run of a command. Its `uri` names a checkpoint, a draft, or any file or folder of a workspace."""

    def __init__(self, server: Server, uri: str | None) -> None:
        self.server, self._uri = server, uri

    @cached_property
    def draft(self) -> DraftRecord | None:
        """The draft that `uri` names, if it does."""
        file = path_of(self._uri or "")
        return record_of(file, self.server.folders) if file else None

    @property
    def has_uri(self) -> bool:
        return self._uri is not None

    @property
    def folders(self) -> list[Folder]:
        """The folder that `uri` names, or all of them if there is no `uri`."""
        return [self.folder] if self.has_uri else self.server.listed_folders

    @cached_property
    def folder(self) -> Folder:
        if self.draft:
            return self.server.folder_at(Path(self.draft.root))
        if file := path_of(self._uri or ""):
            return self.server.folder_at(self.server.root_of(file))
        if len(listed := self.server.listed_folders) != 1:
            raise UsageError("The command needs `uri`, to say which workspace is meant.")
        return listed[0]

    @cached_property
    def workspace(self) -> Workspace:
        return self.folder.workspace.refreshed()

    @cached_property
    def path(self) -> str | None:
        """The path of the checkpoint that `uri` names, if it does."""
        path = self._relative(self._uri)
        is_known = path and (is_archived(path) or path in self.folder.notes.listed)
        return path if path and (is_known or is_note(self.workspace, path)) else None

    @property
    def file(self) -> str:
        """The path that `uri` names, whether or not it is a checkpoint."""
        path = self._relative(self._uri)
        if path is None:
            raise UsageError("`uri` names nothing in the workspace.")
        return path

    def name_or_path(self, name: str | None) -> str:
        """Return the name, or else the path of the checkpoint at `uri`. Raises UsageError if there is neither."""
        if found := name or self.path:
            return found
        raise UsageError("The command needs `name`.")

    def paths_of(self, *uris: str | None) -> tuple[str, ...]:
        """Return the paths of those URIs that are in the workspace."""
        return tuple(filter(None, map(self._relative, uris)))

    def in_code(self, entries: Sequence[Json] | None) -> list[tuple[str, Json]]:
        """Return the entries whose `uri` is in the workspace and is no checkpoint, each with its path."""
        found = ((self._relative(each["uri"]), each) for each in entries or ())
        return [(path, each) for path, each in found if path and not self.workspace.is_checkpoint(path)]

    def editor_state(self, tabs: Sequence[Json] | None, layout: Json | None) -> EditorState:
        """Return the open code files and their layout.

        Where a draft or a checkpoint had the focus, it goes to the tab behind that one, not to another group.
        """
        found = [Editor.from_json(each | {"path": path}) for path, each in self.in_code(tabs)]
        focused = [each.get("group") for each in (tabs or ())[:1]]
        first = [editor for editor in found if editor.group in focused][:1]
        editors = [*first, *(editor for editor in found if editor not in first)][:MOST_EDITORS]
        is_split = any(editor.group not in (None, 1) for editor in editors)
        return EditorState(tuple(editors), json.dumps(layout, separators=(",", ":")) if layout and is_split else None)

    def unsaved(self, uris: Sequence[str] | None) -> frozenset[str]:
        """Return the paths of the client's unsaved `uris`, and of the open checkpoints that differ from their files."""
        differing = (
            path
            for path, text in self.folder.notes.buffers().items()
            if (self.workspace.root / path).exists() and not is_saved(self.workspace.load(path), text)
        )
        return frozenset([*self.paths_of(*uris or ()), *differing])

    async def saved_checkpoint(self, name: str | None, unsaved: Sequence[str] | None) -> Checkpoint:
        """Load the checkpoint that is meant from its file. Raises UnsavedChanges if its buffer differs."""
        checkpoint = await asyncio.to_thread(Catalog(self.workspace).find, self.name_or_path(name))
        if checkpoint.path in self.unsaved(unsaved):
            raise UnsavedChanges(checkpoint.path)
        return checkpoint

    async def check(self, name: str | None) -> Checked:
        """Check the named checkpoint, the one at `uri` or the latest, as its buffer has it if it is open."""
        path = None if name else self.path
        path = path or (await asyncio.to_thread(named_or_latest, Catalog(self.workspace), name)).path
        return await asyncio.to_thread(check_buffer, self.workspace, path, self.folder.notes.buffers().get(path))

    async def apply(self, checked: Checked, change: Change, event: VersionEvent, unsaved: Sequence[str] | None) -> bool:
        """Edit the buffer if the checkpoint is open and the client can, and else the file. Say if the text changed."""
        path, source, client = checked.checkpoint.path, checked.checkpoint.source, self.server.client
        if not client.applies_edits and path in self.unsaved(unsaved):
            raise UnsavedChanges(path)
        if not client.applies_edits or path not in self.folder.notes.buffers():
            changed = await asyncio.to_thread(change_file, self.workspace, checked, change, event)
            return changed.source.text != source.text
        edits = await asyncio.to_thread(change_for_buffer, self.workspace, checked, change, event)
        if not edits:
            return False
        if self.folder.notes.buffers().get(path) != source.text:
            raise ChangedMeanwhile(path)
        edit = types.WorkspaceEdit(changes={self.folder.uri_of(path): client.edits(source, edits)})
        if not (await self.server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit))).applied:
            raise ChangedMeanwhile(path)
        return True

    async def finish(self, message: str, written: str | None = None) -> Json:
        """End a command that writes, and return its `message` and the version that would `undo` it.

        `written` is the checkpoint that it wrote or removed.
        """
        self.folder.rescan()
        self.show_message(message)
        undo = await asyncio.to_thread(last_version, self.workspace, written) if written else None
        return {"message": message, "undo": undo}

    async def with_consent(self, action: Callable[..., T], force: bool) -> T | None:
        """Run an action, and again with `force` if it has a question to which the user agrees. Else return None."""
        try:
            return await asyncio.to_thread(action, force=force)
        except NeedsConsent as question:
            agrees = await self.ask(str(question), [question.answer])
        return await asyncio.to_thread(action, force=True) if agrees else None

    async def ask(self, question: str, answers: list[str], default: str | None = None) -> str | None:
        """Return the answer that the user picks, or None. A client that cannot ask gets `default`."""
        items = [types.MessageActionItem(answer) for answer in answers]
        params = types.ShowMessageRequestParams(types.MessageType.Warning, redact(question), items)
        try:
            chosen = await self.server.window_show_message_request_async(params)
        except JsonRpcException:
            return default
        return chosen.title if chosen else None

    def show_message(self, message: str) -> None:
        """Show a result in any client but our extension, which shows results itself."""
        if not self.server.client.is_extension:
            self.server.window_show_message(types.ShowMessageParams(types.MessageType.Info, redact(message)))

    async def show_document(self, name: str, text: str) -> None:
        """Open a text as a file in a client that can, and else show it as a message."""
        if self.server.client.is_extension or not self.server.client.shows_documents:
            return self.show_message(text)
        try:
            file = await asyncio.to_thread(write_view, self.workspace, name, text)
        except OSError:
            return self.show_message(text)
        self.server.window_show_document(types.ShowDocumentParams(file.as_uri(), take_focus=True))
        return None

    def _relative(self, uri: str | None) -> str | None:
        file = path_of(uri or "")
        return self.workspace.relative(file) if file else None
