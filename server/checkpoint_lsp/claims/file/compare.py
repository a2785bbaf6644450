"""Taking a file's baseline, and comparing its content with one. All content is normalised."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from ...document.model import Baseline, LineRange
from ...document.text import common_ends
from ...store.store import digest
from ...workspace.content import split_lines
from ..model import Outcome

_LONGEST_DIFF = 20_000


class Comparison(NamedTuple):
    outcome: Outcome
    place: LineRange | None = None
    """Where a range has moved to."""


class Stretch(NamedTuple):
    """Lines that differ between two texts. They count from 0, and the ends are exclusive."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def baseline_of(path: str, content: bytes, cited: LineRange | None) -> Baseline:
    """A range that the file does not reach gives the whole file's."""
    lines = split_lines(content) if cited else []
    if cited is None or cited.last > len(lines):
        return Baseline(path, digest(content))
    text = b"\n".join(lines[cited.first - 1 : cited.last])
    baseline = Baseline(path, digest(text), cited, len(text))
    return baseline._replace(copies=len(list(_occurrences(baseline, lines))))


def compare(baseline: Baseline, content: bytes, old: bytes | None) -> Comparison:
    """`old` is the whole file at the baseline, if it is still to be had."""
    if baseline.lines is None:
        return Comparison(Outcome.HOLDS if digest(content) == baseline.hash else Outcome.CHANGED)
    lines, cited = split_lines(content), baseline.lines
    if baseline.copies == 1 and cited.last <= len(lines):
        if digest(b"\n".join(lines[cited.first - 1 : cited.last])) == baseline.hash:
            return Comparison(Outcome.HOLDS)
    starts = list(_occurrences(baseline, lines))
    if not starts:
        return Comparison(Outcome.CHANGED)
    if baseline.copies == len(starts) == 1:
        return _found_at(starts[0], cited)
    if old is not None and (traced := _trace(split_lines(old), lines, cited)):
        return _found_at(traced, cited)
    if len(starts) < baseline.copies:  # one of several equal passages has changed
        return Comparison(Outcome.UNKNOWN if old is None else Outcome.CHANGED)
    return Comparison(Outcome.HOLDS if cited.first in starts else Outcome.UNKNOWN)


def differences(old: list[bytes], new: list[bytes]) -> list[Stretch]:
    head, tail = common_ends(old, new)
    a, b = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(a) + len(b) > _LONGEST_DIFF:
        return [Stretch(head, head + len(a), head, head + len(b))]
    codes = SequenceMatcher(None, a, b).get_opcodes()
    return [Stretch(head + i, head + j, head + k, head + m) for tag, i, j, k, m in codes if tag != "equal"]


def _found_at(start: int, cited: LineRange) -> Comparison:
    if start == cited.first:
        return Comparison(Outcome.HOLDS)
    return Comparison(Outcome.MOVED, LineRange(start, start + cited.last - cited.first))


def _occurrences(baseline: Baseline, lines: list[bytes]) -> Iterator[int]:
    """The first lines of the passages that have the range's hash. Only those of the right size are hashed."""
    assert baseline.lines
    count = baseline.lines.last - baseline.lines.first + 1
    ends = [0, *accumulate(map(len, lines))]
    for start in range(len(lines) - count + 1) if count > 0 else ():
        if ends[start + count] - ends[start] + count - 1 == baseline.size:
            if digest(b"\n".join(lines[start : start + count])) == baseline.hash:
                yield start + 1


def _trace(old: list[bytes], new: list[bytes], cited: LineRange) -> int | None:
    """Where a diff puts the cited lines, if it leaves them whole."""
    shift = 0
    for old_start, old_end, new_start, new_end in differences(old, new):
        if old_start >= cited.last:
            break
        if old_end >= cited.first:
            return None
        shift += (new_end - new_start) - (old_end - old_start)
    return cited.first + shift
