"""Which folder a slug under ~/.cursor/projects stands for. Several folders can have the same one."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..editor_data import is_inside
from ..payload import first_text
from ..reading.files import first_bytes, names_in, parse_record
from ..reading.model import Folders, slug_letters
from ..tool_call import ToolCall
from .steps import absolute_paths

_PATH_IN_COMMAND = r"""(?<![^\s=])(?:"([^"\n]+)"|'([^'\n]+)'|([^\s;&|]+))"""
_LONGEST_PATH = 1000
_MOST_LISTINGS = 200


def slugs_for(folders: Folders, names: Iterable[str]) -> Iterator[str]:
    """Yield the names that may be the slug of a folder in or above the repository."""
    inside = tuple(slug_letters(str(root)) for root in folders.roots)
    above = {slug_letters(str(each)) for each in folders.above}
    for name in names:
        letters = slug_letters(name)
        if letters in above or (
            letters.startswith(inside)
            and any(slug_letters(name[: word.end()]) in inside for word in re.finditer("[A-Za-z0-9]+", name))
        ):
            yield name


def folder_of(project: Path, calls: list[ToolCall], roots: list[Path]) -> str:
    """Return the folder of a conversation that made these calls, or none if nothing shows it."""
    slug = slug_letters(project.name)
    paths = [path for call in calls for path in absolute_paths(call) if not is_inside(path, str(project.parents[1]))]
    words = ("".join(each) for call in calls for each in re.findall(_PATH_IN_COMMAND, call.command[:_LONGEST_PATH]))
    fitting = Counter(_part_with_slug(path, slug) for path in {*paths, *filter(os.path.isabs, words)})
    del fitting[""]
    if fitting:
        return max(sorted(fitting), key=fitting.__getitem__)
    for root in map(str, roots):
        if 2 * sum(is_inside(path, root) for path in paths) > len(paths):
            return root  # the slug is that of another folder of the workspace
    if named := _named_by_cursor(project):
        return named
    fits = [str(root) for root in roots if slug_letters(str(root)) == slug]
    return fits[0] if fits and not paths and _is_only_one(fits[0], slug) else ""


def _part_with_slug(path: str, slug: bytes) -> str:
    """Return the deepest folder on a path that has this slug, or none."""
    if len(path) > _LONGEST_PATH or not slug_letters(path).startswith(slug):
        return ""
    return next((str(each) for each in (Path(path), *Path(path).parents) if slug_letters(str(each)) == slug), "")


def _named_by_cursor(project: Path) -> str:
    """Return the folder that the command line's files beside the logs name, unless they name several."""
    named = {first_text(parse_record(first_bytes(project / ".workspace-trusted")) or {}, ("workspacePath",))}
    log = first_bytes(project / "worker.log", 256 * 1024).decode("utf-8", "replace")
    named.update(re.findall(r"(?m)\bworkspacePath=(.{1,1000}?)(?= \w+=|\r?$)", log))
    named.discard("")
    return named.pop() if len(named) == 1 else ""


def _is_only_one(folder: str, slug: bytes) -> bool:
    """Whether no other existing folder has the slug."""
    waiting = [Path(folder).anchor]
    for _ in range(_MOST_LISTINGS):
        if not waiting:
            return True
        parent = waiting.pop()
        if slug_letters(parent) == slug and not is_inside(parent, folder) and not is_inside(folder, parent):
            return False
        paths = (os.path.join(parent, name) for name in names_in(parent))
        fitting = (path for path in paths if slug.startswith(slug_letters(path)))
        waiting += (path for path in fitting if os.path.isdir(path) and not os.path.islink(path))
    return False
