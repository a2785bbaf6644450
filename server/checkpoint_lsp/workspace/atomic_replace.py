"""Replacing several work files so that either all of them change or none does."""

import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from ..fs.write import naming, with_retries, write_new
from .staging import clear_leftovers, staging_folder


class FileState(NamedTuple):
    content: bytes
    mode: int


class Swap(NamedTuple):
    """One file's old and new state. None stands for no file."""

    file: Path
    old: FileState | None
    new: FileState | None


class _Staged(NamedTuple):
    """A file with the copies of its two states."""

    file: Path
    old: Path | None
    new: Path | None


class HalfDone(OSError):
    """A file could not be replaced, and another could not be put back."""


def swap(root: Path, swaps: list[Swap]) -> None:
    """Replace all the files or none.

    Both states of every file are first written near it, so that going either way only takes renames.

    Removals go first, so that a file can take a folder's place and the reverse. A folder that they empty goes too.
    The caller holds the store's lock.
    """
    swaps = sorted(swaps, key=lambda each: each.new is not None)
    written = {each.file for each in swaps if each.new}
    try:
        with ExitStack() as stack:
            staging = cache(lambda folder: stack.enter_context(staging_folder(folder)))
            _rename_all([_stage(each, number, written, staging) for number, each in enumerate(swaps)])
    finally:
        _remove_empty_folders(root, [each.file for each in swaps])


def clear_staged(root: Path, files: list[Path]) -> None:
    """Remove the copies that a killed swap of these files has left."""
    for folder in (root, *_folders_of(root, files)):
        clear_leftovers(folder)
    _remove_empty_folders(root, files)


def _remove_empty_folders(root: Path, files: list[Path]) -> None:
    """Remove the folders that have become empty, except, as in git, the user's current one."""
    for folder in _folders_of(root, files):
        with suppress(OSError):
            if folder != Path.cwd():
                folder.rmdir()


def _rename_all(staged: list[_Staged]) -> None:
    for number, each in enumerate(staged):
        try:
            _take(each.file, each.new)
        except OSError as error:
            try:
                for done in reversed(staged[:number]):
                    _take(done.file, done.old)
            except OSError:
                raise HalfDone(error.errno, error.strerror, str(each.file)) from error
            raise naming(each.file, error) from error


def _stage(each: Swap, number: int, written: set[Path], staging: Callable[[Path], Path]) -> _Staged:
    """Write the copies into the nearest folder that exists and is not itself to be replaced by a file."""
    folders = (above for above in each.file.parents if written.isdisjoint((above, *above.parents)))
    try:
        folder = staging(next(filter(Path.is_dir, folders)))
        old, new = folder / f"{number}-old", folder / f"{number}-new"
        for copy, state in ((old, each.old), (new, each.new)):
            if state:
                write_new(copy, *state)
    except OSError as error:
        raise naming(each.file, error) from error
    return _Staged(each.file, old if each.old else None, new if each.new else None)


def _take(file: Path, copy: Path | None) -> None:
    if copy is None:
        with_retries(partial(file.unlink, missing_ok=True))
        return
    if file.is_dir():  # the removals have left only empty folders in it
        for folder, _, _ in os.walk(file, topdown=False):
            os.rmdir(folder)
    file.parent.mkdir(parents=True, exist_ok=True)
    with_retries(os.replace, copy, file)


def _folders_of(root: Path, files: list[Path]) -> list[Path]:
    """List the folders between the root and the files, each before its parent."""
    return sorted({above for file in files for above in file.parents if root in above.parents}, reverse=True)
