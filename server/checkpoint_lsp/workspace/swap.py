"""Replacing several work files so that either all of them change or none does."""

import os
from contextlib import suppress
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from ..disk import TEMPORARY, naming, patiently, scan, write_new

_STAGED = f"-swap{TEMPORARY}"


class FileState(NamedTuple):
    content: bytes
    mode: int


class Swap(NamedTuple):
    """None stands for no file."""

    file: Path
    old: FileState | None
    new: FileState | None


class HalfDone(OSError):
    """A file could not be replaced, and another could not be put back."""


def swap(swaps: list[Swap]) -> None:
    """Both states of every file are first written beside it, so that going either way only takes renames.

    The caller holds the store's lock.
    """
    new_folders = sorted({folder for each in swaps if each.new for folder in _missing_above(each.file)})
    try:
        for folder in new_folders:
            folder.mkdir()
        for number, each in enumerate(swaps):
            _stage(each.file, f"{number}-old", each.old)
            _stage(each.file, f"{number}-new", each.new)
        _rename_all(swaps)
    finally:
        clear_staged({each.file.parent for each in swaps})
        for folder in reversed(new_folders):
            with suppress(OSError):  # it has a file now
                folder.rmdir()


def clear_staged(folders: set[Path]) -> None:
    """A killed swap leaves its copies too."""
    for entry in (entry for folder in folders for entry in scan(folder) if entry.name.endswith(_STAGED)):
        with suppress(OSError):
            os.unlink(entry.path)


def _rename_all(swaps: list[Swap]) -> None:
    for number, each in enumerate(swaps):
        try:
            _take(each.file, f"{number}-new", each.new)
        except OSError as error:
            try:
                for earlier, done in enumerate(swaps[:number]):
                    _take(done.file, f"{earlier}-old", done.old)
            except OSError:
                raise HalfDone(error.errno, error.strerror, str(each.file)) from error
            raise naming(each.file, error) from error


def _stage(file: Path, label: str, state: FileState | None) -> None:
    try:
        if state:
            write_new(file.with_name(f".{label}{_STAGED}"), *state)
    except OSError as error:
        raise naming(file, error) from error


def _take(file: Path, label: str, state: FileState | None) -> None:
    if state:
        patiently(os.replace, file.with_name(f".{label}{_STAGED}"), file)
    else:
        patiently(partial(file.unlink, missing_ok=True))


def _missing_above(file: Path) -> list[Path]:
    return list(takewhile(lambda folder: not os.path.lexists(folder), file.parents))
