"""Copies of files in the private store, and the store's limits."""

import json
import os
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress

from ..document import globs
from .content import normalise
from .files import read_if_possible, scan
from .store import Record, digest
from .view import Workspace

MAX_FILE = 2 * 1024 * 1024
MAX_SNAPSHOT = 32 * 1024 * 1024
MAX_FILES = 1000
MAX_STORE = 256 * 1024 * 1024
MAX_TRASH = 100
KEPT_DAYS = 30

_SECRET_NAMES = (
    ".env", ".env.*", "*.env", ".envrc", ".npmrc", ".pypirc", ".netrc", ".pgpass", ".htpasswd", "*.pem", "*.key",
    "*.p12", "*.pfx", "*.jks", "*.keystore", "*.kdbx", "*.tfvars", "*.tfstate", "id_rsa*", "id_dsa*", "id_ecdsa*",
    "id_ed25519*", "credentials", "*credentials*.json", "credentials.y*ml",
    "secret*.json", "secret*.y*ml", "secret*.toml", "service-account*.json",
)  # fmt: skip


def is_secret_like(path: str) -> bool:
    name = path.rpartition("/")[2]
    return globs.matches(name, _SECRET_NAMES) and not name.endswith((".example", ".sample", ".template"))


def take_snapshot(workspace: Workspace, paths: Iterable[str]) -> str | None:
    """Copy the files that may be kept. A failure gives None: it must not fail the save."""
    files, baselines, room = dict[str, str | None](), [], MAX_SNAPSHOT
    try:
        for path in dict.fromkeys(paths):
            if len(files) == MAX_FILES:
                break
            if is_secret_like(path) or workspace.is_checkpoint(path) or os.path.islink(workspace.root / path):
                continue
            content = read_if_possible(workspace.root, path, min(MAX_FILE, room))
            if content is None or _is_ignored(workspace, path) or b"PRIVATE KEY-----\n" in normalise(content[:4096]):
                continue
            files[path] = workspace.store.put(content)
            baselines.append(workspace.store.put(normalise(content)))
            room -= len(content)
        return record_snapshot(workspace, files, baselines) if files else None
    except OSError:
        return None


def record_snapshot(workspace: Workspace, files: Mapping[str, str | None], baselines: Iterable[str] = ()) -> str:
    executable = [
        path for path, blob in files.items() if blob and os.name != "nt" and os.access(workspace.root / path, os.X_OK)
    ]
    name = digest(json.dumps([files, executable], sort_keys=True))
    record = {
        "time": time.time(),
        "branch": workspace.git.branch,
        "files": files,
        "executable": executable,
        "baselines": list(baselines),
    }
    workspace.store.write("snapshots", name, record, durable=True)
    return name


def move_to_trash(workspace: Workspace, path: str, name: str, content: bytes, snapshot: str | None) -> None:
    """Keep a checkpoint's bytes for `undelete`."""
    blob = workspace.store.put(content, durable=True)
    record = {"path": path, "name": name, "time": time.time(), "blob": blob, "snapshot": snapshot}
    workspace.store.write("trash", digest(path + blob), record, durable=True)


def collect_garbage(workspace: Workspace, in_use: set[str]) -> None:
    """Drop what nothing needs, then the oldest snapshots until the store fits. The caller holds the lock."""
    store, expired = workspace.store, time.time() - KEPT_DAYS * 86400
    with suppress(OSError):
        trash = sorted(store.read_all("trash").items(), key=lambda pair: -pair[1]["time"])
        for number, (name, record) in enumerate(trash):
            if number >= MAX_TRASH or record["time"] < expired:
                store.remove("trash", name)
        for kind in ("conversations", "notes", "parsed", "views"):
            for entry in scan(store.folder / kind):
                record = store.read(kind, entry.name.removesuffix(".json")) or {} if kind == "notes" else {}
                if entry.stat().st_mtime < expired and not (record and (workspace.root / record["path"]).exists()):
                    os.unlink(entry)
        kept_trash, undo = store.read_all("trash").values(), store.read("undo", "last") or {}
        pinned = {undo.get("snapshot"), undo.get("restored")}
        needed = in_use | {record["snapshot"] for record in kept_trash}
        sizes = {entry.name: entry.stat().st_size for entry in scan(store.folder / "blobs")}
        blobs = {record["blob"] for record in kept_trash}
        snapshots = sorted(
            store.read_all("snapshots").items(), key=lambda pair: (pair[0] not in pinned, -pair[1]["time"])
        )
        room = MAX_STORE
        for name, record in snapshots:
            own = {*record["files"].values(), *record["baselines"]} - blobs
            size = sum(sizes.get(blob, 0) for blob in own)
            if name in pinned or (
                (name in needed or _may_be_on_another_branch(workspace, record, expired)) and size <= room
            ):
                blobs, room = blobs | own, room - size
            else:
                store.remove("snapshots", name)
        for blob in {
            note.get("blob") for record in store.read_all("notes").values() for note in record["notes"]
        } - blobs:
            room -= sizes.get(blob, 0)
            blobs |= {blob} if room >= 0 else set()
        for name in sizes.keys() - blobs:
            (store.folder / "blobs" / name).unlink(missing_ok=True)


def _may_be_on_another_branch(workspace: Workspace, record: Record, expired: float) -> bool:
    return record["branch"] not in (None, workspace.git.branch) and record["time"] > expired


def _is_ignored(workspace: Workspace, path: str) -> bool:
    """A tracked file is not ignored, whatever the patterns say."""
    return workspace.index.ignore.covers(path) and not workspace.git.ask("ls-files", "--cached", "--", path)
