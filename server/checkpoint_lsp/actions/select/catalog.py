"""A workspace's checkpoints in order of time, and finding one by name, number or path."""

import math
import os
import re
from collections import Counter
from datetime import datetime, time, timedelta
from functools import cached_property, partial
from pathlib import Path

from ...clock import now
from ...errors import CheckpointError, UsageError
from ...fs.content import normalise, read_content
from ...fs.read import modified, read_if_possible
from ...git.ls_files import AFTER_FINDING
from ...note.endings import has_note_ending, without_markdown_ending
from ...note.model import MAX_SIZE, Checkpoint
from ...note.names import name_of
from ...text.display import plural
from ...text.redaction import truncate
from ...workspace.locations import at_root, in_packages_of
from ...workspace.notes import archived_notes, found_notes
from ...workspace.workspace import Workspace
from .used_notes import found_by_use

_MORE_FOR_FINDING = 0.3
"""Seconds, so that very many checkpoints do not hide a newer note that has to be found."""
_STAMP = re.compile(rb"(20\d\d-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?))?")
_HEAD_BYTES = 1000


class NoSuchCheckpoint(CheckpointError):
    """No note of this work tree has the name."""


class Catalog:
    """A workspace's notes in order of time."""

    def __init__(self, workspace: Workspace, *, with_found: bool = True, stop_at_deadline: bool = False) -> None:
        """With `stop_at_deadline`, checkpoints that there is no time to read are left out. Only readers may set it."""
        self.workspace, self._with_found, self._stop_at_deadline = workspace, with_found, stop_at_deadline
        self.is_cut_short = False
        self._filed: dict[str, float] = {}

    @cached_property
    def checkpoints(self) -> list[Checkpoint]:
        """The notes, oldest first by stated time. Ties and undated files go by commit time, then modification time."""
        located = self._load_in_time(self.at_root, _MORE_FOR_FINDING)  # while git is still listing
        found = [*found_notes(self.workspace), *found_by_use(self.workspace)] if self._with_found else []
        in_packages = in_packages_of(self.workspace.root, self.workspace.config, self.workspace.index, self.at_root)
        located += self._load_in_time(self._likeliest_first(in_packages), 0)
        self.is_cut_short |= not self.workspace.has_time_to_find
        return self.in_order([*found, *sorted(located, key=lambda each: each.path)])

    def in_order(self, loaded: list[Checkpoint]) -> list[Checkpoint]:
        """Sort notes of this workspace, oldest first."""
        counts = Counter(map(_stated, loaded))
        self._date_files([c.path for c in loaded if _needs_file_time(c) or counts[_stated(c)] > 1])
        return sorted(loaded, key=self._order)

    @cached_property
    def notes(self) -> list[Checkpoint]:
        """Those that somebody has written, which is all but the autosaves."""
        return [each for each in self.checkpoints if not each.is_autosave]

    @cached_property
    def at_root(self) -> list[str]:
        """The paths that need no list of files."""
        return self._likeliest_first(at_root(self.workspace.root, self.workspace.config))

    @cached_property
    def archived(self) -> list[Checkpoint]:
        return list(archived_notes(self.workspace))

    def when(self, checkpoint: Checkpoint) -> datetime:
        """Return a note's stated time. The file's time is used for a missing date, or for the hour of a bare one."""
        stated = _stated(checkpoint)
        if stated and not _needs_file_time(checkpoint):
            return stated
        filed = self.filed_at(checkpoint.path)
        return filed if stated is None or stated < filed < stated + timedelta(days=1) else stated

    def filed_at(self, path: str) -> datetime:
        """Return when a file was written: its modification time, or an earlier commit of the same text."""
        if path not in self._filed:
            self._date_files([path])
        return datetime.fromtimestamp(max(self._filed[path], 86400)).astimezone()

    @cached_property
    def autosaves(self) -> list[Checkpoint]:
        """The workspace's own, oldest first. Those in a package's folder were written by another root."""
        return [each for each in self.checkpoints if each.is_autosave and not self.workspace.package_of(each.path)]

    def at_latest(self, checkpoint: Checkpoint) -> datetime:
        """Return the time by which notes are compared. A bare date that was filed later counts from its day's end."""
        when = self.when(checkpoint)
        is_filed_later = _needs_file_time(checkpoint) and self._filed[checkpoint.path] > when.timestamp() + 1
        return when + timedelta(days=1, seconds=-1) if is_filed_later else when

    def saved_at(self, checkpoint: Checkpoint) -> float:
        """Return when exactly a note was saved. That is the file's time, up to a minute past the stated one."""
        stated, written = self.when(checkpoint).timestamp(), modified(self.workspace.root, checkpoint.path)
        return written if 0 < written < stated + 60 else stated

    def _order(self, checkpoint: Checkpoint) -> tuple[datetime, float, list[int], float]:
        """Return the key that sorts the oldest first. Files from one commit go by the numbers in their names."""
        filed = self._filed.get(checkpoint.path, 0)
        numbers = [int(number) for number in re.findall(r"[0-9]{1,18}", name_of(checkpoint.path))]
        return self.at_latest(checkpoint), filed, numbers, modified(self.workspace.root, checkpoint.path)

    def find(self, wanted: str) -> Checkpoint:
        """Find a checkpoint by its number from the oldest, its path or its name."""
        if wanted.isascii() and wanted.isdigit() and len(wanted) < 7:
            if not 0 < int(wanted) <= len(self.checkpoints):
                raise CheckpointError(
                    f"There is no checkpoint {wanted}: this workspace has "
                    f"{plural(len(self.checkpoints), 'checkpoint')}."
                )
            return self.checkpoints[int(wanted) - 1]
        if path := self._as_path(wanted):
            return self.workspace.load(path)
        name = without_markdown_ending(wanted)
        located = [checkpoint for checkpoint in self.checkpoints if not checkpoint.found]
        found = called(located, name) or called(self.archived, name)[-1:] or called(self.checkpoints, name)
        if len(found) > 1:
            raise UsageError(f'"{wanted}" is ambiguous. Give one of these paths: {", ".join(c.path for c in found)}')
        if not found:
            raise self._no_such(wanted, name)
        return found[0]

    def _likeliest_first(self, paths: list[str]) -> list[str]:
        """Put the paths that seem newest first, if the deadline may leave the rest unread."""
        guess = partial(_guessed_order, self.workspace.root)
        return sorted(paths, key=guess, reverse=True) if self._stop_at_deadline else paths

    def _load_in_time(self, paths: list[str], seconds_to_spare: float) -> list[Checkpoint]:
        """Load notes until the deadline is near, but at least one."""
        loaded: list[Checkpoint] = []
        for path in paths:
            if loaded and self._stop_at_deadline and self.workspace.seconds_left < AFTER_FINDING + seconds_to_spare:
                self.is_cut_short = True
                break
            loaded.append(self.workspace.load(path))
        return loaded

    def _date_files(self, paths: list[str]) -> None:
        """Work out `filed_at` for several files at once. A clone resets modification times, so commits count too."""
        root, git = self.workspace.root, self.workspace.git
        if paths and git.head:
            git.prefetch_blobs((git.head, path) for path in paths)
        committed = git.last_changes([path for path in paths if self._is_as_committed(path)])
        for path in paths:
            self._filed[path] = min(committed.get(path, math.inf), modified(root, path))

    def _is_as_committed(self, path: str) -> bool:
        git = self.workspace.git
        committed = git.content(git.head, path) if git.head else None
        return committed is not None and normalise(committed) == read_content(self.workspace.root, path)

    def _as_path(self, wanted: str) -> str | None:
        if "/" not in wanted.replace("\\", "/") and not has_note_ending(wanted):
            return None
        paths = self.workspace.readings_of(wanted)
        return next((path for path in paths if os.path.isfile(self.workspace.root / path)), None)

    def _no_such(self, wanted: str, name: str) -> NoSuchCheckpoint:
        from rapidfuzz import process

        near = process.extractOne(name, [checkpoint.name for checkpoint in self.checkpoints], score_cutoff=70)
        missing = f'There is no checkpoint called "{truncate(wanted)}".'
        if near:
            return NoSuchCheckpoint(f"{missing} Did you mean {near[0]}?")
        return NoSuchCheckpoint(missing, "`checkpoint list` shows them.")


def _guessed_order(root: Path, path: str) -> tuple[bytes, float, str]:
    """Return a sort key that needs no parse: the last date in a file's name or near its top, or else its time."""
    written, head = modified(root, path), (read_if_possible(root, path, MAX_SIZE) or b"")[:_HEAD_BYTES]
    filed = f"{datetime.fromtimestamp(max(written, 86400)):%Y-%m-%d %H:%M:%S}".encode()
    return max(map(b" ".join, _STAMP.findall(os.fsencode(path) + head)), default=filed), written, path


def _stated(checkpoint: Checkpoint) -> datetime | None:
    return None if checkpoint.is_in_future(now()) else checkpoint.created


def _needs_file_time(checkpoint: Checkpoint) -> bool:
    stated = _stated(checkpoint)
    return stated is None or stated.time() == time()


def called(checkpoints: list[Checkpoint], name: str) -> list[Checkpoint]:
    """Return the notes with that name, or else those whose name or file name differs from it only in case."""
    if exact := [checkpoint for checkpoint in checkpoints if checkpoint.name == name]:
        return exact
    return [each for each in checkpoints if name.casefold() in (each.name.casefold(), name_of(each.path).casefold())]
