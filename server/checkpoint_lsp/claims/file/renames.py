"""Where a missing file has gone, or what was meant."""

import posixpath
from functools import lru_cache

from ...fs.content import share_of_lines
from ...fs.read import scan
from ...note.model import Baseline
from ...workspace.index import FileIndex
from ...workspace.workspace import Workspace
from ..model import Outcome
from .baselines import Baselines
from .compare import compare
from .evidence import Basis

_MOST_COMPARED = 200
_ALIKE = 0.6


def find_rename(baselines: Baselines, path: str, written: str, basis: Basis) -> str | None:
    """The new path of a renamed file, committed or not."""
    arrivals = _arrivals(baselines, path, written, basis)
    exact = [new for new, old in arrivals.items() if old == path]
    by_suffix = [new for new, old in arrivals.items() if old and f"/{old}".endswith(f"/{written}")]
    for new in exact + by_suffix:
        if baselines.content(new) is not None:
            return new
    if basis.baseline is None:
        return None
    old = baselines.old_content(basis)
    scores = {
        new: _likeness(basis.baseline, old, baselines.content(new))
        for new in _candidates(baselines.workspace, path, list(arrivals))
    }
    best = max(scores, key=lambda new: scores[new], default=None)
    return best if best and scores[best] >= _ALIKE else None


def similar_paths(workspace: Workspace, path: str, written: str) -> tuple[str, ...]:
    """Up to three existing paths: the same name elsewhere, or nearly the same name."""
    index = workspace.index
    if written not in index.suggestions:
        if len(index.suggestions) > 500:
            index.suggestions.clear()
        index.suggestions[written] = _similar(workspace, path, written)
    return tuple(found for found in index.suggestions[written] if (workspace.root / found).exists())


def _candidates(workspace: Workspace, path: str, arrivals: list[str]) -> list[str]:
    """Files of the same name, then new ones of the same kind or folder."""
    folder, name = posixpath.split(path)
    extension = posixpath.splitext(name)[1]
    fresh = [*arrivals, *workspace.index.untracked]
    fresh = [new for new in fresh if posixpath.splitext(new)[1] == extension or new.startswith(folder)]
    fresh.sort(key=lambda new: posixpath.dirname(new) != folder)
    candidates = list(dict.fromkeys(workspace.index.ending_with(name) + fresh))[:_MOST_COMPARED]
    return [new for new in candidates if not workspace.is_checkpoint(new)]


def _arrivals(baselines: Baselines, path: str, written: str, basis: Basis) -> dict[str, str | None]:
    """What git has gained since the baseline. A header's commit may be missing, as after a squash."""
    git = baselines.git
    if basis.baseline is None:
        is_suffix = "/" not in written or not (git.root / written.partition("/")[0]).is_dir()
        if not (basis.commit and (is_suffix or git.content(basis.commit, path) is not None)):
            return {}  # it was never there
    if basis.commit and (arrivals := git.arrivals_since(basis.commit)) is not None:
        return arrivals
    commit = baselines.origins.header_commit or git.head
    arrivals = git.arrivals_since(commit) if commit else None
    return arrivals or {}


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


def _likeness(baseline: Baseline, old: bytes | None, content: bytes | None) -> float:
    if not content:
        return 0
    if old is None:
        is_telling = baseline.lines is None or baseline.size > 80
        return float(is_telling and compare(baseline, content, None).outcome in (Outcome.HOLDS, Outcome.MOVED))
    if old == content:
        return 2  # better than the same lines in another order
    return share_of_lines(old, content)
