"""The folder that holds every work tree's store, and the user's choice of what journals hold."""

import json
import os
import sys
from enum import StrEnum, auto
from pathlib import Path

from ..fs.write import OWNER_ONLY, write_atomically

_APP = "checkpoint-lsp"
_CHOICES = "user.json"
_FORGOTTEN = "forgotten.json"


class Capture(StrEnum):
    """What journals may hold: the user's words too, only facts, or nothing."""

    WORDS = auto()
    FACTS = auto()
    OFF = auto()


def user_folder() -> Path:
    """Return the folder of all stores: CHECKPOINT_STATE_DIR, or else the system's folder for state.

    platformdirs is not asked on macOS, where it would follow XDG_STATE_HOME: a shell may set that while an app started
    from the Dock lacks it, and the two would use different stores. On Linux it gives the same folder, but importing it
    would add about a fifth to a hook's CPU time on most tool calls.
    """
    if given := os.environ.get("CHECKPOINT_STATE_DIR"):
        return Path(given)
    if sys.platform == "darwin":
        # platformdirs would follow XDG_STATE_HOME here, which a shell may set and an app started from the Dock lacks.
        return Path.home() / "Library/Application Support" / _APP
    if sys.platform == "linux":  # importing platformdirs would take a tenth of a hook's time
        state = os.environ.get("XDG_STATE_HOME", "")
        return Path(state if os.path.isabs(state) else Path.home() / ".local/state", _APP)
    import platformdirs

    return platformdirs.user_state_path(_APP, appauthor=False)


def chosen_capture() -> Capture | None:
    """Return the user's choice, or None if there has been none."""
    try:
        return Capture(json.loads((user_folder() / _CHOICES).read_bytes())["capture"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def capture() -> Capture:
    """Return the user's choice, or else the default."""
    return chosen_capture() or Capture.FACTS


def allowed_capture(*, for_agent: bool, is_named: bool = False) -> Capture:
    """Return how much of a conversation may be passed on: to hooks and MCP, or else to the user's own commands.

    `is_named` says that the conversation was asked for by its id.
    """
    if for_agent:
        return capture()
    return Capture.WORDS if is_named else chosen_capture() or Capture.WORDS


def forgotten_everywhere() -> float:
    """Return when `forget --all` last ran, or 0."""
    try:
        return float(json.loads((user_folder() / _FORGOTTEN).read_bytes())["time"])
    except (OSError, ValueError, KeyError, TypeError):
        return 0


def forget_everywhere(time: float) -> None:
    write_atomically(user_folder() / _FORGOTTEN, json.dumps({"format": 1, "time": time}).encode(), mode=OWNER_ONLY)


def choose_capture(choice: Capture) -> None:
    content = json.dumps({"format": 1, "capture": choice}).encode()
    write_atomically(user_folder() / _CHOICES, content, mode=OWNER_ONLY)
