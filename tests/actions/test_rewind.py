"""`rewind` gives back the files of a turn's start, and never takes what it could not give back."""

import os
import shutil
import sys
import time

import pytest

from checkpoint_lsp.actions.history import new_files
from tests.project import BILLING, NOTE, Project, posix_only


def rewind(project, *version):
    result = project.run("rewind", *version, "--yes")
    assert result.code == 0, result
    return result.err


def wreck(project):
    project.write("src/billing.py", "wrecked\n")
    (project.root / "src/orders.py").unlink()
    project.write("notes.txt", "wrecked\n")
    project.write("lib/deep/extra.py", "new\n")


@pytest.mark.parametrize(
    "kind", ["uncommitted", "staged", "committed", "no commit yet", "first commit", "no git", "git init"]
)
def test_a_turn_is_rewound_and_the_rewind_undone(folder, kind):
    if "git" not in kind:
        folder.git("init", "-q", "-b", "main")
    if kind in ("uncommitted", "staged", "committed"):
        folder.commit()
    folder.write("notes.txt", "an hour of work\n")
    before = folder.code()
    folder.turn()
    wreck(folder)
    if kind == "git init":
        folder.git("init", "-q")
    if kind == "staged":
        folder.git("add", "-A")
    if kind in ("committed", "first commit", "git init"):
        folder.commit()
    folder.turn("No, undo all that")
    wrecked, git = folder.code(), Project(folder.root / ".git").tree()
    rewind(folder)
    assert (folder.code(), folder.exists("lib"), Project(folder.root / ".git").tree()) == (before, False, git)
    folder.ok("restore", "--undo")
    assert folder.code() == wrecked


def test_it_lists_everything_first_and_does_nothing_without_a_yes(repo):
    repo.ok("init", "--capture", "words")
    repo.turn("Tidy the sources")
    wreck(repo)
    wrecked, refusal = repo.tree(), repo.run("rewind", stdin="n\n")
    assert (refusal.code, repo.tree()) == (1, wrecked)
    turn = repo.versions()[0]["id"]
    assert refusal.err.splitlines()[:8] == [
        f'The files go back to before turn {turn} "Tidy the sources", asked of claude just now on branch main.',
        "These files will be overwritten:",
        "  src/billing.py",
        "These files will be brought back:",
        "  src/orders.py",
        "These files will be removed:",
        "  lib/deep/extra.py",
        "  notes.txt",
    ]
    assert "Wrote 2 files and removed 2 files." in repo.run("rewind", stdin="y\n").err


@pytest.mark.parametrize("asks_first", [False, True])
def test_each_rewind_goes_one_turn_further_back(repo, asks_first):
    for text in ("one", "two", "three"):
        repo.turn()
        repo.write("src/billing.py", text)
    for expected in ("two", "one", BILLING):
        if asks_first:
            repo.turn("Undo that")
        rewind(repo)
        assert repo.read("src/billing.py") == expected
    assert "nothing to rewind" in repo.run("rewind", "--yes").err


def test_a_turn_whose_rewind_was_undone_is_the_next_to_be_rewound_again(repo):
    for text in ("one", "two"):
        repo.turn()
        repo.write("src/billing.py", text)
    repo.turn()
    repo.write("src/billing.py", "three")
    repo.ok("rewind", repo.versions()[-1]["id"], "--yes")
    repo.ok("restore", "--undo")
    rewind(repo)
    assert repo.read("src/billing.py") == "two"


def test_any_turn_is_reached_by_its_id_and_the_later_ones_are_counted(repo):
    for text in ("one", "two", "three"):
        repo.turn()
        repo.write("src/billing.py", text)
    third, _, first = (version["id"] for version in repo.versions())
    assert ("also undoes 2 later turns" in rewind(repo, first), repo.read("src/billing.py")) == (True, BILLING)
    rewind(repo, third)
    assert repo.read("src/billing.py") == "two"


def test_a_saved_checkpoint_can_be_rewound_to_and_checkpoints_stay(repo):
    repo.save()
    before, saved = repo.code(), repo.versions()[0]["id"]
    wreck(repo)
    repo.save("second-part", progress="Rounding is per line item")
    rewind(repo, saved)
    assert (repo.code(), repo.exists(NOTE), repo.exists("memory/checkpoints/second-part.md")) == (before, True, True)


