"""Work that a note was saved with, and that a clone or another work tree never got."""

import pytest

from tests.project import BILLING, NOTE

RETRY, ORDERS = "src/retry.py", "src/orders.py"
TRIES = "TRIES = 3\nPAUSE = 2\n"
REMARK = "This cites work that is not committed, which a clone would lack: "


def hand_over(repo, progress=f"Retries are in `{RETRY}`"):
    """Save, and commit only the note."""
    repo.save(progress=progress)
    repo.git("add", "memory")
    repo.git("commit", "-qm", "Hand over")


def only_finding(project):
    (finding,) = [each for each in project.checked()["findings"] if each["rule"].startswith(("dead-", "stale-"))]
    return finding


def message(project):
    return only_finding(project)["message"]


@pytest.fixture
def untracked(repo):
    repo.write(RETRY, TRIES)
    hand_over(repo)
    return repo


@pytest.fixture
def modified(repo):
    repo.write(ORDERS, "def place():\n    return 2\n")
    hand_over(repo, f"Orders are in `{ORDERS}`")
    return repo


def test_a_save_names_the_cited_files_that_are_not_committed(repo):
    repo.write(".gitignore", "local.py\n")
    for path in (RETRY, ORDERS, "src/local.py", "src/not_cited.py"):
        repo.write(path, TRIES)
    said = repo.save(progress=f"See `{RETRY}`, `{ORDERS}`, `src/local.py` and `src/billing.py`")
    assert f"{REMARK}{RETRY}, {ORDERS}.\n" in said
    repo.commit()
    assert REMARK not in repo.update("--progress", f"Also `{RETRY}:1`")


def test_a_save_is_silent_without_git(folder):
    assert REMARK not in folder.save()


def test_a_save_is_silent_if_git_ignores_the_note(repo):
    repo.write(".gitignore", "memory/\n")
    repo.write("src/billing.py", TRIES)
    assert REMARK not in repo.save()


def test_a_noted_line_is_told_only_of_its_own_files(untracked):
    assert untracked.run("note", "The rounding in `src/billing.py` is right").err == ""
    assert f"{REMARK}{RETRY}" in untracked.run("note", f"`{RETRY}` needs a limit").err


def test_in_a_clone_the_file_was_never_committed(untracked):
    clone = untracked.clone()
    assert message(clone) == f"{RETRY} was never committed. Ask the note's author for it."
    briefing = clone.ok("restore")
    assert f"{RETRY} was never committed" in clone.section("Warnings") and "[never committed]" in briefing
    assert "gone" not in briefing + clone.ok("diff") + str(clone.checked())


def test_a_header_of_the_last_release_shows_it_by_its_commit(repo):
    repo.write(RETRY, TRIES)
    repo.save(progress=f"Retries are in `{RETRY}`")
    repo.replace(NOTE, ', committed: "none"', "")
    repo.git("add", "memory")
    repo.git("commit", "-qm", "Hand over")
    assert "was never committed" in message(repo.clone())


def test_a_lookalike_is_not_offered_as_a_fix(repo):
    repo.work("Add one", "lib/retry.py")
    repo.write(RETRY, repo.read("lib/retry.py"))
    hand_over(repo)
    finding = only_finding(repo.clone())
    assert ("never committed" in finding["message"], finding["fixes"]) == (True, [])


def test_a_file_that_was_committed_under_another_name_is_followed(untracked):
    (untracked.root / RETRY).rename(untracked.root / "src/again.py")
    untracked.commit()
    assert "was renamed to src/again.py" in message(untracked.clone())


@pytest.mark.parametrize("command", [["refresh"], ["save", "--update", "--progress", "More"]], ids=lambda each: each[0])
def test_a_write_in_the_clone_keeps_waiting_for_the_file(untracked, command):
    clone = untracked.clone()
    clone.run(command[0], "refund-rounding", *command[1:])
    assert (clone.read(NOTE) == untracked.read(NOTE)) == (command == ["refresh"])  # which has nothing to accept
    assert "was never committed" in message(clone)
    clone.write(RETRY, TRIES)
    assert clone.checked()["freshness"] == "verified"


def test_another_work_tree_is_told_where_the_file_is(untracked):
    side = untracked.add_work_tree("side")
    assert message(side) == f"{RETRY} was never committed. The work tree {untracked.root} has it."


