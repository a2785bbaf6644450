"""What the kinds of claim ask about the time since a line was written."""

from functools import cached_property

from ...document.model import Checkpoint
from ...document.text import Span
from ...store.snapshots import get_snapshot
from ...store.store import digest
from ...workspace.files import read_if_possible
from ...workspace.view import Workspace
from .interval import Interval, Start, changes_since, interval_since, is_about_work
from .revisions import Revisions


class Past:
    """One checkpoint's. Nothing is asked of git until it is needed, and nothing twice."""

    def __init__(self, workspace: Workspace, checkpoint: Checkpoint) -> None:
        self._workspace, self._checkpoint = workspace, checkpoint
        self.revisions = Revisions(workspace, checkpoint)
        self.has_failed_search = False
        self._starts: dict[range, Start] = {}

    @property
    def can_be_told(self) -> bool:
        """Not without the whole history, or the time to read it. Finished work is not held to the code."""
        git = self._workspace.git
        if self._checkpoint.is_done or self._workspace.seconds_left <= 0:
            return False
        return git.head is not None and not git.problem and not git.shallow_commits

    @cached_property
    def since_note(self) -> Interval:
        return self._since(self.revisions.of_note)

    def start_of(self, span: Span) -> Start:
        """Of the lines that the span touches."""
        source = self._checkpoint.source
        lines = source.lines_of(span)
        if lines not in self._starts:
            self._starts[lines] = self.revisions.of_text("\n".join(source.lines[lines.start : lines.stop]))
        return self._starts[lines]

    def since(self, span: Span) -> Interval:
        return self._since(self.start_of(span))

    def paths_changed_since(self, commit: str) -> list[str]:
        """The files of that commit that may be different now, in the work tree."""
        committed = [change.path for change in changes_since(self._workspace, commit) if change.status != "A"]
        edited = self._workspace.index.listing.changed()
        saved = [path for path, blob in self._snapshot.items() if blob != self._digest(path)]
        return list(dict.fromkeys([*edited, *saved, *committed]))

    def commit_at(self, span: Span) -> str | None:
        """The commit that best shows the repository as the line's author saw it."""
        start = self.start_of(span)
        is_stated = start.base and self._workspace.history.resolve(start.base)
        return start.carrier if start.carrier and not is_stated else self._since(start).base

    def saved_content(self, path: str) -> bytes | None:
        """A file as the checkpoint's snapshot has it."""
        return self._workspace.store.blob(self._snapshot.get(path))

    def content_at(self, commit: str, path: str) -> bytes:
        """A file as the author saw it: the snapshot has what was not yet in the commit."""
        return self.saved_content(path) or self._workspace.git.content(commit, path) or b""

    def is_work(self, path: str) -> bool:
        return is_about_work(self._workspace, path, self._checkpoint.path)

    def _digest(self, path: str) -> str:
        return digest(read_if_possible(self._workspace.root, path) or b"")

    @cached_property
    def _snapshot(self) -> dict[str, str | None]:
        """None of a refresh or an update, which is later than the lines."""
        header = self._checkpoint.header
        is_of_save = header.snapshot and not (header.refreshed or header.updated or header.base)
        snapshot = get_snapshot(self._workspace.store, header.snapshot) if is_of_save else None
        return {path: kept.blob for path, kept in snapshot.files.items()} if snapshot else {}

    def _since(self, start: Start) -> Interval:
        return interval_since(self._workspace, start, self._checkpoint.path)
