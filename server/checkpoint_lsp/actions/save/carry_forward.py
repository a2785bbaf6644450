"""The task, next action and dated lines that an autosave carries forward. Nothing is made up."""

from typing import NamedTuple

from ...fs.read import modified
from ...note.model import Baseline, Checkpoint
from ...note.parser.dated_lines import dated_lines
from ...note.writer.render import Draft
from ...workspace.locations import WORKING_NOTES
from ...workspace.workspace import Workspace
from ..select.catalog import Catalog
from ..select.latest import choose_latest, is_recent
from .autosaved_lines import loose_lines
from .working_notes import filled


class Carried(NamedTuple):
    task: str
    next_action: str = ""
    """It tells the reader where it comes from."""
    source: str | None = None
    """The same for the header: a checkpoint's name, or the path of the working notes."""
    baselines: tuple[Baseline, ...] = ()
    base: str | None = None
    snapshot: str | None = None
    """These three keep the step as old as it is."""


def carried(catalog: Catalog, conversation: str | None) -> Carried:
    workspace, choice = catalog.workspace, choose_latest(catalog, conversation)
    notes = filled(workspace, Draft()).draft
    known = choice.chosen.checkpoint if choice else None
    if known and known.found and (known.path in WORKING_NOTES or not is_recent(catalog.when(known))):
        known = None
    if known and known.next_action and not (notes.next_action and _are_notes_newer(workspace, known)):
        age = known.header.files, known.first_commit, known.header.snapshot
        if known.is_autosave and known.header.autosave:  # it has been carried before
            return Carried(known.task, known.next_action, known.header.carried_from, *age)
        return Carried(known.task, f"Carried forward from {known.name}: {known.next_action}", known.name, *age)
    if notes.next_action:
        return Carried(notes.task, f"Carried forward from the working notes: {notes.next_action}", WORKING_NOTES[0])
    return Carried(notes.task)


def carried_lines(catalog: Catalog) -> tuple[list[str], tuple[Baseline, ...]]:
    """This branch's dated lines that no saved checkpoint has, with their baselines."""
    lines, baselines = list[str](), list[Baseline]()
    for autosave, loose in loose_lines(catalog):
        spans = [line.span for line in dated_lines(autosave) if line.text in loose]
        cited = {each.path for each in autosave.references if any(span.covers(each.span.start) for span in spans)}
        lines += loose
        baselines += [each for each in autosave.header.files if each.path in cited]
    return lines, tuple(baselines)


def _are_notes_newer(workspace: Workspace, known: Checkpoint) -> bool:
    noted = max(modified(workspace.root, path) for path in WORKING_NOTES)
    return known.is_autosave or noted > modified(workspace.root, known.path)
