"""A store follows its repository, outlives a work tree, and is taken neither by a copy nor by another project."""

import json
import os
import shutil
import stat

import pytest

from checkpoint_lsp.actions.save.work_state import is_opted_in
from checkpoint_lsp.conversations.journal import Journals
from checkpoint_lsp.store import owner
from checkpoint_lsp.text.digest import digest
from tests.project import LONG_AGO, NOTE, Project

WORK = ("src/billing.py", b"an hour of work\n")


def work_in(project):
    """Gives the ids of the versions."""
    project.ok("init", "--capture", "words")
    project.write(*WORK)
    project.save()
    project.turn("Make vouchers lapse")
    project.write("src/vouchers.py", "LIFE = 30\n")
    project.hook("PostToolUse", tool_name="Write", tool_input={"file_path": "src/vouchers.py"})
    return ids(project)


def ids(project):
    """Of its own versions."""
    return [each["id"] for each in project.versions() if "work_tree" not in each]


def remove(folder):
    """Git's objects are read-only, which Windows minds."""
    shutil.rmtree(folder, onerror=lambda act, path, _: (os.chmod(path, stat.S_IWRITE), act(path)))


def copied(project, name, copy=shutil.copy2):
    return Project(shutil.copytree(project.root, project.root.with_name(name), copy_function=copy))


def moved(project, name):
    return Project(project.root.rename(project.root.with_name(name)))


@pytest.mark.parametrize("how", ["rename", "rename without git", "copy with times", "copy without times"])
def test_all_of_it_follows_a_folder_that_is_moved(repo, how):
    if how == "rename without git":
        remove(repo.root / ".git")
    before = work_in(repo)
    if how.startswith("rename"):
        project = moved(moved(repo, "between"), "web-shop")
    else:
        project = copied(repo, "web-shop", shutil.copy2 if how == "copy with times" else shutil.copy)
        remove(repo.root)
    assert [each["id"] for each in project.versions()] == ids(project) == before
    assert "Make vouchers lapse" in project.ok("history")
    project.write("src/billing.py", "wrecked")
    project.ok("rewind", "--yes")
    assert project.read(WORK[0]).encode() == WORK[1]


def test_a_copy_starts_a_history_of_its_own(repo):
    before = work_in(repo)
    copy = copied(repo, "copy")
    assert copy.versions() == []
    copy.save("in-the-copy")
    assert (ids(repo), [each["name"] for each in copy.versions()]) == (before, ["in-the-copy"])


@pytest.mark.parametrize("place", ["copy", "shop"], ids=["elsewhere", "at the old path"])
def test_a_copy_that_is_used_first_does_not_take_a_moved_originals_history(repo, place):
    before = work_in(repo)
    original = moved(repo, "original")
    copy = copied(original, place)
    copy.save("in-the-copy")
    assert ids(original) == before
    assert "in-the-copy" in [each["name"] for each in copy.versions()]


def test_a_copy_whose_store_cannot_be_copied_leaves_it_the_originals(repo, monkeypatch):
    def fail(*_):
        raise OSError("No space left on device")

    before = work_in(repo)
    original = moved(repo, "original")
    copy = copied(original, "copy")
    with monkeypatch.context() as full_disk:
        full_disk.setattr(shutil, "copy2", fail)
        assert sorted(each.id for each in copy.workspace.store.log.read().versions) == sorted(before)
    copy.save("in-the-copy")
    assert ids(original) == before
    assert set(before) < set(ids(copy))


def test_two_projects_that_swap_paths_keep_their_histories(repo, tmp_path):
    other = Project.create(tmp_path / "blog")
    other.git("init", "-q")
    other.commit("Start the blog")
    before = work_in(repo), work_in(other)
    aside = moved(repo, "aside")
    other, repo = moved(other, "shop"), moved(aside, "blog")
    assert (ids(repo), ids(other)) == before


@pytest.mark.parametrize("fate", ["removed", "moved"])
@pytest.mark.parametrize("new", ["committed", "no commit yet", "no git"])
def test_a_new_project_at_an_old_path_inherits_nothing(repo, fate, new):
    before = work_in(repo)
    old = moved(repo, "old") if fate == "moved" else remove(repo.root)
    project = Project.create(repo.root)
    project.write("src/vouchers.py", "another project's")
    if new != "no git":
        project.git("init", "-q")
    if new == "committed":
        project.commit("Another start")
    assert (project.hook("SessionStart", "two"), project.versions(), is_opted_in(project.workspace)) == ("", [], False)
    project.save("new-work")
    assert old is None or ids(old) == before


@pytest.mark.parametrize("at_first", [[], ["script.py"]], ids=["empty", "one file"])
def test_a_small_folder_without_git_keeps_its_store_when_all_of_it_changes(tmp_path, at_first):
    project = Project(tmp_path.resolve() / "sketch")
    project.root.mkdir()
    for path in at_first:
        project.write(path, "first")
    before = project.code()
    project.turn()
    project.write("script.py", "wrecked")
    project.ok("rewind", "--yes")
    assert project.code() == before


def test_a_new_folder_without_git_is_not_briefed_with_the_old_ones_work(folder):
    work_in(folder)
    remove(folder.root)
    folder.write("vouchers.py", "another project's")
    assert (folder.hook("SessionStart", "two"), ids(folder)) == ("", [])


