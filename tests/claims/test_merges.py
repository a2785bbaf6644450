import pytest

from tests.project import BILLING, LONG_AGO, NOTE, Project


@pytest.fixture
def branched(repo):
    """Back on main, with a checkpoint of branch `refunds`."""
    repo.git("switch", "-qc", "refunds")
    repo.write("src/billing.py", BILLING + "last = 1\n")
    repo.commit("Round refunds", LONG_AGO)
    repo.work("Mail receipts", date=LONG_AGO)
    repo.ok("save", "refund-rounding", "--task", "Refunds", "--next", "Open a pull request for the rounding")
    repo.git("switch", "-q", "main")
    return repo


def merge(repo, how):
    if how != "fast-forward":
        repo.write("src/billing.py", "first = 1\n" + BILLING)
        repo.git("commit", "-qm", "Other work", "src")
    if how == "rebase":
        repo.git("cherry-pick", "main..refunds")
    elif how == "squash":
        repo.git("merge", "-q", "--squash", "refunds")
        repo.git("commit", "-qm", "Customer money")
    else:
        repo.git("merge", "-q", "--no-edit", "refunds")


@pytest.mark.parametrize("how", ["merge", "fast-forward", "squash", "rebase"])
@pytest.mark.parametrize("is_deleted", [True, False])
def test_merged_work_is_called_merged(branched, how, is_deleted):
    assert branched.rules() == ["branch-mismatch"]
    merge(branched, how)
    branched.work("Rewrite it all", "src/billing.py")
    if is_deleted:
        branched.git("branch", "-qD", "refunds")
    assert branched.rules() == ["branch-merged", "maybe-done"]
    assert "merged into main" in branched.section("Warnings")
    assert "`checkpoint done refund-rounding`" in branched.section("Warnings")


def test_on_the_branch_itself_too(branched):
    merge(branched, "squash")
    branched.git("switch", "-q", "refunds")
    assert "branch-merged" in branched.rules()
    branched.work("More work")
    assert branched.rules() == []


def test_work_after_the_merge_is_still_unmerged(branched):
    merge(branched, "squash")
    branched.git("switch", "-q", "refunds")
    branched.work("More work")
    branched.git("switch", "-q", "main")
    assert branched.rules() == ["branch-mismatch"]


def test_a_branch_that_was_given_up_or_never_had_a_commit_is_not_merged(branched):
    branched.git("branch", "-qD", "refunds")
    assert branched.rules() == []
    branched.git("switch", "-qc", "empty")
    branched.save("refund-rounding", "--force")
    branched.git("switch", "-q", "main")
    branched.work("Other work")
    assert branched.rules() == []


def test_a_clone_that_never_had_the_branch(branched):
    branched.git("switch", "-q", "refunds")
    branched.commit()
    branched.git("switch", "-q", "main")
    merge(branched, "squash")
    branched.git("branch", "-qD", "refunds")
    assert "branch-merged" in branched.clone().rules(NOTE)


def test_the_remotes_default_branch_is_a_main_branch_whatever_its_name(branched):
    branched.git("branch", "-m", "dev")
    branched.add_remote()
    branched.git("remote", "set-head", "origin", "dev")
    merge(branched, "merge")
    assert "merged into dev" in branched.section("Warnings")


@pytest.mark.parametrize("how", ["merge", "squash", "rebase"])
@pytest.mark.parametrize("start", ["refunds", "main"], ids=["cut from it", "moved up to it"])
def test_a_branch_with_no_commit_of_its_own_is_not_merged_with_the_one_that_it_is_on(branched, how, start):
    branched.git("worktree", "add", "-qb", "invoices", "../invoices", start)
    invoices = Project(branched.root.with_name("invoices"))
    invoices.git("merge", "-q", "--ff-only", "refunds")
    invoices.save("invoices", progress="Invoices have numbers")
    merge(branched, how)
    assert invoices.rules("memory/checkpoints/invoices.md") == []
    invoices.run("done", "--merged")
    assert invoices.exists("memory/checkpoints/invoices.md")
    assert "branch-merged" in branched.rules()


def test_a_branch_that_was_checked_out_from_a_remote_has_the_remote_s_commits(branched):
    branched.add_remote()
    branched.git("push", "-q", "origin", "refunds")
    branched.git("branch", "-qD", "refunds")
    branched.git("branch", "-q", "refunds", "origin/refunds")
    merge(branched, "squash")
    assert "branch-merged" in branched.rules()
