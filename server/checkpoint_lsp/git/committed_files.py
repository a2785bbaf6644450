"""Files as commits have them: to bring them back, and to see what other branches hold."""

import os
import re
from typing import NamedTuple

from .process import batches, split, text_of
from .repository import Git
from .status import without_filters


class CommittedFile(NamedTuple):
    size: int
    executable: bool
    is_regular: bool
    is_filtered: bool
    """Whether a program, such as Git LFS, turns it into the work file. None is ever run."""
    content: bytes | None = None
    """With the line ends of a checkout."""


def committed_files(git: Git, commit: str, paths: list[str], largest: int) -> dict[str, CommittedFile] | None:
    """Read those of the paths that the commit has, in submodules too. None if git cannot say."""
    folders = [folder for folder in git.submodules if any(path.startswith(f"{folder}/") for path in paths)]
    entries = _entries(git, commit, [*paths, *folders])
    if entries is None:
        return None
    filtered, files = git.with_attribute(list(entries), "filter"), {}
    for path, (mode, _, size) in entries.items():
        files[path] = CommittedFile(size, mode == "100755", mode.startswith("100"), path in filtered)
    wanted = [path for path, file in files.items() if file.is_regular and not file.is_filtered and file.size <= largest]
    for batch in batches(wanted):
        for path, content in zip(batch, _checked_out(git, [(entries[path][1], path) for path in batch]), strict=False):
            files[path] = files[path]._replace(content=content)
    for folder in folders:
        if folder in entries:
            inner = [path.removeprefix(f"{folder}/") for path in paths if path.startswith(f"{folder}/")]
            found = committed_files(git.of_submodule(folder), entries[folder][1], inner, largest)
            if found is None:
                return None
            files |= {f"{folder}/{path}": file for path, file in found.items()}
    return files


def hidden_from_status(git: Git, paths: list[str]) -> set[str]:
    """Return the paths that `git status` skips: outside a sparse checkout, `skip-worktree` or `assume-unchanged`."""
    entries = [entry for batch in batches(paths) for entry in split(git.run("ls-files", "-z", "-v", "--", *batch))]
    return {entry[2:] for entry in entries if entry[0] == "S" or entry[0].islower()}


def matches_on_any_branch(git: Git, pattern: str, places: list[str]) -> set[str] | None:
    """Return what matches in these places at the tip of any branch, or in a stash. None if git cannot say."""
    stashed = text_of(git.run("log", "--walk-reflogs", "--format=%H %P", "refs/stash", "--") or b"").split()
    tips, found = sorted({*git.refs.values(), *stashed, *filter(None, [git.head])}), set()
    flags = ("-h", "-o", "--text", "-E", "--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules")
    for some_tips in batches(tips):
        for some_places in batches(places):
            output = git.run("grep", *flags, "-e", pattern, *some_tips, "--", *some_places, may_find_nothing=True)
            if output is None:
                return None
            found.update(text_of(output).splitlines())
    return None if git.problem else found


def _entries(git: Git, commit: str, paths: list[str]) -> dict[str, tuple[str, str, int]] | None:
    """Return the mode, the object and the size of each path in a commit."""
    entries = {}
    for batch in batches(paths):
        output = git.run("ls-tree", "-r", "-z", "--long", commit, "--", *batch)
        if output is None:
            return None
        for mode, name, size, path in re.findall(r"(\d+) \w+ (\w+) +(\S+)\t([^\0]+)", text_of(output)):
            entries[path] = mode, name, int(size) if size.isdigit() else 0
    return entries


def _checked_out(git: Git, blobs: list[tuple[str, str]]) -> list[bytes]:
    """Read blobs as a checkout would write them. Git gives their sizes before that, so a random line parts them.

    The path only selects the conversions, so a line break in it can be replaced.
    """
    divider = os.urandom(16).hex()
    names = b"".join(os.fsencode(f"{name} {git.prefix}{path}").replace(b"\n", b"_") + b"\n" for name, path in blobs)
    output = git.run("cat-file", f"--batch={divider}", "--filters", stdin=names, config=without_filters(git)) or b""
    contents = [content.removesuffix(b"\n") for content in output.split(f"{divider}\n".encode())[1:]]
    return contents if len(contents) == len(blobs) else []
