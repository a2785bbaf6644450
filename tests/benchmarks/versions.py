"""Histories for the benchmark."""

import random
import time

from checkpoint_lsp.actions.save.autosave import AutosaveRequest, autosave
from checkpoint_lsp.store.snapshots import Snapshot, SnapshotFile, put_snapshot
from checkpoint_lsp.store.versions import Version, VersionEvent
from checkpoint_lsp.workspace.workspace import Workspace
from tests.benchmarks.workload import CITED, write

FILE_SIZE = 20_000


def add_versions(root, count):
    """Each has its own text, summary and file. They go straight into the store, since real saves would take minutes."""
    store, versions = Workspace.at(root).store, []
    for number in range(count - len(store.log.read().versions)):
        path, content = f"memory/checkpoints/part-{number % 50}.md", f"Version {number}\n".encode() * 50
        snapshot = put_snapshot(store, Snapshot({CITED[0]: SnapshotFile(store.put_blob(content + b"code"), 0o644)}))
        version = Version(
            f"{number:08x}", time.time(), VersionEvent.SAVE, f"part-{number % 50}", path, store.put_blob(content)
        )
        versions.append(version._replace(snapshot=snapshot, files=1, summary=f"Run `pytest -k export_{number}`"))
    store.log.append(*versions)


def bytes_per_autosave(root, count):
    """With 100 uncommitted files, of which each autosave finds one changed. Random bytes do not compress."""
    chance = random.Random(0)

    def change(numbers):
        for number in numbers:
            write(root, f"data/{number % 100}.bin", "")
            (root / f"data/{number % 100}.bin").write_bytes(chance.randbytes(FILE_SIZE))
        workspace = Workspace.at(root)
        autosave(workspace, AutosaveRequest("manual"))
        return workspace.store.folder

    def size(folder):
        return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())

    folder = change(range(100))
    before = size(folder)
    for number in range(count):
        change([number])
    return (size(folder) - before) / count
