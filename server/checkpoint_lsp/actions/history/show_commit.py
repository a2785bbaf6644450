"""What one commit changed, to be shown."""

from typing import NamedTuple

from ...errors import CheckpointError
from ...git.log import changes_between
from ...note.commit import Commit
from ...workspace.secret_files import is_secret_like
from ...workspace.workspace import Workspace
from ..check.changed_files import as_text

MOST_FILES = 100


class FileVersions(NamedTuple):
    path: str
    old: str | None
    new: str | None
    """Like `old`, None if the file is binary or may hold secrets."""


def commit_and_files(workspace: Workspace, name: str) -> tuple[Commit, list[FileVersions]]:
    """Return a commit, and the old and new texts of the first files that it changed."""
    git, full = workspace.git, workspace.history.resolve(name)
    commit = workspace.history.commit(full) if full else None
    if commit is None:
        raise CheckpointError(f"This repository has no commit {name}.")
    parent = commit.parents[0] if commit.parents else None
    changes = (changes_between(workspace.git, parent, commit.id) or []) if commit.is_merge else commit.changes
    paths = [change.path for change in changes[:MOST_FILES]]
    git.prefetch_blobs((each, path) for each in filter(None, (parent, commit.id)) for path in paths)

    def text(at: str | None, path: str) -> str | None:
        return None if is_secret_like(path) else as_text((git.content(at, path) if at else None) or b"")

    return commit, [FileVersions(path, text(parent, path), text(commit.id, path)) for path in paths]
