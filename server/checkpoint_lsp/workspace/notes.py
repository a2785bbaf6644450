"""The list of a workspace's notes: those at a location, those that were found, and the archived ones.

`actions.select.catalog` puts them in order of time.
"""

import os
from collections.abc import Iterator
from itertools import chain

from ..note.model import Checkpoint
from .discovery import as_found, discover_notes
from .locations import archived, at_root, in_packages_of
from .workspace import Workspace


def located_paths(workspace: Workspace) -> list[str]:
    """List every checkpoint at a location. The root's are read from disk, ignored or not."""
    own = at_root(workspace.root, workspace.config)
    return sorted(own + in_packages_of(workspace.root, workspace.config, workspace.index, own))


def located_notes(workspace: Workspace) -> Iterator[Checkpoint]:
    """Load the checkpoints at a location, one by one."""
    return map(workspace.load, located_paths(workspace))


def found_notes(workspace: Workspace) -> list[Checkpoint]:
    """Load the notes at no location. They are searched for once in a snapshot, and one may have gone since."""
    found = sorted(discover_notes(workspace).items())
    return [as_found(workspace.load(path), by) for path, by in found if os.path.lexists(workspace.root / path)]


def live_notes(workspace: Workspace) -> list[Checkpoint]:
    """Load every note that is not archived, with the located ones first."""
    return [*located_notes(workspace), *found_notes(workspace)]


def archived_notes(workspace: Workspace) -> Iterator[Checkpoint]:
    """Load the archived checkpoints, one by one."""
    return map(workspace.load, archived(workspace.root))


def located_and_archived(workspace: Workspace) -> Iterator[Checkpoint]:
    """Load the checkpoints that can have been saved by name, one by one."""
    return chain(located_notes(workspace), archived_notes(workspace))
