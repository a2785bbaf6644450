"""A place in the work tree for files that are about to be renamed, which `git add -A` never picks up.

It is a folder named `.git` inside a temporary one. Git passes over that name, whereas a `.gitignore` would itself be a
file that a kill could leave half written.
"""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..fs.read import scan
from ..fs.write import TEMPORARY, temporary_name


@contextmanager
def staging_folder(parent: Path) -> Iterator[Path]:
    """Make one in an existing folder, and remove it afterwards with all that it holds."""
    outer = parent / temporary_name()
    try:
        (outer / ".git").mkdir(parents=True, exist_ok=True)
        yield outer / ".git"
    finally:
        shutil.rmtree(outer, ignore_errors=True)


def clear_leftovers(folder: Path, seconds_old: float = 0) -> None:
    """Remove what killed writers have left in a folder."""
    for entry in scan(folder):
        with suppress(OSError):
            if (
                entry.name.endswith(TEMPORARY)
                and entry.stat(follow_symlinks=False).st_mtime <= time.time() - seconds_old
            ):
                if entry.is_dir(follow_symlinks=False):
                    shutil.rmtree(entry)
                else:
                    Path(entry).unlink()
