import itertools
import os
import subprocess
import sys
from pathlib import Path

import pytest

from checkpoint_lsp.store import garbage
from tests.project import BILLING, NEXT, NOTE, Project, posix_only


def blobs(project):
    return set(Project(project.workspace.store.folder / "blobs").tree().values())


def killed(project, step, *arguments):
    command = [sys.executable, Path(__file__).with_name("killed.py"), str(step), *arguments]
    code = subprocess.run(command, cwd=project.root, capture_output=True, check=False).returncode
    assert code in (0, 99)
    return code == 99


def test_files_come_back_byte_for_byte_and_undo_reverses_it(repo):
    repo.write("notes.bin", b"\0one\r\n")
    repo.save()
    repo.write("src/billing.py", "later")
    repo.write("src/orders.py", "neither cited nor uncommitted at save")
    (repo.root / "notes.bin").unlink()
    later = repo.tree()
    refusal = repo.run("restore", "--files", stdin="n\n")
    assert (refusal.code, "src/billing.py" in refusal.err, repo.tree()) == (1, True, later)
    repo.ok("restore", "--files", stdin="y\n")
    assert repo.tree() == later | {"src/billing.py": BILLING.encode(), "notes.bin": b"\0one\r\n"}
    repo.ok("restore", "--undo")
    assert repo.tree() == later


def test_undo_loses_no_later_edit(folder):
    folder.save()
    folder.write("src/billing.py", "later")
    folder.ok("restore", "--files", "--yes")
    folder.write("src/billing.py", "latest")
    for expected in ("later", "latest"):
        folder.ok("restore", "--undo")
        assert folder.read("src/billing.py") == expected


def test_a_teammates_clone_refuses(repo):
    repo.save()
    repo.commit()
    result = repo.clone().run("restore", "--files", "--yes")
    assert (result.code, "no snapshot" in result.err) == (1, True)


def test_secrets_ignored_and_huge_files_and_nested_repositories_are_skipped(repo):
    repo.write(".gitignore", "*.log\n")
    repo.commit()
    for path in (".env", "run.log", "nested/a.py"):
        repo.write(path, "skipped")
    repo.write("huge.dat", "x" * 3_000_000)
    Project(repo.root / "nested").git("init", "-q")
    git_before = Project(repo.root / ".git").tree()
    repo.save("refund-rounding", "--file", ".env", "--file", "run.log")
    assert (blobs(repo), Project(repo.root / ".git").tree()) == ({BILLING.encode()}, git_before)


def test_the_store_drops_what_nothing_needs_and_stays_bounded(folder, monkeypatch):
    folder.save("first-part")
    folder.write("src/billing.py", "second" * 100)
    folder.save("second-part")
    (folder.root / "memory/checkpoints/first-part.md").unlink()
    folder.ok("prune")
    assert blobs(folder) == {b"second" * 100}
    monkeypatch.setattr(garbage, "MAX_STORE", 700)
    folder.write("src/billing.py", "third" * 100)
    folder.save("third-part")
    assert blobs(folder) == {b"third" * 100}


def test_a_checkpoint_on_another_branch_keeps_its_snapshot(repo):
    repo.git("checkout", "-qb", "feature")
    repo.save()
    repo.commit()
    repo.git("checkout", "-q", "main")
    repo.ok("prune")
    assert blobs(repo) == {BILLING.encode()}


@posix_only
def test_a_restore_does_not_follow_a_new_symlink(folder, tmp_path):
    folder.save()
    (folder.root / "src").rename(tmp_path / "outside")
    (folder.root / "src").symlink_to(tmp_path / "outside")
    (tmp_path / "outside/billing.py").write_bytes(b"outside")
    assert folder.run("restore", "--files", "--yes").code == 1
    assert (tmp_path / "outside/billing.py").read_bytes() == b"outside"


def test_a_save_killed_at_any_point(tmp_path):
    for step in itertools.count():
        project = Project.create(tmp_path / str(step))
        project.save()
        old = project.read(NOTE)
        project.write("src/billing.py", "new")
        died = killed(
            project,
            step,
            "save",
            "refund-rounding",
            "--force",
            "--task",
            "New",
            "--next",
            NEXT,
            "--file",
            "src/billing.py",
        )
        if project.read(NOTE) != old:
            assert (project.checked()["task"], project.checked()["status"]) == ("New", "valid")
            project.ok("undelete", "refund-rounding")
            assert project.read(NOTE) == old
        project.save("after-the-kill")
        assert len(project.json("list")["checkpoints"]) == 2
        if not died:
            break
    assert step > 10


@pytest.mark.parametrize("victim", ["--files", "--undo"])
def test_a_file_restore_killed_at_any_point(tmp_path, victim):
    paths = ("src/billing.py", "src/orders.py")
    for step in itertools.count():
        project = Project.create(tmp_path / str(step))
        project.save("refund-rounding", "--file", "src/orders.py")
        saved = {path: project.read(path) for path in paths}
        for path in paths:
            project.write(path, f"later {path}")
        if victim == "--undo":
            project.ok("restore", "--files", "--yes")
        died = killed(project, step, "restore", victim, "--yes")
        assert all(project.read(path) in (saved[path], f"later {path}") for path in paths)
        if step % 2 and victim == "--files":
            project.ok("restore", "--files", "--yes")
        if any(project.read(path) == saved[path] for path in paths):
            project.ok("restore", "--undo")
        assert [project.read(path) for path in paths] == [f"later {path}" for path in paths]
        if not died:
            break
    assert step > 10
    assert not [name for name in os.listdir(project.root / "src") if "tmp" in name]
