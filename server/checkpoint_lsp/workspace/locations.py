"""Where the workspace is, and which of its files are checkpoints."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from ..document import data, globs
from .config import CONFIG, Config
from .files import inside, relative, scan
from .git import find_top
from .index import FileIndex

ARCHIVE = "memory/checkpoints/archive"
WORKING_NOTES = ("SESSION-STATE.md", "memory/working-buffer.md")

_NEVER = ("autosave-log.md", "readme.md", "session-state.md")
_NEVER_UNDER = {"archive", "archived", ".git", "node_modules"}
_PACKAGE_MARKERS = (
    "package.json", "pyproject.toml", "setup.py", "Cargo.toml", "go.mod", "pom.xml", "build.gradle",
    "build.gradle.kts", "Gemfile", "composer.json", "mix.exs", "pubspec.yaml", "Package.swift",
)  # fmt: skip


def find_root(start: Path) -> Path:
    """The nearest folder with a config, else git's top level, else the nearest that holds a location, else `start`."""
    start = Path(os.path.realpath(start))
    folders = (start, *start.parents)
    if found := next((folder for folder in folders if (folder / CONFIG).is_file()), None) or find_top(start):
        return found
    home = Path(os.path.realpath(os.path.expanduser("~")))
    for folder in folders:
        if folder != start and folder in (home, *home.parents):
            break  # what agents keep in the home folder is no project's
        if (
            (folder / "memory/checkpoints").is_dir()
            or (folder / ".session").is_dir()
            or any(_expand_all(folder, Config()))
        ):
            is_part = folder.name == "docs" or folder.name.startswith(".")
            return (
                folder.parent
                if is_part and folder.parent != home and any(_expand_all(folder.parent, Config()))
                else folder
            )
    return start


def root_for(file: Path, opened: Path | None) -> Path:
    """The root of the workspace that holds a file. The opened root wins over a guess, but not over a config or git."""
    root = find_root(file if file.is_dir() else file.parent)
    is_marked = (root / CONFIG).is_file() or root == find_top(root)
    return opened if opened and not is_marked and relative(opened, file) is not None else root


def patterns(config: Config) -> dict[str, tuple[str, ...]]:
    """Each dialect's locations."""
    found = {name: tuple(dialect["locations"]) for name, dialect in data.load("dialects").items()}
    found["ledger"] += (config.ledger_path,)
    found["handoff"] += config.locations + tuple(glob for template in config.templates for glob in template.locations)
    return found


def locate(root: Path, config: Config, path: str) -> tuple[str, str] | None:
    """The package (empty, or ending with a slash) and the dialect of a checkpoint's location. None for other files."""
    parts = path.split("/")
    if parts[-1].lower() in _NEVER or path.endswith(".session/current.md") or globs.matches(path, config.exclude):
        return None
    table = patterns(config)
    for depth in range(len(parts)):
        package, rest = "".join(f"{part}/" for part in parts[:depth]), "/".join(parts[depth:])
        dialect = next((name for name, listed in table.items() if globs.matches(rest, listed)), None)
        if dialect and _NEVER_UNDER.isdisjoint(parts[depth:-1]) and (not package or _is_package(root, package, rest)):
            return package, dialect
    return None


def discover(root: Path, config: Config, index: FileIndex) -> Iterator[str]:
    """Every checkpoint's path. The root's are read from disk, ignored or not, while git is still listing."""
    own = at_root(root, config)
    yield from own
    words = {_longest_word(glob) for listed in patterns(config).values() for glob in listed}
    in_packages = sorted(set(index.markdown_with(words)) - set(own))
    yield from (path for path in in_packages if locate(root, config, path) and os.path.lexists(root / path))


def at_root(root: Path, config: Config) -> list[str]:
    return sorted(path for path in set(_expand_all(root, config)) if locate(root, config, path))


def archived(root: Path) -> list[str]:
    return sorted(_expand(root, "", [*ARCHIVE.split("/"), "*.md"]))


def location_folders(root: Path, config: Config) -> set[str]:
    """The folders in which a new checkpoint could appear, whether or not they exist yet."""
    folders = set()
    for glob in (glob for listed in patterns(config).values() for glob in listed):
        fixed = []
        for part in glob.split("/")[:-1]:
            if "*" in part:
                break
            fixed.append(part)
        folders.add("/".join(fixed))
    return folders


def _longest_word(glob: str) -> str:
    """A piece that every match holds."""
    return max(re.split(r"[*?]|\[.*?\]", glob.lower()), key=len)


def _is_package(root: Path, package: str, rest: str) -> bool:
    """A folder of checkpoints is telling anywhere. A lone `CHECKPOINT.md` is so only beside a manifest."""
    parts = package.split("/")[:-1]
    if not _NEVER_UNDER.isdisjoint(parts) or any(
        root.joinpath(*parts[: n + 1], CONFIG).is_file() for n in range(len(parts))
    ):
        return False
    is_telling = rest.count("/") > 1 or rest.startswith((".session/", ".agents/", ".planning/"))
    return is_telling or any((root / package / marker).is_file() for marker in _PACKAGE_MARKERS)


def _expand_all(root: Path, config: Config) -> Iterator[str]:
    for listed in patterns(config).values():
        for glob in listed:
            yield from _expand(root, "", glob.split("/"))


def _expand(root: Path, folder: str, parts: list[str]) -> Iterator[str]:
    first, *rest = parts
    if rest and not set(first) & set("*?[") and (root / folder / first).is_dir():
        yield from _expand(root, f"{folder}{first}/", rest)
        return
    if first == "**":
        yield from _expand(root, folder, rest or ["*.md"])
    for entry in scan(root / folder) if inside(root, folder) else ():
        if first == "**":
            if entry.is_dir(follow_symlinks=False) and entry.name not in _NEVER_UNDER:
                yield from _expand(root, f"{folder}{entry.name}/", parts)
        elif globs.matches(entry.name, (first,)) and os.path.isdir(entry) == bool(rest):
            yield from _expand(root, f"{folder}{entry.name}/", rest) if rest else [folder + entry.name]
