"""From a reference to the file that it means. No content is read, and git is not run once the index is there."""

import os
import posixpath
import re
import stat
import unicodedata
from functools import cached_property

from ..document import globs
from ..document.model import Checkpoint, Reference
from ..rules.model import FileFact
from .files import inside
from .view import Workspace

_UNCHECKED = FileFact()


class Resolver:
    def __init__(self, workspace: Workspace, checkpoint: Checkpoint) -> None:
        self.workspace, self.checkpoint = workspace, checkpoint
        self._known: dict[tuple[object, ...], FileFact] = {}

    def resolve(self, reference: Reference) -> FileFact:
        key = (reference.path, reference.is_link, reference.may_be_dead)
        if key not in self._known:
            self._known[key] = self._look_up(reference)
        fact = self._known[key]
        if fact.state == "missing" and not fact.existed:
            for wider in reference.wider:  # `my plan.md` is first taken for `plan.md`
                if found := self._find(wider, reference, search=reference.may_be_dead):
                    return found
        return fact

    @cached_property
    def _package(self) -> str:
        return self.workspace.package_of(self.checkpoint.path)

    @cached_property
    def _saved(self) -> dict[str, set[str]]:
        """The paths in the header, by file name."""
        by_name: dict[str, set[str]] = {}
        for baseline in self.checkpoint.header.files if self.checkpoint.header else ():
            if not re.search(r"^/|^[A-Za-z]:|\\|(?:^|/)\.\.(?:/|$)", baseline.path):  # a header is untrusted too
                by_name.setdefault(posixpath.basename(baseline.path), set()).add(baseline.path)
        return by_name

    def _look_up(self, reference: Reference) -> FileFact:
        path = reference.path
        if globs.matches(path, self.workspace.config.ignore_references):
            return _UNCHECKED
        if "*" in path:
            folder = posixpath.dirname(path.partition("*")[0])
            return (self._find(folder + "/", reference, search=False) if folder else None) or _UNCHECKED
        facts = [self._look_up_one(member, reference) for member in _members(path)]
        return next((fact for fact in facts if fact.state == "missing"), facts[0])

    def _look_up_one(self, path: str, reference: Reference) -> FileFact:
        has_extension = "." in posixpath.basename(path)
        search = reference.may_be_dead or has_extension
        return self._find(path, reference, search=search) or self._missing(path, reference)

    def _candidates(self, path: str, reference: Reference) -> list[str]:
        """The root-relative paths that it may stand for, likeliest first."""
        if re.match(r"/|[A-Za-z]:/", path):
            within = self.workspace.relative(path) if os.path.isabs(path) else None
            joined = [within] if within else [base + path[1:] for base in (self._package, "") if path[0] == "/"]
        else:
            folder = posixpath.dirname(self.checkpoint.path)
            bases = (folder, self._package, "") if reference.is_link else (self._package, "", folder)
            joined = [posixpath.join(base, path) for base in bases]
        normal = dict.fromkeys(map(posixpath.normpath, joined))
        return [candidate for candidate in normal if candidate.split("/")[0] != ".."]

    def _find(self, path: str, reference: Reference, *, search: bool) -> FileFact | None:
        candidates, suffix = self._candidates(path, reference), _suffix(path)
        saved = self._saved.get(posixpath.basename(path), set())
        if exact := next((candidate for candidate in candidates if candidate in saved), None):
            return self._stat(exact) or FileFact("missing", exact, existed=True)
        for candidate in candidates:
            if fact := self._stat(candidate):
                return fact
        if len(by_suffix := [known for known in saved if suffix and _ends_with(known, suffix, path)]) == 1:
            return self._stat(by_suffix[0]) or FileFact("missing", by_suffix[0], existed=True)
        return self._search(path, suffix, reference) if search and suffix else None

    def _search(self, path: str, suffix: str, reference: Reference) -> FileFact | None:
        index = self.workspace.index
        if path.endswith("/"):
            folder = index.folder_ending_with(suffix)
            return self._stat(folder) if folder else None
        listed = [found for found in index.ending_with(suffix) if _ends_with(found, suffix, path)]
        facts = [fact for found in listed if (fact := self._stat(found))]
        facts = [fact for fact in facts if (fact.path or "").startswith(self._package)] or facts
        if facts:
            return facts[0] if len(facts) == 1 else _UNCHECKED
        is_elsewhere = reference.may_be_dead and (index.folder_ending_with(suffix) or index.hidden_ending_with(suffix))
        return _UNCHECKED if is_elsewhere else None

    def _missing(self, path: str, reference: Reference) -> FileFact:
        candidates, index = self._candidates(path, reference), self.workspace.index
        if not candidates or (path.startswith("../") and not reference.is_link):
            return _UNCHECKED
        if not reference.may_be_dead:
            return FileFact("missing", candidates[0])
        if any(inside(self.workspace.root, candidate) is None for candidate in candidates):
            return _UNCHECKED
        tried = (
            candidates[:1]
            if reference.is_link
            else [c for c in candidates if c.count("/") <= path.count("/") + self._package.count("/")]
        )
        if any(index.ignore.covers(candidate + "/" * path.endswith("/")) for candidate in tried):
            return _UNCHECKED
        anchor = next((c for c in candidates if self._is_anchored(c, path, reference)), None)
        if anchor is None and not index.is_complete:
            return _UNCHECKED
        return FileFact("missing", anchor or candidates[0], anchored=anchor is not None)

    def _is_anchored(self, candidate: str, path: str, reference: Reference) -> bool:
        if path.startswith("../") or (reference.is_link and "/" not in path):
            return True
        if os.path.isabs(path) and self.workspace.relative(path):
            return True
        written = posixpath.normpath(path).lstrip("/")
        first, slash, _ = written.partition("/")
        if path.startswith("/") and not reference.is_link:  # it may be a route
            return (
                os.path.isdir(self.workspace.root / posixpath.dirname(candidate))
                and bool(slash)
                and not path.endswith("/")
            )
        return bool(slash) and os.path.isdir(self.workspace.root / candidate.removesuffix(written) / first)

    def _stat(self, path: str) -> FileFact | None:
        spellings = (
            (path,) if path.isascii() else (path, *(unicodedata.normalize(form, path) for form in ("NFC", "NFD")))
        )
        for spelling in spellings:
            try:
                mode = os.stat(os.path.join(self.workspace.root, spelling)).st_mode
            except PermissionError:
                return _UNCHECKED
            except (OSError, ValueError):
                continue
            if inside(self.workspace.root, spelling) is None:
                return _UNCHECKED
            return FileFact("folder" if stat.S_ISDIR(mode) else "file", spelling)
        return None


def _members(path: str) -> list[str]:
    if "{" not in path:
        return [path]
    import bracex

    try:
        return [member for member in bracex.expand(path, limit=50) if member] or [path]
    except bracex.ExpansionLimitException:
        return [path.partition("{")[0] or path]


def _suffix(path: str) -> str:
    """The part that a listed path must end with."""
    if "..." in path and "[..." not in path:
        return path.rpartition("...")[2].strip("/")
    return "" if re.match(r"\.\./|[A-Za-z]:/", path) else path.removeprefix("./").strip("/")


def _ends_with(listed: str, suffix: str, written: str) -> bool:
    head = written.partition("...")[0].strip("/") if "..." in written else ""
    return f"/{listed}".endswith(f"/{suffix}") and head in listed
