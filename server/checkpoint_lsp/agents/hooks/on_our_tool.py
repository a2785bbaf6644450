"""An agent has saved or restored a checkpoint, by MCP or in the shell. That one becomes the conversation's own."""

import re
import shlex
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...actions.select.catalog import Catalog
from ...actions.select.conversations import conversation_of, is_taken, remember_own
from ...actions.select.latest import named_or_latest
from ...errors import CheckpointError
from ...fs.read import modified
from ...workspace.workspace import Workspace
from .events import HookEvent
from .on_write import note_saved

_OUR_COMMAND = re.compile(r"\bcheckpoint(?:\.exe|\.cmd)?[\"']? +(save|restore|resume|rollback)\b([^\n;&|]*)")
_FLAGS_WITHOUT_VALUE = ("--force", "--files", "--full", "--yes", "--undo", "--update")
_SAVE_SECONDS = 30


class _Call(NamedTuple):
    saves: bool
    name: str | None


def after_our_tool(workspace: Workspace, event: HookEvent, conversation: str) -> str:
    call = _our_call(event)
    if call is None:
        return ""
    name = call.name or (workspace.store.state().saved_path if call.saves else None)
    where = workspace.standing_in(Path(event.folder)) if event.command and call.name else workspace
    try:
        checkpoint = named_or_latest(Catalog(where), name)
    except CheckpointError:
        return ""
    if call.saves and not _has_saved(workspace, event, conversation, checkpoint.path):
        return ""
    before = conversation_of(workspace, conversation)
    own = before.path if before.own else None
    if not name and own and own != checkpoint.path and (workspace.root / own).exists():
        return f"That is the workspace's latest checkpoint. This conversation's own is {own}; restore it by that path."
    remember_own(workspace, conversation, checkpoint)
    if call.saves:
        note_saved(workspace, event, checkpoint.path)
    return ""


def _has_saved(workspace: Workspace, event: HookEvent, conversation: str, path: str) -> bool:
    """Whether the call wrote this file. It may have been refused, just after another conversation's save."""
    if modified(workspace.root, path) < time.time() - _SAVE_SECONDS:
        return False
    is_confirmed = f"Saved {path}." in str(event.payload)
    return is_confirmed or path in conversation_of(workspace, conversation).own_paths or not is_taken(workspace, path)


def _our_call(event: HookEvent) -> _Call | None:
    if match := re.search(r"checkpoint_(save|restore)$", event.tool):
        name = event.input.get("name")
        return _Call(match[1] == "save", str(name) if name else None)
    if (match := _OUR_COMMAND.search(event.command)) and not re.search(r"--from[ =]", match[2]):
        return _Call(match[1] == "save", _first_name(match[2]))
    return None


def _first_name(arguments: str) -> str | None:
    """The first word that is no flag, no flag's value and no redirection."""
    words = shlex.shlex(arguments, posix=True)
    words.whitespace_split = True
    with suppress(ValueError):
        for word in words:
            if word.startswith("--") and "=" not in word and word not in _FLAGS_WITHOUT_VALUE:
                words.get_token()
            elif not word.startswith("-") and ">" not in word:
                return word
    return None
