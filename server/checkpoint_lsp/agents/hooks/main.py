"""`checkpoint hook`: always exit 0, within three seconds, and quickly when there is little to do.

An event goes through up to three stages, and each imports more: this module, `dispatch`, and a workspace.
"""

import json
import os
import sys
import threading
import time
from collections.abc import Callable

from ..hosts import HOSTS, caller
from ..hosts.base import EventKind
from .events import CONTEXT_THRESHOLDS, HookEvent

_SECONDS = 3
_TO_WRAP_UP = _TO_GIVE_UP = 0.6
"""The work stops so that its answer can be worded. If that is not ready either, the last answer so far is given."""

_Answer = Callable[[], object]
"""It is put into words only if it turns out to be the last."""


def main(arguments: list[str]) -> None:
    answers: list[_Answer] = []
    seconds = _seconds() - _TO_GIVE_UP
    deadline = time.monotonic() + seconds - _TO_WRAP_UP
    worker = threading.Thread(target=_answer, args=(arguments, answers, deadline), daemon=True)
    worker.start()
    worker.join(seconds)
    sys.setswitchinterval(0.0001)  # a worker that is still at it must not hold up the answer
    if answers and (answer := answers[-1]()) is not None:
        os.write(1, json.dumps(answer).encode("ascii") + b"\n")


def is_disabled() -> bool:
    return os.environ.get("CHECKPOINT_DISABLE", "").lower() not in ("", "0", "false")


def _seconds() -> int:
    given = os.environ.get("CHECKPOINT_HOOK_SECONDS", "")
    return max(int(given), _SECONDS) if given.isdecimal() and len(given) < 4 else _SECONDS


def _answer(arguments: list[str], answers: list[_Answer], deadline: float) -> None:
    try:
        words = [word for argument in arguments for word in argument.split("=")]
        configured = HOSTS.get(words[words.index("--host") + 1], HOSTS["claude"])
        via = words[words.index("--via") + 1] if "--via" in words else None
        answers.append(lambda: configured.reply("", ""))
        payload = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace"))
        event = HookEvent(caller(configured, payload), payload)

        def offer(words: Callable[[], str]) -> None:
            answers.append(lambda: event.host.reply(event.name, words()))

        offer(lambda: "")
        if not is_disabled() and not _is_idle(event):
            from .dispatch import respond

            text = respond(event, configured, via, deadline, offer)
            offer(lambda: text)
    except Exception as error:
        message = f"checkpoint hook: {type(error).__name__}: {error}"
        os.write(2, message.encode("unicode_escape") + b"\n")


def _is_idle(event: HookEvent) -> bool:
    """Whether it is an unknown event, or a tool that only reads."""
    if event.kind is not EventKind.BEFORE_TOOL and not event.is_after_tool:
        return event.kind is None
    if event.is_ours or event.edited_paths or event.deleted_paths or event.command_may_write:
        return False
    if event.kind is EventKind.BEFORE_TOOL:
        from ...conversations.risky_commands import risky_program
        from ...conversations.triggers import trigger_before

        return not (event.threatened_paths or risky_program(event.command) or trigger_before(event.command))
    may_be_told = not event.host.starts_after_compaction or event.context_percent >= min(CONTEXT_THRESHOLDS)
    return bool(event.command) and not may_be_told
