"""Parsed checkpoints, kept in the private store: choosing the latest reads them all, at every conversation's start.

Parsing is pure, and the key covers all that it depends on, so a hit is never wrong. The entries are no stored
format: any other release, or any damage, simply misses.
"""

import pickle
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from ..document import data
from ..document.model import Checkpoint
from .files import scan
from .store import Store, digest


def cached(store: Store, path: str, inputs: object, parse: Callable[[], Checkpoint]) -> Checkpoint:
    name, key = f"parsed/{digest(path)}", digest(repr((inputs, _surroundings()))).encode()
    with suppress(Exception):
        entry = (store.folder / name).read_bytes()
        if entry.startswith(key) and isinstance(checkpoint := pickle.loads(entry[len(key) :]), Checkpoint):
            return checkpoint
    checkpoint = parse()
    with suppress(OSError):
        store.write_file(name, key + pickle.dumps(checkpoint))
    return checkpoint


@cache
def _surroundings() -> object:
    """The parser's own files, and the time zone in which a date without one is read."""
    entries = (
        entry for folder in (Path(data.__file__).parent, data.FOLDER) for entry in scan(folder) if entry.is_file()
    )
    return sorted((entry.path, entry.stat().st_mtime_ns) for entry in entries), time.tzname, time.timezone, time.altzone
