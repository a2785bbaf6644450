"""Names in the code, then and now. They are searched for as whole words, so any language will do."""

import re
from collections.abc import Collection
from functools import lru_cache

from ...fs.read import read_if_possible
from ...git.repository import Git, batches, text_of
from ...text.source import Span
from ..model import CheckContext
from .interval import changes_since

MOST_FILES = 300

_LEAST_AROUND = 5
_CODE_SPAN = re.compile(r"(?<!`)`(?:\w+(?:\.|::|#))*([A-Za-z_]\w{3,79})(\([^`]{0,80}\))?`")
_UNLIKE_A_WORD = re.compile(r"[a-z0-9][A-Z]|[A-Za-z0-9]_[A-Za-z0-9]|^_|[A-Z]{2}[a-z]")
_NOT_CODE = (".md", ".mdx", ".markdown", ".txt", ".rst", ".log", ".jsonl", ".lock", ".map", ".min.js")


@lru_cache(maxsize=2048)
def symbols_in(line: str) -> tuple[tuple[Span, str], ...]:
    """Each code span that is a name and no plain word, with the name's last part."""
    found = [match for match in _CODE_SPAN.finditer(line) if match[2] or _UNLIKE_A_WORD.search(match[1])]
    return tuple((Span(match.start() + 1, match.end() - 1), match[1]) for match in found if match[1].isascii())


def vanished(context: CheckContext, names: Collection[str], commit: str) -> dict[str, str]:
    """Those that a file had at the commit and that none has now, each with that file."""
    paths = _code(context, context.past.paths_changed_since(commit))
    if names and len(paths) >= MOST_FILES:
        context.past.search_gap = "more files have changed than are searched for its names"
    then = _in_files_then(context, names, commit, paths) or {}
    now = _search(context, then, ["--untracked"], paths)
    suspects = {name: path for name, path in then.items() if now is not None and name not in now}
    elsewhere = _search(context, suspects, ["--untracked"], ["."])
    if elsewhere is None:
        return {}
    if context.workspace.git.submodules or context.workspace.index.is_sparse:
        elsewhere |= _search_what_is_left_out(context, suspects)
    return {name: path for name, path in suspects.items() if name not in elsewhere}


def successor(context: CheckContext, name: str, path: str, commit: str) -> str | None:
    """The new name that stands in its place, where a line of its file is otherwise as it was."""
    then = text_of(context.past.content_at(commit, path))
    now = text_of(read_if_possible(context.workspace.root, path) or b"")
    line = re.search(rf"(?m)^[ \t]*(.{{0,200}}?)\b{name}\b(.{{0,200}}?)\s*$", then)
    if line is None or len(line[1] + line[2]) < _LEAST_AROUND:
        return None
    same = rf"(?m)^[ \t]*{re.escape(line[1])}([A-Za-z_]\w*){re.escape(line[2])}\s*$"
    new = {other for other in re.findall(same, now) if not re.search(rf"\b{other}\b", then)}
    return new.pop() if len(new) == 1 else None


def appeared(context: CheckContext, names: Collection[str], commit: str) -> set[str]:
    """Those that the files which have changed since the commit did not have, and have now."""
    added = [change.path for change in changes_since(context.workspace, commit) if change.status == "A"]
    paths = _code(context, [*context.past.paths_changed_since(commit), *added, *context.workspace.index.untracked])
    now = _search(context, names, ["--untracked"], paths) or {}
    then = _in_files_then(context, now, commit, paths)
    return set() if then is None else now.keys() - then.keys()


def _search_what_is_left_out(context: CheckContext, names: dict[str, str]) -> dict[str, str]:
    found = _search(context, names, ["--cached", "--recurse-submodules"], ["."])
    edited = context.workspace.index.listing.changed()
    return names if found is None else {name: path for name, path in found.items() if path not in edited}


def _in_files_then(
    context: CheckContext, names: Collection[str], commit: str, paths: list[str]
) -> dict[str, str] | None:
    """A file that was uncommitted at save is in the checkpoint's snapshot."""
    saved = {path: content for path in paths if (content := context.past.saved_content(path)) is not None}
    found = _search(context, names, [commit], [path for path in paths if path not in saved])
    if found is None:
        return None
    for path, content in saved.items():
        held = [name for name in names if name.encode() in content]
        found |= {name: path for name in held if re.search(rf"\b{name}\b".encode(), content)}
    return found


def _search(context: CheckContext, names: Collection[str], where: list[str], paths: list[str]) -> dict[str, str] | None:
    """A file of code for each name that one has. None if git could not search them all."""
    workspace, found = context.workspace, dict[str, str]()
    git = Git(workspace.root, deadline=workspace.deadline)  # so that a slow search does not end all other questions
    wanted = "".join(f"{name}\n" for name in names).encode()
    for batch in batches(paths) if names else ():
        flags = ("-z", "--text", "-F", "-w", "-o", "--no-color", "--no-line-number", "--no-column", "--no-full-name")
        output = git.run("grep", *flags, "-f", "-", *where, "--", *batch, stdin=wanted, may_find_nothing=True)
        if output is None:
            context.past.search_gap = "git could not search the code"
            return None
        for place, name in re.findall(r"([^\0]+)\0(.+)\n", text_of(output)):
            path = place.removeprefix(f"{where[0]}:")
            if name not in found and _code(context, [path]) and not _is_binary(context, where[0], path):
                found[name] = path
    return found


def _is_binary(context: CheckContext, where: str, path: str) -> bool:
    """Whether the content is. Git's own `-I` also skips the text files that are marked `-diff`."""
    workspace = context.workspace
    content = read_if_possible(workspace.root, path) if where.startswith("--") else workspace.git.content(where, path)
    return b"\0" in (content or b"")


def _code(context: CheckContext, paths: list[str]) -> list[str]:
    """Prose goes on naming what is long gone."""
    code = (path for path in paths if not path.lower().endswith((*_NOT_CODE, "/")) and path != context.checkpoint.path)
    return list(dict.fromkeys(code))[:MOST_FILES]
