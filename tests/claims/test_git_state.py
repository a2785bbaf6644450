import pytest

from tests.project import HANDOFF, handoff

RULE = "stale-git-state"


@pytest.mark.parametrize(
    "line",
    [
        "The rounding is still uncommitted",
        "Uncommitted: `src/orders.py`",
        "The edits to `orders.py` are not yet committed",
        "These changes haven't been committed",
        "Commit the pending changes",
        "Nothing has been committed yet",
        "改动还没提交",
        "`src/orders.py` 未提交",
        "未コミットの変更があります",
    ],
)
def test_uncommitted_until_it_is_committed(repo, line):
    repo.write("src/orders.py", "edited = True\n")
    repo.write(HANDOFF, handoff(state=line))
    repo.work("Unrelated")
    assert repo.lines_with(RULE) == []
    repo.git("commit", "-qm", "Edit the orders", "src")
    assert repo.lines_with(RULE) == [line]
    assert repo.checked(HANDOFF)["status"] == "stale"


@pytest.mark.parametrize(
    "line",
    [
        "No uncommitted changes",
        "Uncommitted changes: none",
        "If there are uncommitted changes, stash them",
        "Ask first if you find that\n  some work is uncommitted",
        "The dev server serves uncommitted files",
        "`config.local.py` is deliberately not committed",
        "[x] Commit the pending changes",
        "We have not committed to a vendor",
        "The image is not pushed to the registry",
        "The work was uncommitted until noon",
        "没有未提交的改动",
    ],
)
def test_what_is_no_claim_about_now(repo, line):
    repo.write("src/orders.py", "edited = True\n")
    repo.write(HANDOFF, handoff(state=line))
    repo.commit()
    repo.add_remote()
    assert repo.lines_with(RULE) == []


def test_a_heading_speaks_of_the_files_under_it(repo):
    repo.write(HANDOFF, handoff() + "\n## Uncommitted changes\n- `src/orders.py`\n")
    repo.work("Edit the orders", "src/orders.py")
    repo.write("src/billing.py", "other = 1\n")
    (finding,) = repo.findings(RULE)
    assert "Edit the orders" in finding["message"]


@pytest.mark.parametrize(
    "line", ["Not pushed yet", "Push the branch", "2 commits ahead of origin/main", "本地提交尚未推送"]
)
@pytest.mark.parametrize("commits", [True, False])
def test_unpushed_until_a_remote_has_it(repo, line, commits):
    repo.add_remote()
    repo.work("Round refunds")
    repo.write(HANDOFF, handoff(state=line))
    if commits:
        repo.commit()
    assert repo.lines_with(RULE) == []
    repo.git("push", "-q")
    repo.work("Later work")
    assert "origin/main has the work" in repo.findings(RULE)[0]["message"]


def test_unpushed_may_be_said_of_work_that_is_not_yet_committed(repo):
    repo.add_remote()
    repo.write("src/orders.py", "edited = True\n")
    repo.write(HANDOFF, handoff("Push the branch"))
    assert repo.lines_with(RULE) == []
    repo.git("commit", "-qm", "Edit the orders", "src")
    assert repo.lines_with(RULE) == []
    repo.git("push", "-q")
    assert repo.lines_with(RULE) == ["Push the branch"]


@pytest.mark.parametrize("line", ["`refunds` is not merged yet", "PR #12 is still open", "refunds 分支尚未合并"])
def test_unmerged_until_it_is_squashed_in(repo, line):
    repo.git("switch", "-qc", "refunds")
    repo.work("Round refunds")
    repo.git("switch", "-q", "main")
    repo.write(HANDOFF, handoff(state=line))
    repo.commit("Write the note (#11)")
    assert repo.lines_with(RULE) == []
    repo.git("merge", "-q", "--squash", "refunds")
    repo.commit("Refunds (#12)")
    assert repo.lines_with(RULE) == [line]


@pytest.mark.parametrize(
    ("line", "is_stale"),
    [
        ("This branch is not merged yet", True),
        ("`feat/refunds` is unmerged", True),
        ("The upstream fix for this branch is not merged yet", False),
    ],
)
def test_unmerged_in_a_note_that_came_with_a_branch_which_is_gone(repo, line, is_stale):
    repo.git("switch", "-qc", "feat/refunds")
    repo.write(HANDOFF, handoff(state=line))
    repo.commit()
    repo.work("Round refunds")
    assert repo.lines_with(RULE) == []
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "feat/refunds")
    repo.git("branch", "-qd", "feat/refunds")
    assert repo.lines_with(RULE) == [line] * is_stale


@pytest.mark.parametrize("line", ["HEAD is at {}", "**Last commit:** `{}` (rounding)", "最新提交：{}"])
def test_head_moves_on_by_work_and_not_by_the_note(repo, line):
    repo.write(HANDOFF, handoff(state=line.format(repo.git("rev-parse", "HEAD")[:12])))
    repo.commit()
    assert repo.lines_with(RULE) == []
    repo.work("Round refunds")
    assert repo.findings(RULE)[0]["message"].startswith("HEAD has moved on by 1 commit, to commit")


def test_another_repositorys_head_and_a_logs_older_entry_are_left_alone(repo):
    newest = "## 2026-03-02\nThe vendor's HEAD is at 1234abc\n\nNext: mail\n\n"
    repo.write(HANDOFF, newest + "## 2026-03-01\nAll is uncommitted\n\nNext: cents\n")
    repo.commit()
    repo.work("Round refunds")
    assert repo.lines_with(RULE) == []
