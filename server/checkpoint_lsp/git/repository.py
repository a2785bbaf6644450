"""Asking git, so that it takes no optional lock and starts no program that a repository names."""

import math
import os
import re
import subprocess
import time
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..fs import subprocesses
from ..fs.git_folders import common_folder, find_top, first_line, git_folder
from ..fs.read import MAX_CITED, inside, read_if_possible
from ..text.source import well_formed

TIMEOUT = 5.0

_GRACE = 0.2
"""For a question that is asked just before a deadline."""
_FEW = 3
_PATHS_AT_ONCE = 150
"""So that a command line stays within what Windows takes."""
_CACHE_BYTES = 16 * 1024 * 1024
_BYTES_PER_KEY = 300
_SAFE_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
_SAFE_CONFIG = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "log.showSignature": "false",
    "log.showRoot": "true",
    "core.quotePath": "false",
    "submodule.recurse": "false",
}
_INHERITED_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_REFUSAL = rb"dubious ownership|unsafe repository|not a git repository|bad config|index file|\.lock"


class LastChange(NamedTuple):
    commit: str
    time: int


class Git:
    """One look at a repository: HEAD is read once. Only answers about fixed commits go into `cache`."""

    def __init__(
        self, root: Path, cache: dict[tuple[str, ...], bytes] | None = None, deadline: float = math.inf
    ) -> None:
        self.root, self.top = root, find_top(root)
        self.cache = {} if cache is None else cache
        self.problem: str | None = None
        self._deadline = deadline + _GRACE
        """The monotonic time by which every answer is due."""

    @cached_property
    def folder(self) -> Path | None:
        """Where this work tree's HEAD is."""
        return self.top and git_folder(self.top)

    @cached_property
    def common_folder(self) -> Path | None:
        return self.folder and common_folder(self.folder)

    @cached_property
    def prefix(self) -> str:
        """The workspace's path within the repository."""
        if self.top is None or self.top == self.root:
            return ""
        return self.root.relative_to(self.top).as_posix() + "/"

    @cached_property
    def head(self) -> str | None:
        return self.line("rev-parse", "--quiet", "--verify", "HEAD")

    @cached_property
    def branch(self) -> str | None:
        """The one that is checked out, or being rebased. Bytes that are not UTF-8 are spelt like `\\xe9`."""
        name = self.line("symbolic-ref", "--quiet", "HEAD") or self._rebased_branch
        return well_formed(name.removeprefix("refs/heads/")) if name else None

    @property
    def _rebased_branch(self) -> str | None:
        files = [self.folder / each / "head-name" for each in ("rebase-merge", "rebase-apply")] if self.folder else []
        return next((name for name in map(first_line, files) if name.startswith("refs/heads/")), None)

    @cached_property
    def default_branches(self) -> list[str]:
        """The branches that the remotes' HEADs name."""
        heads = [name for name in self.refs if name.startswith("refs/remotes/") and name.endswith("/HEAD")]
        targets = (self.line("for-each-ref", "--format=%(symref)", *heads) or "").split() if heads else []
        return [target.split("/", 3)[-1] for target in targets]

    @cached_property
    def refs(self) -> dict[str, str]:
        """The commit of each branch, here and at the remotes, by its full name."""
        listed = self.run("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes")
        return {name: tip for tip, name in re.findall(r"(\w+) (.+)", text_of(listed or b""))}

    @cached_property
    def shallow_commits(self) -> set[str]:
        file = self.common_folder and self.common_folder / "shallow"
        return set(file.read_text("ascii", "replace").split()) if file and file.is_file() else set()

    @cached_property
    def is_partial(self) -> bool:
        """Whether it is a clone that leaves old content on the server."""
        return bool(self.common_folder and any(self.common_folder.glob("objects/pack/*.promisor")))

    @cached_property
    def submodules(self) -> list[str]:
        """Their folders, whether or not they are checked out."""
        listed = text_of(read_if_possible(self.root, ".gitmodules") or b"")
        folders = re.findall(r"(?m)^\s*path ?= ?(.+?)\s*$", listed)
        return [folder for folder in folders if inside(self.root, folder) not in (None, str(self.root))]

    def of_submodule(self, folder: str) -> "Git":
        return Git(self.root / folder, deadline=self._deadline - _GRACE)

    def run(
        self, *arguments: str, config: dict[str, str] | None = None, stdin: bytes = b"", may_find_nothing: bool = False
    ) -> bytes | None:
        """The output, or None if git gives none. Once git cannot be used at all, `problem` says why."""
        if self.top is None or self.problem:
            return None
        timeout = min(TIMEOUT, max(self._deadline - time.monotonic(), 0))
        try:
            done = run_git(arguments, self.root, config, stdin, timeout)
        except ValueError:  # an argument that no path or branch can be
            return None
        except subprocess.TimeoutExpired:
            self.problem = f"git did not answer within {timeout:.2g} seconds"
        except FileNotFoundError:
            self.problem = "git is not installed"
        except OSError as error:
            self.problem = f"git did not start ({error.strerror})"
        else:
            if done.returncode == 0 or (may_find_nothing and done.returncode == 1 and not done.stderr):
                return done.stdout
            if re.search(_REFUSAL, done.stderr):
                self.problem = f"git refused ({text_of(done.stderr).splitlines()[0].removeprefix('fatal: ')})"
        return None

    def line(self, *arguments: str) -> str | None:
        return text_of(self.run(*arguments) or b"").strip() or None

    def run_cached(self, *arguments: str, stdin: bytes = b"") -> bytes:
        """Run a query about fixed commits, or give its earlier output. That is empty if git fails."""
        return self.run_cached_or_none(*arguments, stdin=stdin) or b""

    def run_cached_or_none(self, *arguments: str, stdin: bytes = b"") -> bytes | None:
        """Run a query as `run_cached` does, for a caller that must tell a failure from no output."""
        key = (*arguments, text_of(stdin))
        output = self.cache.get(key)
        if output is None:
            output = self.run(*arguments, stdin=stdin)
            if output is not None:
                self._make_room()
                self.cache[key] = output
        return output

    def with_attribute(self, paths: list[str], *attributes: str) -> set[str]:
        """Those of the paths for which one of these is set."""
        names = b"".join(os.fsencode(path) + b"\0" for path in paths)
        parts = split(self.run("check-attr", "-z", "--stdin", *attributes, stdin=names)) if paths else []
        values = zip(parts[::3], parts[2::3], strict=False)
        return {path for path, value in values if value not in ("unspecified", "unset")}

    def blob_name(self, commit: str, path: str) -> str | None:
        """A partial clone knows it even where it lacks the content."""
        entry = text_of(self.run_cached("ls-tree", "-z", commit, "--", path)).split()
        return entry[2] if entry[1:2] == ["blob"] else None

    def content(self, commit: str, path: str) -> bytes | None:
        """A file as committed."""
        self.prefetch_blobs([(commit, path)])
        entry = self.cache.get(("content", commit, path))
        return entry[1:] if entry else None

    def prefetch_blobs(self, files: Iterable[tuple[str, str]]) -> None:
        """Read committed files into the cache, with two calls. An entry is a line end and the content, or empty."""
        missing = [file for file in dict.fromkeys(files) if ("content", *file) not in self.cache]
        wanted = [(commit, path) for commit, path in missing if path.isprintable()]
        blobs = self._blobs(wanted) if wanted else None
        if blobs is None:
            return
        names = b"".join(name + b"\n" for name, _ in blobs.values())
        output = self.run("cat-file", "--batch", stdin=names) if blobs else b""
        if output is None:
            return
        self._make_room()
        self.cache |= {("content", *file): b"" for file in wanted}
        at = 0
        for file, (_, size) in blobs.items():
            at = output.index(b"\n", at)  # past the line that names the blob
            self.cache["content", *file] = output[at : at + size + 1]
            at += size + 2

    def branches_with(self, commit: str, *prefixes: str) -> list[str]:
        """The short names of the refs under those prefixes that contain the commit."""
        return (
            self.line("for-each-ref", "--format=%(refname:lstrip=2)", f"--contains={commit}", *prefixes) or ""
        ).split()

    def last_change(self, commit: str, path: str) -> LastChange | None:
        """Of a file that the commit has. For any other, git would search the whole history."""
        if self.content(commit, path) is None:
            return None
        found = text_of(self.run_cached("rev-list", "-1", "--timestamp", commit, "--", path)).split()
        return LastChange(found[1], int(found[0])) if found else None

    def last_changes(self, paths: list[str]) -> dict[str, int]:
        """When each file was last committed. A few are asked for one by one, which lets git stop early."""
        if self.head is None:
            return {}
        if len(paths) <= _FEW:
            return {path: last.time for path in paths if (last := self.last_change(self.head, path))}
        flags = ("log", "-z", "--format=/%ct", "--name-only", "--relative", "--no-renames", "--no-follow", "-c")
        outputs = [self.run_cached(*flags, self.head, "--", *batch) for batch in batches(paths)]
        times, stamp = dict[str, int](), 0
        for part in split(b"\0".join(outputs)):
            if stamped := re.fullmatch(r"\n?/(\d+)", part):
                stamp = int(stamped[1])
            else:
                times.setdefault(part.removeprefix("\n"), stamp)
        return times

    def arrivals_since(self, commit: str) -> dict[str, str | None] | None:
        """The paths that were added, committed or staged, each with its old path if git sees a rename."""
        flags = ["--cached", "--relative", "-z", "--name-status", "--find-renames", "--diff-filter=AR"]
        output = self.run("diff-index", *flags, "--no-textconv", "--no-ext-diff", commit, "--")
        parts, arrivals = iter(split(output)), {}
        for status in parts:
            old = next(parts) if status.startswith("R") else None
            arrivals[next(parts)] = old
        return None if output is None else arrivals

    def tracks(self, path: str, *, or_would: bool = False) -> bool:
        """Whether git tracks a file. With `or_would`, an untracked file counts unless it is ignored."""
        untracked = ("--others", "--exclude-standard") if or_would else ()
        return bool(self.run("ls-files", "--cached", *untracked, "--", path))

    def _blobs(self, files: list[tuple[str, str]]) -> dict[tuple[str, str], tuple[bytes, int]] | None:
        """The name and size of each committed file that exists and is not too large."""
        names = "".join(f"{commit}:{self.prefix}{path}\n" for commit, path in files).encode()
        output = self.run("cat-file", "--batch-check", "--follow-symlinks", stdin=names)
        if output is None:
            return None
        # An answer about a symlink that leads nowhere takes two lines.
        answers = re.findall(rb"(?m)^(?:(?:symlink|dangling|loop|notdir) \d+\n.*|(\w+) blob (\d+)|.+)$", output)
        blobs = {}
        for file, (name, size) in zip(files, answers, strict=False):
            if name and int(size) <= MAX_CITED:
                blobs[file] = name, int(size)
        return blobs

    def _make_room(self) -> None:
        if len(self.cache) * _BYTES_PER_KEY + sum(map(len, list(self.cache.values()))) > _CACHE_BYTES:
            self.cache.clear()


