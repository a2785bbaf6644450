"""The command that starts an agent on the current work."""

import os
import shutil
from pathlib import Path
from typing import NamedTuple

from ...briefing.model import BriefingOptions
from ...briefing.restored import Restored
from ...errors import CheckpointError
from ...hosts import LAUNCHERS
from ...hosts.base import Launcher
from ..resume.restore import restore, why_nothing
from ..select.catalog import Catalog


class Launch(NamedTuple):
    """A host to start, where, and with what."""

    launcher: Launcher
    folder: Path
    arguments: tuple[str, ...]
    briefing: str
    """The last argument. It is empty if the host reopens a conversation of its own."""

    @property
    def program(self) -> str | None:
        """The host's command, if it is on PATH."""
        return next(filter(None, map(shutil.which, self.launcher.programs)), None)


def plan_launch(catalog: Catalog, host: str, name: str | None, conversation: str | None) -> Launch:
    """Return how a host is started on the work that `restore` would give. Raises CheckpointError."""
    return launch_for(catalog, work_to_continue(catalog, name, conversation), host, is_named=bool(name))


def work_to_continue(catalog: Catalog, name: str | None, conversation: str | None) -> Restored:
    """Return the briefing with which an agent is started. Raises CheckpointError if the work is in no work tree."""
    result = restore(catalog, name, conversation, BriefingOptions(goes_on=True))
    if result is None:
        raise CheckpointError(f"{why_nothing(catalog)} No conversation was found here either.")
    if result.place and result.place.work_tree is None:
        raise CheckpointError(
            f"That checkpoint is on the branch {result.place.branch}, which is not checked out. "
            "Switch to that branch first, or add a work tree for it."
        )
    return result


def folder_of(catalog: Catalog, result: Restored) -> Path:
    """Return the work tree that holds the work."""
    work, place = result.conversations.leading, result.place
    return Path(work.work_tree if work else (place and place.work_tree) or catalog.workspace.root)


def launch_for(catalog: Catalog, result: Restored, host: str, *, is_named: bool) -> Launch:
    """Return how a host is started. It reopens a conversation of its own, unless a checkpoint was named."""
    work, launcher = result.conversations.leading, LAUNCHERS[host]
    held = work.conversation if work and not is_named else None
    if held and held.host == host and held.resume and os.path.isdir(held.first_folder):
        return Launch(launcher, Path(held.first_folder), held.resume, "")  # hosts look for it where it began
    return Launch(launcher, folder_of(catalog, result), launcher.before_prompt, result.briefing)
