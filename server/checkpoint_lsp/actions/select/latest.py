"""Choosing the note that a bare `restore` gives. Every front end asks `choose_latest`."""

import os
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

from ...briefing.model import Candidate, Choice, ChoiceReason, Flaw
from ...claims.branch import is_merged
from ...claims.branch_work import checked_out_work, is_on_trunk
from ...claims.merges import trunks
from ...clock import now
from ...errors import CheckpointError
from ...note.model import Checkpoint
from ...workspace.active_notes import marked_as_active, may_be_marked
from ...workspace.work_trees import current_work_tree
from .catalog import Catalog
from .conversations import works_from
from .newest import CLEARLY_NEWER, flaws_of, is_on_other_branch, newest
from .packages import current_folder, home_package, package_holding, subject_package
from .used_notes import last_used

_RECENT = timedelta(days=14)
_MOST_LISTED = 5
_MOST_MERGED = 10
"""After so many merged notes in a row, the notes of further branches are taken to be merged too."""

_Notes = list[Checkpoint]
_Preferred = tuple[_Notes, ChoiceReason | None, str]
"""The notes that one step of the order keeps, with the reason to give if that decides, and its detail."""


def choose_latest(catalog: Catalog, conversation: str | None = None) -> Choice | None:
    """Choose the checkpoint that a bare `restore` gives, with the reason and the others.

    The conversation's own comes first. A merged note and an autosave come last.
    """
    notes = [each for each in reversed(catalog.notes) if not each.is_done]
    autosaves = [each for each in reversed(catalog.autosaves) if _is_live(catalog, each)]
    choice, merged = _of_unmerged(catalog, notes, conversation)
    choice = choice or _last_resort(catalog, merged, autosaves, conversation)
    if choice is None:
        return None
    own = works_from(catalog.workspace, conversation, choice.chosen.checkpoint.path) if conversation else None
    if own and (note := next((each for each in notes if each.path == own.path), None)):
        choice = Choice(Candidate(note), ChoiceReason.CONVERSATIONS_OWN if own.own else ChoiceReason.BRIEFED_WITH)
    elif len(notes or autosaves) == 1 and {Flaw.MERGED, Flaw.OTHER_PACKAGE}.isdisjoint(choice.chosen.flaws):
        choice = choice._replace(why=ChoiceReason.ONLY_ONE)
    return _with_neighbours(catalog, choice, notes, merged, conversation)


def named_or_latest(catalog: Catalog, name: str | None) -> Checkpoint:
    """Return the named checkpoint of this work tree, or else the latest. Raises CheckpointError."""
    if name:
        return catalog.find(name)
    if choice := choose_latest(catalog):
        return choice.chosen.checkpoint
    raise CheckpointError("There is no live checkpoint in this workspace.")


def is_recent(when: datetime) -> bool:
    """Whether a checkpoint is young enough to be offered unasked."""
    return now() - when <= _RECENT


def _of_unmerged(catalog: Catalog, notes: _Notes, conversation: str | None) -> tuple[Choice | None, _Notes]:
    """Choose among the notes that are not merged, and return the merged ones that were met.

    Finding a merge takes several queries, so only a note that would be chosen is examined.
    """
    workspace, merged = catalog.workspace, _Notes()
    while notes:
        choice = _by_order(catalog, notes, conversation)
        if not is_merged(workspace, choice.chosen.checkpoint):
            return choice, merged
        merged.append(choice.chosen.checkpoint)
        notes = [each for each in notes if each is not merged[-1]]
        if len(merged) == _MOST_MERGED:
            notes = [each for each in notes if each.branch in (None, workspace.git.branch, *trunks(workspace))]
    return None, merged


def _by_order(catalog: Catalog, notes: _Notes, conversation: str | None) -> Choice:
    """Narrow the notes down by each step of the order, and take the newest of what is left."""
    reason, detail = None, ""
    steps: Sequence[Callable[[Catalog, _Notes], _Preferred]] = (_in_package, _marked, _of_this_branch, _used_last)
    for step in steps:
        kept, why, words = step(catalog, notes) if len(notes) > 1 else (notes, None, "")
        if 0 < len(kept) < len(notes):
            notes, reason, detail = kept, reason or why, detail or words
    choice = newest(catalog, notes, conversation)
    note, flaws = choice.chosen
    if _is_of_other_package(catalog, note):
        choice = choice._replace(chosen=Candidate(note, (Flaw.OTHER_PACKAGE, *flaws)), why=ChoiceReason.LEAST_FLAWED)
    return choice._replace(why=reason, detail=detail) if reason else choice


def _in_package(catalog: Catalog, notes: _Notes) -> _Preferred:
    """Keep the notes of the package that the user stands in. If it has none, keep all but other packages' notes."""
    workspace, folder = catalog.workspace, current_folder(catalog.workspace)
    if not folder:
        return notes, None, ""
    homes = [home for home in (home_package(workspace, each) for each in notes) if folder.startswith(home)]
    if package := max(homes, key=len, default=""):
        return [each for each in notes if subject_package(workspace, each) == package], ChoiceReason.IN_PACKAGE, package
    return [each for each in notes if not _is_of_other_package(catalog, each)], None, ""


