"""Taking a file's baseline, and comparing its content with one. All content is normalised."""

from typing import NamedTuple

from ...fs.content import split_lines
from ...git.line_diff import differences
from ...note.header_records import Baseline
from ...note.reference import LineRange
from ...text.digest import digest
from ..model import Outcome
from .passages import starts_of_hash, starts_of_passage


class Comparison(NamedTuple):
    outcome: Outcome
    place: LineRange | None = None
    """Where a range has moved to."""


def baseline_of(path: str, content: bytes, cited: LineRange | None) -> Baseline:
    """Take the baseline of a file or a range. A range that the file does not reach gives the whole file's."""
    lines = split_lines(content) if cited else []
    if cited is None or cited.last > len(lines):
        return Baseline(path, digest(content))
    passage = lines[cited.first - 1 : cited.last]
    text = b"\n".join(passage)
    return Baseline(path, digest(text), cited, len(text), len(starts_of_passage(passage, lines)) if passage else 0)


def compare(baseline: Baseline, content: bytes, old: bytes | None) -> Comparison:
    """Compare content with a baseline. `old` is the whole file at the baseline, if it is known."""
    if baseline.lines is None:
        return Comparison(Outcome.HOLDS if digest(content) == baseline.hash else Outcome.CHANGED)
    lines, cited = split_lines(content), baseline.lines
    if baseline.copies == 1 and cited.last <= len(lines):
        if digest(b"\n".join(lines[cited.first - 1 : cited.last])) == baseline.hash:
            return Comparison(Outcome.HOLDS)
    passage = split_lines(old or b"")[cited.first - 1 : cited.last]
    starts = starts_of_passage(passage, lines) if passage else starts_of_hash(baseline, lines)
    if starts is None:
        return Comparison(Outcome.UNKNOWN)
    if not starts:
        return Comparison(Outcome.CHANGED)
    if baseline.copies == len(starts) == 1:
        return _found_at(starts[0], cited)
    if old is not None and (traced := _trace(split_lines(old), lines, cited)):
        return _found_at(traced, cited)
    if len(starts) < baseline.copies:  # one of several equal passages has changed
        return Comparison(Outcome.UNKNOWN if old is None else Outcome.CHANGED)
    return Comparison(Outcome.HOLDS if cited.first in starts else Outcome.UNKNOWN)


def _found_at(start: int, cited: LineRange) -> Comparison:
    if start == cited.first:
        return Comparison(Outcome.HOLDS)
    return Comparison(Outcome.MOVED, LineRange(start, start + cited.last - cited.first))


def _trace(old: list[bytes], new: list[bytes], cited: LineRange) -> int | None:
    """Return where a diff puts the cited lines, if it leaves them whole."""
    shift = 0
    for old_start, old_end, new_start, new_end in differences(old, new):
        if old_start >= cited.last:
            break
        if old_end >= cited.first:
            return None
        shift += (new_end - new_start) - (old_end - old_start)
    return cited.first + shift
