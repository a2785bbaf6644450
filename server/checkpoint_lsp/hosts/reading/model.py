"""What a transcript reader is, and what it finds."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ...errors import Unreadable
from ..base import Host, Launcher
from .recorder import Recorder

_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum())


class UnknownFormat(Unreadable):
    def __init__(self) -> None:
        super().__init__("its format is not one that this release knows")


class Transcript(NamedTuple):
    """A conversation in a host's own store, found but not read yet. A subagent's is part of its parent's."""

    id: str
    folder: str
    """Where it started. Empty if only its records tell."""
    modified: float
    size: int
    """In bytes, or 0 for rows of a database."""
    file: Path
    read: Callable[[Recorder], None]
    """Gives all that happened to a recorder. Raises Unreadable or OSError."""


class Folders:
    """The folders in which a repository's conversations may have started: in or above one of its work trees."""

    def __init__(self, roots: Iterable[Path]) -> None:
        self.roots = list(roots)
        self.above = list(dict.fromkeys(parent for root in self.roots for parent in root.parents))
        self._inside = tuple(_comparable(str(root)) for root in self.roots)
        self._above = {_comparable(str(each)) for each in self.above}

    def admits(self, folder: str) -> bool:
        """Whether a conversation that started in this folder may be one of the repository's."""
        comparable = _comparable(folder)
        return bool(folder) and (comparable.startswith(self._inside) or comparable in self._above)

    def by_slug(self, slug_of: Callable[[str], str], names: Iterable[str]) -> Iterator[tuple[str, Path]]:
        """Yield the names that an admitted folder's slug may be, each with the root or the folder above that it fits.

        Slugs collide, so the transcript must still show where it worked.
        """
        exact = {slug_of(str(each)).lower(): each for each in (*self.above, *self.roots)}
        inner = {slug_of(os.path.join(root, "")).lower(): root for root in self.roots}
        starts = tuple(inner)
        for name in names:
            lower = name.lower()
            if lower in exact:
                yield name, exact[lower]
            elif lower.startswith(starts):
                yield name, inner[max(filter(lower.startswith, starts), key=len)]


class Reader:
    """Finds the conversations in one of a host's stores."""

    host: Host
    """It says what the tools are called."""
    title: str
    launcher: Launcher | None = None
    """What reopens these conversations by their ids, if anything does."""
    tells_if_running = False
    """Whether `is_running` knows of every conversation that is running."""

    def locations(self) -> list[Path]:
        """Return where the store is on this machine, or would be."""
        raise NotImplementedError

    def find(self, folders: Folders) -> Iterator[Transcript]:
        """Yield the conversations that may have started in these folders, reading no more than an index or first lines.

        Raises Unreadable or OSError if the store itself cannot be read. What was yielded until then still counts.
        """
        raise NotImplementedError

    def is_running(self, transcript: Transcript) -> bool:
        """Whether the conversation's process is known to be alive."""
        return False


def slug_letters(text: str) -> bytes:
    """Return what every slug keeps of a path. Hosts and their versions differ on dots, underscores and case."""
    return text.encode("ascii", "ignore").translate(None, _PUNCTUATION).lower()


def _comparable(folder: str) -> str:
    return os.path.normcase(folder).rstrip(os.sep) + os.sep
