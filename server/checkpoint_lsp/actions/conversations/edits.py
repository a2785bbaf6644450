"""What has become of the files that a conversation edited."""

import posixpath
from collections.abc import Iterator
from functools import cached_property

from ...briefing.conversation_model import EditedFile, EditState
from ...briefing.relevance import changed_among
from ...conversations.entries import Entry, EntryKind, EntryState, of_kind
from ...fs.read import modified
from ...fs.root import is_in_inner_workspace
from ...git.reflog import Stash, stashes
from ...note.commit import Commit
from ...workspace.workspace import Workspace
from ..resume.since import uncommitted_work
from .places import Placed

_MOST_COMMITS = 100
_CLOCK_SLACK = 0.1
"""The seconds by which an entry's time and a file's may differ for one write."""


class EditStates:
    """Compares the edits of some conversations with one work tree, asking git once for all of them."""

    def __init__(self, workspace: Workspace, conversations: list[Placed]) -> None:
        self._workspace, self._conversations = workspace, conversations
        self._start = min(each.time - each.seconds for placed in conversations for each in placed.conversation.entries)

    def of(self, placed: Placed, notes: set[str]) -> list[EditedFile]:
        """Return a conversation's edits, newest first. Writing a note does not count."""
        last = {each.text: each for each in placed.edits.get(self._workspace.root, ()) if self._has_happened(each)}
        edits = {path: self._edit(each) for path, each in last.items()}
        edits = {
            path: each for path, each in edits.items() if last[path].state is None or each.state is not EditState.GONE
        }
        for each in self._changed_meanwhile(placed):
            if each.path not in edits or edits[each.path].state is not EditState.UNCOMMITTED:
                edits[each.path] = each
        paths = self._workspace.without_bookkeeping([path for path in edits if path not in notes])
        return sorted((edits[path] for path in paths), key=lambda edit: -edit.time)

    @cached_property
    def commits(self) -> list[Commit]:
        """The commits since the oldest of the conversations began, newest first."""
        return self._workspace.history.latest(_MOST_COMMITS, since=self._start) if self._workspace.git.head else []

    def exact_time(self, commit: Commit) -> float:
        return self._workspace.history.exact_time(commit.id, commit.committed)

    def _has_happened(self, edit: Entry) -> bool:
        """Whether an edit is sure, or the file's own time bears it out."""
        return edit.state is not EntryState.UNKNOWN or _is_during(self._last_changed(edit.text), edit)

    def _edit(self, entry: Entry) -> EditedFile:
        path, git = entry.text, self._workspace.git
        committed, edit = self._last_commits.get(path, 0), EditedFile(path, entry.time, EditState.UNCOMMITTED, True)
        if git.top is None or git.problem or (self._is_uncommitted(path) and committed <= entry.time):
            return edit
        if committed >= int(entry.time - entry.seconds) or len(self.commits) == _MOST_COMMITS:
            return edit._replace(state=EditState.COMMITTED, committed=committed)
        if self._workspace.index.ignore.covers(path) or is_in_inner_workspace(
            self._workspace.root, posixpath.dirname(path)
        ):
            return edit._replace(state=EditState.UNTOLD)
        for stash in self._stashes:
            if path in stash.paths and stash.time >= int(entry.time - entry.seconds):
                return edit._replace(state=EditState.STASHED, stash=stash.name)
        return edit._replace(state=EditState.GONE)

    def _changed_meanwhile(self, placed: Placed) -> Iterator[EditedFile]:
        """Yield the uncommitted files that last changed while one of its commands ran."""
        commands = of_kind(placed.conversation.entries, EntryKind.SHELL)
        for path, changed in self._changed_by_no_tool.items() if commands else ():
            if changed <= commands[-1].time and (during := [each for each in commands if _is_during(changed, each)]):
                yield EditedFile(path, during[0].time, EditState.UNCOMMITTED, is_sure=False)

    @cached_property
    def _changed_by_no_tool(self) -> dict[str, float]:
        edits = [each for placed in self._conversations for each in placed.edits.get(self._workspace.root, ())]
        sure = {each.text: each.time for each in sorted(edits, key=lambda each: each.time) if each.state is None}
        times = {path: self._last_changed(path) for path in self._uncommitted}
        return {path: time for path, time in times.items() if time > max(sure.get(path, 0), self._start - 1)}

    def _last_changed(self, path: str) -> float:
        """Return a file's modification time, or for a deleted file that of its folder."""
        while path and not modified(self._workspace.root, path):
            path = posixpath.dirname(path)
        return modified(self._workspace.root, path)

    def _is_uncommitted(self, path: str) -> bool:
        holders = [folder.rstrip("/") for folder in self._submodules if path.startswith(folder)]
        return not self._uncommitted.isdisjoint([path, *holders])

    @cached_property
    def _submodules(self) -> tuple[str, ...]:
        return tuple(f"{folder}/" for folder in self._workspace.git.submodules)

    @cached_property
    def _uncommitted(self) -> set[str]:
        return set(uncommitted_work(self._workspace))

    @cached_property
    def _last_commits(self) -> dict[str, float]:
        """When each edited file was last committed."""
        paths = {each.text for placed in self._conversations for each in placed.edits.get(self._workspace.root, ())}
        newest = {path: commit for commit in reversed(self.commits) for path in changed_among(paths, commit)}
        return {path: self.exact_time(commit) for path, commit in newest.items()}

    @cached_property
    def _stashes(self) -> list[Stash]:
        return stashes(self._workspace.git, self._start)


def _is_during(time: float, entry: Entry) -> bool:
    return entry.time - entry.seconds - _CLOCK_SLACK <= time <= entry.time + _CLOCK_SLACK