def test_edits_by_hand_after_the_reply_are_not_the_turns_and_get_a_warning(repo):
    repo.turn()
    repo.write("src/billing.py", "by the agent")
    repo.hook("Stop")
    repo.write("src/orders.py", "by hand")
    repo.turn("Undo that")
    assert repo.versions()[1]["changed"] == ["src/billing.py"]
    assert "by you or by another agent: src/orders.py." in repo.run("rewind").err


def test_a_turn_that_switched_branches_is_rewound_with_a_warning(repo):
    repo.git("checkout", "-qb", "other")
    repo.work("Other work", "src/other.py")
    repo.git("checkout", "-q", "main")
    repo.write("src/billing.py", "an hour of work")
    before = repo.code()
    repo.turn()
    repo.git("switch", "-qf", "other")
    assert ("another branch" in rewind(repo), repo.code(), repo.workspace.git.branch) == (True, before, "other")


@pytest.mark.parametrize("rules", [".gitignore", "build/.gitignore", ".git/info/exclude"])
def test_files_that_were_ignored_then_stay_although_the_rule_is_gone(repo, rules):
    repo.write(rules, "*" if rules.startswith("build") else "build/\n")
    repo.commit()
    repo.write("build/data.txt", "only here")
    time.sleep(0.05)  # a ctime cannot be set back
    repo.turn()
    (repo.root / rules).unlink()
    if rules == ".gitignore":
        repo.write("build/data.txt", "only here, and written to since")
    repo.write("src/extra.py")
    rewind(repo)
    assert (repo.exists("build/data.txt"), repo.exists("src/extra.py")) == (True, False)


def test_ignored_secret_and_foreign_files_are_neither_copied_nor_removed(repo):
    repo.write(".gitignore", "*.log\n")
    repo.write("nested/a.py", "another repository's")
    Project(repo.root / "nested").git("init", "-q")
    repo.turn()
    shutil.rmtree(repo.root / "nested/.git")
    made = {
        "run.log": "log",
        ".env": "KEY=1",
        "deploy.txt": "-----BEGIN PRIVATE KEY-----\nabc\n",
        "nested/a.py": "edited",
    }
    for path, text in made.items():
        repo.write(path, text)
    repo.write("src/billing.py", "wrecked")
    told = rewind(repo)
    assert ({path: repo.read(path) for path in made}, ".env" in told) == (made, True)
    assert {path for path, _ in repo.kept()} == {".gitignore", "src/billing.py"}


def test_installed_packages_stay_when_the_turn_made_the_repository(folder):
    folder.write("node_modules/left/index.js", "installed")
    folder.turn()
    folder.git("init", "-q")
    folder.write("node_modules/left/index.js", "updated")
    folder.write("src/extra.py")
    rewind(folder)
    assert (folder.exists("node_modules/left/index.js"), folder.exists("src/extra.py")) == (True, False)


def test_packages_that_nobody_has_ignored_are_neither_copied_nor_half_removed(repo):
    repo.turn()
    for number in range(101):
        repo.write(f"web/node_modules/left/{number}.js", "installed")
    repo.write("src/__pycache__/billing.pyc", "compiled")
    repo.turn()
    assert "installed packages):\n  web/node_modules/\n" in rewind(repo)
    assert (len(os.listdir(repo.root / "web/node_modules/left")), repo.exists("src/__pycache__")) == (101, False)
    assert {path for path, _ in repo.kept()} == {"src/__pycache__/billing.pyc"}


def test_a_file_that_was_too_large_to_keep_stays_under_its_new_name(repo):
    repo.write("huge.dat", "x" * 3_000_000)
    repo.touch("huge.dat", -10)
    repo.turn()
    (repo.root / "huge.dat").rename(repo.root / "moved.dat")
    assert ("too large to keep" in rewind(repo), repo.exists("moved.dat")) == (True, True)


def test_a_turn_that_cannot_be_undone_does_not_cost_the_one_before(repo):
    repo.write("deploy.key", "old")
    repo.commit()
    repo.turn()
    repo.write("src/billing.py", "good work")
    repo.turn()
    repo.write("deploy.key", "wrecked")
    assert ("may hold secrets" in rewind(repo), repo.read("src/billing.py")) == (True, "good work")


