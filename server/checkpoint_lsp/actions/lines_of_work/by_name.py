"""Finding a note by name: in this work tree, else in another, else on a branch that is not checked out."""

import os
import shlex
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ...briefing.model import Place
from ...claims.overlaps import start_statuses
from ...errors import CheckpointError, UsageError
from ...note.endings import without_markdown_ending
from ...note.model import Checkpoint
from ...notices import notify
from ...text.display import join_first, well_formed
from ...text.redaction import truncate
from ...workspace.work_trees import WorkTree, other_work_trees, work_trees
from ...workspace.workspace import Workspace
from ..select.catalog import Catalog, NoSuchCheckpoint, called
from ..select.latest import named_or_latest
from .branch_notes import BranchNote, BranchNotes
from .tree_notes import own_notes

_MOST_BRANCHES_READ = 100
"""For a name that is in no file's path, and so can only be in a note's text."""


class TreeNote(NamedTuple):
    """A note in a work tree. Without a checkpoint, it stands for the current work there."""

    catalog: Catalog
    checkpoint: Checkpoint | None
    place: Place | None = None
    """None for this work tree."""


def find_anywhere(catalog: Catalog, wanted: str) -> TreeNote | BranchNote:
    """Find a note by its name, by its path, as `BRANCH:NAME`, or by its branch alone. Raises CheckpointError."""
    try:
        return _at_path(catalog, wanted) or TreeNote(catalog, catalog.find(wanted))
    except NoSuchCheckpoint:
        if catalog.workspace.git.top is None:
            raise
        label, _, name = wanted.partition(":")
        branches = BranchNotes(catalog.workspace)
        found = _at_label(catalog, branches, label, name) if name else None
        found = found or _in_other_trees(catalog, wanted) or _on_branches(branches, wanted)
        if found := found or _at_label(catalog, branches, wanted.removesuffix(":"), ""):
            return found
        raise


def find_in_a_work_tree(catalog: Catalog, wanted: str) -> tuple[Workspace, Checkpoint]:
    """Find a note that has a file, with its workspace, and tell the user if that is another. Raises CheckpointError."""
    workspace, checkpoint, place = _with_file(find_anywhere(catalog, wanted), wanted)
    if place:
        notify(f"{checkpoint.name} is in the work tree {place.work_tree}.")
    return workspace, checkpoint


def find_here(catalog: Catalog, wanted: str) -> Checkpoint:
    """Find a note for a command that works only on this work tree. Raises CheckpointError, which says where it is."""
    _, checkpoint, place = _with_file(find_anywhere(catalog, wanted), wanted)
    if place:
        raise CheckpointError(f"{checkpoint.name} is in the work tree {place.work_tree}.", "Run this command there.")
    return checkpoint


def _with_file(found: TreeNote | BranchNote, wanted: str) -> tuple[Workspace, Checkpoint, Place | None]:
    if isinstance(found, BranchNote):
        branch = found.branch
        raise CheckpointError(
            f"{found.checkpoint.name} is on the branch {branch.name}, which is not checked out.",
            f"`git switch {shlex.quote(branch.local_name)}` gets there.",
        )
    if found.checkpoint is None:
        raise NoSuchCheckpoint(
            f'"{truncate(wanted)}" is a work tree. Name a checkpoint there, as {truncate(wanted)}:NAME.'
        )
    return found.catalog.workspace, found.checkpoint, found.place


def named_or_latest_anywhere(catalog: Catalog, name: str | None) -> tuple[Workspace, Checkpoint]:
    """Return the named note of any work tree, or else the latest of this one, with its workspace."""
    return find_in_a_work_tree(catalog, name) if name else (catalog.workspace, named_or_latest(catalog, None))


def full_name(label: str, note: Checkpoint) -> str:
    """Return the name that finds a note from any work tree. Found notes often share a name, so they go by path."""
    return f"{label}:{note.path if note.found else note.name}"


def _opened(catalog: Catalog, tree: WorkTree, name: str) -> TreeNote:
    """Open a work tree as if the user stood in it, and find the note there."""
    there = catalog if tree.is_current else Catalog(Workspace.open(tree.root))
    place = None if tree.is_current else Place(tree.branch, well_formed(str(tree.root)))
    return TreeNote(there, there.find(name) if name else None, place)


