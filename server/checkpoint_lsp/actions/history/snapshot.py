"""Copying work files into the store."""

import os
import stat
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress

from ...errors import describe
from ...fs.git_folders import is_work_tree
from ...fs.read import read_if_possible
from ...fs.write import TEMPORARY
from ...git.status import Uncommitted
from ...notices import notify
from ...store.snapshots import WHY_SKIPPED, Skipped, Snapshot, SnapshotFile, put_snapshot
from ...text.display import join_first, plural
from ...text.resources import words
from ...workspace.secret_files import is_private_key, is_secret_like
from ...workspace.workspace import Workspace

MAX_FILE = 2 * 1024 * 1024
MAX_SNAPSHOT = 32 * 1024 * 1024
MAX_FILES = 1000

_READ_IN_ANY_CASE = 100
"""The number of files that are read even after a hook's deadline, which leaves it some time to finish."""
_NO_LOSS = (Skipped.DELETED, Skipped.NOT_ENTERED)


def take_snapshot(
    workspace: Workspace, cited: Collection[str], changed: Uncommitted, copies: Mapping[str, list[str]]
) -> str | None:
    """Store a checkpoint's work files, notify of what is left out, and return the snapshot's name.

    A failure returns None, since it must not fail the save.
    """
    try:
        snapshot = read_work(workspace, changed, workspace.store.put_blob, cited)._replace(copies=copies)
        name = put_snapshot(workspace.store, snapshot) if snapshot.files or snapshot.commit or copies else None
    except OSError as error:
        notify(store_error_notice("No snapshot of the work files was taken, so they cannot be brought back", error))
        return None
    for line in skipped_notices(snapshot.skipped):
        notify(line)
    if workspace.git.top and not changed.is_complete:
        notify(f"The snapshot has only the cited files, since {changed.problem}.")
    return name


def read_work(
    workspace: Workspace, changed: Uncommitted, put: Callable[[bytes], str], cited: Collection[str] = ()
) -> Snapshot:
    """Read the cited and the uncommitted files. `put` names each content, and may store it. Raises OSError."""
    files, skipped, room = dict[str, SnapshotFile](), dict.fromkeys(changed.nested, Skipped.NOT_ENTERED), MAX_SNAPSHOT
    commit = workspace.git.head if changed.is_complete else None
    names_all = changed.is_complete and not commit and not workspace.git.problem
    for path in sources_first(workspace, [*cited, *changed.paths, *changed.doubtful], cited):
        is_late = len(files) >= _READ_IN_ANY_CASE and workspace.seconds_left < 0
        if is_late or len(files) >= MAX_FILES:
            why = Skipped.NO_TIME if is_late else Skipped.TOO_MANY
            skipped[path] = why if os.path.lexists(f"{workspace.root}/{path}") else Skipped.DELETED
        elif isinstance(found := read_keepable(workspace, path, MAX_FILE, room), Skipped):
            skipped[path] = found
        elif workspace.is_checkpoint(path) or path.endswith(TEMPORARY):
            continue
        elif workspace.is_ignored(path):
            skipped[path] = Skipped.IGNORED
        else:
            content, mode = found
            files[path] = SnapshotFile(put(content), mode)
            room -= len(content)
    return Snapshot(files, skipped, commit, is_of_whole_tree=True, names_all=names_all)


def read_keepable(workspace: Workspace, path: str, largest: int, room: int) -> tuple[bytes, int] | Skipped:
    """Return a file's content and mode, or why they must not go into the store."""
    try:
        status = os.lstat(workspace.root / path)
    except (FileNotFoundError, NotADirectoryError):
        return Skipped.DELETED
    except OSError:
        return Skipped.UNREADABLE
    if stat.S_ISDIR(status.st_mode) and not is_work_tree(workspace.root / path):
        return Skipped.DELETED
    if is_secret_like(path):
        return Skipped.SECRET
    if not stat.S_ISREG(status.st_mode):
        return Skipped.NOT_A_FILE
    if status.st_size > min(largest, room):
        return Skipped.TOO_LARGE if status.st_size > largest else Skipped.TOO_MANY
    content = read_if_possible(workspace.root, path, largest)
    if content is None:
        return Skipped.UNREADABLE
    return Skipped.SECRET if is_private_key(content) else (content, stat.S_IMODE(status.st_mode))


def sources_first(workspace: Workspace, paths: Iterable[str], cited: Collection[str] = ()) -> list[str]:
    """Order files so that a limit falls on data: known data formats go last, and before them what comes in bulk.

    Bulk is the share of a snapshot's limits that the files of one folder and extension would take.
    """
    sizes, root = dict.fromkeys(paths, 0), str(workspace.root)
    for path in sizes:
        with suppress(OSError):
            size = os.lstat(f"{root}/{path}").st_size
            sizes[path] = size if size <= MAX_FILE else 0
    if len(sizes) <= MAX_FILES and sum(sizes.values()) <= MAX_SNAPSHOT:
        return list(sizes)
    bulk, groups = defaultdict[tuple[str, str], float](float), {path: _groups(path) for path in sizes}
    for path, size in sizes.items():
        for group in groups[path]:
            bulk[group] += max(1 / MAX_FILES, size / MAX_SNAPSHOT)
    data = words("data_extensions") | words("bulk_extensions")

    def rank(path: str) -> tuple[bool, bool, float, int]:
        near, top = groups[path]
        return near[1] in data, path not in cited, bulk[near] + bulk[top], sizes[path]

    return sorted(sizes, key=rank)


def skipped_notices(skipped: Mapping[str, Skipped]) -> list[str]:
    """Return a line for each reason why files are not in a snapshot."""
    lines = []
    for why, count in Counter(why for why in skipped.values() if why not in _NO_LOSS).items():
        paths = sorted(path for path in skipped if skipped[path] is why)
        lines.append(f"The snapshot leaves out {plural(count, 'file')} ({WHY_SKIPPED[why]}): {join_first(paths, 3)}.")
    return lines


def store_error_notice(what: str, error: Exception) -> str:
    """Return the notice about a store that cannot be written."""
    return (
        f"{what}: the private store cannot be written ({describe(error)}). "
        "In a sandbox, allow writing to that folder, or set CHECKPOINT_STATE_DIR."
    )


def _groups(path: str) -> tuple[tuple[str, str], tuple[str, str]]:
    """Return a file's extension with its own folder, and with its topmost, since data often spans many folders."""
    folder, _, name = path.rpartition("/")
    extension = name.rpartition(".")[2].lower() if "." in name else ""
    return (folder, extension), (folder.partition("/")[0] + "/", extension)
