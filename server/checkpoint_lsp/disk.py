"""Listing a folder, and writing a file so that it is never left halfway."""

import os
import stat
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path

TEMPORARY = ".checkpoint-tmp"
OWNER_ONLY = 0o600


def scan(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except (OSError, ValueError):
        return []


def mode_of(file: Path) -> int | None:
    try:
        return stat.S_IMODE(file.stat().st_mode)
    except OSError:
        return None


def write_atomically(
    target: Path, data: bytes, *, mode: int | None = None, exclusive: bool = False, durable: bool = True
) -> None:
    """Leave either the old or the new content, and the old mode unless one is given.

    With `exclusive`, an existing file raises FileExistsError.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{os.getpid()}-{threading.get_ident()}{TEMPORARY}")
    try:
        write_new(temporary, data, mode_of(target) if mode is None else mode, durable=durable)
        if exclusive:
            _link_new(temporary, target)
        else:
            os.replace(temporary, target)
    except OSError as error:
        raise naming(target, error) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def write_new(file: Path, data: bytes, mode: int | None, *, durable: bool = True) -> None:
    """A private file is not open to others even while it is written."""
    file.unlink(missing_ok=True)
    with open(file, "xb", opener=partial(os.open, mode=0o666 if mode is None else OWNER_ONLY)) as stream:
        stream.write(data)
        if durable:
            stream.flush()
            os.fsync(stream.fileno())
    if mode is not None:
        file.chmod(mode)


def naming(file: Path, error: OSError) -> OSError:
    """The same failure, told of the file that the user knows."""
    return type(error)(error.errno, error.strerror, str(file))


def _link_new(temporary: Path, target: Path) -> None:
    try:
        os.link(temporary, target)
    except OSError:  # it exists, or the file system has no hard links and the caller's lock must do
        if os.path.lexists(target):
            raise FileExistsError(17, "File exists") from None
        os.replace(temporary, target)
