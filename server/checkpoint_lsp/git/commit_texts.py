"""The words of commits beyond their subjects: the rest of the message, and the lines that they changed."""

from collections.abc import Sequence
from typing import NamedTuple

from .process import as_lines, text_of
from .repository import Git

_LOG = ("log", "--no-walk=unsorted", "--stdin", "--encoding=UTF-8", "--format=%x00%H%x00%b%x00")
_PATCH = ("-p", "-U0", "--relative", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-color", "--no-prefix")
_AS_BINARY = {"core.bigFileThreshold": "200k", "diff.submodule": "short"}
"""A larger file is generated, and its lines would only cost time."""
_AT_ONCE = 40
_LONGEST_PER_FILE = 20_000


class CommitText(NamedTuple):
    body: str = ""
    changes: tuple[tuple[str, str], ...] = ()
    """Each changed file's path, with the start of its patch."""


def commit_texts(git: Git, names: Sequence[str]) -> dict[str, CommitText]:
    """Read commits, given their full ids. A clone that lacks their files gives the messages alone."""
    texts = {}
    for start in range(0, len(names), _AT_ONCE):
        wanted = as_lines(names[start : start + _AT_ONCE])
        output = git.run(*_LOG, *_PATCH, config=_AS_BINARY, stdin=wanted) or git.run(*_LOG, stdin=wanted) or b""
        _, *parts = output.split(b"\0")
        for name, body, patch in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
            texts[text_of(name)] = CommitText(text_of(body), tuple(map(_change, patch.split(b"\ndiff --git ")[1:])))
    return texts


def _change(patch: bytes) -> tuple[str, str]:
    """Split one file's patch. Its first line has the path twice."""
    paths, _, rest = text_of(patch[:_LONGEST_PER_FILE]).partition("\n")
    return paths[: len(paths) // 2], rest.partition("\n@@")[2]
