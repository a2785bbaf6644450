"""The cache of all that depends only on a file's bytes: parses, analyses, configs, and which files are notes.

The key covers all that a result depends on, so a hit is never wrong, and loads neither the decoder nor the parser.
The entries are no stored format: any other release, or any damage, simply misses.
"""

import pickle
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from ..fs.read import scan
from ..text import resources
from ..text.digest import digest
from .store import Store

FOLDER = "parsed"

T = TypeVar("T")


def cached(store: Store, name: str, inputs: object, compute: Callable[[], T]) -> T:
    """Return the result that is stored under a name, if it was computed from the same inputs. Else compute it."""
    file, key = f"{FOLDER}/{digest(name)}", digest(repr((name, inputs, _environment()))).encode()
    with suppress(Exception):
        entry = (store.folder / file).read_bytes()
        if entry.startswith(key):
            stored: T = pickle.loads(entry[len(key) :])
            return stored
    result = compute()
    with suppress(OSError):
        store.write_file(file, key + pickle.dumps(result))
    return result


@cache
def _environment() -> str:
    """Return a digest of the code and data that compute the results, and of the time zone in which dates are read."""
    package = Path(__file__).parent.parent
    folders = [resources.FOLDER, *(package / name for name in ("text", "note", "analysis", "workspace"))]
    files = sorted(file for folder in folders for file in _files_under(folder))
    return digest(repr((files, time.tzname, time.timezone, time.altzone)))


def _files_under(folder: Path) -> Iterator[tuple[str, int]]:
    for entry in scan(folder):
        if entry.is_file():
            yield entry.path, entry.stat().st_mtime_ns
        elif entry.name != "__pycache__":
            yield from _files_under(Path(entry.path))
