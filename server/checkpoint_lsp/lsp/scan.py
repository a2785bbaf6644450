"""Reading from disk which notes a folder has. These functions are slow, and run in a thread."""

from datetime import datetime
from typing import NamedTuple

from ..actions.select.catalog import Catalog
from ..actions.select.latest import choose_latest
from ..actions.select.used_notes import discover_by_use
from ..fs.read import modified, read_if_possible
from ..git.repository import Git
from ..note.model import MAX_SIZE, Checkpoint
from ..text.digest import digest
from ..workspace.discovery import discover_notes
from ..workspace.instructions import instruction_files
from ..workspace.notes import located_paths
from ..workspace.workspace import Workspace

_MOST_INSTRUCTIONS = 10


class NoteList(NamedTuple):
    checkpoints: list[Checkpoint]
    times: dict[str, datetime]
    """By path, oldest first."""
    latest: str | None
    instructions: list[str]
    """The instruction files whose findings are shown even while they are closed."""


def list_notes(workspace: Workspace) -> NoteList:
    catalog = Catalog(workspace)
    times, choice = {each.path: catalog.when(each) for each in catalog.checkpoints}, choose_latest(catalog)
    latest = choice.chosen.checkpoint.path if choice else None
    return NoteList(catalog.checkpoints, times, latest, _instructions(workspace))


def fingerprint(workspace: Workspace) -> dict[str, tuple[str, float]]:
    """Return each note's digest and modification time, which show cheaply whether to list the notes again."""
    workspace.index.warm()
    root, paths = workspace.root, [*located_paths(workspace), *discover_notes(workspace), *discover_by_use(workspace)]
    paths += _instructions(workspace)
    return {path: (digest(read_if_possible(root, path, MAX_SIZE) or b""), modified(root, path)) for path in paths}


def _instructions(workspace: Workspace) -> list[str]:
    return instruction_files(workspace)[:_MOST_INSTRUCTIONS]


def branch_refs(git: Git) -> list[str]:
    """Return the full names of the current branch, here and at the remotes."""
    remotes = {name.split("/")[2] for name in git.refs if name.startswith("refs/remotes/")}
    places = ["heads", *(f"remotes/{remote}" for remote in sorted(remotes | {"origin"}))]
    return [f"refs/{place}/{git.branch or 'HEAD'}" for place in places] if git.top else []


def lists_same_files(old: Workspace, new: Workspace) -> bool:
    """Whether git listed the same files for both snapshots. False without git."""
    before, after = ((each.index.listing.tracked(), each.index.listing.untracked()) for each in (old, new))
    return before == after and None not in after
