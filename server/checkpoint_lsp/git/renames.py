"""The files that have been added, deleted and renamed since a commit, counting what is staged."""

import re
from collections.abc import Collection
from posixpath import splitext
from typing import NamedTuple

from .process import split, text_of
from .repository import Git

_DIFF = ("diff-index", "--cached", "--relative", "-z", "--no-textconv", "--no-ext-diff")
_RAW_ENTRY = r":\d+ \d+ (\w+) \w+ ([AD])\0([^\0]+)\0"
_RENAME_LIMIT = 400
"""With more pairs of a deleted and an added file than its square, git finds only equal contents and equal names."""


class AddedAndDeleted(NamedTuple):
    """The files that only the index has, and those that only a commit has."""

    added: tuple[str, ...]
    deleted: dict[str, str]
    """Each with the id of its blob."""


class RenameSearches:
    """Git's searches for renames in one workspace snapshot. They compare contents, so each is slow."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._changes: dict[str, AddedAndDeleted | None] = {}
        self._done: list[tuple[AddedAndDeleted, dict[str, str]]] = []

    def added_and_deleted(self, commit: str) -> AddedAndDeleted | None:
        """List what has been added and deleted since a commit. None if git cannot say."""
        if commit not in self._changes:
            output = self._git.run(*_DIFF, "--raw", "--no-abbrev", "--no-renames", "--diff-filter=AD", commit, "--")
            entries = re.findall(_RAW_ENTRY, text_of(output or b""))
            added = tuple(path for _, status, path in entries if status == "A")
            deleted = {path: blob for blob, status, path in entries if status == "D"}
            self._changes[commit] = None if output is None else AddedAndDeleted(added, deleted)
        return self._changes[commit]

    def renames_of(self, commit: str, paths: Collection[str]) -> dict[str, str]:
        """Return the old path of each of these deleted files that was renamed, by its new path.

        A search from another commit serves if it had the same contents for them and the same added files of their type.
        """
        changes = self.added_and_deleted(commit)
        if changes is None or not paths:
            return {}
        renames = next((found for searched, found in self._done if _covers(searched, changes, paths)), None)
        if renames is None:
            renames = renamed_since(self._git, commit)
            self._done.append((changes, renames))
        return {new: old for new, old in renames.items() if old in paths and new in changes.added}


def renamed_since(git: Git, commit: str) -> dict[str, str]:
    """Return the old path of each renamed file, by its new one."""
    flags = ("--name-status", "--find-renames", f"-l{_RENAME_LIMIT}", "--diff-filter=R")
    parts = split(git.run(*_DIFF, *flags, commit, "--"))
    return dict(zip(parts[2::3], parts[1::3], strict=True))


def _covers(searched: AddedAndDeleted, wanted: AddedAndDeleted, paths: Collection[str]) -> bool:
    if any(searched.deleted.get(path) != wanted.deleted[path] for path in paths):
        return False
    types = {splitext(path)[1] for path in paths}
    return not any(splitext(path)[1] in types for path in set(wanted.added).symmetric_difference(searched.added))
