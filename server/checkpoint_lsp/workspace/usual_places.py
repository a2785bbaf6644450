"""The places where notes and rule files usually lie. Hooks load this, so it needs no config, no git and no library."""

import os
import posixpath
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from ..fs.read import scan
from ..note.endings import is_markdown_file
from ..text import resources


def built_in_locations() -> list[str]:
    """Return the patterns of every dialect's locations."""
    return [pattern for dialect in resources.load("dialects").values() for pattern in dialect["locations"]]


def files_at_usual_places(root: Path) -> list[str]:
    """List the Markdown files in the root and in each built-in location's folder."""
    folders = {folder for folder in map(posixpath.dirname, built_in_locations()) if "*" not in folder}
    return [file.path for folder in sorted(folders) for file in scan(root / folder) if is_markdown_file(file.name)]


def rule_files(root: Path) -> Iterator[str]:
    """Yield the paths of `AGENTS.md` and the other files that instruct agents."""
    for pattern in resources.load("notes")["rule_files"]:
        folder, name = posixpath.split(pattern)
        if "*" in name:
            names = sorted(entry.name for entry in scan(root / folder) if fnmatchcase(entry.name, name))
            yield from (f"{folder}/{each}" for each in names)
        elif os.path.isfile(root / pattern):
            yield pattern
