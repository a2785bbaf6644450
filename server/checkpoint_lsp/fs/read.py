"""Reading files, never outside the workspace."""

import math
import os
import stat
from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path

from ..errors import Unreadable

MAX_CITED = 8 * 1024 * 1024


def inside(root: Path, path: str) -> str | None:
    """Return the real location of a root-relative path, or None if it or a symlink leads out of the root."""
    try:
        real = os.path.realpath(os.path.join(root, path))
    except (OSError, ValueError):
        return None
    return real if real == str(root) or real.startswith(os.path.join(root, "")) else None


def relative(root: Path, path: Path) -> str | None:
    """Return the root-relative form of an absolute path. Its last part may be a symlink."""
    located = Path(os.path.realpath(path.parent), path.name)
    return located.relative_to(root).as_posix() if located.is_relative_to(root) else None


def read_bytes(root: Path, path: str, limit: int = MAX_CITED) -> bytes:
    """Read a regular file inside the root. Raises Unreadable."""
    real = inside(root, path)
    if real is None:
        raise Unreadable("it is a link out of the workspace")
    try:
        status = os.stat(real)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("it is not a regular file")
        if status.st_size > limit:
            raise Unreadable(f"it is larger than {limit // 1024**2} MB")
        with open(real, "rb") as stream:
            return stream.read(status.st_size + 4096)
    except OSError as error:
        raise Unreadable((error.strerror or "it cannot be opened").lower()) from error


def read_if_possible(root: Path, path: str, limit: int = MAX_CITED) -> bytes | None:
    """Read a file as `read_bytes` does, or return None."""
    try:
        return read_bytes(root, path, limit)
    except Unreadable:
        return None


def modified(root: Path, path: str) -> float:
    """Return a file's modification time, or 0 if it has none."""
    try:
        return os.stat(os.path.join(root, path)).st_mtime
    except OSError:
        return 0.0


def scan(folder: Path) -> list[os.DirEntry[str]]:
    """Return a folder's entries, or none if it cannot be listed."""
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except (OSError, ValueError):
        return []


def true_case(folder: Path, parts: Iterable[str]) -> list[str]:
    """Return the parts of a path below a folder, in the case that the disk has them in. macOS opens any."""
    listed = []
    for part in parts:
        names = [entry.name for entry in scan(folder)]
        listed.append(part if part in names else next((name for name in names if name.lower() == part.lower()), part))
        folder /= listed[-1]
    return listed


def walk(root: Path, folders: list[str], skip: Callable[[str], bool], most: float = math.inf) -> tuple[list[str], bool]:
    """List the files under the folders, shallowest first, and say whether that was all. A folder ends with a slash."""
    paths, waiting, seen = list[str](), deque(folders), 0
    while waiting and seen < most:
        folder = waiting.popleft()
        for entry in scan(root / folder):
            seen += 1
            if not entry.is_dir(follow_symlinks=False):
                paths.append(folder + entry.name)
            elif not skip(f"{folder}{entry.name}/"):
                waiting.append(f"{folder}{entry.name}/")
    return paths, not waiting
