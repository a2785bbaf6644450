"""The migration of a format-1 store removes the old files, and only once nothing can be lost by that."""

import shutil

import pytest

from checkpoint_lsp.store.versions import VersionLog
from tests.project import TOP, Project

SAMPLE = TOP / "tests/frozen/format-1"
OLD_FOLDERS = ("blobs", "trash", "undo")


@pytest.fixture
def old(tmp_path):
    project = Project(shutil.copytree(SAMPLE / "workspace", tmp_path.resolve() / "workspace"))
    shutil.copytree(SAMPLE / "store", project.workspace.store.folder, dirs_exist_ok=True)
    return project


def old_folders(project):
    return tuple(name for name in OLD_FOLDERS if (project.workspace.store.folder / name).exists())


def assert_opens_whole(project):
    assert "+# edited after the note" in project.ok("diff", "HANDOFF")
    project.ok("restore", "--undo")
    assert "edited after the save" in project.read("src/orders.py")
    project.ok("restore", "as-named", "--files", "--yes")
    assert "edited after the save" not in project.read("src/orders.py")
    project.ok("undelete", "deleted-part")
    assert old_folders(project) == ()


def fail(*_):
    raise OSError("No space left on device")


def test_it_removes_the_old_folders_and_loses_nothing(old):
    old.ok("prune")
    assert old_folders(old) == ()
    assert_opens_whole(old)


def test_nothing_is_removed_or_collected_while_the_versions_cannot_be_listed(old, monkeypatch):
    with monkeypatch.context() as full_disk:
        full_disk.setattr(VersionLog, "append", fail)
        old.ok("prune")
    assert old_folders(old) == OLD_FOLDERS
    assert_opens_whole(old)


def test_a_store_that_was_migrated_with_the_old_files_left_in_place_lists_nothing_again(old):
    purged = next(each["id"] for each in old.versions("finished-part") if each["event"] == "delete")
    old.ok("purge", purged, "--yes")
    versions = old.versions()
    for name in OLD_FOLDERS:
        shutil.copytree(SAMPLE / "store" / name, old.workspace.store.folder / name)
    assert old.versions() == versions
    assert_opens_whole(old)
