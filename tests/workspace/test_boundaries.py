"""A workspace ends where another repository or work tree begins, and our files stay out of git's way."""

import subprocess

import pytest

from tests.project import NOTE, Project, automatic

AUTOSAVE = "memory/checkpoints/autosave.md"


def test_an_autosave_in_a_parent_folder_leaves_the_repositories_under_it_alone(repo):
    for day in range(1, 14):
        repo.write(f"memory/checkpoints/autosave-{day:08}.md", automatic(day))
    before, parent = repo.tree(), Project(repo.root.parent)
    parent.write("ideas.txt", "Sell vouchers\n")
    parent.ok("autosave")
    parent.ok("prune", "--keep", "0")
    assert (repo.tree(), parent.json("list")["checkpoints"]) == (before, [])


def test_a_nested_work_tree_is_a_workspace_of_its_own(repo):
    repo.write(".checkpoint.toml", "")
    repo.git("worktree", "add", "-q", "-b", "refunds", "trees/refunds")
    inner = Project(repo.root / "trees/refunds")
    inner.save()
    assert (inner.exists(NOTE), repo.exists(NOTE), repo.json("list")["checkpoints"]) == (True, False, [])


def test_an_empty_git_folder_is_no_repository(repo):
    (repo.root / "src/.git").mkdir()
    Project(repo.root / "src").save()
    assert (repo.exists(NOTE), repo.exists(f"src/{NOTE}")) == (True, False)


@pytest.mark.parametrize("config", [None, ".session/config.json"])
@pytest.mark.parametrize("has_own_ignore_file", [False, True])
def test_an_autosave_is_not_committed_after_git_init(folder, config, has_own_ignore_file):
    if config:
        folder.write(config, "{}")
    if has_own_ignore_file:
        folder.write(f"{'.session' if config else 'memory'}/checkpoints/.gitignore", "*.bak")
    folder.ok("autosave")
    assert [path for path in folder.tree() if "auto" in path]
    folder.git("init", "-q")
    folder.commit()
    assert [path for path in folder.git("ls-files").split() if path.endswith(".md")] == []


@pytest.mark.parametrize("config", [None, ".session/config.json"])
def test_an_autosave_changes_no_file_that_git_tracks(repo, config):
    if config:
        repo.write(config, '{"maxCheckpoints": 1}')
        repo.save("refund-rounding", "--dialect", "timeline")
    repo.write("src/orders.py", "first\n")
    repo.ok("autosave")
    repo.git("add", "-f", ".")
    repo.commit()
    repo.write("src/orders.py", "second\n")
    repo.ok("autosave")
    assert repo.git("status", "--porcelain") == " M src/orders.py\n"


def conflict(repo, subcommand):
    repo.git("checkout", "-qb", "refunds")
    repo.work("Round per line", "src/orders.py")
    repo.git("checkout", "-q", "main")
    repo.work("Round the sum", "src/orders.py")
    repo.git("checkout", "-q", "refunds")
    repo.save()
    with pytest.raises(subprocess.CalledProcessError):
        repo.git(subcommand, "main")


@pytest.mark.parametrize("subcommand", ["rebase", "merge", "cherry-pick"])
def test_the_briefing_says_what_git_is_in_the_middle_of(repo, subcommand):
    conflict(repo, subcommand)
    assert f"A `git {subcommand}` is in progress, with conflicts in src/orders.py." in repo.ok("restore")
    repo.git(subcommand, "--abort")
    assert "in progress" not in repo.ok("restore")


def test_during_a_rebase_the_branch_is_the_one_being_rebased(repo):
    conflict(repo, "rebase")
    assert NOTE in repo.ok("note", "Keep the rounding per line")
