"""The checkpoint that a write goes into when none is named. It is never a guess."""

from collections.abc import Collection

from ...claims.branch import is_merged
from ...claims.merges import merge_of_commit, tips_of, trunks
from ...errors import CheckpointError
from ...note.model import Checkpoint
from ...text.redaction import truncate
from ...workspace.workspace import Workspace
from .catalog import Catalog
from .conversations import own_paths

_MOST_LISTED = 10


class SeveralTargets(CheckpointError):
    def __init__(self, targets: list[Checkpoint]) -> None:
        lines = [f"- {each.name} ({each.path}): {truncate(each.task, 80)}" for each in targets[:_MOST_LISTED]]
        more = [f"- and {len(targets) - _MOST_LISTED} more"] if len(targets) > _MOST_LISTED else []
        opening = "Nothing was written, because several checkpoints could be meant. Name one of these:"
        super().__init__("\n".join([opening, *lines, *more]))


def possible_targets(workspace: Workspace, own: Collection[str] = ()) -> list[Checkpoint]:
    """Return this branch's live checkpoints, newest first. If some are the writer's `own`, only those."""
    located = reversed(Catalog(workspace, with_found=False).notes)
    live = [each for each in located if not each.is_done and is_of_this_branch(workspace, each)]
    return [each for each in live if each.path in own] or live


def only_target(workspace: Workspace, own: Collection[str] = ()) -> Checkpoint | None:
    """Return the one possible target, or None if there is none. Raises SeveralTargets."""
    targets = possible_targets(workspace, own)
    if len(targets) > 1:
        raise SeveralTargets(targets)
    return next(iter(targets), None)


def only_note(workspace: Workspace, conversation: str | None) -> Checkpoint:
    """Return the one possible target, or where no checkpoint is one, the only live note. Raises CheckpointError."""
    if target := only_target(workspace, own_paths(workspace, conversation)):
        return target
    notes = [each for each in reversed(Catalog(workspace).notes) if not each.is_done]
    if len(notes) > 1:
        raise SeveralTargets(notes)
    if not (notes and notes[0].found):
        raise CheckpointError("Nothing was written, because this branch has no checkpoint. Name the note.")
    return notes[0]


def is_of_this_branch(workspace: Workspace, checkpoint: Checkpoint) -> bool:
    """Whether it was written on the present branch, and has not been merged."""
    git = workspace.git
    if git.top is None:
        return True
    if checkpoint.branch:
        return checkpoint.branch == git.branch and not is_merged(workspace, checkpoint)
    last = git.last_change(git.head, checkpoint.path) if git.head else None
    if last is None:
        return True
    if git.branch in trunks(workspace):
        return merge_of_commit(workspace, last.commit) is None
    return checkpoint.path in workspace.uncommitted.paths or not _is_on_another_branch(workspace, last.commit)


def _is_on_another_branch(workspace: Workspace, commit: str) -> bool:
    having = workspace.git.branches_with(commit, "refs/heads", "refs/remotes")
    return bool(set(having) - tips_of(workspace, workspace.git.branch or "").keys())
