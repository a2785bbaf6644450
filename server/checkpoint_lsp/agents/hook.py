"""`checkpoint hook`: always exit 0, within three seconds, and quickly when there is nothing to do."""

import gc
import json
import os
import sys
import threading

from .events import CONTEXT_THRESHOLDS, Event

DEADLINE = 2.7


def main(arguments: list[str]) -> int:
    answers: list[str] = []
    worker = threading.Thread(target=_answer, args=(arguments, answers), daemon=True)
    worker.start()
    worker.join(DEADLINE)
    try:
        for answer in answers[:1]:
            os.write(1, answer.encode("ascii") + b"\n")
    finally:
        os._exit(0)  # whatever still runs may stop anywhere: every write is atomic


def _answer(arguments: list[str], answers: list[str]) -> None:
    try:
        words = [word for argument in arguments for word in argument.split("=")]
        host = words[words.index("--host") + 1]
        payload = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace"))
        event = Event(host, payload)
        text = _respond(event) if _needs_work(event) else ""
        if shape := text and _shape(event, text):
            answers.append(json.dumps(shape))
    except Exception as error:
        os.write(2, f"checkpoint hook: {type(error).__name__}: {error}\n".encode("ascii", "backslashreplace"))


def _needs_work(event: Event) -> bool:
    if event.kind in ("start", "compact", "end", None):
        return event.kind is not None
    if event.kind != "before" and event.context_percent >= CONTEXT_THRESHOLDS[-1]:
        return True
    if event.kind == "prompt":
        return event.is_closing
    if event.written_notes or (event.kind == "after" and "checkpoint" in event.tool + event.command):
        return True
    if not event.command:
        return False
    from ..actions.commands import is_test, trigger_before

    return bool(trigger_before(event.command) if event.kind == "before" else is_test(event.command))


def _respond(event: Event) -> str:
    gc.set_threshold(100_000)  # a short run makes little garbage
    from pathlib import Path

    from ..workspace.opening import open_workspace

    workspace = open_workspace(Path(event.folder), list_now=event.kind == "start")
    from ..workspace.files import read_if_possible
    from ..workspace.store import digest

    is_imported = (event.configured_host, event.host) == ("claude", "cursor")
    if is_imported and b"hook --host cursor" in (read_if_possible(workspace.root, ".cursor/hooks.json") or b""):
        return ""  # Cursor's own copy of this hook answers
    conversation = digest(event.conversation)[:8] if event.conversation else None
    if event.kind == "start":
        from .start import brief

        return brief(workspace, conversation)
    from .responses import respond

    return respond(workspace, event, conversation)


def _shape(event: Event, text: str) -> dict[str, object] | None:
    """Each host's own way of taking context. None of them holds a decision."""
    nested: dict[str, object] = {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": text}}
    if event.host == "cursor":
        return {"additional_context": text} if event.name.lower() in ("sessionstart", "posttooluse") else None
    return {"additionalContext": text} | nested if event.host == "copilot" else nested