def test_no_more_is_removed_than_can_be_kept(repo, monkeypatch):
    monkeypatch.setattr(new_files, "MAX_REMOVED_FILES", 2)
    repo.turn()
    for number in range(3):
        repo.write(f"made/{number}.py", str(number))
    assert ("beyond the limit" in rewind(repo), len(os.listdir(repo.root / "made"))) == (True, 1)


def test_a_moved_folder_and_a_file_that_became_a_folder_go_back_and_forth(repo):
    repo.write("tools", "a script")
    before = repo.code()
    repo.turn()
    (repo.root / "src").rename(repo.root / "lib")
    repo.write("src", "now a file")
    (repo.root / "tools").unlink()
    repo.write("tools/inner/run.py", "now a folder")
    after = repo.code()
    rewind(repo)
    assert repo.code() == before
    for expected in (after, before):
        repo.ok("restore", "--undo")
        assert repo.code() == expected


@posix_only
def test_odd_names_modes_and_symlinks(repo):
    names = ["a b.py", "-rf", "new\nline.py", "[x]*.py", "naïve.py", "9.41\u202fAM.py"]
    names += [os.fsdecode(b"caf\xe9.py")] if sys.platform == "linux" else []
    for name in names:
        repo.write(name, "committed").chmod(0o755)
    repo.commit()
    before = repo.code()
    repo.turn()
    for name in names:
        (repo.root / name).unlink()
        repo.write(f"{name}.new", "made")
    (repo.root / "link").symlink_to("nowhere")
    told = rewind(repo)
    assert (repo.code(), repo.mode("-rf") & 0o100, (repo.root / "link").is_symlink()) == (before, 0o100, True), told


def test_files_outside_a_sparse_checkout_are_not_written(repo):
    repo.work("Add docs", "docs/guide.txt")
    repo.turn()
    repo.work("Reword the docs", "docs/guide.txt")
    repo.git("sparse-checkout", "set", "src")
    repo.write("src/billing.py", "wrecked")
    rewind(repo)
    assert (repo.read("src/billing.py"), repo.exists("docs")) == (BILLING, False)


def test_without_gits_answer_nothing_is_rewound(repo):
    repo.turn()
    wreck(repo)
    repo.write(".git/index", "damaged")
    wrecked, result = repo.tree(), repo.run("rewind", "--yes")
    assert (result.code, "cannot be listed" in result.err, repo.tree()) == (1, True, wrecked)


def test_two_work_trees_are_rewound_apart(repo):
    other = repo.add_work_tree("search")
    for project in (repo, other):
        project.turn()
        project.write("src/billing.py", "wrecked")
    rewind(repo)
    assert (repo.read("src/billing.py"), other.read("src/billing.py")) == (BILLING, "wrecked")


@pytest.mark.parametrize(
    ("config", "says"), [("", "`checkpoint init`"), ("[autosave]\nenabled = false\n", "enabled = false")]
)
def test_with_no_turn_it_says_why(repo, config, says):
    repo.write(".checkpoint.toml", config)
    if config:
        repo.turn()
    result = repo.run("rewind")
    assert (result.code, says in result.err, repo.versions()) == (1, True, [])


def test_a_checkpoint_that_the_turn_removed_is_named(repo):
    repo.save()
    repo.write("src/new.py", "an hour of work")
    repo.turn()
    repo.git("clean", "-fdq")
    assert ("undelete refund-rounding" in rewind(repo), repo.read("src/new.py")) == (True, "an hour of work")


def test_a_submodule_and_a_workspace_in_a_subfolder(repo):
    repo.write("src/.checkpoint.toml")
    repo.add_submodule("vendor")
    for project, folder in ((repo, "vendor/src/"), (Project(repo.root / "src"), "")):
        project.write(f"{folder}orders.py", "an hour of work")
        before = project.code()
        project.turn()
        for name in ("billing", "orders", "extra"):
            project.write(f"{folder}{name}.py", "wrecked")
        if not folder:
            repo.write("outside.py", "not this workspace's")
            repo.commit()
        rewind(project)
        assert project.code() == before
    assert repo.exists("outside.py")
