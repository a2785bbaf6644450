import os
import shutil
from functools import partial

import pytest

from checkpoint_lsp.actions.check.check import check
from checkpoint_lsp.actions.history import snapshot
from checkpoint_lsp.actions.save import edit
from tests.project import BILLING, NOTE, Project, posix_only

ORDERS = "def place():\n    return 1\n"


def restored(project, *arguments):
    result = project.run("restore", *arguments, "--files", "--yes")
    assert result.code == 0, result
    return result.err


def left_alone(told):
    """The paths, by the first word of the reason."""
    lists = [part.splitlines() for part in told.split("Left alone (")[1:]]
    return {lines[0].split()[0]: [line.strip() for line in lines if line.startswith("  ")] for lines in lists}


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
    assert repo.tree() == later | {
        "src/billing.py": BILLING.encode(),
        "src/orders.py": ORDERS.encode(),
        "notes.bin": b"\0one\r\n",
    }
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
    assert {path for path, _ in repo.kept()} == {NOTE, "src/billing.py"}
    assert Project(repo.root / ".git").tree() == git_before


@posix_only
def test_a_restore_does_not_follow_a_new_symlink(folder, tmp_path):
    folder.save()
    (folder.root / "src").rename(tmp_path / "outside")
    (folder.root / "src").symlink_to(tmp_path / "outside")
    (tmp_path / "outside/billing.py").write_bytes(b"outside")
    assert folder.run("restore", "--files", "--yes").code == 1
    assert (tmp_path / "outside/billing.py").read_bytes() == b"outside"


def test_each_restore_keeps_what_it_overwrites(repo):
    repo.save()
    for work in ("first", "second"):
        repo.write("src/billing.py", work)
        restored(repo)
    second, first = (version for version in repo.versions() if version["event"] == "restore")
    assert (first["path"], first["files"]) == (None, 1)
    for version, work in ((first, "first"), (second, "second")):
        restored(repo, "--from", version["id"])
        assert repo.read("src/billing.py") == work


def test_a_save_of_a_clean_tree_brings_back_what_was_wrecked_or_deleted(repo):
    repo.save(progress="Rounding is per line item")
    repo.write("src/billing.py", "wrecked")
    repo.git("rm", "-q", "src/orders.py")
    restored(repo)
    assert (repo.read("src/billing.py"), repo.read("src/orders.py")) == (BILLING, ORDERS)
    repo.ok("restore", "--undo")
    assert (repo.read("src/billing.py"), repo.exists("src/orders.py")) == ("wrecked", False)


def test_a_wrecked_file_comes_back_as_it_was_at_save_not_as_it_was_committed_since(repo):
    repo.save()
    repo.work("Reword the orders", "src/orders.py")
    repo.write("src/orders.py", "wrecked")
    restored(repo)
    assert repo.read("src/orders.py") == ORDERS


def test_what_is_left_alone_is_listed_with_its_reason(repo):
    repo.write("deploy.key", "old")
    repo.write("gone.py", "old")
    repo.commit()
    (repo.root / "gone.py").unlink()
    repo.write("huge.dat", "x" * 3_000_000)
    repo.save()
    repo.work("Add the taxes", "src/taxes.py")
    for path in ("deploy.key", "huge.dat", "gone.py", "new.py"):
        repo.write(path, "later")
    before = repo.tree()
    told = restored(repo)
    assert left_alone(told) == {
        "created": ["new.py", "src/taxes.py"],
        "deleted": ["gone.py"],
        "may": ["deploy.key"],
        "too": ["huge.dat"],
    }
    assert ("already in that state" in told, repo.tree()) == (False, before)


def test_a_file_beyond_the_limit_is_not_taken_for_one_that_was_clean(repo, monkeypatch):
    monkeypatch.setattr(snapshot, "MAX_FILES", 1)
    repo.write("src/orders.py", "uncommitted at save")
    repo.save()
    assert left_alone(restored(repo)) == {"beyond": ["src/orders.py"]}
    assert repo.read("src/orders.py") == "uncommitted at save"


def test_a_wrecked_file_gets_the_line_ends_of_a_checkout_and_no_filter_is_run(repo):
    repo.write(".gitattributes", "*.bat eol=crlf\n*.big filter=big\n")
    repo.write("tools/go.bat", "one\r\ntwo\r\n")
    repo.write("model.big", "pointer")
    repo.commit()
    repo.git("config", "filter.big.smudge", "git init -q ran")
    repo.save()
    for path in ("tools/go.bat", "model.big"):
        repo.write(path, "wrecked, and longer")
    assert left_alone(restored(repo)) == {"needs": ["model.big"]}
    assert (repo.read("tools/go.bat"), repo.exists("ran")) == ("one\r\ntwo\r\n", False)


def test_wrecked_files_in_a_subfolder_workspace_and_in_a_submodule(repo):
    repo.write("src/.checkpoint.toml")
    repo.add_submodule("vendor")
    for project, path in ((Project(repo.root / "src"), "orders.py"), (repo, "vendor/src/orders.py")):
        project.save(progress="Rounding is per line item")
        project.write(path, "wrecked")
        restored(project, "memory/checkpoints/refund-rounding.md")
        assert project.read(path) == ORDERS


def test_without_the_commit_of_the_save_a_wrecked_file_is_named(repo):
    repo.save()
    repo.git("commit", "-q", "--amend", "-m", "Reworded")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    repo.write("src/orders.py", "wrecked")
    assert left_alone(restored(repo)) == {"not": ["src/orders.py"]}


