"""From a reference to the file that it means. No content is read, and git is not run once the index is there."""

import os
import posixpath
import re
import stat
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from pathlib import Path

from ..fs.read import inside, true_case
from ..note.header_records import Baseline
from ..note.model import Checkpoint
from ..note.reference import Certainty, Reference
from ..note.target import Presence, Target, WhyUnchecked
from . import globs
from .workspace import Workspace, memoized_read

_UNCHECKED = Target(Presence.UNCHECKED)
_OUT_OF_REACH = Target(Presence.UNCHECKED, unseen=WhyUnchecked.OUT_OF_REACH)


class Resolver:
    """The look-up of one note's references."""

    def __init__(self, workspace: Workspace, checkpoint: Checkpoint) -> None:
        self.workspace, self.checkpoint = workspace, checkpoint
        self._known: dict[tuple[str, bool, Certainty], Target] = {}

    def resolve_all(self, references: Iterable[Reference]) -> list[tuple[Reference, Target]]:
        """Resolve references. A code span that is exactly one file's name replaces the references inside it."""
        targets: dict[Reference, Target] = {}
        for reference in references:
            whole = reference.whole
            if whole and (target := self._literally(whole)):
                targets[whole] = target
            else:
                targets[reference] = self.resolve(reference)
        return list(targets.items())

    def resolve(self, reference: Reference) -> Target:
        key = (reference.path, reference.is_link, reference.certainty)
        if key not in self._known:
            self._known[key] = self._look_up(reference)
        target = self._known[key]
        if target.presence is Presence.MISSING and not target.existed:
            for wider in reference.wider:  # `my plan.md` is first taken for `plan.md`
                if found := self._find(wider, reference, search=reference.may_be_dead):
                    return found
        return target

    @cached_property
    def _package(self) -> str:
        return self.workspace.package_of(self.checkpoint.path)

    @cached_property
    def _saved(self) -> Mapping[str, set[str]]:
        return _by_file_name(self.checkpoint.header.files)

    def _is_ignored(self, path: str) -> bool:
        return globs.matches(path, self.workspace.config.ignore_references)

    def _literally(self, whole: Reference) -> Target | None:
        target = None if self._is_ignored(whole.path) else self._find(whole.path, whole, search=False)
        return None if target and target.presence is Presence.UNCHECKED else target

    def _look_up(self, reference: Reference) -> Target:
        path = reference.path
        if self._is_ignored(path):
            return _UNCHECKED
        if "*" in path:
            folder = posixpath.dirname(path.partition("*")[0])
            found = self._find(folder + "/", reference, search=False) if folder else None
            return found._replace(unseen=WhyUnchecked.PATTERN) if found else _UNCHECKED
        has_extension = "." in posixpath.basename(path)
        search = reference.may_be_dead or has_extension
        return self._find(path, reference, search=search) or self._missing(path, reference)

    def _candidates(self, path: str, reference: Reference) -> list[str]:
        """Return the root-relative paths that a written one may mean, likeliest first."""
        if re.match(r"/|[A-Za-z]:/", path):
            within = self.workspace.relative(path) if os.path.isabs(path) else None
            joined = [within] if within else [base + path[1:] for base in (self._package, "") if path[0] == "/"]
        else:
            folder = posixpath.dirname(self.checkpoint.path)
            bases = (folder, self._package, "") if reference.is_link else (self._package, "", folder)
            joined = [posixpath.join(base, path) for base in bases]
        normal = dict.fromkeys(map(posixpath.normpath, joined))
        return [candidate for candidate in normal if candidate.split("/")[0] != ".."]

    def _find(self, path: str, reference: Reference, *, search: bool) -> Target | None:
        candidates, suffix = self._candidates(path, reference), _suffix(path)
        saved = self._saved.get(posixpath.basename(path), set())
        for candidate in candidates:
            if candidate in saved:
                return self._as_saved(candidate)
        for candidate in candidates:
            if target := _stat(self.workspace, candidate):
                return _in_true_case(self.workspace.root, target)
        if not suffix:
            return None
        by_suffix = [known for known in saved if _ends_with(known, suffix, path)]
        if len(by_suffix) == 1:
            return self._as_saved(by_suffix[0])
        return self._search(path, suffix, reference) if search else None

    def _as_saved(self, path: str) -> Target:
        return _stat(self.workspace, path) or Target(Presence.MISSING, path, existed=True)

    def _search(self, path: str, suffix: str, reference: Reference) -> Target | None:
        index = self.workspace.index
        if path.endswith("/"):
            folder = index.folder_ending_with(suffix)
            return _stat(self.workspace, folder) if folder else None
        listed = [
            found for end in _spellings(suffix) for found in index.ending_with(end) if _ends_with(found, end, path)
        ]
        targets = [target for found in listed if (target := _stat(self.workspace, found))]
        targets = [target for target in targets if target.path.startswith(self._package)] or targets
        if targets:
            return targets[0] if len(targets) == 1 else _UNCHECKED._replace(unseen=WhyUnchecked.AMBIGUOUS)
        is_elsewhere = reference.may_be_dead and (index.folder_ending_with(suffix) or index.hidden_ending_with(suffix))
        return _unchecked(reference) if is_elsewhere else None

    def _missing(self, path: str, reference: Reference) -> Target:
        candidates = self._candidates(path, reference)
        if not candidates or (path.startswith("../") and not reference.is_link):
            return _unchecked(reference)
        if not reference.may_be_dead:
            return Target(Presence.MISSING, candidates[0])
        leads_out = any(inside(self.workspace.root, each.partition("...")[0]) is None for each in candidates)
        if leads_out or self._would_be_ignored(path, candidates, reference):
            return _unchecked(reference)
        for candidate in candidates:
            if self._is_anchored(candidate, path, reference):
                return Target(Presence.MISSING, candidate, anchored=True)
        return Target(Presence.MISSING, candidates[0]) if self.workspace.index.is_complete else _unchecked(reference)

    def _would_be_ignored(self, path: str, candidates: list[str], reference: Reference) -> bool:
        """Whether git would ignore the path. That the note's own folder is ignored counts only for a link."""
        deepest = path.count("/") + self._package.count("/")
        tried = candidates[:1] if reference.is_link else [each for each in candidates if each.count("/") <= deepest]
        slash = "/" if path.endswith("/") else ""
        return any(self.workspace.index.ignore.covers(candidate + slash) for candidate in tried)

    def _is_anchored(self, candidate: str, path: str, reference: Reference) -> bool:
        if path.startswith("../") or (reference.is_link and "/" not in path):
            return True
        if os.path.isabs(path) and self.workspace.relative(path):
            return True
        written = posixpath.normpath(path).lstrip("/")
        first, slash, _ = written.partition("/")
        if path.startswith("/") and not reference.is_link:  # it may be a route
            is_file_in_folder = bool(slash) and not path.endswith("/")
            return is_file_in_folder and os.path.isdir(self.workspace.root / posixpath.dirname(candidate))
        return bool(slash) and os.path.isdir(self.workspace.root / candidate.removesuffix(written) / first)


