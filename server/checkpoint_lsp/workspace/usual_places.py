"""Listing the places where notes usually lie, for hooks. It needs no config, no git and no library."""

import posixpath
from pathlib import Path

from ..fs.read import scan
from ..note.endings import is_markdown_file
from ..text import resources


def files_at_usual_places(root: Path) -> list[str]:
    """List the Markdown files in the root and in each built-in location's folder."""
    patterns = [pattern for dialect in resources.load("dialects").values() for pattern in dialect["locations"]]
    folders = {folder for folder in map(posixpath.dirname, patterns) if "*" not in folder}
    return [file.path for folder in sorted(folders) for file in scan(root / folder) if is_markdown_file(file.name)]
