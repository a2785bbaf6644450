"""Comparing a file's content with a baseline. Line ends do not count."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Literal, NamedTuple

from ..document.model import Baseline, LineRange
from ..document.text import common_ends
from .store import digest

_LONGEST_DIFF = 20_000


class Comparison(NamedTuple):
    verdict: Literal["verified", "moved", "changed", "unknown"]
    place: LineRange | None = None


def normalise(content: bytes) -> bytes:
    return (
        content
        if b"\0" in content
        else content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    )


def split_lines(content: bytes) -> list[bytes]:
    return content.removesuffix(b"\n").split(b"\n") if content else []


def count_lines(content: bytes) -> int:
    """Of normalised content."""
    return content.count(b"\n") + (content[-1:] not in b"\n")


def baseline_of(path: str, content: bytes, lines: LineRange | None) -> Baseline:
    """The baseline of normalised content. A range that the file does not reach gives the whole file's."""
    every = split_lines(content) if lines else []
    if lines is None or lines.last > len(every):
        return Baseline(path, digest(content))
    text = b"\n".join(every[lines.first - 1 : lines.last])
    baseline = Baseline(path, digest(text), lines, len(text))
    return baseline._replace(copies=len(list(_occurrences(baseline, every))))


def compare(baseline: Baseline, content: bytes, old: bytes | None) -> Comparison:
    """`old` is the whole file at the baseline, if it is still to be had."""
    if baseline.lines is None:
        return Comparison("verified" if digest(content) == baseline.hash else "changed")
    lines, cited = split_lines(content), baseline.lines
    if (
        baseline.copies == 1
        and digest(b"\n".join(lines[cited.first - 1 : cited.last])) == baseline.hash
        and cited.last <= len(lines)
    ):
        return Comparison("verified")
    starts = list(_occurrences(baseline, lines))
    if not starts:
        return Comparison("changed")
    if baseline.copies == len(starts) == 1:
        start = starts[0]
    elif old is not None and (traced := _trace(split_lines(old), lines, cited)):
        start = traced
    elif len(starts) < baseline.copies:  # one of several equal passages has changed
        return Comparison("unknown" if old is None else "changed")
    elif cited.first in starts:
        start = cited.first
    else:
        return Comparison("unknown")
    return (
        Comparison("verified")
        if start == cited.first
        else Comparison("moved", LineRange(start, start + cited.last - cited.first))
    )


def differences(old: list[bytes], new: list[bytes]) -> list[tuple[int, int, int, int]]:
    """Each changed stretch, as its start and end in the old lines and in the new, from 0."""
    head, tail = common_ends(old, new)
    a, b = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(a) + len(b) > _LONGEST_DIFF:
        return [(head, head + len(a), head, head + len(b))]
    codes = SequenceMatcher(None, a, b).get_opcodes()
    return [(head + i, head + j, head + k, head + m) for tag, i, j, k, m in codes if tag != "equal"]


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