@memoized_read
def _stat(workspace: Workspace, path: str) -> Target | None:
    if os.name == "nt" and re.search(r".[. ](?:/|$)", path):  # Windows drops these, and would find `src/...`
        return None
    for spelling in _spellings(path):
        try:
            mode = os.stat(os.path.join(workspace.root, spelling)).st_mode
        except PermissionError:
            return _OUT_OF_REACH
        except (OSError, ValueError):
            continue
        if inside(workspace.root, spelling) is None:
            return _OUT_OF_REACH
        return Target(Presence.FOLDER if stat.S_ISDIR(mode) else Presence.FILE, spelling)
    return _UNCHECKED._replace(unseen=WhyUnchecked.LEFT_OUT) if workspace.index.is_left_out(path) else None


def _spellings(path: str) -> Iterable[str]:
    """Return the path's Unicode forms. An accent may be part of its letter, or follow it, as on macOS."""
    if path.isascii():
        return (path,)
    return dict.fromkeys((path, unicodedata.normalize("NFC", path), unicodedata.normalize("NFD", path)))


def _in_true_case(root: Path, target: Target) -> Target:
    """Return the target in the case that the disk has. Windows and macOS open any, but git knows only that one."""
    if not target.path or not os.path.lexists(os.path.join(root, target.path.swapcase())):
        return target
    return target._replace(path="/".join(true_case(root, target.path.split("/"))))


def _unchecked(reference: Reference) -> Target:
    """Return an unchecked target, which counts against freshness only if the reference is sure to be a file."""
    return _OUT_OF_REACH if reference.certainty is Certainty.FILE else _UNCHECKED


@lru_cache(maxsize=8)
def _by_file_name(baselines: tuple[Baseline, ...]) -> Mapping[str, set[str]]:
    """Index the paths in a header, which stays the same from one keystroke to the next."""
    by_name: dict[str, set[str]] = {}
    for baseline in baselines:
        if not re.search(r"^/|^[A-Za-z]:|\\|(?:^|/)\.\.(?:/|$)", baseline.path):  # a header is untrusted too
            by_name.setdefault(posixpath.basename(baseline.path), set()).add(baseline.path)
    return by_name


def _suffix(path: str) -> str:
    """Return the part that a listed path must end with."""
    if "..." in path and "[..." not in path:
        return path.rpartition("...")[2].strip("/")
    return "" if re.match(r"\.\./|[A-Za-z]:/", path) else path.removeprefix("./").strip("/")


def _ends_with(listed: str, suffix: str, written: str) -> bool:
    head = written.partition("...")[0].strip("/") if "..." in written else ""
    return f"/{listed}".endswith(f"/{suffix}") and head in listed
