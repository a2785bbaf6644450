"""Small files by which one hook's process tells another's what it has seen. Losing them does no harm."""

import os
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from ..fs.read import scan
from ..fs.write import OWNER_ONLY
from ..text.digest import digest
from .user import user_folder

_SAME_EVENT = 30
"""Within these seconds, an equal payload from another set-up is the same event."""
_LONGEST_COMMAND = 86400
_LONGEST_APPROVAL = 1800
"""The seconds for which a call may wait for the user to allow it."""


def is_first_to_see(event: object, set_up: object) -> bool:
    """Whether no other set-up has just reported this event. One that the same set-up repeats is a new event."""
    ours = digest(repr(set_up))
    with suppress(OSError):
        file = _pruned_folder("events", _SAME_EVENT) / digest(repr(event))
        try:
            with open(file, "x", encoding="utf-8", opener=partial(os.open, mode=OWNER_ONLY)) as stream:
                stream.write(ours)
        except FileExistsError:
            if file.read_text("utf-8") != ours:
                return False
            file.touch()
    return True


def record_start(command: object) -> None:
    """Record that a command or a subagent starts now."""
    with suppress(OSError):
        (_pruned_folder("commands", _LONGEST_COMMAND) / digest(repr(command))).touch(OWNER_ONLY)


def is_started(command: object) -> bool:
    """Whether a start is recorded, and has not been taken."""
    return os.path.exists(_folder("commands") / digest(repr(command)))


def take_start(command: object) -> float | None:
    """Return and forget when a command started, by the clock that files' times go by."""
    file = _folder("commands") / digest(repr(command))
    with suppress(OSError):
        started = file.stat().st_mtime
        file.unlink()
        return started
    return None


def record_caller(arguments: Iterable[str], conversation: str) -> None:
    """Record that a conversation is about to call us with these arguments. Only their digest is stored."""
    with suppress(OSError):
        file = _pruned_folder("calls", _LONGEST_APPROVAL) / _call_name(arguments)
        with open(file, "w", encoding="utf-8", opener=partial(os.open, mode=OWNER_ONLY)) as stream:
            stream.write(conversation)


def take_caller(arguments: Iterable[str]) -> str | None:
    """Return and forget the conversation whose hook has announced the call with these arguments, if one has."""
    file = _folder("calls") / _call_name(arguments)
    with suppress(OSError):
        conversation, age = file.read_text("utf-8"), time.time() - file.stat().st_mtime
        with suppress(OSError):  # an agent's sandbox may let it read the store and not write to it
            file.unlink()
        return conversation if age < _LONGEST_APPROVAL else None
    return None


def _call_name(arguments: Iterable[str]) -> str:
    """Return a digest that is the same however the words are quoted or ordered."""
    return digest(" ".join(sorted(re.findall(r"\w+", " ".join(arguments)))))


def record_fired(*set_up: object) -> None:
    """Record that a host has just used this set-up, for `doctor`."""
    with suppress(OSError):
        _folder("fired").mkdir(mode=0o700, parents=True, exist_ok=True)
        (_folder("fired") / digest(repr(set_up))).touch(OWNER_ONLY)


def last_fired(*set_up: object) -> float | None:
    """Return when a host last used this set-up."""
    with suppress(OSError):
        return (_folder("fired") / digest(repr(set_up))).stat().st_mtime
    return None


def _folder(name: str) -> Path:
    return user_folder() / "marks" / name


def _pruned_folder(name: str, seconds: float) -> Path:
    """Return the folder, after removing its files that are older than these seconds."""
    folder = _folder(name)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for file in scan(folder):
        with suppress(OSError):
            if abs(time.time() - file.stat().st_mtime) > seconds:
                os.unlink(file)
    return folder
