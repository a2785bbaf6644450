"""Finding a run of lines again, in time that grows only with the file."""

from collections.abc import Iterable
from itertools import accumulate

from ...note.header_records import Baseline
from ...text.digest import digest

_MOST_HASHED = 64 * 1024 * 1024
"""Bytes, in search of a passage of which only the hash is known."""
_FEW = 10
_BASE, _MODULUS = 1_000_003, 2**61 - 1


def starts_of_passage(passage: list[bytes], lines: list[bytes]) -> list[int]:
    """Return the first line of each copy of a passage, counting from 1."""
    offset = max(range(len(passage)), key=lambda at: len(passage[at]))  # a long line is seldom repeated
    if (count := lines.count(passage[offset])) <= _FEW:
        places = accumulate(range(count), lambda last, _: lines.index(passage[offset], last + 1), initial=-1)
        starts = (at - offset for at in places if at >= offset)
        return [at + 1 for at in starts if lines[at : at + len(passage)] == passage]
    (wanted,) = _by_fingerprint(passage, len(passage), [0])
    return _by_fingerprint(lines, len(passage), range(len(lines) - len(passage) + 1)).get(wanted, [])


def starts_of_hash(baseline: Baseline, lines: list[bytes]) -> list[int] | None:
    """Find the copies of a passage from its baseline alone. None if too many different passages have its size."""
    assert baseline.lines
    count = baseline.lines.last - baseline.lines.first + 1
    ends = [0, *accumulate(map(len, lines))]
    starts = range(len(lines) - count + 1 if count > 0 else 0)
    of_that_size = [at for at in starts if ends[at + count] - ends[at] + count - 1 == baseline.size]
    if len(of_that_size) * count <= len(lines):  # hashing each is less work than a fingerprint of every line
        return [at + 1 for at in of_that_size if digest(b"\n".join(lines[at : at + count])) == baseline.hash]
    alike = _by_fingerprint(lines, count, of_that_size)
    if len(alike) * baseline.size > _MOST_HASHED:
        return None
    found = (
        each for each in alike.values() if digest(b"\n".join(lines[each[0] - 1 : each[0] - 1 + count])) == baseline.hash
    )
    return next(found, [])


def _by_fingerprint(lines: list[bytes], count: int, starts: Iterable[int]) -> dict[int, list[int]]:
    """Group the passages of `count` lines by the rolling hash of Rabin and Karp."""
    sums = list(accumulate(map(hash, lines), lambda total, line: (total * _BASE + line) % _MODULUS, initial=0))
    shift, found = pow(_BASE, count, _MODULUS), dict[int, list[int]]()
    for at in starts:
        found.setdefault((sums[at + count] - sums[at] * shift) % _MODULUS, []).append(at + 1)
    return found
