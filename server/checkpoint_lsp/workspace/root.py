"""The root of a workspace that a config or git marks. `locations.find_root` also guesses at others."""

import os
from pathlib import Path

from .git import find_top

CONFIG = ".checkpoint.toml"


def marked_root(start: Path) -> Path | None:
    """The nearest folder with a config, else git's top level."""
    start = Path(os.path.realpath(start))
    for folder in (start, *start.parents):
        if (folder / CONFIG).is_file():
            return folder
    return find_top(start)
