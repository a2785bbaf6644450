"""Which commit wrote a line of a checkpoint."""

from functools import cached_property

from ...git.blame import Blame, Origin, blame
from ...git.committed_text import committed_text
from ...git.repository import Git
from ...note.model import Checkpoint, Reference
from ...text.source import Span
from .identity import find_line

_MOST_REVISIONS = 20


class Origins:
    def __init__(self, git: Git, checkpoint: Checkpoint, tip: str | None = None) -> None:
        """In the history of `tip`, or else of HEAD."""
        self._git, self._checkpoint, self._tip = git, checkpoint, tip
        self._texts: dict[tuple[str, str], list[str]] = {}
        self._numbers: dict[tuple[str, str], dict[str, int]] = {}
        self._blames: dict[tuple[str, str], Blame] = {}
        self._known: dict[Span, Origin | None] = {}

    def of(self, reference: Reference) -> Origin | None:
        """The commit that first made this claim, looking past those that only mended its line."""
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
        for _ in range(_MOST_REVISIONS):
            number = self._find(reference, *version)
            if number is None:
                return origin
            origin = self._origin(*version, number)
            if origin is None or origin.previous is None:
                return origin
            version = origin.previous
        assert origin
        return origin._replace(is_sure=False)  # it was mended too often to trace

    def _find(self, reference: Reference, commit: str, path: str) -> int | None:
        """Most lines are there as they stand, and need no search."""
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
        """Where git cannot trace lines, the file's last change stands in: the line is at least that old."""
        if (commit, path) not in self._blames:
            self._blames[commit, path] = blame(self._git, commit, path)
        if origin := self._blames[commit, path].by_line.get(number):
            return origin
        last = self._git.last_change(commit, path)
        return Origin(last.commit, path, last.time, is_sure=False) if last else None
