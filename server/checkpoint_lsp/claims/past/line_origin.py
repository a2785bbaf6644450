"""When a note and each of its lines were written, from its header, git's blame, and the texts that the store saw."""

import heapq
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from ...analysis.line_identity import differs_by_a_typo, find_line, wording_of, wording_of_note
from ...fs.read import modified
from ...git.blame import Blame, Origin, blame
from ...git.committed_text import committed_text
from ...note.commit import WhyUnsure
from ...note.model import Checkpoint
from ...note.reference import Reference
from ...store.baselines import SeenText
from ...text.lazy_regex import lazy_pattern
from ...text.redaction import redact
from ...text.source import Span
from ...workspace.workspace import Workspace
from .interval import Start

LONGEST_TRACED = 64_000
"""In characters. The lines of a longer note all count from its last change."""

_MOST_REVISIONS = 8
_MOST_CORRECTIONS = 20
_SAVED = lazy_pattern(r'(?m)^  created: "(.+)"')


class _Revision(NamedTuple):
    start: Start
    time: float
    wording: str
    saved: str | None = None
    """The time in its header."""


def seen_text(workspace: Workspace, checkpoint: Checkpoint) -> SeenText:
    """Return the record of a note's present text, for the store."""
    wording = workspace.derived(checkpoint, _wording)
    return SeenText(modified(workspace.root, checkpoint.path), wording, checkpoint.header.created)