def _at_path(catalog: Catalog, wanted: str) -> TreeNote | None:
    """Find the file at a path that leads into another work tree, which may lie inside this one or around it."""
    workspace = catalog.workspace
    typed = [(workspace.current_folder or workspace.root) / wanted]
    files = filter(os.path.isfile, typed + [workspace.root / path for path in workspace.readings_of(wanted)])
    if not (found := next(files, None)):
        return None
    file = Path(os.path.realpath(found.parent), found.name)
    holding = [tree for tree in work_trees(workspace) if not tree.is_missing and file.is_relative_to(tree.root)]
    tree = max(holding, key=lambda each: len(each.root.parts), default=None)
    if tree is None or tree.is_current:
        return None
    return _opened(catalog, tree, f"./{file.relative_to(tree.root).as_posix()}")


def _at_label(catalog: Catalog, branches: BranchNotes, label: str, name: str) -> TreeNote | BranchNote | None:
    """Look in the work tree or on the branch of that name. A remote's name may be left out."""
    trees = [tree for tree in work_trees(catalog.workspace) if not tree.is_missing]
    in_folder = [tree for tree in trees if tree.root.name == label]
    on_branch = [each for each in branches.branches if each.name == label]
    if tree := next(iter([each for each in trees if each.branch == label] or ([] if on_branch else in_folder)), None):
        return _opened(catalog, tree, name)
    for branch in on_branch or [each for each in branches.branches if each.local_name == label]:
        notes = branches.all_of(branch)
        if notes := _named(notes, name) if name else [each for each in notes if not each.checkpoint.is_done]:
            return _only_one(notes, name) if name else notes[0]
        what = f'no checkpoint called "{truncate(name)}"' if name else "no live checkpoint"
        raise NoSuchCheckpoint(f"The branch {branch.name} has {what} of its own.")
    return None


def _in_other_trees(catalog: Catalog, wanted: str) -> TreeNote | None:
    trees, found = other_work_trees(catalog.workspace), list[tuple[WorkTree, Checkpoint]]()
    start_statuses(catalog.workspace, trees)
    for tree in trees:
        found += [(tree, note) for note in _matching(own_notes(catalog, tree), wanted)]
    if len(found) > 1:
        raise _several(wanted, [full_name(tree.label, note) for tree, note in found])
    if not found:
        return None
    tree, note = found[0]
    opened = _opened(catalog, tree, f"./{note.path}")
    return opened._replace(checkpoint=opened.checkpoint and replace(opened.checkpoint, found=note.found))


def _on_branches(branches: BranchNotes, wanted: str) -> BranchNote | None:
    """Read the files whose path holds the name, and only if that gives nothing the newest branches' other notes."""
    part, candidates = without_markdown_ending(wanted).casefold(), branches.with_candidates
    by_path = {branch: [path for path in paths if part in path.casefold()] for branch, paths in candidates.items()}
    for some in ({branch: paths for branch, paths in by_path.items() if paths}, candidates):
        read = islice(branches.read(some), _MOST_BRANCHES_READ)
        if notes := _named([note for _, each in read for note in each], wanted):
            return _only_one(notes, wanted)
    return None


def _only_one(notes: list[BranchNote], wanted: str) -> BranchNote:
    """Return the note, or of one that a local and a remote branch both have, the newer. Raises UsageError."""
    if len({(each.branch.local_name, each.checkpoint.path) for each in notes}) > 1:
        raise _several(wanted, [full_name(each.branch.name, each.checkpoint) for each in notes])
    return notes[0]


def _named(notes: list[BranchNote], wanted: str) -> list[BranchNote]:
    matching = _matching([each.checkpoint for each in notes], wanted)
    return [each for each in notes if any(each.checkpoint is note for note in matching)]


def _matching(notes: list[Checkpoint], wanted: str) -> list[Checkpoint]:
    path = wanted.replace("\\", "/")
    return [each for each in notes if each.path == path] or called(notes, without_markdown_ending(wanted))


def _several(wanted: str, names: list[str]) -> UsageError:
    return UsageError(f'"{truncate(wanted)}" is in several places. Give one of these: {join_first(names, 10)}')
