"""Which of the files that did not exist at a snapshot are removed when it is brought back."""

import os
from collections.abc import Mapping
from functools import cached_property

from ...fs.read import read_if_possible
from ...git.committed_files import CommittedFile
from ...git.ignore import IgnoreRules
from ...git.renames import renamed_since
from ...store.snapshots import Skipped, Snapshot
from ...workspace.atomic_replace import FileState
from ...workspace.workspace import Workspace
from .snapshot import read_keepable, sources_first

MAX_OVERWRITTEN = 64 * 1024 * 1024
MAX_REMOVED_FILES = 5000
MAX_REMOVED_BYTES = 128 * 1024 * 1024

_TIME_LAG, _FAT_TIME_LAG = 0.02, 2
"""The seconds by which a file's time may lag behind the clock, on most disks and on those with whole seconds."""


class NewFiles:
    """Decides about new files. Each method maps a path to None if the file is to be removed, or to why it stays."""

    def __init__(
        self, workspace: Workspace, snapshot: Snapshot, targets: Mapping[str, FileState | Skipped | None]
    ) -> None:
        """`targets` says what the other files are to become."""
        self._workspace, self._snapshot = workspace, snapshot
        self._written = {path: each.content for path, each in targets.items() if isinstance(each, FileState)}

    def after_restore(
        self, created: list[str], deleted: Mapping[str, CommittedFile | None]
    ) -> dict[str, Skipped | None]:
        """Remove only a saved file under a new name, or one whose deletion was taken back. New work stays."""
        staying = {path: Skipped.CREATED for path in created if not (self._content(path) and self._is_renamed(path))}
        for path, committed in deleted.items():
            if not committed or committed.content != self._content(path):
                staying[path] = Skipped.WRITTEN_AGAIN
        return self._removable([path for path in (*created, *deleted) if path not in staying]) | staying

    def after_rewind(self, created: list[str], since: float) -> dict[str, Skipped | None]:
        """Remove all, except those that the snapshot may have overlooked."""
        earlier = dict.fromkeys(created, b"") | self._written
        ignored_then = IgnoreRules(
            self._workspace.git, {p: each for p, each in earlier.items() if p.endswith(".gitignore")}
        )
        staying = {}
        for path in created:
            if ignored_then.covers(path) and path not in self._snapshot.skipped and not self._is_renamed(path):
                staying[path] = Skipped.IGNORED
            elif self._is_older(path, since) and not self._is_renamed(path):
                staying[path] = Skipped.OLDER
        return self._removable([path for path in created if path not in staying]) | staying

    def _removable(self, paths: list[str]) -> dict[str, Skipped | None]:
        """Remove only the files that can be kept for the undo."""
        room, verdicts = MAX_REMOVED_BYTES, dict[str, Skipped | None]()
        for number, path in enumerate(sources_first(self._workspace, paths)):
            found = read_keepable(self._workspace, path, MAX_OVERWRITTEN, room if number < MAX_REMOVED_FILES else -1)
            verdicts[path] = found if isinstance(found, Skipped) else None
            room -= 0 if isinstance(found, Skipped) else len(found[0])
        return verdicts

    def _is_older(self, path: str, since: float) -> bool:
        """Whether the file is older than `since`.

        A rename changes the ctime, so only the mtime counts if this may be a file that the snapshot left out.
        """
        status = os.lstat(self._workspace.root / path)
        time = status.st_mtime if self._has_lost_a_left_out_file else max(status.st_mtime, status.st_ctime)
        return time + (_TIME_LAG if time % 1 else _FAT_TIME_LAG) < since

    def _is_renamed(self, path: str) -> bool:
        """Whether it is one of the missing files that are to be written, by its content or by git's judgement."""
        if not self._missing:
            return False
        return self._renames.get(path) in self._missing or self._content(path) in self._missing_contents

    def _content(self, path: str) -> bytes | None:
        return read_if_possible(self._workspace.root, path, MAX_OVERWRITTEN)

    @cached_property
    def _missing(self) -> set[str]:
        return {path for path in self._written if not (self._workspace.root / path).is_file()}

    @cached_property
    def _missing_contents(self) -> set[bytes]:
        return {self._written[path] for path in self._missing}

    @cached_property
    def _renames(self) -> dict[str, str]:
        commit = self._snapshot.commit
        return renamed_since(self._workspace.git, commit) if commit else {}

    @cached_property
    def _has_lost_a_left_out_file(self) -> bool:
        skipped = (path for path, why in self._snapshot.skipped.items() if why is not Skipped.DELETED)
        return not all(os.path.lexists(self._workspace.root / path) for path in skipped)
