"""Which commit wrote a line of a checkpoint."""

from functools import cached_property

from ...document.model import Checkpoint, Reference
from ...document.text import Span
from ...workspace.git import Git, Origin
from .identity import find_line

_MOST_REVISIONS = 20


class Origins:
    def __init__(self, git: Git, checkpoint: Checkpoint) -> None:
        self._git, self._checkpoint = git, checkpoint
        self._blames: dict[tuple[str, str], tuple[list[str], list[Origin]]] = {}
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
        lines, origins = self._blame(self._git.head, self._checkpoint.path)
        for line, origin in zip(lines, origins, strict=True):
            if any(each in line for each in hashes):
                return origin.commit
        return None

    def _trace(self, reference: Reference) -> Origin | None:
        if self._git.head is None:
            return None
        origin, version = None, (self._git.head, self._checkpoint.path)
        for _ in range(_MOST_REVISIONS):
            lines, origins = self._blame(*version)
            number = find_line(self._checkpoint, reference, lines)
            if number is None:
                return origin
            origin = origins[number]
            if origin.previous is None:
                return origin
            version = origin.previous
        assert origin
        return origin._replace(rewritten=True)  # it was mended too often to trace

    def _blame(self, commit: str, path: str) -> tuple[list[str], list[Origin]]:
        if (commit, path) not in self._blames:
            blamed, codec = self._git.blame(commit, path), self._checkpoint.encoding.codec
            texts = [line.decode(codec, "replace") for line, _ in blamed]
            self._blames[commit, path] = texts, [origin for _, origin in blamed]
        return self._blames[commit, path]