def _is_of_other_package(catalog: Catalog, note: Checkpoint) -> bool:
    workspace, folder = catalog.workspace, current_folder(catalog.workspace)
    if not package_holding(workspace, folder.rstrip("/")):
        return False
    package = subject_package(workspace, note)
    return not (folder.startswith(package) or package.startswith(folder))


def _marked(catalog: Catalog, notes: _Notes) -> _Preferred:
    markers = marked_as_active(catalog.workspace, [each.path for each in notes])
    kept = [each for each in notes if each.path in markers and not _is_left_behind(catalog, each, markers, notes)]
    return kept, ChoiceReason.MARKED_ACTIVE, markers[kept[0].path] if kept else ""


def _is_left_behind(catalog: Catalog, plan: Checkpoint, markers: dict[str, str], notes: _Notes) -> bool:
    """Whether a note that is no plan is clearly newer than a plan and its marker file, which outlasts the work."""
    marker = markers[plan.path]
    others = [catalog.at_latest(each) for each in notes if not may_be_marked(each.path) and each.next_action]
    if not others or not os.path.isfile(catalog.workspace.root / marker):
        return False
    return max(others) > max(catalog.filed_at(plan.path), catalog.filed_at(marker)) + CLEARLY_NEWER


def _of_this_branch(catalog: Catalog, notes: _Notes) -> _Preferred:
    """On a branch that has notes of its own, drop those of other branches and those that it only inherited."""
    workspace, git = catalog.workspace, catalog.workspace.git
    if not (git.head and git.branch) or is_on_trunk(workspace, current_work_tree(workspace)):
        return notes, None, ""
    written = {*checked_out_work(workspace).files(git.head), *workspace.status.changed()}
    own = {each.path for each in notes if (each.branch == git.branch if each.branch else each.path in written)}
    if not own:
        return notes, None, ""
    inherited = git.has_files(git.head, [each.path for each in notes if not each.branch])
    return [each for each in notes if each.path in own or not (each.branch or each.path in inherited)], None, ""


def _used_last(catalog: Catalog, notes: _Notes) -> _Preferred:
    """Keep the note that was last settled, or that the last conversation used, unless another was written since."""
    state, use = catalog.workspace.store.state(), last_used(catalog.workspace, [each.path for each in notes])
    uses = [(use.time, use.path, ChoiceReason.LAST_USED)] if use else []
    if state.settled and any(each.path == state.settled_path and each.steps for each in notes):
        uses.append((state.settled, state.settled_path or "", ChoiceReason.LAST_SETTLED))
    time, path, reason = max(uses, default=(0, "", None))
    if reason is None or any(each.path != path and catalog.saved_at(each) > time for each in notes):
        return notes, None, ""
    return [each for each in notes if each.path == path], reason, ""


def _last_resort(catalog: Catalog, merged: _Notes, autosaves: _Notes, conversation: str | None) -> Choice | None:
    """Choose a merged note or an autosave. The autosave wins if it is of this branch and has a step of its own."""
    names = {each.name for each in merged}
    telling = [each for each in autosaves if each.header.carried_from not in names]
    telling = [each for each in telling if not (merged and is_on_other_branch(catalog.workspace, each))]
    if telling and (not merged or any(each.next_action for each in telling)):
        flaw, note = Flaw.AUTOSAVE, newest(catalog, telling, conversation).chosen.checkpoint
    elif merged:
        flaw, note = Flaw.MERGED, merged[0]
    else:
        return None
    return Choice(Candidate(note, (flaw,)), ChoiceReason.LEAST_FLAWED)


def _is_live(catalog: Catalog, autosave: Checkpoint) -> bool:
    """Whether an autosave's work goes on. It is over once the source of its next action is."""
    source = autosave.header.carried_from
    sources = [each for each in catalog.notes if each.name == source]
    sources = sources or ([each for each in catalog.archived if each.name == source] if source else [])
    return not autosave.is_done and not (sources and all(each.is_done for each in sources))


def _with_neighbours(
    catalog: Catalog, choice: Choice, notes: _Notes, merged: _Notes, conversation: str | None
) -> Choice:
    """Add the nearest newer notes, each with what counts against it, and the nearest older ones."""
    paths = [each.path for each in notes]
    at = paths.index(choice.chosen.checkpoint.path) if choice.chosen.checkpoint.path in paths else len(paths)

    def candidate(note: Checkpoint) -> Candidate:
        if note in merged or _is_of_other_package(catalog, note):
            return Candidate(note, (Flaw.MERGED if note in merged else Flaw.OTHER_PACKAGE,))
        return Candidate(note, flaws_of(catalog.workspace, note, conversation))

    newer, older = notes[:at][:_MOST_LISTED], notes[at + 1 :][:_MOST_LISTED]
    return choice._replace(passed_over=tuple(map(candidate, newer)), older=tuple(older))
