"""`checkpoint hook`: always exit 0, within three seconds, and quickly when there is nothing to do."""

import json
import os
import sys
import threading

from .events import Event

DEADLINE = 2.7
CONTEXT_THRESHOLDS = (85, 70)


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
        if _needs_work(event):
            from .responses import respond

            if text := respond(event):
                answers += [json.dumps(shape) for shape in [_shape(event, text)] if shape]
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


def _shape(event: Event, text: str) -> dict[str, object] | None:
    """Each host's own way of taking context. None of them holds a decision."""
    nested: dict[str, object] = {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": text}}
    if event.host == "cursor":
        return {"additional_context": text} if event.name.lower() in ("sessionstart", "posttooluse") else None
    return {"additionalContext": text} | nested if event.host == "copilot" else nested
