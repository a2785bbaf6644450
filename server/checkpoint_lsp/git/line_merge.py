"""Joining two people's edits of one text."""

import tempfile
from pathlib import Path

from .repository import Git


def merged(git: Git, base: str, ours: str, theirs: str) -> str | None:
    """Merge two edits of a text. Where both changed the same lines, both versions stay. None if there is no git."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("ours", "base", "theirs")]
        for file, text in zip(files, (ours, base, theirs), strict=True):
            file.write_bytes(text.encode("utf-8", "replace"))
        output = git.run("merge-file", "--union", "--stdout", "--", *map(str, files))
    return None if output is None else output.decode()
