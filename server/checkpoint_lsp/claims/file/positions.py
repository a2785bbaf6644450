"""Following a line from an old text of a file to the present one."""

from collections.abc import Sequence
from functools import cached_property

from ...git.line_diff import differences
from ...text.source import Hunk

_ALIKE = 60
"""In percent. A line that is less like the old one is not taken for an edit of it."""


class LineMap:
    """Where the lines of one text are in another. Lines count from 1."""

    def __init__(self, old: Sequence[bytes], new: Sequence[bytes]) -> None:
        self.old, self.new = old, new
        self._hunks = differences(old, new)

    def follow(self, line: int) -> int:
        """Return a line's new number. One that was removed gives the line that has taken its place."""
        index, shift = line - 1, 0
        for hunk in self._hunks:
            if index < hunk.old_start:
                break
            if index < hunk.old_end:
                return self._from_changed(index, hunk) + 1
            shift = hunk.new_end - hunk.old_end
        return line + shift

    @cached_property
    def _added(self) -> dict[bytes, list[int]]:
        """The indexes of the added lines, by their text without its indentation."""
        added: dict[bytes, list[int]] = {}
        for hunk in self._hunks:
            for index in range(hunk.new_start, hunk.new_end):
                added.setdefault(self.new[index].strip(), []).append(index)
        return added

    def _from_changed(self, index: int, hunk: Hunk) -> int:
        """Find a line that was moved or indented, else the likest in its hunk, else the same offset in that."""
        from rapidfuzz import fuzz, process

        if (moved := self._moved(index, hunk)) is not None:
            return moved
        replacing = [line.strip() for line in self.new[hunk.new_start : hunk.new_end]]
        if edited := process.extractOne(self.old[index].strip(), replacing, scorer=fuzz.ratio, score_cutoff=_ALIKE):
            return hunk.new_start + int(edited[2])
        offset = min(index - hunk.old_start, max(len(replacing) - 1, 0))
        return min(hunk.new_start + offset, max(len(self.new) - 1, 0))

    def _moved(self, index: int, hunk: Hunk) -> int | None:
        """Return the added copy of a line. Among several, and for a line such as `}`, its neighbours must agree."""
        text = self.old[index].strip()
        agreeing = {at: self._equal_neighbours(index, at) for at in self._added.get(text, ())}
        best = max(agreeing, key=lambda at: (agreeing[at], -abs(at - hunk.new_start)), default=None)
        is_distinctive = len(agreeing) == 1 and any(map(str.isalpha, text.decode("utf-8", "replace")))
        return best if best is not None and (agreeing[best] or is_distinctive) else None

    def _equal_neighbours(self, old: int, new: int) -> int:
        pairs = [(old + step, new + step) for step in (-2, -1, 1, 2)]
        texts = [(self.old[a], self.new[b]) for a, b in pairs if 0 <= a < len(self.old) and 0 <= b < len(self.new)]
        return sum(a.strip() == b.strip() != b"" for a, b in texts)