def run_git(
    arguments: Iterable[str],
    folder: Path,
    config: dict[str, str] | None = None,
    stdin: bytes = b"",
    seconds: float = TIMEOUT,
) -> subprocess.CompletedProcess[bytes]:
    """It needs no repository. Raises OSError and TimeoutExpired."""
    environment = _environment(_SAFE_CONFIG | (config or {}))
    command = [_program(environment["PATH"]), "--no-pager", *arguments]
    return subprocesses.run(command, folder, environment, stdin, seconds)


def batches(paths: list[str]) -> Iterator[list[str]]:
    return (paths[start : start + _PATHS_AT_ONCE] for start in range(0, len(paths), _PATHS_AT_ONCE))


def as_lines(names: Iterable[str]) -> bytes:
    """Encode names for git's standard input."""
    return "".join(f"{name}\n" for name in names).encode()


def text_of(output: bytes | memoryview) -> str:
    return str(output, "utf-8", "surrogateescape")


def split(output: bytes | None) -> list[str]:
    return [part for part in text_of(output or b"").split("\0") if part]


def _environment(settings: dict[str, str]) -> dict[str, str]:
    environment = {key: value for key, value in os.environ.items() if key not in _INHERITED_REPOSITORY}
    given = int(environment.get("GIT_CONFIG_COUNT") or 0)
    for number, (key, value) in enumerate(settings.items(), given):
        environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    # A relative entry, such as ./bin, would find a `git` that the workspace supplies.
    path = os.pathsep.join(filter(os.path.isabs, os.get_exec_path())) or os.devnull
    return environment | _SAFE_ENVIRONMENT | {"GIT_CONFIG_COUNT": str(given + len(settings)), "PATH": path}


def _program(path: str) -> str:
    """Windows would search the current folder and our own PATH, and not the child's."""
    files = (os.path.join(folder, "git.exe" if os.name == "nt" else "git") for folder in path.split(os.pathsep))
    for file in files:
        if os.path.isfile(file) and os.access(file, os.X_OK):
            return file
    raise FileNotFoundError("git")
