"""A note's earlier texts, which show when it and each of its lines were written."""

import heapq
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from ...fs.read import modified
from ...git.blame import Origin, blame
from ...git.committed_text import committed_text
from ...note.model import Checkpoint
from ...note.parser.header import without_header
from ...store.baselines import SeenText
from ...text.lazy_regex import lazy_pattern
from ...text.redaction import redact
from ...text.source import common_ends
from ...workspace.workspace import Workspace
from ..file.stored_baselines import note_record
from .interval import Start

LONGEST_TRACED = 64_000
"""In characters. The lines of a longer note all count from its last change."""

_MOST_REVISIONS = 8
_TYPO = 4
_SAVED = lazy_pattern(r'(?m)^  created: "(.+)"')
_NOT_WORDING = lazy_pattern(r"(?m)^[\s>]*(?:[-*+•]\s+|\d{1,3}[.)]\s+)?(?:\[[ xX]\])?|[^\w\n]|_|\n")


class _Revision(NamedTuple):
    start: Start
    time: float
    wording: str
    saved: str | None = None
    """The time in its header."""


def wording_of(text: str) -> str:
    """The letters and digits, which wrapping, renumbering, ticking and emphasis leave as they are."""
    return _NOT_WORDING.sub("", text).casefold()


def seen_text(workspace: Workspace, checkpoint: Checkpoint) -> SeenText:
    wording = _wording_of_note(checkpoint.source.text)
    return SeenText(modified(workspace.root, checkpoint.path), wording, checkpoint.header.created)


class Revisions:
    def __init__(self, workspace: Workspace, checkpoint: Checkpoint) -> None:
        self._workspace, self._checkpoint = workspace, checkpoint

    @cached_property
    def of_note(self) -> Start:
        """Its save, or else its last change that was more than a mend."""
        if self._saved:
            return self._saved._replace(base=self._checkpoint.header.commit) if self._is_carried else self._saved
        newest, *older = self._all
        for revision in older:
            if not _is_mend(revision.wording, newest.wording):
                break
            newest = revision
        return self._with_stated_commit(newest)

    def of_text(self, text: str) -> Start:
        """A save vouches for all that it writes, so no line is older than the header. An update leaves older lines."""
        header = self._checkpoint.header
        saved = None if header.updated else self._saved
        if saved and saved.base == self._workspace.git.head:
            return saved
        wording = wording_of(redact(text))
        newest, *older = self._all
        since_save = (header.created, None) if header.updated else (header.created,)
        older = [revision for revision in older if not self._saved or revision.saved in since_save]
        with_it = [newest, *takewhile(lambda revision: wording in revision.wording, older)]
        if saved and len(with_it) > len(older):
            return saved
        return self._with_stated_commit(with_it[-1])

    @cached_property
    def unrecorded(self) -> SeenText | None:
        """The present text of a note with no header, if neither git nor the store has it."""
        if self._checkpoint.header.created or len(self._checkpoint.source.text) > LONGEST_TRACED:
            return None
        if self._workspace.git.top is None or (self._seen and self._seen[0].wording == self._present.wording):
            return None
        return None if self._is_committed or self._workspace.git.problem else self._present

    @property
    def _is_carried(self) -> bool:
        return self._checkpoint.header.autosave is not None

    @cached_property
    def _saved(self) -> Start | None:
        checkpoint, git = self._checkpoint, self._workspace.git
        if not (checkpoint.header.created and checkpoint.created):
            return None
        base = checkpoint.first_commit or (checkpoint.header.commit if self._is_carried else None)
        if base and (base == git.head or self._workspace.history.resolve(base)):
            return Start(base)
        with_header = [each for each in self._committed if each.saved == checkpoint.header.created]
        if checkpoint.header.updated:
            with_header = [each for each in with_header if each.time >= checkpoint.created.timestamp()]
        return Start(
            None, with_header[-1].start.introducing_commit if with_header else None, checkpoint.created.timestamp()
        )

    @cached_property
    def _present(self) -> SeenText:
        return seen_text(self._workspace, self._checkpoint)

    @cached_property
    def _all(self) -> list[_Revision]:
        """Newest first, from the present text on."""
        earlier = heapq.merge(map(_as_revision, self._seen), self._committed, key=lambda each: each.time, reverse=True)
        if self._is_committed:
            return [self._committed[0], *(revision for revision in earlier if revision is not self._committed[0])]
        return [_as_revision(self._present), *earlier]

    @property
    def _is_committed(self) -> bool:
        return bool(self._committed) and self._committed[0].wording == self._present.wording

    @cached_property
    def _seen(self) -> list[SeenText]:
        return list(reversed(note_record(self._workspace.store, self._checkpoint.path).texts))

    @cached_property
    def _committed(self) -> list[_Revision]:
        """The last, and those of which a line is left."""
        git, path = self._workspace.git, self._checkpoint.path
        last = git.last_change(git.head, path) if git.head else None
        if last is None or git.head is None:
            return []
        origins = blame(git, git.head, path).origins if len(self._checkpoint.source.text) <= LONGEST_TRACED else []
        origins = [Origin(last.commit, path, last.time), *(each for each in origins if each.commit != last.commit)]
        git.prefetch_blobs((origin.commit, origin.path) for origin in origins[:_MOST_REVISIONS])
        return list(map(self._read, origins[:_MOST_REVISIONS]))

    def _read(self, origin: Origin) -> _Revision:
        text = committed_text(self._workspace.git, origin.commit, origin.path, self._checkpoint)
        saved = _SAVED.search(text)
        time = self._workspace.history.exact_time(origin.commit, origin.time)
        return _Revision(
            Start(introducing_commit=origin.commit), time, _wording_of_note(text), saved[1] if saved else None
        )

    def _with_stated_commit(self, revision: _Revision) -> Start:
        """Another tool's front matter may say what the note was written on, which can be long before its commit."""
        stated = self._checkpoint.stated_commit
        having = [each for each in self._all if stated and stated in each.wording]
        is_written_with_it = bool(having) and _is_mend(having[-1].wording, revision.wording)
        return revision.start._replace(base=stated) if is_written_with_it else revision.start


def _as_revision(seen: SeenText) -> _Revision:
    return _Revision(Start(time=seen.time), seen.time, seen.wording, seen.saved)


def _wording_of_note(text: str) -> str:
    return wording_of(redact(without_header(text)))


def _is_mend(old: str, new: str) -> bool:
    head, tail = common_ends(old, new) if old != new else (len(old), 0)
    changed = [text[head : len(text) - tail] for text in (old, new)]
    return all(len(text) <= _TYPO and not any(map(str.isdigit, text)) for text in changed)
