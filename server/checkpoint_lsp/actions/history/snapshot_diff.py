"""Which work files differ between two snapshots of the whole work tree."""

from ...git.committed_files import committed_files
from ...git.log import paths_between
from ...store.snapshots import Skipped, Snapshot
from ...text.digest import digest
from ...workspace.workspace import Workspace
from .snapshot import MAX_FILE

_ABSENT, _UNKNOWN = "absent", "unknown"


def differing_paths(workspace: Workspace, old: Snapshot | None, new: Snapshot | None) -> list[str] | None:
    """Return the sorted paths that differ, or None if unknown. A file that both have left out does not count."""
    by_commits = paths_between(workspace.git, old.commit, new.commit) if old and new else None
    if old is None or new is None or by_commits is None:
        return None
    then, now = _states(old), _states(new)
    paths = set(by_commits) - then.keys() - now.keys()
    paths |= {path for path in then.keys() & now.keys() if _UNKNOWN not in (then[path], now[path])} - _equal(old, new)
    for named, other, commit in ((then, now, new.commit), (now, then, old.commit)):
        alone = {path: state for path, state in named.items() if path not in other and not path.endswith("/")}
        paths |= alone.keys() - (_as_committed(workspace, commit, alone) if by_commits else set())
    return workspace.without_bookkeeping(sorted(paths))


def _states(snapshot: Snapshot) -> dict[str, str]:
    """Return the blob of each file that the snapshot names, or a word for why it has none."""
    skipped = {path: _ABSENT if why is Skipped.DELETED else _UNKNOWN for path, why in snapshot.skipped.items()}
    return skipped | {path: kept.blob or _ABSENT for path, kept in snapshot.files.items()}


def _equal(old: Snapshot, new: Snapshot) -> set[str]:
    return {path for path in (*old.files, *old.skipped) if old.files.get(path) == new.files.get(path)}


def _as_committed(workspace: Workspace, commit: str | None, states: dict[str, str]) -> set[str]:
    """Return the paths whose state equals that in the commit: committing a file does not change it."""
    files = (committed_files(workspace.git, commit, sorted(states), MAX_FILE) if commit and states else None) or {}
    committed = {path: _UNKNOWN if file.content is None else digest(file.content) for path, file in files.items()}
    return {path for path, state in states.items() if committed.get(path, _ABSENT) == state}
