"""The `checkpoint.server.*` commands. Each takes one object and gives JSON data. See docs/editor.md."""

import logging
from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from ...actions.save.save import NameTaken
from ...errors import CheckpointError, describe
from ...notices import collecting_notices
from ...text.redaction import redact, redact_data
from ..request import Request
from ..session import Session

_REQUEST_FAILED = -32803
_UNASKED = ("autosave", "activity", "history", "overview")

COMMANDS = {
    "save": "saving:save",
    "note": "saving:note",
    "targets": "saving:targets",
    "autosave": "saving:autosave",
    "activity": "saving:activity",
    "openDraft": "drafting:open_draft",
    "saveDraft": "drafting:save_draft",
    "discardDraft": "drafting:discard_draft",
    "restore": "reading:restore",
    "page": "reading:page",
    "list": "reading:list_checkpoints",
    "overview": "reading:overview",
    "replay": "reading:replay",
    "diff": "changes:diff",
    "refresh": "changes:refresh",
    "showCommit": "changes:show_commit",
    "done": "lifecycle:done",
    "unarchive": "lifecycle:unarchive",
    "delete": "lifecycle:delete",
    "prune": "lifecycle:prune",
    "adopt": "lifecycle:adopt",
    "ignore": "lifecycle:ignore",
    "history": "history:history",
    "showVersion": "history:show_version",
    "undo": "history:undo",
    "undelete": "history:undelete",
    "restoreFiles": "history:restore_files",
    "rewind": "history:rewind",
}
"""Each with its `module:function`, which is imported on first use, so that the first diagnostics come sooner."""


def register(session: Session) -> None:
    for name, place in COMMANDS.items():
        session.command(f"checkpoint.server.{name}")(_handler(*place.split(":")))


def is_unexpected(record: logging.LogRecord) -> bool:
    """A refusal is an answer, and needs no traceback in the log."""
    return not (record.exc_info and getattr(record.exc_info[1], "code", None) == _REQUEST_FAILED)


def _warn(session: Session, notices: list[str], *, is_asked_for: bool) -> None:
    """Show what could not be kept. A command that the editor repeats by itself says each thing once."""
    if new := [notice for notice in notices if is_asked_for or notice not in session.notices_shown]:
        session.notices_shown.update(new)
        message = redact(f"Checkpoint: {' '.join(new)}")
        session.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))


def _handler(module: str, function: str) -> Callable[..., Awaitable[Any]]:
    async def handle(ls: Session, *arguments: Any) -> Any:
        command = getattr(import_module(f".{module}", __package__), function)
        try:
            with collecting_notices() as notices:
                result = await command(Request(ls, arguments[0] if arguments else {}))
            _warn(ls, notices, is_asked_for=function not in _UNASKED)
            return redact_data(result)
        except (CheckpointError, OSError) as error:
            raise JsonRpcException(
                redact(describe(error)), _REQUEST_FAILED, {"name_taken": isinstance(error, NameTaken)}
            ) from None

    return handle
