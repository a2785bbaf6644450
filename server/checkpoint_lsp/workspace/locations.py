"""Where the workspace is, and which of its files are checkpoints."""

import os
import posixpath
import re
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from ..fs.read import inside, relative, walk
from ..fs.root import is_in_inner_workspace, marked_root, starts_workspace
from ..note.dialects import TEMPLATES, Dialect
from . import globs
from .config import Config
from .index import FileIndex

ARCHIVE = "memory/checkpoints/archive"
WORKING_BUFFER = "memory/working-buffer.md"
WORKING_NOTES = ("SESSION-STATE.md", WORKING_BUFFER)

_NEVER = ("autosave-log.md", "readme.md", "session-state.md")
_NEVER_UNDER = frozenset({"archive", "archived", ".git", "node_modules"})
_PACKAGE_MARKERS = (
    "package.json", "pyproject.toml", "setup.py", "Cargo.toml", "go.mod", "pom.xml", "build.gradle",
    "build.gradle.kts", "Gemfile", "composer.json", "mix.exs", "pubspec.yaml", "Package.swift",
)  # fmt: skip


class Location(NamedTuple):
    """The package that a checkpoint belongs to, and the dialect that its place suggests."""

    package: str
    """Empty for the root, or else ending with a slash."""
    dialect: Dialect


def find_root(start: Path) -> Path:
    """Return the nearest folder that a config or git marks, else the nearest that holds a location, else `start`."""
    start = Path(os.path.realpath(start))
    if marked := marked_root(start):
        return marked
    home = Path(os.path.realpath(os.path.expanduser("~")))
    for folder in (start, *start.parents):
        if folder != start and home.is_relative_to(folder):
            break  # what agents keep in the home folder is no project's
        if (folder / "memory/checkpoints").is_dir() or (folder / ".session").is_dir() or at_root(folder, Config()):
            is_part = folder.name == "docs" or folder.name.startswith(".")
            return folder.parent if is_part and folder.parent != home and at_root(folder.parent, Config()) else folder
    return start


def root_for(file: Path, opened: Path | None) -> Path:
    """Return the root of a file's workspace. The opened root wins over a guess, but not over a config or git."""
    folder = file if file.is_dir() else file.parent
    if opened and relative(opened, file) is not None:
        return marked_root(folder) or opened
    return find_root(folder)


def locate(root: Path, config: Config, path: str) -> Location | None:
    """Return a file's location, or None if it is no checkpoint."""
    parts = path.split("/")
    if globs.matches(path, config.exclude):
        return None
    if parts[-1].lower() in _NEVER or path.endswith(".session/current.md"):
        return _spelt_out(config, path)
    for depth in range(len(parts)):
        package, rest = "".join(f"{part}/" for part in parts[:depth]), "/".join(parts[depth:])
        dialect = _dialect_at(config, rest)
        if dialect and _NEVER_UNDER.isdisjoint(parts[depth:-1]) and (not package or _is_package(root, package, rest)):
            return Location(package, dialect)
    return _spelt_out(config, path)


def in_packages_of(root: Path, config: Config, index: FileIndex, own: list[str]) -> list[str]:
    """List the checkpoints beside the root's `own`. This waits for the list of files."""
    words = set(map(_longest_word, _all_patterns(config)))
    paths = sorted(set(index.markdown_with(words)) - set(own))
    return [path for path in paths if locate(root, config, path) and os.path.lexists(root / path)]


def at_root(root: Path, config: Config) -> list[str]:
    """List the checkpoints at the root's own locations, which needs no list of files."""
    shallow = [pattern for pattern in _all_patterns(config) if "**" not in pattern]
    found = set(globs.expand(root, shallow))
    for pattern in _all_patterns(config):
        if "**" in pattern:
            found.update(_deep(root, pattern))
    return sorted(path for path in found if _is_listed_inside(root, path) and locate(root, config, path))


def archived(root: Path) -> list[str]:
    """List the archived checkpoints."""
    return sorted(path for path in globs.expand(root, [f"{ARCHIVE}/*.md"]) if _is_listed_inside(root, path))


def is_archived(path: str) -> bool:
    """Whether a path is in the folder that `done` moves checkpoints to."""
    return path.startswith(ARCHIVE + "/")


def has_manifest(root: Path, folder: str) -> bool:
    """Whether a folder has a file such as `package.json`, which makes it a package."""
    return any(os.path.isfile(root / folder / marker) for marker in _PACKAGE_MARKERS)


def location_folders(root: Path, config: Config) -> set[str]:
    """Return the folders in which a new checkpoint could appear, whether or not they exist yet."""
    folders = set()
    for pattern in _all_patterns(config):
        fixed = takewhile(lambda part: "*" not in part, pattern.split("/")[:-1])
        folders.add("/".join(fixed))
    return folders


@lru_cache(maxsize=16)
def _patterns(config: Config) -> dict[Dialect, tuple[str, ...]]:
    found = {dialect: template.locations for dialect, template in TEMPLATES.items()}
    found[Dialect.LEDGER] += (config.ledger_path,)
    found[Dialect.HANDOFF] += config.locations
    for template in config.templates:
        found[Dialect.HANDOFF] += template.locations
    return found


def _all_patterns(config: Config) -> list[str]:
    return [pattern for listed in _patterns(config).values() for pattern in listed]


def _spelt_out(config: Config, path: str) -> Location | None:
    """Locate a path that the config gives in full, which counts even where no pattern would."""
    return Location("", Dialect.HANDOFF) if globs.literal(path) in config.locations else None


def _dialect_at(config: Config, path: str) -> Dialect | None:
    for dialect, listed in _patterns(config).items():
        if globs.matches(path, listed):
            return dialect
    return None


def _deep(root: Path, pattern: str) -> list[str]:
    """List the files that match a pattern with `**`. A glob would also walk `node_modules` and `.git`."""
    above = pattern.partition("**")[0]
    folders = [folder for folder in globs.expand(root, [above]) if inside(root, folder)] if above else [""]

    def is_skipped(folder: str) -> bool:
        return posixpath.basename(folder[:-1]) in _NEVER_UNDER or starts_workspace(root / folder)

    paths, _ = walk(root, folders, is_skipped)
    wanted = (pattern + "/*.md" if pattern.endswith("**") else pattern,)
    return [path for path in paths if globs.matches(path, wanted)]


def _is_listed_inside(root: Path, path: str) -> bool:
    """Whether a file's folder is in the workspace. A file that links out of it is reported when it is read."""
    is_reached = ".." not in path.split("/") and inside(root, posixpath.dirname(path)) is not None
    return is_reached and not os.path.isdir(root / path)


def _longest_word(pattern: str) -> str:
    """Return a piece of text that every match of the pattern holds."""
    return max(re.split(r"[*?]|\[.*?\]", pattern.lower()), key=len)


def _is_package(root: Path, package: str, rest: str) -> bool:
    """Whether a folder counts as a package: with a folder of checkpoints, or a `CHECKPOINT.md` and a manifest."""
    parts = package.split("/")[:-1]
    if is_in_inner_workspace(root, package) or not _NEVER_UNDER.isdisjoint(parts):
        return False
    is_telling = rest.count("/") > 1 or rest.startswith((".session/", ".agents/", ".planning/"))
    return is_telling or has_manifest(root, package)
