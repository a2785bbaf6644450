"""What a hook does during a conversation, and what it tells the agent."""

import re
import shlex
from contextlib import suppress
from pathlib import Path

from ..actions.commands import is_test, trigger_before
from ..document.model import Checkpoint, Reference
from ..errors import CheckpointError
from ..workspace.locations import root_for
from ..workspace.view import Workspace
from .events import CONTEXT_THRESHOLDS, Event

_MOST_FINDINGS = 15
_OUR_COMMAND = re.compile(r"\bcheckpoint(?:\.exe|\.cmd)?[\"']? +(save|restore|resume|rollback)\b([^\n;&|]*)")


def respond(workspace: Workspace, event: Event, conversation: str | None) -> str:
    notes = [_note_file(workspace, event, conversation, path) for path in event.written_notes]
    if event.kind == "after":
        notes.append(_note_our_tool(workspace, event, conversation))
    if reason := _trigger(workspace, event):
        _autosave(workspace, reason, conversation)
    if event.kind == "compact" and conversation and workspace.store.read("conversations", conversation):
        workspace.store.update("conversations", conversation, reminded=None)
    if event.kind in ("prompt", "after"):
        notes.append(_remind(workspace, event, conversation))
    return "\n\n".join(filter(None, notes))[:6000]


def _note_file(opened: Workspace, event: Event, conversation: str | None, written: str) -> str:
    """Before an edit, note the old lines' baselines. After it, note the new ones and report."""
    file = Path(event.folder, written)
    workspace = Workspace.at(root_for(file, opened.root))
    path = workspace.relative(file)
    if not (path and workspace.is_checkpoint(path) and file.exists()) or event.is_failure_event:
        return ""
    from ..actions.check import check
    from ..actions.edit import new_since, note_written
    from ..actions.output import findings_text

    checkpoint = workspace.load(path)
    if event.kind == "before":
        check(workspace, checkpoint)
        return ""
    texts = event.written_texts
    removed, added = texts or ([], [])
    is_new = new_since(checkpoint, [line for text in removed for line in text.splitlines()])

    def was_written(reference: Reference) -> bool:
        path_text = checkpoint.source[reference.path_span]
        return texts is None or (is_new(reference) and any(path_text in text for text in added))

    report = note_written(workspace, checkpoint, was_written)
    _adopt(workspace, conversation, checkpoint)
    lines = findings_text(report).splitlines()
    if not lines:
        return ""
    more = (
        [f"- and {len(lines) - _MOST_FINDINGS} more; `checkpoint check` lists them"]
        if len(lines) > _MOST_FINDINGS
        else []
    )
    return "\n".join(
        [
            f"The checkpoint {path} is {report.status}. Its check found these points to mend:",
            *lines[:_MOST_FINDINGS],
            *more,
        ]
    )


def _note_our_tool(workspace: Workspace, event: Event, conversation: str | None) -> str:
    """Record which checkpoint the conversation saved or restored, by MCP or in the shell."""
    if call := re.search(r"checkpoint_(save|restore)$", event.tool):
        verb, name = call[1], event.input.get("name")
    elif call := _OUR_COMMAND.search(event.command):
        verb, name = call[1], _first_name(call[2])
    else:
        return ""
    if not conversation or event.is_failure_event or (verb == "save" and not name):
        return ""
    from ..actions.catalog import Catalog
    from ..actions.restore import named_or_latest

    with suppress(CheckpointError):
        checkpoint = named_or_latest(Catalog(workspace), str(name) if name else None)
        record = workspace.store.read("conversations", conversation) or {}
        if (
            not name
            and record.get("own")
            and record["path"] != checkpoint.path
            and (workspace.root / record["path"]).exists()
        ):
            return (
                f"That is the workspace's latest checkpoint. This conversation's own is {record['path']}; "
                "restore it by that path."
            )
        _adopt(workspace, conversation, checkpoint)
    return ""


def _first_name(arguments: str) -> str | None:
    lexer = shlex.shlex(arguments, posix=True)
    lexer.whitespace_split, skip = True, False
    with suppress(ValueError):
        for word in lexer:
            if not skip and not word.startswith("-") and ">" not in word:
                return word
            skip = (
                not skip
                and word.startswith("--")
                and "=" not in word
                and word not in ("--force", "--files", "--yes", "--undo")
            )
    return None


def _adopt(workspace: Workspace, conversation: str | None, checkpoint: Checkpoint) -> None:
    if conversation and not checkpoint.is_autosave:
        workspace.store.update("conversations", conversation, path=checkpoint.path, own=True)


def _trigger(workspace: Workspace, event: Event) -> str | None:
    if event.kind == "before":
        return trigger_before(event.command)
    if event.kind == "after" and is_test(event.command):
        from ..actions.autosave import is_opted_in, note_failure

        if is_opted_in(workspace):
            note_failure(workspace, event.command if event.failed else None)
        return "on_test_failure" if event.failed else None
    if event.kind == "prompt":
        return "closing_phrase" if event.is_closing else None
    return {"compact": "before_compaction", "end": "session_end"}.get(event.kind or "")


def _autosave(workspace: Workspace, reason: str, conversation: str | None) -> None:
    from ..actions.autosave import Occasion, autosave_if_wanted

    autosave_if_wanted(workspace, Occasion(reason, conversation))


def _remind(workspace: Workspace, event: Event, conversation: str | None) -> str:
    percent = event.context_percent
    threshold = next((threshold for threshold in CONTEXT_THRESHOLDS if percent >= threshold), 0)
    if not conversation or threshold <= (workspace.store.read("conversations", conversation) or {}).get("reminded", 0):
        return ""
    from ..actions.autosave import is_opted_in

    if not is_opted_in(workspace):
        return ""
    workspace.store.update("conversations", conversation, reminded=threshold)
    _autosave(workspace, "context", conversation)
    return (
        f"The context is {percent:.0f}% full, and compaction will lose detail. An autosave holds only "
        "facts, so this is a good "
        "moment to save a real checkpoint, with the next action and the reasons for decisions "
        "(checkpoint_save, or `checkpoint save`)."
    )