@pytest.mark.parametrize("change", ["git init", "remove .git", "git init anew", "expire the reflog", "rewrite history"])
def test_the_same_folder_keeps_its_history_whatever_happens_to_git(folder, change):
    if change != "git init":
        folder.git("init", "-q")
        folder.commit()
    before = work_in(folder)
    if change in ("remove .git", "git init anew"):
        remove(folder.root / ".git")
    if change.startswith("git init"):
        folder.git("init", "-q")
    if change == "rewrite history":
        folder.git("commit", "-q", "--amend", "-m", "Another root")
    if change in ("expire the reflog", "rewrite history"):
        folder.git("reflog", "expire", "--expire=now", "--all")
    assert ids(folder) == before


def test_uncommitted_work_outlives_a_clone_that_is_deleted_and_made_again(repo, monkeypatch):
    with monkeypatch.context() as patch:  # two clones of one second, at one inode, look like the same
        patch.setenv("GIT_COMMITTER_DATE", LONG_AGO)
        clone = repo.clone()
    work_in(clone)
    remove(clone.root)
    clone = repo.clone()
    assert "vouchers" not in clone.hook("SessionStart", "two")
    clone.ok("undelete", "refund-rounding")
    clone.ok("restore", "refund-rounding", "--files", "--yes")
    assert clone.read(WORK[0]).encode() == WORK[1]


def test_another_clone_takes_nothing_from_one_that_is_deleted(repo):
    work_in(repo)
    clone = repo.clone()
    remove(repo.root)
    assert clone.versions() == []


@pytest.mark.parametrize("how", ["git worktree remove", "rm", "and made again", "before its first use by format 3"])
def test_a_removed_work_trees_history_is_offered_in_the_others(repo, how):
    tree, third = repo.add_work_tree("search"), repo.add_work_tree("third")
    before = work_in(tree)
    if "format 3" in how:
        (tree.workspace.store.folder / owner.FILE).unlink()
    assert repo.versions() == []
    if how == "rm":
        remove(tree.root)
    else:
        repo.git("worktree", "remove", "--force", str(tree.root))
    if how == "and made again":
        repo.git("worktree", "add", "-q", str(tree.root), "search")
        assert "vouchers" not in tree.hook("SessionStart", "two")
    for project in (repo, third):
        assert [(each["id"], each["work_tree"]) for each in project.versions()] == [
            (id, str(tree.root)) for id in before
        ]
    assert ("undelete refund-rounding" in repo.ok("list"), repo.run("rewind", "--yes").code) == (True, 1)
    repo.ok("undelete", "refund-rounding")
    remove(next(iter(repo.workspace.store.orphans)).folder)  # what has been brought back no longer depends on it
    assert "another branch" in repo.run("restore", "refund-rounding", "--files", "--yes").err
    assert repo.read(WORK[0]).encode() == WORK[1]


@pytest.mark.parametrize("by_git", [True, False])
def test_a_moved_work_tree_keeps_its_history(repo, by_git):
    tree = repo.add_work_tree("search")
    before = work_in(tree)
    if by_git:
        repo.git("worktree", "move", str(tree.root), "../elsewhere")
    else:
        moved(tree, "elsewhere")
    repo.ok("prune")
    assert (ids(Project(repo.root.with_name("elsewhere"))), repo.versions()) == (before, [])


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_removed_work_trees_store_goes_after_30_days_except_what_a_checkpoint_names(repo, days_ago, is_committed):
    tree = repo.add_work_tree("search")
    with days_ago(100):
        work_in(tree)
    store = tree.workspace.store.folder
    if is_committed:
        tree.git("add", NOTE)
        tree.git("commit", "-qm", "Hand over")
    repo.git("worktree", "remove", "--force", str(tree.root))
    for days in (31, 2):
        with days_ago(days):
            repo.ok("prune")
            assert "save" in repo.events()
    repo.ok("prune")
    repo.ok("prune")
    assert (store.exists(), WORK in repo.kept()) == (False, is_committed)


def test_forget_and_purge_reach_a_removed_work_tree(repo):
    tree = repo.add_work_tree("search")
    work_in(tree)
    store = tree.workspace.store
    repo.git("worktree", "remove", "--force", str(tree.root))
    repo.ok("forget")
    assert Journals(store).read_all() == {}
    repo.ok("purge", "--containing", "--yes", stdin="an hour of work\n")
    assert (repo.versions(), store.own_blob(digest(WORK[1]))) == ([], None)


def test_the_turns_of_a_project_that_is_never_opened_again_expire(repo, tmp_path, days_ago):
    with days_ago(31):
        work_in(repo)
        repo.turn()
    Project.create(tmp_path / "blog").ok("prune")
    assert (repo.events(), WORK in repo.kept()) == (["save"], True)
    assert repo.workspace.store.blob(digest("LIFE = 30\n")) is None


@pytest.mark.parametrize("damage", ["", "[]", '{"root": 1}', '{"root": "", "inode": 1, "entries": 2, "repository": 3}'])
def test_a_damaged_record_costs_no_history(repo, damage):
    before = work_in(repo)
    (repo.workspace.store.folder / owner.FILE).write_text(damage, "utf-8")
    assert ids(repo) == before


@pytest.mark.parametrize("has_our_keys", [True, False])
def test_a_record_of_a_newer_format_is_not_overwritten(repo, has_our_keys):
    before = work_in(repo)
    file = repo.workspace.store.folder / owner.FILE
    newer = json.dumps({**(json.loads(file.read_bytes()) if has_our_keys else {}), "format": 2, "volume": "a1"})
    file.write_text(newer, "utf-8")
    repo.git("remote", "add", "origin", "../elsewhere")
    assert (ids(repo), file.read_text("utf-8")) == (before, newer)
