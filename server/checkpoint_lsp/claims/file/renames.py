"""Finding the new path of a missing file, or the paths that may have been meant."""

import posixpath
from functools import lru_cache
from itertools import chain, islice

from ...fs.content import distinct_lines, read_content, share_of_sets
from ...fs.read import scan
from ...git.renames import RenameSearches
from ...note.header_records import Baseline
from ...workspace.index import FileIndex
from ...workspace.workspace import Workspace, memoized
from ..model import Outcome
from .baselines import Baselines
from .compare import compare
from .evidence import Basis

_MOST_COMPARED = 200
_ALIKE = 0.6
_SHORT_PASSAGE = 80
"""In bytes. Such a passage may well stand in a file that has nothing to do with the missing one."""


def find_rename(baselines: Baselines, path: str, written: str, basis: Basis) -> str | None:
    """Return the new path of a renamed file, committed or not."""
    workspace, commit = baselines.workspace, _commit_to_compare(baselines, path, written, basis)
    added, deleted = (commit and _searches(workspace).added_and_deleted(commit)) or ((), {})
    meant = {old for old in deleted if old == path or f"/{old}".endswith(f"/{written}")}
    renames = _searches(workspace).renames_of(commit, meant) if commit else {}
    for new in sorted(renames, key=lambda new: renames[new] != path):
        if baselines.content(new) is not None:
            return new
    if basis.baseline is None:
        return None
    old = baselines.old_content(basis)
    if old is not None:
        return _most_similar(workspace, old, _candidates(workspace, path, added))
    if basis.baseline.lines and basis.baseline.size <= _SHORT_PASSAGE:
        return None
    return next(
        (new for new in _candidates(workspace, path, added) if _matches(basis.baseline, baselines.content(new))), None
    )


def similar_paths(workspace: Workspace, path: str, written: str) -> tuple[str, ...]:
    """Return up to three existing paths: the same name elsewhere, or nearly the same name."""
    index = workspace.index
    if written not in index.suggestions:
        if len(index.suggestions) > 500:
            index.suggestions.clear()
        index.suggestions[written] = _similar(workspace, path, written)
    return tuple(found for found in index.suggestions[written] if (workspace.root / found).exists())


@memoized
def _candidates(workspace: Workspace, path: str, added: tuple[str, ...]) -> tuple[str, ...]:
    """Return the files of the same name, then the new ones in its folder, then those of its type or below that."""
    folder, name = posixpath.split(path)
    extension, fresh = posixpath.splitext(name)[1], _new_files(workspace, added)
    beside = (new for new, its_folder, _ in fresh if its_folder == folder)
    alike = (new for new, _, its_extension in fresh if its_extension == extension or new.startswith(folder))
    candidates = dict.fromkeys(chain(workspace.index.ending_with(name), beside, islice(alike, _MOST_COMPARED)))
    return tuple(new for new in islice(candidates, _MOST_COMPARED) if not _is_checkpoint(workspace, new))


@memoized
def _new_files(workspace: Workspace, added: tuple[str, ...]) -> list[tuple[str, str, str]]:
    """Return the added and the untracked files, each with its folder and its extension."""
    return [(new, posixpath.dirname(new), posixpath.splitext(new)[1]) for new in (*added, *workspace.index.untracked)]


@memoized
def _is_checkpoint(workspace: Workspace, path: str) -> bool:
    return workspace.is_checkpoint(path)


def _commit_to_compare(baselines: Baselines, path: str, written: str, basis: Basis) -> str | None:
    """Return the commit from which to look for a rename. A header's commit may be missing, as after a squash."""
    git = baselines.git
    if basis.baseline is None:
        is_suffix = "/" not in written or not (git.root / written.partition("/")[0]).is_dir()
        if not (basis.commit and (is_suffix or git.content(basis.commit, path) is not None)):
            return None  # it was never there
    if basis.commit and _searches(baselines.workspace).added_and_deleted(basis.commit) is not None:
        return basis.commit
    return baselines.origins.header_commit or git.head


@memoized
def _searches(workspace: Workspace) -> RenameSearches:
    return RenameSearches(workspace.git)


def _similar(workspace: Workspace, path: str, written: str) -> tuple[str, ...]:
    folder, name = posixpath.split(path)
    stem, extension = posixpath.splitext(name.lower())
    namesakes = workspace.index.ending_with(name)
    if "/" in written.strip("/") and (workspace.root / folder).is_dir():
        pool, stems = _with_stems([posixpath.join(folder, entry.name) for entry in scan(workspace.root / folder)])
        if not namesakes and not any(len(set(stem) ^ set(other)) <= len(stem) // 2 for other in stems):
            return ()  # nothing is near, so the matcher need not be loaded
    else:
        pool, stems = _of_extension(workspace.index, extension) if extension else ([], [])
    from rapidfuzz import fuzz, process

    near = [pool[n] for _, _, n in process.extract(stem, stems, scorer=fuzz.ratio, score_cutoff=74, limit=20)]
    found = (new for new in dict.fromkeys(near + namesakes) if new != path)
    return tuple(sorted(found, key=lambda new: -fuzz.ratio(path, new))[:3])


@lru_cache(maxsize=1)
def _of_extension(index: FileIndex, extension: str) -> tuple[list[str], list[str]]:
    return _with_stems(index.with_extension(extension))


def _with_stems(paths: list[str]) -> tuple[list[str], list[str]]:
    return paths, [path[path.rfind("/") + 1 :].lower().rsplit(".", 1)[0] for path in paths]


@memoized
def _most_similar(workspace: Workspace, old: bytes, candidates: tuple[str, ...]) -> str | None:
    """Return the file with the same content, or else the one that shares the most lines, if they are enough."""
    lines, best, best_share = distinct_lines(old), None, 0.0
    for path in candidates:
        content = _candidate_content(workspace, path)
        if content and content == old:
            return path
        if (share := share_of_sets(lines, distinct_lines(content))) > best_share:
            best, best_share = path, share
    return best if best_share >= _ALIKE else None


@memoized
def _candidate_content(workspace: Workspace, path: str) -> bytes:
    """Read a file once, however many missing files it is compared with."""
    return read_content(workspace.root, path) or b""


def _matches(baseline: Baseline, content: bytes | None) -> bool:
    return bool(content) and compare(baseline, content or b"", None).outcome in (Outcome.HOLDS, Outcome.MOVED)
