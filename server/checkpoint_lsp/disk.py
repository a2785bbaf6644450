"""Listing a folder, and writing a file so that it is never left halfway."""

import os
import stat
import threading
from contextlib import suppress
from pathlib import Path

TEMPORARY = ".checkpoint-tmp"


def scan(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except (OSError, ValueError):
        return []


def write_atomically(target: Path, data: bytes, *, exclusive: bool = False, durable: bool = True) -> None:
    """Leave either the old or the new content. With `exclusive`, an existing file raises FileExistsError."""
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{os.getpid()}-{threading.get_ident()}{TEMPORARY}")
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
