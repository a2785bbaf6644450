"""`checkpoint hook`: always exit 0, within three seconds, and quickly when there is nothing to do."""

import json
import os
import sys
import threading
import time

from ..actions.triggers import is_closing, is_test, trigger_before
from .events import CONTEXT_THRESHOLDS, Event
from .hosts import HOSTS, caller
from .hosts.base import EventKind, Host

DEADLINE = 2.7
_WORK_SECONDS = 1.9
"""After these, the answer is made from what is known by then."""
_GIT_GRACE = 0.4


def main(arguments: list[str]) -> int:
    answers: list[str] = []
    worker = threading.Thread(target=_answer, args=(arguments, answers), daemon=True)
    worker.start()
    worker.join(DEADLINE)
    try:
        if answers:
            os.write(1, answers[0].encode("ascii") + b"\n")
    finally:
        os._exit(0)  # whatever still runs may stop anywhere: every write is atomic


def _answer(arguments: list[str], answers: list[str]) -> None:
    try:
        words = [word for argument in arguments for word in argument.split("=")]
        configured = HOSTS.get(words[words.index("--host") + 1], HOSTS["claude"])
        payload = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace"))
        event = Event(caller(configured, payload), payload)
        text = _respond(event, configured) if _needs_work(event) else ""
        if text and (reply := event.host.reply(event.name, text)):
            answers.append(json.dumps(reply))
    except Exception as error:
        message = f"checkpoint hook: {type(error).__name__}: {error}"
        os.write(2, message.encode("unicode_escape") + b"\n")


def _needs_work(event: Event) -> bool:
    if event.kind is None:
        return False
    if event.kind in (EventKind.START, EventKind.COMPACT, EventKind.END):
        return True
    if event.kind is EventKind.BEFORE_TOOL:
        return bool(event.threatened_paths or (event.command and trigger_before(event.command)))
    if event.context_percent >= min(CONTEXT_THRESHOLDS):
        return True
    if event.kind is EventKind.PROMPT:
        return is_closing(event.prompt)
    may_be_ours = "checkpoint" in event.tool or "checkpoint" in event.command
    return may_be_ours or bool(event.written_paths or (event.command and is_test(event.command)))


def _respond(event: Event, configured: Host) -> str:
    """The rest of the package is imported here, while git lists the files."""
    deadline = time.monotonic() + _WORK_SECONDS

    from pathlib import Path

    from ..workspace.listing import start_listing

    listing = start_listing(Path(event.folder)) if event.kind is EventKind.START else None
    if listing:
        listing.start_comparing()

    from dataclasses import replace

    from ..actions.conversations import key_of
    from ..document.redaction import redact
    from ..workspace.files import read_if_possible
    from ..workspace.view import Workspace

    workspace, host = Workspace.open(Path(event.folder), listing), event.host
    if host is not configured and host.hooks_file and host.yields_to_own_hooks():
        if f"hook --host {host.name}".encode() in (read_if_possible(workspace.root, host.hooks_file) or b""):
            return ""
    if event.kind is EventKind.START:
        from .on_start import respond
    else:
        from .on_event import respond
    workspace.git.deadline = deadline + _GIT_GRACE
    return redact(respond(replace(workspace, deadline=deadline), event, key_of(event.conversation)))
