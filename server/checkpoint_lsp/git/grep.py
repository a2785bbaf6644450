"""Searching files for whole words."""

import os
import re
from collections.abc import Collection, Iterable
from enum import Enum

from .process import as_lines, batches, text_of
from .repository import Git

_FLAGS = ("-z", "--text", "-w", "-o", "--no-color", "--no-line-number", "--no-column", "--no-full-name")
_FEW_WORDS = 25


class Searched(Enum):
    """Which version of the files is searched, if not a commit's."""

    WORK_TREE = ("--untracked",)
    INDEX = ("--cached", "--recurse-submodules")
    """It has the files of submodules, and those that a sparse checkout leaves out."""


def find_words(
    git: Git, words: Collection[str], where: Searched | str, paths: list[str] | None, skipped_endings: Iterable[str]
) -> list[tuple[str, str]] | None:
    """Return the path and the word of each match, in these files or else in all. None if git could not search them.

    The words hold only letters, digits and underscores.
    """
    # Git is quickest with a few separate patterns, but it tries each of them again for every match that it prints.
    syntax, patterns = ("-F", words) if len(words) <= _FEW_WORDS else ("-E", ["|".join(words)])
    command = ("grep", *_FLAGS, syntax, "-f", "-", *(where.value if isinstance(where, Searched) else (where,)), "--")
    if paths is None:
        skipped = (f":(exclude,icase)*{ending}" for ending in skipped_endings)
        calls = [("--no-literal-pathspecs", *command, ".", *skipped)]
    else:
        if where is Searched.WORK_TREE:  # git warns of a folder that is gone, and that would count as a failure
            paths = [path for path in paths if os.path.lexists(git.root / path)]
        calls = [(*command, *batch) for batch in batches(paths)]
    matches = []
    for arguments in calls if words else ():
        output = git.run(*arguments, stdin=as_lines(patterns), may_find_nothing=True)
        if output is None:
            return None
        matches += re.findall(r"([^\0]+)\0(.+)\n", text_of(output))
    return [(place.removeprefix(f"{where}:"), word) for place, word in matches]
