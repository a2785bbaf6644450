"""Which of the user's stores is a workspace's, and which others hold history of the same repository.

A store's folder is named after the path at which it was made, and is never renamed. Its `Owner` says whose it is.
"""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path

from ..fs.git_folders import common_folder, find_top, git_folder, linked_tops
from ..fs.read import scan, true_case
from ..text.digest import digest
from .owner import Owner
from .user import user_folder

BLOB_FOLDER = "content"

_NOT_COPIED = ("lock", "parsed", "views", ".*")


def store_folders() -> list[Path]:
    return [Path(entry) for entry in scan(user_folder()) if entry.is_dir() and len(entry.name) == len(digest(""))]


def find_store(here: Owner) -> Path:
    """Return the folder of the workspace's store, which need not exist yet."""
    usual = _usual_folder(Path(here.root))
    recorded = Owner.of_store(usual)
    if recorded and recorded.has_path_of(here) and recorded.is_same_folder(here):
        return usual
    owners = _owners()
    _claim_for_other_work_trees(Path(here.root))
    if same := [folder for folder, owner in owners.items() if owner.is_same_folder(here)]:
        return max(same, key=lambda folder: (owners[folder].has_path_of(here), _last_used(folder)))
    if recorded is None and os.path.isdir(usual):  # from before format 3, when a store belonged to its path
        return usual
    if likely := [folder for folder, owner in owners.items() if owner.may_have_become(here)]:
        return max(likely, key=_last_used)
    names = (usual.with_name(digest(f"{usual.name} {number}")) if number else usual for number in count())
    free = next(folder for folder in names if folder not in owners)
    originals = [folder for folder, owner in owners.items() if _has_taken_its_place(here, owner)]
    return _copied(max(originals, key=_last_used), free, here) if originals else free


def claim(folder: Path, here: Owner) -> None:
    """Update the owner record of an existing store, unless the store belongs to another folder.

    While `.git` is missing, the repository stays on record.
    """
    old = Owner.of_store(folder)
    if old and not old.is_now(here):
        return
    if old and not here.repository:
        here = here._replace(repository=old.repository, work_tree=old.work_tree, remote=old.remote)
    if here != old and os.path.isdir(folder):
        with suppress(OSError):
            here.write(folder)


def related_stores(own: Path, here: Owner) -> dict[Path, Owner]:
    """Return the stores of the repository's other work trees, and of an earlier folder here that may be the same."""
    return {folder: owner for folder, owner in _owners().items() if folder != own and _is_related(owner, here)}


def stores_above(root: Path) -> dict[Path, Path]:
    """Return the store of each folder above a workspace that has one, with that folder."""
    return {store: folder for folder in root.parents if os.path.isdir(store := _usual_folder(folder))}


def is_gone(owner: Owner) -> bool:
    """Whether the recorded workspace is no longer at its path."""
    return not owner.is_now(Owner.at(Path(owner.root)))


def _is_related(owner: Owner, here: Owner) -> bool:
    if owner.has_repository_of(here):
        return True
    is_cloned_anew = bool(here.remote) and here.remote == owner.remote
    is_indistinguishable = not here.repository and not (owner.repository and here.entries)
    return owner.has_path_of(here) and (is_cloned_anew or is_indistinguishable)


def _has_taken_its_place(here: Owner, owner: Owner) -> bool:
    """Whether this is a copy whose original is no longer where it was, as after a move to another disk."""
    return owner.is_same_or_copy(here) and (
        owner.has_path_of(here) or not owner.is_same_or_copy(Owner.at(Path(owner.root)))
    )


def _copied(source: Path, target: Path, here: Owner) -> Path:
    """Copy a store, since the original folder may turn up again. If that fails, the source serves until it succeeds."""
    import shutil
    import tempfile

    def copy(old: str, new: str) -> None:
        if Path(old).parent.name == BLOB_FOLDER:  # they never change, so both stores can share them
            with suppress(OSError):
                return os.link(old, new)
        shutil.copy2(old, new)
        return None

    with suppress(OSError), tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        made = Path(scratch, "store")
        shutil.copytree(source, made, ignore=shutil.ignore_patterns(*_NOT_COPIED), copy_function=copy)
        here.write(made)
        os.rename(made, target)
    return target if os.path.isdir(target) else source


def _claim_for_other_work_trees(root: Path) -> None:
    """Give other work trees' stores from before format 3 an owner, which a removed work tree could not do."""
    with suppress(OSError):
        top = find_top(root)
        for other in linked_tops(common_folder(git_folder(top))) if top else ():
            other_root = other / root.relative_to(top or root)
            folder = _usual_folder(other_root)
            if os.path.isdir(other_root) and Owner.of_store(folder) is None:
                claim(folder, Owner.at(other_root))


def _usual_folder(root: Path) -> Path:
    """Return the store folder that is named after a path.

    `~/app` and `~/App` are one folder on macOS. A store that exists under either spelling stays where it is.
    """
    given = user_folder() / digest(os.path.normcase(root))
    if os.path.isdir(given):
        return given
    top = Path(root.anchor)
    return user_folder() / digest(os.path.normcase(top.joinpath(*true_case(top, root.parts[1:]))))


def _owners() -> dict[Path, Owner]:
    return {folder: owner for folder in store_folders() if (owner := Owner.of_store(folder))}


def _last_used(folder: Path) -> float:
    with suppress(OSError):
        return max((entry.stat().st_mtime for entry in scan(folder)), default=0)
    return 0
