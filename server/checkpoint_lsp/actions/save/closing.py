"""Closing several checkpoints at once: the named ones, or those whose branch is merged."""

import shlex
from collections.abc import Iterator, Sequence

from ...claims.branch import is_merged
from ..lines_of_work.by_name import find_in_a_work_tree
from ..select.catalog import Catalog
from .lifecycle import done, require_closable


def close_notes(catalog: Catalog, names: Sequence[str], *, merged: bool) -> Iterator[str]:
    """Archive the checkpoints, and yield a message for each. If one cannot be, none is. Raises CheckpointError.

    A found note is the user's own document, so it is archived only by name.
    """
    workspace, targets = catalog.workspace, [find_in_a_work_tree(catalog, name) for name in names]
    of_merged = [each for each in catalog.notes if not each.is_done and is_merged(workspace, each)] if merged else []
    targets += [(workspace, each) for each in of_merged if not each.found]
    by_file = {(place.root, note.path): (place, note) for place, note in targets}
    for place, note in by_file.values():
        require_closable(place, note)
    for place, note in by_file.values():
        yield str(done(place, note))
    for note in of_merged:
        if (workspace.root, note.path) not in by_file:
            command = f"checkpoint done {shlex.quote(note.path)}"
            yield f"{note.path} is of a merged branch. It is a found note, so only `{command}` archives it."
    if merged and not of_merged:
        yield "No checkpoint here is of a merged branch."
