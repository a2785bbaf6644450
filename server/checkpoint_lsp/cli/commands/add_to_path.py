"""`checkpoint add-to-path`, for the copy that the editor extension installs."""

import os
import shutil
import sys
from pathlib import Path

import userpath

from ...errors import CheckpointError
from ...hosts.hook_commands import PORTABLE
from ..streams import say


def add_to_path() -> None:
    """Link the command into `~/.local/bin`, and add that folder to PATH. On Windows, add the command's own folder."""
    own = Path(os.path.abspath(shutil.which(sys.argv[0]) or sys.argv[0]))
    if found := shutil.which(PORTABLE):
        if not own.samefile(found):
            raise CheckpointError(f"Another `{PORTABLE}` is on PATH, at {found}. Upgrade or remove it.")
        say(f"`{PORTABLE}` is on PATH already.")
        return
    folder = own.parent if os.name == "nt" else _link_to(own).parent
    shells = [os.environ.get("SHELL", "")]  # the library would go by the program that has started us
    if userpath.in_current_path(str(folder)):
        say(f"`{PORTABLE}` is on PATH now, in {folder}.")
    elif userpath.in_new_path(str(folder), shells) or userpath.append(str(folder), PORTABLE, shells):
        say(f"`{PORTABLE}` is in {folder}, which is on PATH from now on. Restart your editor and terminals to get it.")
    else:
        raise CheckpointError(
            f"`{PORTABLE}` is in {folder}, but that folder could not be put on PATH. Add it yourself."
        )


def _link_to(own: Path) -> Path:
    """Return the link, after making it. One that leads nowhere is replaced."""
    link = Path.home() / ".local/bin" / PORTABLE
    if not link.exists():
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(own)
    elif not link.samefile(own):
        raise CheckpointError(f"{link} is another program, and is left alone. Upgrade or remove it.")
    return link
