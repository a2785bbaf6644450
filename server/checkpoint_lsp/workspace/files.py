"""Reading and writing files, never outside the workspace and never halfway."""

import os
import stat
import threading
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from ..errors import CheckpointError

MAX_CITED = 8 * 1024 * 1024

_TEMPORARY = ".checkpoint-tmp"


class Unreadable(CheckpointError):
    """The message is the reason, such as "it is not a regular file"."""


def inside(root: Path, path: str) -> str | None:
    """The real location of a root-relative path, or None if it or a symlink leads out of the root."""
    try:
        real = os.path.realpath(os.path.join(root, path))
    except (OSError, ValueError):
        return None
    return real if real == str(root) or real.startswith(os.path.join(root, "")) else None


def relative(root: Path, path: Path) -> str | None:
    """The root-relative form of an absolute path. Its last part may be a symlink."""
    located = Path(os.path.realpath(path.parent), path.name)
    return located.relative_to(root).as_posix() if located.is_relative_to(root) else None


def read_bytes(root: Path, path: str, limit: int = MAX_CITED) -> bytes:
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
    try:
        return read_bytes(root, path, limit)
    except Unreadable:
        return None


def scan(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except (OSError, ValueError):
        return []


def modified(root: Path, path: str) -> float:
    try:
        return os.stat(os.path.join(root, path)).st_mtime
    except OSError:
        return 0.0


def unused_path(root: Path, stem: str) -> str:
    """`stem.md`, or `stem-2.md` and so on if that is taken."""
    paths = (f"{stem}{f'-{number}' if number > 1 else ''}.md" for number in count(1))
    return next(path for path in paths if not os.path.lexists(root / path))


def writable(root: Path, path: str) -> Path:
    """Where to write a root-relative path. Refuses what leads out of the workspace or into `.git`."""
    real = inside(root, path)
    if real is None or ".git" in (part.lower() for part in Path(real).relative_to(root).parts):
        raise CheckpointError(f"{path} leads out of the workspace, so it is not written.")
    return Path(real)


def write_file(root: Path, path: str, data: bytes, *, exclusive: bool = False) -> None:
    """Write a file of the work tree, and clear up after any earlier write that was killed."""
    target = writable(root, path)
    write_atomically(target, data, exclusive=exclusive)
    for leftover in target.parent.glob(f".*{_TEMPORARY}"):
        with suppress(OSError):
            if leftover.lstat().st_mtime < time.time() - 60:
                leftover.unlink()


def write_atomically(target: Path, data: bytes, *, exclusive: bool = False, durable: bool = True) -> None:
    """Leave either the old or the new content. With `exclusive`, an existing file raises FileExistsError."""
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{os.getpid()}-{threading.get_ident()}{_TEMPORARY}")
    try:
        temporary.unlink(missing_ok=True)
        with open(temporary, "xb") as stream:
            stream.write(data)
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        with suppress(FileNotFoundError):
            temporary.chmod(stat.S_IMODE(target.stat().st_mode))
        if exclusive:
            _link_new(temporary, target)
        else:
            os.replace(temporary, target)
    except OSError as error:
        raise type(error)(error.errno, error.strerror, str(target)) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def _link_new(temporary: Path, target: Path) -> None:
    try:
        os.link(temporary, target)
    except OSError:  # it exists, or the file system has no hard links and the caller's lock must do
        if os.path.lexists(target):
            raise FileExistsError(17, "File exists") from None
        os.replace(temporary, target)
