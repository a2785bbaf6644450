"""`checkpoint hook`: always exit 0, within three seconds, and quickly when there is little to do.

An event goes through up to three stages, and each imports more: this module, `dispatch`, and a workspace.
"""

import json
import os
import sys
import threading
import time
from collections.abc import Callable

from ...hosts import HOSTS, caller
from .events import HookEvent
from .work import work_for

_SECONDS = 3
_TO_WRAP_UP = _TO_GIVE_UP = 0.6
"""The seconds kept for writing the answer after the work stops, and for giving the fallback if that is late too."""

_Answer = Callable[[], object]
"""Makes an answer. Only the last one is called."""


def main(arguments: list[str]) -> None:
    """Read an event from standard input, and print the best answer that is ready in time."""
    answers: list[_Answer] = []
    seconds = allowed_seconds() - _TO_GIVE_UP
    deadline = time.monotonic() + seconds - _TO_WRAP_UP
    worker = threading.Thread(target=_answer, args=(arguments, answers, deadline), daemon=True)
    worker.start()
    worker.join(seconds)
    sys.setswitchinterval(0.0001)  # a worker that is still at it must not hold up the answer
    if answers and (answer := answers[-1]()) is not None:
        os.write(1, json.dumps(answer).encode("ascii") + b"\n")


def is_disabled() -> bool:
    """Whether the environment switches hooks off."""
    return os.environ.get("CHECKPOINT_DISABLE", "").lower() not in ("", "0", "false")


def allowed_seconds() -> int:
    """Return the time within which a hook answers."""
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

        def set_answer(text: Callable[[], str]) -> None:
            answers.append(lambda: event.host.reply(event.name, text()))

        set_answer(lambda: "")
        if not is_disabled() and any(work := work_for(event)):
            from .dispatch import respond

            reply = respond(event, configured, via, deadline, set_answer, work)
            set_answer(lambda: reply)
    except Exception as error:
        message = f"checkpoint hook: {type(error).__name__}: {error}"
        os.write(2, message.encode("unicode_escape") + b"\n")