@posix_only
def test_modes_come_back_and_so_does_an_undo_of_them(repo):
    repo.write("tracked.sh", "#!/bin/sh\n").chmod(0o755)
    repo.commit()
    modes = {"deploy.sh": 0o750, "local.py": 0o600, "plain.py": 0o644}
    for path, mode in modes.items():
        repo.write(path, path).chmod(mode)
    repo.save()
    for path in ("deploy.sh", "local.py", "tracked.sh"):
        (repo.root / path).unlink()
    (repo.root / "plain.py").chmod(0o700)
    restored(repo)
    assert ({path: repo.mode(path) for path in modes}, repo.mode("tracked.sh") & 0o100) == (modes, 0o100)
    repo.ok("restore", "--undo")
    assert repo.mode("plain.py") == 0o700


@pytest.mark.parametrize("obstacle", ["tools", "tools/run.py/inner"])
def test_an_obstacle_stops_the_whole_restore(repo, obstacle):
    repo.write("tools/run.py", "go")
    repo.save()
    repo.write("src/billing.py", "later")
    shutil.rmtree(repo.root / "tools")
    repo.write(obstacle, "in the way")
    before, result = repo.tree(), repo.run("restore", "--files", "--yes")
    assert (result.code, "tools" in result.err, repo.tree()) == (1, True, before)


def test_a_file_that_cannot_be_replaced_takes_back_the_others(repo, monkeypatch):
    repo.write("docs/new/a.txt", "saved")
    repo.save("refund-rounding", "--file", "src/orders.py")
    repo.write("src/billing.py", "earlier")
    restored(repo)
    shutil.rmtree(repo.root / "docs")
    for path in ("src/billing.py", "src/orders.py"):
        repo.write(path, "later")
    before, real = repo.tree(), os.replace

    def replace(source, target):
        if str(target).endswith("orders.py"):  # as on Windows, while another program has it open
            raise PermissionError(13, "Permission denied")
        real(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", replace)
        result = repo.run("restore", "--files", "--yes")
    assert (result.code, "orders.py" in result.err.splitlines()[-1]) == (1, True)
    assert (repo.tree(), repo.exists("docs")) == (before, False)
    repo.ok("restore", "--undo")
    assert repo.read("src/billing.py") == "earlier"


def test_a_wreck_that_was_committed_comes_back_and_head_stays(repo):
    repo.save(progress="Rounding is per line item")
    repo.write("src/billing.py", "wrecked")
    repo.git("rm", "-q", "src/orders.py")
    repo.commit()
    head = repo.git("rev-parse", "HEAD")
    assert "HEAD has moved since" in restored(repo)
    assert (repo.read("src/billing.py"), repo.read("src/orders.py"), repo.git("rev-parse", "HEAD")) == (
        BILLING,
        ORDERS,
        head,
    )


def test_the_question_names_the_checkpoint_and_warns_of_another_branch_whose_commits_stay(repo):
    repo.git("checkout", "-qb", "refunds")
    repo.work("Round half up", "src/orders.py")
    repo.write("src/billing.py", "uncommitted")
    repo.save()
    repo.write("src/billing.py", "later")
    told = repo.run("restore", "--files", stdin="n\n").err
    assert ("checkpoint refund-rounding, saved just now on branch refunds." in told, "Warning" in told) == (True, False)
    repo.git("checkout", "-qf", "main")
    told = restored(repo, "refund-rounding")
    assert "Warning: that is another branch. This work tree is on branch main" in told
    assert (repo.read("src/billing.py"), left_alone(told)) == ("uncommitted", {"committed": ["src/orders.py"]})


@pytest.mark.parametrize("when", ["before the save", "since", "since, unstaged", "since, edited and committed"])
def test_a_renamed_file_ends_up_under_its_saved_name_alone(repo, when):
    if when == "before the save":
        repo.git("mv", "src/billing.py", "src/invoices.py")
    repo.save(progress="Rounding is per line item")
    saved = sorted(os.listdir(repo.root / "src"))
    if when == "before the save":
        repo.git("reset", "-q", "--hard")
    elif when == "since, unstaged":
        (repo.root / "src/billing.py").rename(repo.root / "src/invoices.py")
    else:
        repo.git("mv", "src/billing.py", "src/invoices.py")
    if "committed" in when:
        repo.write("src/invoices.py", BILLING + "more = 1\n")
        repo.commit()
    assert ("created since" in restored(repo), sorted(os.listdir(repo.root / "src"))) == (False, saved)


@pytest.mark.parametrize("only", [None, ["src/billing.py"]], ids=["all cited files", "one file"])
def test_a_refresh_changes_the_saved_copy_of_the_accepted_files_alone(repo, only):
    repo.write("src/new.py", "an hour of work")
    repo.save()
    for path in ("src/billing.py", "src/orders.py", "src/new.py"):
        repo.write(path, "changed")
    workspace = repo.workspace
    change = partial(edit.refresh_files, paths=only) if only else edit.refresh
    edit.change_file(workspace, check(workspace, workspace.load(NOTE)), change)
    repo.write("src/billing.py", "changed again")
    restored(repo)
    assert [repo.read(f"src/{name}.py") for name in ("billing", "orders", "new")] == [
        "changed",
        ORDERS,
        "an hour of work",
    ]


def test_a_file_that_was_untracked_and_then_ignored_is_not_copied(repo):
    repo.git("rm", "-q", "--cached", "src/orders.py")
    repo.write(".gitignore", "orders.py\n")
    repo.save()
    assert "src/orders.py" not in {path for path, _ in repo.kept()}