def test_where_the_author_deleted_it_it_is_gone(untracked):
    (untracked.root / RETRY).unlink()
    assert "is gone" in message(untracked)
    untracked.update("--progress", "More")
    assert "is gone" in message(untracked)


def test_a_file_that_was_committed_and_then_deleted_is_gone(untracked):
    untracked.git("switch", "-qc", "side")
    untracked.commit()
    untracked.git("rm", "-q", RETRY)
    untracked.commit()
    untracked.git("switch", "-q", "main")
    untracked.git("merge", "-q", "--no-ff", "--no-edit", "side")
    assert "is gone" in message(untracked.clone())


def test_a_file_on_another_branch_is_named_with_its_commit(untracked):
    untracked.git("switch", "-qc", "side")
    untracked.commit()
    commit = untracked.git("rev-parse", "HEAD")[:7]
    untracked.git("switch", "-q", "main")
    assert message(untracked.clone()) == f"{RETRY} was committed only on another branch. Commit {commit} has it."


def test_a_shallow_clone_cannot_be_sure(untracked):
    assert "may never have been committed" in message(untracked.clone("--depth", "1"))


def test_in_a_shallow_clone_a_committed_file_is_still_gone(repo):
    hand_over(repo, f"Orders are in `{ORDERS}`")
    repo.git("rm", "-q", ORDERS)
    repo.commit()
    assert "is gone" in message(repo.clone("--depth", "1"))


def test_a_partial_clone_knows_the_paths_of_all_commits(untracked):
    untracked.git("config", "uploadpack.allowFilter", "true")
    assert "was never committed" in message(untracked.clone("--filter=blob:none"))


def test_after_a_squash_the_lost_commits_may_have_had_it(repo):
    repo.git("switch", "-qc", "side")
    repo.work("Add retries", RETRY)
    hand_over(repo)
    repo.git("rm", "-q", RETRY)
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--squash", "side")
    repo.commit()
    assert "or this clone lacks the commit" in message(repo.clone("--single-branch"))


def test_the_summary_keeps_deleted_files_apart(repo):
    for path in (RETRY, "src/pause.py"):
        repo.write(path, path)
    hand_over(repo, f"See `{RETRY}`, `src/pause.py`, `{ORDERS}` and `src/billing.py`")
    clone = repo.clone()
    clone.git("rm", "-q", ORDERS, "src/billing.py")
    warnings = clone.section("Warnings")
    assert f"Each of 2 files was never committed: {RETRY}, src/pause.py." in warnings
    assert f"2 files cannot be found: {ORDERS}, src/billing.py." in warnings


def test_changes_that_a_clone_lacks_were_never_committed(modified):
    clone = modified.clone()
    assert message(clone).startswith(f"{ORDERS} was saved with changes that were never committed.")
    assert "changed" not in clone.section("Warnings") + clone.section("Since then") + clone.ok("diff")


@pytest.mark.parametrize("lines", ["3-4", "81-82"])
def test_so_were_cited_lines(repo, lines):
    repo.write("src/billing.py", BILLING.replace("value_3 = 3", "value_3 = 0") + TRIES)
    hand_over(repo, f"See `src/billing.py:{lines}`")
    assert "changes that were never committed" in message(repo.clone())


def test_a_later_change_to_other_lines_does_not_hide_it(repo):
    repo.replace("src/billing.py", "value_3 = 3", "value_3 = 0")
    hand_over(repo, "See `src/billing.py:3-4`")
    clone = repo.clone()
    clone.replace("src/billing.py", "value_70 = 70", "value_70 = 0")
    assert "changes that were never committed" in message(clone)


def test_a_shallow_clone_says_only_what_it_can_see_of_changes(modified):
    assert "uncommitted changes that no commit in this clone shows" in message(modified.clone("--depth", "1"))


def test_changes_that_the_author_discarded_are_a_change(modified):
    modified.git("checkout", ORDERS)
    assert "changed since this was saved" in message(modified)


@pytest.mark.parametrize("later", ["def place():\n    return 1\n", "def place():\n    return 3\n"])
def test_changes_that_were_committed_and_then_replaced_are_a_change(modified, later):
    modified.commit()
    modified.write(ORDERS, later)
    modified.commit()
    assert "changed since this was saved" in message(modified.clone())


def test_changes_that_are_committed_with_the_note_are_verified(modified):
    modified.commit()
    assert modified.clone().checked()["freshness"] == "verified"
