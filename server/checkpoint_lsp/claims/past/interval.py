"""The commits that were made after something was written."""

from itertools import chain, filterfalse
from typing import NamedTuple

from ...git.log import CommitLog, changes_between
from ...note.commit import Commit, FileChange
from ...note.detect.by_path import PathHint, hint_of_path
from ...note.endings import has_note_ending, is_markdown_file
from ...workspace.discovery import is_note
from ...workspace.workspace import Workspace, memoized

_END_OF_SECOND = 0.999


class Start(NamedTuple):
    """The point at which something was written. The first of these fields that the repository has decides."""

    base: str | None = None
    """The commit that it was written on."""
    introducing_commit: str | None = None
    """The commit that brought it. That counts as later, since it often does the very steps."""
    time: float | None = None


class Interval(NamedTuple):
    """The commits after a `Start`."""

    base: str | None = None
    """The last commit before it. There is none if the first commit came later."""
    commits: tuple[Commit, ...] = ()
    """Newest first, without merges and those that only touch notes. Of a long interval, only its ends."""
    commit_count: int = 0
    is_whole: bool = True
    """Whether all of its commits were read."""
    is_cut_off: bool = False
    """Whether it may reach further back than a shallow clone does."""
    all_read: tuple[Commit, ...] = ()
    """The commits that were read, with merges and those that only touch notes."""


@memoized
def interval_since(workspace: Workspace, start: Start, note: str) -> Interval:
    """Read the commits after a start. Those that only keep notes, such as `note`, do not count as work."""
    history, head = workspace.history, workspace.git.head
    if head is None or start.base == head:
        return Interval(head)
    stated = history.resolve(start.base) if start.base else None
    base, time = (stated, None) if stated else _base_and_time(history, start, head)
    left, right = history.sides(base, head)
    read = history.read_ends(right)
    if time is None:
        earlier = _rewritten(history, read, history.read_ends(left))
    else:
        earlier = [
            commit for commit in read if commit.id != start.introducing_commit and _was_made_by(history, commit, time)
        ]
        base = earlier[0].id if earlier and start.introducing_commit is None else base
    old = {commit.id for commit in earlier}
    new = [commit for commit in read if commit.id not in old]
    work = [commit for commit in new if _is_work(workspace, commit, note)]
    unread = len(right) - history.count_merges(right) - sum(not commit.is_merge for commit in read)
    is_cut_off = not workspace.git.shallow_commits.isdisjoint(right)
    return Interval(base, tuple(work), len(work) + unread, len(right) == len(read), is_cut_off, tuple(new))


@memoized
def changes_since(workspace: Workspace, commit: str) -> list[FileChange]:
    """List the files that differ between a commit and HEAD."""
    return (changes_between(workspace.git, commit, workspace.git.head) if workspace.git.head else None) or []


def is_about_work(workspace: Workspace, path: str, note: str) -> bool:
    """Whether a change to the path is more than the keeping of notes."""
    return path != note and not _is_for_notes(workspace, path)


@memoized
def _is_for_notes(workspace: Workspace, path: str) -> bool:
    """Whether a path is a note or a working note. Of a file that has gone, only the name can tell."""
    if workspace.is_bookkeeping(path):
        return True
    if not has_note_ending(path):
        return False
    hint = hint_of_path(path)
    if not (workspace.root / path).exists():
        return hint >= PathHint.HANDOFF
    return hint >= PathHint.WEAK and is_note(workspace, path)


def _is_work(workspace: Workspace, commit: Commit, note: str) -> bool:
    if commit.is_merge or commit.is_elsewhere:
        return False
    likeliest_first = chain(filterfalse(has_note_ending, commit.each_path()), commit.each_path())
    return not commit.files or any(is_about_work(workspace, path, note) for path in likeliest_first)


def _base_and_time(history: CommitLog, start: Start, head: str) -> tuple[str | None, float | None]:
    """Return the last commit before a start, and the time if commits must also be told apart by it.

    A rebase puts later commits under the introducing commit, so then its author time counts.
    """
    tip: str | None = head
    time = start.time
    if start.introducing_commit and (introducing_commit := history.commit(start.introducing_commit)):
        tip = introducing_commit.parents[0] if introducing_commit.parents else None
        if time is None and introducing_commit.authored < introducing_commit.committed:
            time = introducing_commit.authored + _END_OF_SECOND
    if time is None or tip is None:
        return tip, None
    return history.last_before(time - 1, tip), time


def _was_made_by(history: CommitLog, commit: Commit, time: float) -> bool:
    """Whether it is from that second, or a later copy of an older commit. An old one that a merge brought is news."""
    if commit.authored == commit.committed == int(time):
        return history.exact_time(commit.id, commit.committed) <= time
    return commit.authored < int(time) <= commit.committed


def _rewritten(history: CommitLog, commits: list[Commit], originals: list[Commit]) -> list[Commit]:
    """Return the commits that a rebase, an amend or a squash made from the originals."""
    if not (commits and originals):
        return []
    identities, written = {commit.identity for commit in originals}, history.results_of([*commits, *originals])
    results = {each for commit in originals for each in written[commit.id]}

    def brings_nothing_new(commit: Commit) -> bool:
        changes = {(path, blob) for path, blob in written[commit.id] if not is_markdown_file(path)} or written[
            commit.id
        ]
        return bool(changes) and changes <= results

    return [commit for commit in commits if commit.identity in identities or brings_nothing_new(commit)]
