"""The `checkpoint.server.*` commands. See docs/other-editors.md.

Each takes one object, as in schemas/command.schema.json, and gives the data of schemas/command-result.schema.json.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import Any, get_type_hints

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from ...errors import CheckpointError, UsageError, describe_for_editor
from ...notices import collecting_notices
from ...text import resources
from ...text.redaction import redact, redact_data
from ..server import Server
from .context import CommandContext

_REQUEST_FAILED = -32803
_AUTOMATIC = ("autosave", "activity", "history", "overview", "status")
"""The commands that an editor repeats by itself."""

COMMANDS = {
    "save": "saving:save",
    "note": "saving:note",
    "targets": "saving:targets",
    "autosave": "saving:autosave",
    "activity": "saving:activity",
    "openDraft": "drafting:open_draft",
    "saveDraft": "drafting:save_draft",
    "discardDraft": "drafting:discard_draft",
    "restore": "briefing:restore",
    "page": "briefing:page",
    "list": "listing:list_checkpoints",
    "overview": "listing:overview",
    "status": "listing:status",
    "replay": "briefing:replay",
    "agents": "agents:agents",
    "diff": "changes:diff",
    "review": "review:review",
    "settle": "review:settle",
    "refresh": "changes:refresh",
    "showCommit": "changes:show_commit",
    "placeCursor": "cursor:place_cursor",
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
    "bringBack": "work_files:bring_back",
    "restoreFiles": "work_files:restore_files",
    "rewind": "work_files:rewind",
}
"""Each with its `module:function`, which is imported on first use, so that the first diagnostics come sooner."""


def register(server: Server) -> None:
    for name in COMMANDS:
        server.command(f"checkpoint.server.{name}")(_handler(name))


def is_unexpected(record: logging.LogRecord) -> bool:
    """Whether a log record is about anything but a refusal, which is an answer and needs no traceback."""
    return not (record.exc_info and getattr(record.exc_info[1], "code", None) == _REQUEST_FAILED)


def implementation(name: str) -> Callable[[CommandContext, Any], Awaitable[Any]]:
    module, function = COMMANDS[name].split(":")
    found: Callable[[CommandContext, Any], Awaitable[Any]] = getattr(import_module(f".{module}", __package__), function)
    return found


def _parse_arguments(name: str, argument: object) -> Any:
    """Return the command's record of arguments. A null is left out, and so is a key that the command does not take."""
    record, given = get_type_hints(implementation(name))["arguments"], resources.without_nulls(argument or {})
    required = [field.removesuffix("_") for field in record._fields if field not in record._field_defaults]
    if isinstance(given, dict) and (missing := [key for key in required if given.get(key, "") == ""]):
        raise UsageError(f"The command needs `{missing[0]}`.")
    if wrong := resources.violation("command", {name: given}):
        raise UsageError(f"The command's argument is wrong: {wrong._replace(keys=wrong.keys[1:])}.")
    keys = {field: field.removesuffix("_") for field in record._fields}
    return record(**{field: given[key] for field, key in keys.items() if key in given})


def _warn(server: Server, notices: list[str], *, may_repeat: bool) -> None:
    """Show what could not be stored. Without `may_repeat`, a notice that has been shown before is left out."""
    if new := [notice for notice in notices if may_repeat or notice not in server.notices_shown]:
        server.notices_shown.update(new)
        message = redact(f"Checkpoint: {' '.join(new)}")
        server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))


def _handler(name: str) -> Callable[..., Awaitable[Any]]:
    async def handle(ls: Server, *given: Any) -> Any:
        try:
            arguments = _parse_arguments(name, given[0] if given else None)
            with collecting_notices(with_hints=False) as notices:
                result = await implementation(name)(CommandContext(ls, arguments.uri), arguments)
            _warn(ls, notices, may_repeat=name not in _AUTOMATIC)
            return await asyncio.to_thread(redact_data, result)  # a large overview would hold up typing
        except (CheckpointError, OSError) as error:
            raise JsonRpcException(redact(describe_for_editor(error)), _REQUEST_FAILED) from None

    return handle
