"""Searching files for whole words."""

import re
from collections.abc import Collection
from enum import Enum

from .repository import Git, as_lines, batches, text_of

_FLAGS = ("-z", "--text", "-F", "-w", "-o", "--no-color", "--no-line-number", "--no-column", "--no-full-name")


class Searched(Enum):
    """Which version of the files is searched, if not a commit's."""

    WORK_TREE = ("--untracked",)
    INDEX = ("--cached", "--recurse-submodules")
    """It has the files of submodules, and those that a sparse checkout leaves out."""


def find_words(
    git: Git, words: Collection[str], where: Searched | str, paths: list[str]
) -> list[tuple[str, str]] | None:
    """Return the path and the word of each match in these files and folders. None if git could not search them all."""
    matches, scope = [], where.value if isinstance(where, Searched) else (where,)
    for batch in batches(paths) if words else ():
        output = git.run("grep", *_FLAGS, "-f", "-", *scope, "--", *batch, stdin=as_lines(words), may_find_nothing=True)
        if output is None:
            return None
        matches += re.findall(r"([^\0]+)\0(.+)\n", text_of(output))
    return [(place.removeprefix(f"{where}:"), word) for place, word in matches]
