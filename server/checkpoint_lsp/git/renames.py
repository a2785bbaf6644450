"""The files that have been added, deleted and renamed since a commit, counting what is staged."""

from ..note.commit import FileChange, changes_in
from .process import split, text_of
from .repository import Git

_DIFF = ("diff-index", "--cached", "--relative", "-z", "--name-status", "--no-textconv", "--no-ext-diff")
_RENAME_LIMIT = 400
"""With more pairs of a deleted and an added file than its square, git finds only equal contents and equal names."""


def added_and_deleted(git: Git, commit: str) -> list[FileChange] | None:
    """List the files that only the commit or only the index has. None if git cannot say."""
    output = git.run(*_DIFF, "--no-renames", "--diff-filter=AD", commit, "--")
    return None if output is None else changes_in(text_of(output))


def renamed_since(git: Git, commit: str) -> dict[str, str]:
    """Return the old path of each renamed file, by its new one. This compares contents, which is slow."""
    parts = split(git.run(*_DIFF, "--find-renames", f"-l{_RENAME_LIMIT}", "--diff-filter=R", commit, "--"))
    return dict(zip(parts[2::3], parts[1::3], strict=True))
