"""What the notes that came after a checkpoint call finished."""

import posixpath
from collections import Counter
from itertools import chain, filterfalse, islice
from typing import NamedTuple

from ...fs.read import modified
from ...git.path_lists import paths_ending_with
from ...note.endings import MARKDOWN_ENDINGS, is_markdown_file
from ...note.language.done_markers import is_ticked
from ...note.model import Checkpoint
from ...note.roles import STEP_ROLES, Role
from ...text.source import Span
from ...workspace.workspace import Workspace, memoized
from ..context import CheckContext
from .subjects import is_same_step
from .terms import terms_of

_MOST_NOTES = 10
_MOST_LOOKED_AT = 30


class FinishedItems(NamedTuple):
    """What one note calls finished."""

    path: str
    by_word: dict[str, list[str]]
    """The items' texts, under each of their words."""

    def includes(self, step: str) -> bool:
        """Whether one of the items is that step. Only those that share two words with it can be."""
        shared = Counter(chain.from_iterable(self.by_word.get(word, ()) for word in terms_of(step).words))
        return any(is_same_step(step, text) for text, count in shared.items() if count > 1)


def finished_later(context: CheckContext, span: Span) -> list[FinishedItems]:
    """Return the finished items of each note that came after the lines at `span`."""
    return [_finished_in(context.workspace, note.path) for note in _later_notes(context, span)]


@memoized
def _finished_in(workspace: Workspace, path: str) -> FinishedItems:
    by_word: dict[str, list[str]] = {}
    for section in _load(workspace, path).sections:
        for item in section.items:
            is_reported = section.role is Role.PROGRESS and item.checked is None and item.is_listed
            if is_reported or ((item.checked or section.role in STEP_ROLES) and is_ticked(item)):
                for word in terms_of(item.text).words:
                    by_word.setdefault(word, []).append(item.text)
    return FinishedItems(path, by_word)


def _later_notes(context: CheckContext, span: Span) -> list[Checkpoint]:
    """Return the notes that were committed or, if untracked, modified later. Only the most alike paths are read."""
    workspace, own = context.workspace, context.checkpoint
    commits, written = context.past.since_review(span).all_read, context.past.reviewed_at(span)
    committed = [path for commit in commits for path in _markdown_files_in(workspace, commit.files)]
    loose = [path for time, path in _loose_documents(workspace) if time > written]
    paths = [path for path in dict.fromkeys([*loose, *committed]) if is_markdown_file(path) and path != own.path]
    folder, ending = posixpath.dirname(own.path), posixpath.splitext(own.path)[1]
    paths.sort(key=lambda path: (posixpath.dirname(path) != folder, not path.endswith(ending)))
    notes = [
        _load(workspace, path)
        for path in islice(filterfalse(context.past.is_work, paths[:_MOST_LOOKED_AT]), _MOST_NOTES)
    ]
    stated = own.created.timestamp() if own.created else 0
    earliest = min(stated, int(written)) if context.past.earlier_doubt(span) else stated
    return [note for note in notes if not (note.created and note.created.timestamp() < earliest)]


@memoized
def _markdown_files_in(_: Workspace, files: str) -> list[str]:
    return paths_ending_with(files, MARKDOWN_ENDINGS)


@memoized
def _load(workspace: Workspace, path: str) -> Checkpoint:
    return workspace.load(path)


@memoized
def _loose_documents(workspace: Workspace) -> list[tuple[float, str]]:
    """Return the untracked documents with their times, the newest first."""
    *_, untracked = workspace.index.documents()
    return sorted(((modified(workspace.root, path), path) for path in untracked), reverse=True)[:_MOST_NOTES]
