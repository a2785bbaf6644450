"""The `checkpoint.server.*` commands. Each takes one object and gives JSON data. See docs/editor.md."""

import logging
from collections.abc import Awaitable, Callable
from typing import Any

from pygls.exceptions import JsonRpcException

from ...actions.save import NameTaken
from ...document.redaction import redact, redact_data
from ...errors import CheckpointError, describe
from ...output import Json
from ..request import Request
from ..session import Session
from . import changes, drafting, history, lifecycle, reading, saving

_REQUEST_FAILED = -32803

COMMANDS: dict[str, Callable[[Request], Awaitable[Json | None]]] = {
    "save": saving.save,
    "note": saving.note,
    "draft": saving.suggest_fields,
    "validate": saving.validate,
    "autosave": saving.autosave,
    "activity": saving.activity,
    "openDraft": drafting.open_draft,
    "saveDraft": drafting.save_draft,
    "discardDraft": drafting.discard_draft,
    "restore": reading.restore,
    "page": reading.page,
    "list": reading.list_checkpoints,
    "overview": reading.overview,
    "replay": reading.replay,
    "diff": changes.diff,
    "refresh": changes.refresh,
    "showCommit": changes.show_commit,
    "done": lifecycle.done,
    "unarchive": lifecycle.unarchive,
    "delete": lifecycle.delete,
    "prune": lifecycle.prune,
    "adopt": lifecycle.adopt,
    "ignore": lifecycle.ignore,
    "history": history.history,
    "showVersion": history.show_version,
    "undo": history.undo,
    "undelete": history.undelete,
    "restoreFiles": history.restore_files,
}


def register(session: Session) -> None:
    for name, command in COMMANDS.items():
        session.command(f"checkpoint.server.{name}")(_handler(command))


def is_unexpected(record: logging.LogRecord) -> bool:
    """A refusal is an answer, and needs no traceback in the log."""
    return not (record.exc_info and getattr(record.exc_info[1], "code", None) == _REQUEST_FAILED)


def _handler(command: Callable[[Request], Awaitable[Json | None]]) -> Callable[..., Awaitable[Json | None]]:
    async def handle(ls: Session, *arguments: Any) -> Json | None:
        try:
            result: Json | None = redact_data(await command(Request(ls, arguments[0] if arguments else {})))
            return result
        except (CheckpointError, OSError) as error:
            raise JsonRpcException(
                redact(describe(error)), _REQUEST_FAILED, {"name_taken": isinstance(error, NameTaken)}
            ) from None

    return handle