class LineOrigins:
    """The age of one note's lines, in the history of `tip` or else of HEAD.

    A reference needs the exact commit that first cited its file, since that commit gives its baseline. Other lines
    need only a point from which to count the later commits. Both go by the same blame and the same committed texts.
    """

    def __init__(self, workspace: Workspace, checkpoint: Checkpoint, tip: str | None = None) -> None:
        self._workspace, self._git, self._checkpoint, self._tip = workspace, workspace.git, checkpoint, tip
        self._texts: dict[tuple[str, str], list[str]] = {}
        self._numbers: dict[tuple[str, str], dict[str, int]] = {}
        self._blames: dict[tuple[str, str], Blame] = {}
        self._known: dict[Span, Origin | None] = {}

    @cached_property
    def of_note(self) -> Start:
        """When the note was saved, or else last changed by more than a typo."""
        if self._saved:
            return self._saved._replace(base=self._checkpoint.header.commit) if self._is_carried else self._saved
        newest, *older = self._all
        for revision in older:
            if not differs_by_a_typo(revision.wording, newest.wording):
                break
            newest = revision
        return self._with_stated_commit(newest)

    def of_text(self, text: str) -> Start:
        """Return when these lines were written. None is older than the note's save, unless that was an update."""
        header = self._checkpoint.header
        saved = None if header.updated else self._saved
        if saved and saved.base == self._git.head:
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
        if self._git.top is None or (self._seen and self._seen[0].wording == self._present.wording):
            return None
        return None if self._is_committed or self._git.problem else self._present

    def of_reference(self, reference: Reference) -> Origin | None:
        """Return the commit that first made this claim, looking past those that only corrected its line."""
        if reference.span not in self._known:
            self._known[reference.span] = self._trace(reference)
        return self._known[reference.span]

    @cached_property
    def header_commit(self) -> str | None:
        """The commit that added the header's baselines: it may hold files that were uncommitted at save."""
        hashes = [baseline.hash for baseline in self._checkpoint.header.files if baseline.hash]
        if not hashes or self._git.head is None:
            return None
        version = (self._git.head, self._checkpoint.path)
        for number, line in enumerate(self._lines(*version)):
            if any(each in line for each in hashes):
                origin = self._origin(*version, number)
                return origin.commit if origin else None
        return None

    def _trace(self, reference: Reference) -> Origin | None:
        if self._git.head is None:
            return None
        origin, version = None, (self._tip or self._git.head, self._checkpoint.path)
        for _ in range(_MOST_CORRECTIONS):
            number = self._find(reference, *version)
            if number is None:
                return origin
            origin = self._origin(*version, number)
            if origin is None or origin.previous is None:
                return origin
            version = origin.previous
        assert origin
        return origin._replace(why_unsure=WhyUnsure.UNTRACED)  # it was corrected too often to trace

    def _find(self, reference: Reference, commit: str, path: str) -> int | None:
        """Return the number of the reference's line in a committed text. Most lines are there unchanged."""
        source, lines = self._checkpoint.source, self._lines(commit, path)
        if (commit, path) not in self._numbers:
            self._numbers[commit, path] = {lines[number].strip(): number for number in reversed(range(len(lines)))}
        same = self._numbers[commit, path].get(source.lines[source.position(reference.path_span.start)[0]].strip())
        return find_line(self._checkpoint, reference, lines) if same is None else same

    def _lines(self, commit: str, path: str) -> list[str]:
        if (commit, path) not in self._texts:
            self._texts[commit, path] = committed_text(self._git, commit, path, self._checkpoint).split("\n")
        return self._texts[commit, path]

    def _origin(self, commit: str, path: str, number: int) -> Origin | None:
        """Return the commit that wrote a line. Where git cannot trace lines, it is the file's last change."""
        if origin := self._blame(commit, path).by_line.get(number):
            return origin
        last = self._git.last_change(commit, path)
        return Origin(last.commit, path, last.time, why_unsure=WhyUnsure.UNTRACED) if last else None

    def _blame(self, commit: str, path: str) -> Blame:
        if (commit, path) not in self._blames:
            self._blames[commit, path] = blame(self._git, commit, path)
        return self._blames[commit, path]

    @property
    def _is_carried(self) -> bool:
        return self._checkpoint.header.autosave is not None

    @cached_property
    def _saved(self) -> Start | None:
        checkpoint, git = self._checkpoint, self._git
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
        """Every known text of the note, newest first, from the present one on."""
        earlier = heapq.merge(map(_as_revision, self._seen), self._committed, key=lambda each: each.time, reverse=True)
        if self._is_committed:
            return [self._committed[0], *(revision for revision in earlier if revision is not self._committed[0])]
        return [_as_revision(self._present), *earlier]

    @property
    def _is_committed(self) -> bool:
        return bool(self._committed) and self._committed[0].wording == self._present.wording

    @cached_property
    def _seen(self) -> list[SeenText]:
        return list(reversed(self._workspace.store.note_record(self._checkpoint.path).texts))

    @cached_property
    def _committed(self) -> list[_Revision]:
        """The last committed text, and the earlier ones of which a line is left."""
        git, path = self._git, self._checkpoint.path
        last = git.last_change(git.head, path) if git.head else None
        if last is None or git.head is None:
            return []
        origins = self._blame(git.head, path).origins if len(self._checkpoint.source.text) <= LONGEST_TRACED else []
        origins = [Origin(last.commit, path, last.time), *(each for each in origins if each.commit != last.commit)]
        git.prefetch_blobs((origin.commit, origin.path) for origin in origins[:_MOST_REVISIONS])
        return list(map(self._read, origins[:_MOST_REVISIONS]))

    def _read(self, origin: Origin) -> _Revision:
        text = "\n".join(self._lines(origin.commit, origin.path))
        saved = _SAVED.search(text)
        time = self._workspace.history.exact_time(origin.commit, origin.time)
        wording = self._present.wording if text == self._checkpoint.source.text else wording_of_note(text)
        return _Revision(Start(introducing_commit=origin.commit), time, wording, saved[1] if saved else None)

    def _with_stated_commit(self, revision: _Revision) -> Start:
        """Start from the commit that another tool's front matter names, which can be long before the note's own."""
        stated = self._checkpoint.stated_commit
        having = [each for each in self._all if stated and stated in each.wording]
        is_written_with_it = bool(having) and differs_by_a_typo(having[-1].wording, revision.wording)
        return revision.start._replace(base=stated) if is_written_with_it else revision.start


def _wording(checkpoint: Checkpoint) -> str:
    return wording_of_note(checkpoint.source.text)


def _as_revision(seen: SeenText) -> _Revision:
    return _Revision(Start(time=seen.time), seen.time, seen.wording, seen.saved)
