"""The places at which other tools keep their notes, from schemas/notes.json."""

from fnmatch import fnmatchcase
from functools import cache
from typing import Any, NamedTuple

from ...text import resources
from ..roles import Synonyms, synonyms_in


class Convention(NamedTuple):
    """Another tool's way of keeping notes."""

    name: str
    synonyms: Synonyms
    companion: str | None
    """The name of a file beside the note that is included in its briefing."""
    needs_open_steps: bool
    is_plan: bool
    """It is written before the work, so it says less of the present than a hand-off does."""


class ConventionMatch(NamedTuple):
    """The convention that a path follows."""

    convention: Convention
    above: list[str]
    """The folders above those that the convention names."""


def convention_of(path: str) -> Convention | None:
    """Return the convention that a path follows, if any."""
    match = match_convention(path)
    return match.convention if match else None


def match_convention(path: str) -> ConventionMatch | None:
    """Return the convention that a path follows, with the folders above it."""
    parts = path.lower().split("/")
    for pattern, convention in _patterns():
        if len(parts) >= len(pattern) and all(map(fnmatchcase, reversed(parts), reversed(pattern))):
            return ConventionMatch(convention, parts[: -len(pattern)])
    return None


@cache
def _patterns() -> list[tuple[list[str], Convention]]:
    entries = resources.load("notes")["conventions"]
    return [(file.lower().split("/"), _convention(entry)) for entry in entries for file in entry["files"]]


def _convention(entry: dict[str, Any]) -> Convention:
    synonyms = synonyms_in(entry)
    return Convention(entry["name"], synonyms, entry.get("companion"), "needs_open_steps" in entry, "is_plan" in entry)
