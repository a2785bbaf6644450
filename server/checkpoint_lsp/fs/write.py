"""Writing a file so that it is never left halfway, on any system."""

import os
import stat
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

TEMPORARY = ".checkpoint-tmp"
OWNER_ONLY = 0o600

_PAUSES = (0.005, 0.01, 0.02, 0.05, 0.1, 0.1, 0.2, 0.5) if sys.platform == "win32" else ()
_FAR_PAST_THE_END = 2**30


def with_retries(change: Callable[..., object], *arguments: object) -> None:
    """Make a change to a file, and on Windows try it again for a second.

    Windows refuses to replace or remove a file while a reader, an indexer or a virus scanner has it open.
    """
    for pause in _PAUSES:
        with suppress(OSError):
            change(*arguments)
            return
        time.sleep(pause)
    change(*arguments)


def append(file: Path, data: bytes) -> int:
    """Append to a private file with one write, and return its size."""
    with open(file, "ab", buffering=0, opener=partial(os.open, mode=OWNER_ONLY)) as stream:
        if sys.platform == "win32":  # where appending is a seek and then a write, between which another can come
            import msvcrt

            stream.seek(_FAR_PAST_THE_END)  # a lock there keeps no reader out
            with suppress(OSError):
                with_retries(msvcrt.locking, stream.fileno(), msvcrt.LK_NBLCK, 1)
        stream.write(data)
        return stream.tell()


def mode_of(file: Path) -> int | None:
    """Return a file's permissions, if it exists."""
    try:
        return stat.S_IMODE(file.stat().st_mode)
    except OSError:
        return None


def temporary_name() -> str:
    """Return a name that no other running writer uses."""
    return f".{os.getpid()}-{threading.get_ident()}{TEMPORARY}"


def write_atomically(
    target: Path,
    data: bytes,
    *,
    mode: int | None = None,
    exclusive: bool = False,
    durable: bool = True,
    staging: Path | None = None,
) -> None:
    """Write a file so that it has either the old or the new content. It keeps its mode unless one is given.

    With `exclusive`, an existing file raises FileExistsError. The data is first written into the folder `staging`, or
    else beside the target.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = (staging or target.parent) / temporary_name()
    try:
        write_new(temporary, data, mode_of(target) if mode is None else mode, durable=durable)
        if exclusive:
            _link_new(temporary, target)
        else:
            with_retries(os.replace, temporary, target)
    except OSError as error:
        raise naming(target, error) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def write_new(file: Path, data: bytes, mode: int | None, *, durable: bool = True) -> None:
    """Create a file. A private one is not open to others even while it is written."""
    file.unlink(missing_ok=True)
    with open(file, "xb", opener=partial(os.open, mode=0o666 if mode is None else OWNER_ONLY)) as stream:
        stream.write(data)
        if durable:
            stream.flush()
            os.fsync(stream.fileno())
    if mode is not None:
        file.chmod(mode)


def naming(file: Path, error: OSError) -> OSError:
    """Return the same failure with the name of the file that the user knows."""
    return type(error)(error.errno, error.strerror, str(file))


def _link_new(temporary: Path, target: Path) -> None:
    try:
        os.link(temporary, target)
    except OSError:  # it exists, or the file system has no hard links and the caller's lock must do
        if os.path.lexists(target):
            raise FileExistsError(17, "File exists") from None
        os.replace(temporary, target)
