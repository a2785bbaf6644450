"""Parsed checkpoints and configs. Choosing the latest reads them all, at every conversation's start.

Parsing is pure, and the key covers all that it depends on, so a hit is never wrong. It is keyed by the file's bytes,
so a hit loads neither the decoder nor the parser. The entries are no stored format: any other release, or any damage,
simply misses.
"""

import pickle
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from ..fs.write import scan
from ..text import resources
from .digest import digest
from .store import Store

FOLDER = "parsed"

T = TypeVar("T")


def cached(store: Store, path: str, inputs: object, parse: Callable[[], T]) -> T:
    name, key = f"{FOLDER}/{digest(path)}", digest(repr((path, inputs, _surroundings()))).encode()
    with suppress(Exception):
        entry = (store.folder / name).read_bytes()
        if entry.startswith(key):
            remembered: T = pickle.loads(entry[len(key) :])
            return remembered
    parsed = parse()
    with suppress(OSError):
        store.write_file(name, key + pickle.dumps(parsed))
    return parsed


@cache
def _surroundings() -> str:
    """The parsers' own files, and the time zone in which a date without one is read."""
    package = Path(__file__).parent.parent
    folders = ("text", "text/likely_secrets", "note", "note/parser", "note/language", "note/detect", "workspace")
    entries = [entry for folder in (*(package / name for name in folders), resources.FOLDER) for entry in scan(folder)]
    files = sorted((entry.path, entry.stat().st_mtime_ns) for entry in entries if entry.is_file())
    return digest(repr((files, time.tzname, time.timezone, time.altzone)))
