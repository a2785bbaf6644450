"""Names in the code, then and now. They are searched for as whole words, so any language will do."""

import re
from collections.abc import Collection
from functools import cache, partial

from ...fs.read import read_if_possible
from ...git.grep import Searched, find_words
from ...git.process import text_of
from ...git.repository import Git
from ...note.endings import PROSE_ENDINGS
from ..context import CheckContext
from .interval import changes_since

MOST_FILES = 300

_LEAST_AROUND = 5
_NOT_CODE = (
    *PROSE_ENDINGS,
    ".rst",
    ".mdc",
    ".cursorrules",
    ".windsurfrules",
    ".clinerules",
    ".log",
    ".jsonl",
    ".lock",
    ".map",
    ".min.js",
)


def vanished(context: CheckContext, names: Collection[str], commit: str) -> dict[str, str]:
    """Return the names that a file had at the commit and that none has now, each with that file."""
    paths = _code(context, context.past.paths_changed_since(commit))
    if names and len(paths) >= MOST_FILES:
        context.past.search_gap = "more files have changed than are searched for its names"
    then = _in_files_then(context, names, commit, paths) or {}
    now = _search(context, then, Searched.WORK_TREE, paths)
    suspects = {name: path for name, path in then.items() if now is not None and name not in now}
    elsewhere = _search(context, suspects, Searched.WORK_TREE, None)
    if elsewhere is None:
        return {}
    if context.workspace.git.submodules or context.workspace.index.is_sparse:
        elsewhere |= _search_what_is_left_out(context, suspects)
    return {name: path for name, path in suspects.items() if name not in elsewhere}


def successor(context: CheckContext, name: str, path: str, commit: str) -> str | None:
    """Return the name that has replaced one, where a line of its file is otherwise as it was."""
    then = text_of(context.past.content_at(commit, path))
    now = text_of(read_if_possible(context.workspace.root, path) or b"")
    line = re.search(rf"(?m)^[ \t]*(.{{0,200}}?)\b{name}\b(.{{0,200}}?)\s*$", then)
    if line is None or len(line[1] + line[2]) < _LEAST_AROUND:
        return None
    same = rf"(?m)^[ \t]*{re.escape(line[1])}([A-Za-z_]\w*){re.escape(line[2])}\s*$"
    new = {other for other in re.findall(same, now) if not re.search(rf"\b{other}\b", then)}
    return new.pop() if len(new) == 1 else None


def appeared(context: CheckContext, names: Collection[str], commit: str) -> set[str]:
    """Return the names that the files which have changed since the commit did not have, and have now."""
    added = [change.path for change in changes_since(context.workspace, commit) if change.status == "A"]
    paths = _code(context, [*context.past.paths_changed_since(commit), *added, *context.workspace.index.untracked])
    now = _search(context, names, Searched.WORK_TREE, paths) or {}
    then = _in_files_then(context, now, commit, paths)
    return set() if then is None else now.keys() - then.keys()


def _search_what_is_left_out(context: CheckContext, names: dict[str, str]) -> dict[str, str]:
    found = _search(context, names, Searched.INDEX, None)
    edited = context.workspace.status.changed()
    return names if found is None else {name: path for name, path in found.items() if path not in edited}


def _in_files_then(
    context: CheckContext, names: Collection[str], commit: str, paths: list[str]
) -> dict[str, str] | None:
    """Search the files as the author saw them: in the commit, or in the snapshot if they were uncommitted."""
    saved = {path: content for path in paths if (content := context.past.saved_content(path)) is not None}
    found = _search(context, names, commit, [path for path in paths if path not in saved])
    if found is None:
        return None
    for path, content in saved.items():
        held = [name for name in names if name.encode() in content]
        found |= {name: path for name in held if re.search(rf"\b{name}\b".encode(), content)}
    return found


def _search(
    context: CheckContext, names: Collection[str], where: Searched | str, paths: list[str] | None
) -> dict[str, str] | None:
    """Return a file of code for each name that one has, among these files or else all. None if the search fails."""
    workspace, found = context.workspace, dict[str, str]()
    git = Git(workspace.root, deadline=workspace.deadline)  # so that a slow search does not end all other queries
    matches = find_words(git, names, where, paths, _NOT_CODE)
    if matches is None:
        context.past.search_gap = "git could not search the code"
        return None
    code = set(_code(context, [path for path, _ in matches], most=None))
    matches = [(path, name) for path, name in dict.fromkeys(matches) if path in code]
    if isinstance(where, str):
        workspace.git.prefetch_blobs(
            (where, path) for path in {name: path for path, name in reversed(matches)}.values()
        )
    is_binary = cache(partial(_is_binary, context, where))
    for path, name in matches:
        if name not in found and not is_binary(path):
            found[name] = path
    return found


def _is_binary(context: CheckContext, where: Searched | str, path: str) -> bool:
    """Whether the content is. Git's own `-I` also skips the text files that are marked `-diff`."""
    workspace = context.workspace
    content = workspace.git.content(where, path) if isinstance(where, str) else read_if_possible(workspace.root, path)
    return b"\0" in (content or b"")


def is_code(path: str) -> bool:
    """Whether names are searched for in a file. Prose is left out, since it goes on naming what is long gone."""
    return not path.lower().endswith((*_NOT_CODE, "/"))


def _code(context: CheckContext, paths: list[str], most: int | None = MOST_FILES) -> list[str]:
    """Return the first of the paths that hold code."""
    code = (path for path in paths if is_code(path) and path != context.checkpoint.path)
    return list(dict.fromkeys(code))[:most]
