"""Which lines differ between two texts."""

import re
import subprocess
from collections.abc import Hashable, Sequence
from contextlib import suppress
from pathlib import Path

from ..text.source import Hunk, common_ends
from .process import run_git

_MOST_PAIRS = 4000**2
"""Up to here rapidfuzz is quicker than starting git. Unlike git's, its time and memory grow with the pairs of lines."""
_HUNK = re.compile(rb"(?m)^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")
_FLAGS = ("--no-index", "--no-color", "--no-ext-diff", "--no-textconv", "--text", "--diff-algorithm=myers")


def differences(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Hunk]:
    """Return the hunks that differ. If git is needed and fails, all from the first to the last difference is one."""
    head, tail = common_ends(old, new)
    numbers: dict[Hashable, int] = {}
    a, b = ([numbers.setdefault(line, len(numbers)) for line in each[head : len(each) - tail]] for each in (old, new))
    if set(a).isdisjoint(b):
        found = [Hunk(0, len(a), 0, len(b))] if a or b else []
    else:
        found = _by_rapidfuzz(a, b) if len(a) * len(b) <= _MOST_PAIRS else _by_git(a, b)
    return [Hunk(*(line + head for line in hunk)) for hunk in found]


def _by_rapidfuzz(a: list[int], b: list[int]) -> list[Hunk]:
    from rapidfuzz.distance import Indel

    found, old, new = [], 0, 0
    for block in Indel.editops(a, b).as_matching_blocks():
        if (old, new) != (block.a, block.b):
            found.append(Hunk(old, block.a, new, block.b))
        old, new = block.a + block.size, block.b + block.size
    return found


def _by_git(a: list[int], b: list[int]) -> list[Hunk]:
    """Have git compare the lines' numbers, so that none of the user's text lies in a temporary file."""
    from tempfile import TemporaryDirectory

    hunks = []
    with suppress(OSError, subprocess.TimeoutExpired), TemporaryDirectory() as folder:
        for name, lines in (("a", a), ("b", b)):
            Path(folder, name).write_bytes(b"".join(b"%d\n" % line for line in lines))
        done = run_git(("diff", *_FLAGS, "-U0", "--inter-hunk-context=0", "a", "b"), Path(folder))
        hunks = [Hunk(*_bounds(*hunk[:2]), *_bounds(*hunk[2:])) for hunk in _HUNK.findall(done.stdout)]
    return hunks or [Hunk(0, len(a), 0, len(b))]


def _bounds(first: bytes, count: bytes) -> tuple[int, int]:
    """Return the start and end of one side of a hunk. An empty side names the line before it."""
    size = int(count or 1)
    start = int(first) - bool(size)
    return start, start + size
