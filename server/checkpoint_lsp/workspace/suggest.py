"""Where a missing file has gone, or what was meant."""

import posixpath
from functools import lru_cache

from ..document.model import Baseline
from .content import compare, split_lines
from .evidence import Baselines, Evidence
from .files import scan
from .index import FileIndex
from .view import Workspace

_MOST_COMPARED = 200


def find_rename(baselines: Baselines, path: str, written: str, evidence: Evidence) -> str | None:
    """The new path of a renamed file, committed or not."""
    workspace = baselines.workspace
    arrivals = _arrivals(baselines, path, written, evidence)
    for new, old_path in sorted(arrivals.items(), key=lambda pair: pair[1] != path):
        if (
            old_path
            and (old_path == path or f"/{old_path}".endswith(f"/{written}"))
            and baselines.content(new) is not None
        ):
            return new
    if evidence.baseline is None:
        return None
    folder, name = posixpath.split(path)
    fresh = [
        new
        for new in [*arrivals, *workspace.index.untracked]
        if posixpath.splitext(new)[1] == posixpath.splitext(name)[1] or new.startswith(folder)
    ]
    fresh.sort(key=lambda new: posixpath.dirname(new) != folder)
    candidates = list(dict.fromkeys(workspace.index.ending_with(name) + fresh))[:_MOST_COMPARED]
    old = evidence.old()
    scored = [
        (_likeness(evidence.baseline, old, baselines.content(new)), new)
        for new in candidates
        if not workspace.is_checkpoint(new)
    ]
    score, best = max(scored, key=lambda pair: pair[0], default=(0, None))
    return best if score >= 0.6 else None


def similar_paths(workspace: Workspace, path: str, written: str) -> tuple[str, ...]:
    """Up to three existing paths: the same name elsewhere, or nearly the same name."""
    index = workspace.index
    if written not in index.suggestions:
        if len(index.suggestions) > 500:
            index.suggestions.clear()
        index.suggestions[written] = _similar(workspace, path, written)
    return tuple(found for found in index.suggestions[written] if (workspace.root / found).exists())


def _arrivals(baselines: Baselines, path: str, written: str, evidence: Evidence) -> dict[str, str | None]:
    """What git has gained since the baseline. A header's commit may be missing, as after a squash."""
    git = baselines.git
    if evidence.baseline is None:
        is_suffix = "/" not in written or not (git.root / written.partition("/")[0]).is_dir()
        if not (evidence.commit and (is_suffix or git.content(evidence.commit, path) is not None)):
            return {}  # it was never there
    if evidence.commit and (arrivals := git.arrivals_since(evidence.commit)) is not None:
        return arrivals
    commit = baselines.header_commit or git.head
    return (git.arrivals_since(commit) if commit else None) or {}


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
        return float(is_telling and compare(baseline, content, None).verdict in ("verified", "moved"))
    before, after = ({line for line in split_lines(text) if line.strip()} for text in (old, content))
    return len(before & after) / max(len(before), len(after), 1) + (old == content)
