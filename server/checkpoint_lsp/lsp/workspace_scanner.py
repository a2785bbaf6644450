"""Keeping a folder's config, its list of files and its list of checkpoints current."""

import asyncio
import time
from collections.abc import Callable
from pathlib import Path

from ..actions.select.catalog import Catalog
from ..actions.select.latest import choose_latest
from ..fs.read import modified
from ..git.ls_files import Listing
from ..git.repository import Git
from ..workspace.config import CONFIG_FILES
from ..workspace.discovery import found_notes
from ..workspace.workspace import Workspace
from .worker import Worker

_LISTING_AGE = 2.0


class WorkspaceScanner:
    def __init__(
        self,
        root: Path,
        tell: Callable[[str], None],
        on_relisted: Callable[[], None],
        on_latest: Callable[[str | None], None],
        on_done: Callable[[], None],
        listing: Listing | None,
    ) -> None:
        """`on_latest` gets the latest authored checkpoint whenever the checkpoints have changed."""
        self._root, self._tell = root, tell
        self._on_relisted, self._on_latest, self._on_done = on_relisted, on_latest, on_done
        self.workspace = self._open(listing)
        self._times: dict[str, float] | None = None
        """When each checkpoint was modified."""
        self._wants_files = False
        self.refs: list[str] = []
        """The full names of the present branch, here and at the remotes."""
        self._worker = Worker(f"Listing {root}", self._list)
        self._worker.wake()

    @property
    def checkpoints(self) -> list[str]:
        return list(self._times or ())

    @property
    def is_old(self) -> bool:
        return time.monotonic() > self.workspace.index.made + _LISTING_AGE

    def list_checkpoints(self) -> None:
        self._worker.wake()

    def list_files(self) -> None:
        self._wants_files = True
        self._worker.wake()

    def start_over(self) -> None:
        """List the files, and choose the latest checkpoint anew even if none has changed."""
        self._times = None
        self.list_files()

    def reload_config(self) -> bool:
        """Says whether it had changed."""
        if self._config_times == self._read_config_times():
            return False
        self.workspace = self._open()
        return True

    def stop(self) -> None:
        self._worker.stop()

    def _read_config_times(self) -> list[float]:
        return [modified(self._root, path) for path in CONFIG_FILES]

    def _open(self, listing: Listing | None = None) -> Workspace:
        self._config_times = self._read_config_times()
        workspace = Workspace.at(self._root, listing=listing)
        if workspace.config.problem:
            self._tell(f"{workspace.config.problem} (the defaults apply until it is mended)")
        workspace.index.listing.start()
        return workspace

    async def _list(self) -> None:
        relist, self._wants_files = self._wants_files, False
        earlier, workspace = self.workspace.index, self.workspace.refreshed(relist=relist)
        times = await asyncio.to_thread(_checkpoint_times, workspace)
        if relist or not self.refs:
            self.refs = await asyncio.to_thread(_refs_of_branch, workspace.git)
        if self.workspace.config is not workspace.config:
            return
        if relist:
            workspace.index.made = time.monotonic()
            self.workspace = workspace
            self._on_relisted()
        if times != self._times:
            self._times = times
            self._on_latest(await asyncio.to_thread(_latest_authored, workspace))
        self._on_done()
        await asyncio.to_thread(workspace.index.learn_names, earlier)


def _checkpoint_times(workspace: Workspace) -> dict[str, float]:
    workspace.index.warm()
    paths = [*workspace.paths(), *(note.path for note in found_notes(workspace))]
    return {path: modified(workspace.root, path) for path in paths}


def _refs_of_branch(git: Git) -> list[str]:
    remotes = {name.split("/")[2] for name in git.refs if name.startswith("refs/remotes/")}
    places = ["heads", *(f"remotes/{remote}" for remote in sorted(remotes | {"origin"}))]
    return [f"refs/{place}/{git.branch or 'HEAD'}" for place in places] if git.top else []


def _latest_authored(workspace: Workspace) -> str | None:
    choice = choose_latest(Catalog(workspace))
    if choice is None or choice.chosen.checkpoint.is_autosave:
        return None
    return choice.chosen.checkpoint.path
