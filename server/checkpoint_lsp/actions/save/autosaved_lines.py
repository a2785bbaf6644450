"""The lines that `note` put into autosaves, where there was no checkpoint for them. The next save takes them."""

from collections.abc import Iterable
from typing import NamedTuple

from ...note.model import Checkpoint
from ...note.parser.dated_lines import dated_lines
from ..select.catalog import Catalog


class LooseLines(NamedTuple):
    autosave: Checkpoint
    lines: list[str]


def loose_lines(catalog: Catalog) -> list[LooseLines]:
    """Those of this branch that no saved checkpoint has, oldest first, by the newest autosave that holds them."""
    branch = catalog.workspace.git.branch
    return _not_saved(catalog, [each for each in catalog.autosaves if each.branch in (None, branch)])


def holders_of_loose_lines(catalog: Catalog) -> list[Checkpoint]:
    """The autosaves that hold the last copy of some line, on any branch."""
    return [each.autosave for each in _not_saved(catalog, catalog.autosaves)]


def lines_in(checkpoints: Iterable[Checkpoint]) -> list[str]:
    return [line.text for checkpoint in checkpoints for line in dated_lines(checkpoint)]


def _not_saved(catalog: Catalog, autosaves: list[Checkpoint]) -> list[LooseLines]:
    if not lines_in(autosaves):
        return []
    known = set(lines_in(each for each in (*catalog.checkpoints, *catalog.archived) if not each.is_autosave))
    found = []
    for autosave in reversed(autosaves):
        if lines := [line for line in lines_in([autosave]) if line not in known]:
            found.append(LooseLines(autosave, lines))
            known.update(lines)
    return found[::-1]
