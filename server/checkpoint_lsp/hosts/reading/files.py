"""Reading the hosts' files and databases without changing them, and without holding a large one in memory."""

import json
import os
import stat
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from ...errors import Unreadable
from ..payload import Payload
from .model import Transcript
from .recorder import Recorder

if TYPE_CHECKING:
    from sqlite3 import Connection

LONGEST_RECORD = 16 * 1024 * 1024
"""The bytes of a line, or of a file that is one JSON value."""

_CHUNK = 1024 * 1024
_CLOCK_SLACK = 0.1
_LOCK_SECONDS = 0.2
_WAL_HEADER = b"\x02\x02"
"""Bytes 18 and 19 of a database that has a write-ahead log."""


def names_in(folder: Path | str) -> list[str]:
    """Return the names in a folder, or none if it cannot be listed."""
    try:
        return os.listdir(folder)
    except (OSError, ValueError):
        return []


def file_transcript(name: str, folder: str, file: Path, read: Callable[[Recorder], None]) -> list[Transcript]:
    """Return the transcript that a file is, or none if the file is missing, empty or not a regular one."""
    with suppress(OSError, ValueError):
        status = os.stat(file)
        if stat.S_ISREG(status.st_mode) and status.st_size:
            return [Transcript(name, folder, status.st_mtime, status.st_size, file, read)]
    return []


def first_bytes(file: Path | str, count: int = 4096) -> bytes:
    """Return the start of a regular file, or nothing if it cannot be read."""
    with suppress(OSError, ValueError, Unreadable), _opened(file, buffering=0) as stream:
        return stream.read(count)
    return b""


def holds_any(file: Path, texts: Collection[bytes]) -> bool:
    """Whether a file holds one of these texts. Raises Unreadable or OSError."""
    with _opened(file) as stream:
        while chunk := stream.read(_CHUNK) + stream.readline(_CHUNK):
            if any(text in chunk for text in texts):
                return True
    return False


def json_file(file: Path) -> Payload:
    """Return the object that a file holds. Raises Unreadable or OSError."""
    with _opened(file) as stream:
        content = stream.read(LONGEST_RECORD + 1)
    if len(content) > LONGEST_RECORD:
        raise Unreadable(f"it is one record of more than {LONGEST_RECORD // 1024**2} MB")
    if (record := parse_record(content)) is None:
        raise Unreadable("it is not a JSON object")
    return record


def json_lines(file: Path, is_wanted: Callable[[bytes], bool] = bool) -> Iterator[Payload]:
    """Yield the objects on a file's wanted lines. A torn or overlong line is skipped. Raises Unreadable or OSError."""
    with _opened(file) as stream:
        while line := stream.readline(LONGEST_RECORD):
            if is_wanted(line) and (record := parse_record(line)) is not None:
                yield record


def parse_record(content: bytes | str) -> Payload | None:
    """Return the object that some JSON is, or None."""
    try:
        record = json.loads(content if isinstance(content, str) else content.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


@contextmanager
def database(file: Path) -> Iterator["Connection"]:
    """Open a SQLite database for reading only. Raises Unreadable if it is locked or damaged, or lacks a table.

    SQLite makes a write-ahead log even for a reader. Where there is none, the main file is whole, and is read alone.
    """
    import sqlite3

    is_whole = first_bytes(file, 20)[18:] == _WAL_HEADER and not os.path.exists(f"{file}-wal")
    address = f"{file.absolute().as_uri()}?mode=ro{'&immutable=1' if is_whole else ''}"
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=_LOCK_SECONDS)) as connection:
            connection.text_factory = lambda text: text.decode("utf-8", "replace")
            yield connection
    except (sqlite3.Error, UnicodeDecodeError) as error:
        raise Unreadable(str(error)) from error


def indexed_folders(files: Iterable[Path], query: str) -> dict[str, str]:
    """Return the first usable index of a host's, as the query's first column to its second, which is a folder.

    Without one the result is empty, and the caller reads each transcript's first lines.
    """
    for file in filter(os.path.isfile, files):
        with suppress(Unreadable), database(file) as connection:
            connection.text_factory = str
            return dict(connection.execute(query))
    return {}


def is_alive(process_id: object, written: float, started: float = 0) -> bool:
    """Whether the process that wrote its id into a file at that time still runs, and no other has its id now.

    `started` is a time before which that process cannot have begun.
    """
    import psutil

    with suppress(psutil.Error, TypeError, ValueError, OverflowError):
        process = psutil.Process(int(str(process_id)))
        is_its = process.pid != os.getpid() and started <= process.create_time() <= written + _CLOCK_SLACK
        return is_its and bool(process.cmdline())  # which a zombie and a thread of the kernel lack
    return False


def _opened(file: Path | str, buffering: int = 1 << 18) -> BinaryIO:
    if not stat.S_ISREG(os.stat(file).st_mode):  # opening a named pipe would wait for ever
        raise Unreadable("it is not a regular file")
    return open(file, "rb", buffering=buffering)
