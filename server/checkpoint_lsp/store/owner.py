"""What a store records of its workspace, so as to know it again at another path, and not to take another for it.

It is all read from the disk as it is: no git is run, and nothing is written into `.git` or the work tree.
"""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..fs.git_folders import common_folder, find_top, first_line, git_folder, is_linked
from ..fs.read import scan
from ..fs.write import OWNER_ONLY, write_atomically
from ..text.digest import digest
from .records import from_json

FILE = "owner.json"
FORMAT = 1

_ENTRIES_SEEN, _ENTRIES_KEPT = 200, 12


class Owner(NamedTuple):
    """The identity of a workspace's folder and repository."""

    root: str
    inode: int
    """The root folder's inode. A move keeps it and a copy does not, but a new folder may get a deleted one's."""
    entries: dict[str, int]
    """The ctime of the oldest entries in the root, by the digest of each name. No copy has the same."""
    repository: list[str]
    """Digests of what git wrote when it made the repository. A copy has them too, and another clone does not."""
    work_tree: str = ""
    """Which of the repository's linked work trees it is. It is empty for the main one."""
    remote: str = ""
    """The digest of the repository's first remote address."""
    missed: float = 0
    """When another work tree first found this one gone."""

    @staticmethod
    def at(root: Path) -> "Owner":
        """Describe the workspace that is at that path now."""
        owner = Owner(str(root), 0, {}, [])
        with suppress(OSError, ValueError):
            owner = owner._replace(inode=os.stat(root).st_ino, entries=_oldest_entries(root))
            if top := find_top(root):
                own = git_folder(top)
                common, prefix = common_folder(own), root.relative_to(top).as_posix()
                fingerprints = [_precise_mtime(common / "description"), first_line(common / "logs/HEAD")]
                owner = owner._replace(
                    repository=[digest(f"{prefix} {fingerprint}") for fingerprint in fingerprints if fingerprint],
                    work_tree=f"{own.name} {_precise_mtime(own / 'commondir')}" if is_linked(own) else "",
                    remote=_remote(common),
                )
        return owner

    @staticmethod
    def of_store(folder: Path) -> "Owner | None":
        """Read a store's owner record. A store from before format 3 has none."""
        try:
            record = json.loads((folder / FILE).read_bytes())
            return from_json(Owner, record, root=str, entries=dict, repository=list)
        except (OSError, ValueError, TypeError):
            return None

    def write(self, folder: Path) -> None:
        """Write a store's record. One of a newer format is left as it is."""
        with suppress(OSError, ValueError, TypeError, KeyError):
            if json.loads((folder / FILE).read_bytes())["format"] > FORMAT:
                return
        content = json.dumps({"format": FORMAT, **self._asdict()}).encode()
        write_atomically(folder / FILE, content, mode=OWNER_ONLY)

    def has_path_of(self, other: "Owner") -> bool:
        return os.path.normcase(self.root) == os.path.normcase(other.root)

    def has_repository_of(self, other: "Owner") -> bool:
        return not set(self.repository).isdisjoint(other.repository)

    def is_same_or_copy(self, other: "Owner") -> bool:
        """Whether both are the same work tree of one repository, or of a copy of it."""
        return self.has_repository_of(other) and self.work_tree == other.work_tree

    def is_same_folder(self, other: "Owner") -> bool:
        """Whether both describe the very same folder, wherever it was. Network and FAT disks give new inodes."""
        has_same_entry = not self.entries.items().isdisjoint(other.entries.items())
        if self.inode == other.inode:
            return has_same_entry or self.is_same_or_copy(other)
        return has_same_entry and self.has_path_of(other)

    def may_have_become(self, other: "Owner") -> bool:
        """Whether a folder without git may still be at its path, although each of its entries has changed."""
        has_same_name = not self.entries or not self.entries.keys().isdisjoint(other.entries)
        return not self.repository and self.has_path_of(other) and self.inode == other.inode and has_same_name

    def is_now(self, other: "Owner") -> bool:
        """Whether the recorded folder counts as the one that `other` describes."""
        return self.is_same_folder(other) or self.may_have_become(other)


def _oldest_entries(root: Path) -> dict[str, int]:
    """Return the ctimes of the oldest entries, the likeliest to stay unchanged. `.git` changes all the time."""
    times = []
    for entry in scan(root)[:_ENTRIES_SEEN]:
        with suppress(OSError):
            if entry.name != ".git":
                times.append((entry.stat(follow_symlinks=False).st_ctime_ns, entry.name))
    return {digest(name)[:8]: time for time, name in sorted(times)[:_ENTRIES_KEPT]}


def _precise_mtime(file: Path) -> str:
    """Return a file's mtime, unless it is a whole second: archives and images give many files the same one."""
    with suppress(OSError):
        time = os.lstat(file).st_mtime_ns
        return str(time) if time % 10**9 else ""
    return ""


def _remote(common: Path) -> str:
    with suppress(OSError):
        if address := re.search(rb"\burl *= *(\S+)", (common / "config").read_bytes()):
            return digest(address[1])
    return ""
