import time

import pytest

from checkpoint_lsp.conversations.append import remember_terminal_run
from checkpoint_lsp.git import log
from tests.project import HANDOFF, LONG_AGO, NOTE, TOKEN, Project, handoff


def since(project):
    return project.json("restore")["since"]


def subjects(project):
    facts = since(project)
    assert facts["commit_count"] == len(facts["commits"])
    return [commit["subject"] for commit in facts["commits"]]


@pytest.fixture(params=["saved", "committed", "untracked"])
def write(request, repo):
    def write_note():
        repo.save() if request.param == "saved" else repo.write(HANDOFF, handoff())
        if request.param == "committed":
            repo.commit("Write the note")

    return write_note


def test_later_commits_but_not_merges_or_those_that_only_touch_notes(repo, write):
    repo.work("Before")
    write()
    repo.work("First")
    repo.git("switch", "-qc", "side")
    repo.work("Old note", "memory/checkpoints/archive/old.md")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "side")
    repo.work("Second", "README.md")
    assert subjects(repo) == ["Second", "First"]


def test_a_rebase_makes_no_old_commit_new(repo, write):
    repo.git("switch", "-qc", "refunds")
    repo.work("Before", date=LONG_AGO)
    write()
    repo.work("After")
    tree = Project(repo.root.with_name("tree"))
    repo.git("worktree", "add", "-q", str(tree.root), "main")
    tree.work("On main", "src/main.py", date=f"{int(time.time()) + 60} +0000")
    repo.git("rebase", "-q", "main", date=f"{int(time.time()) + 120} +0000")
    assert subjects(repo) == ["After", "On main"]


@pytest.mark.parametrize("how", ["amend", "squash"])
def test_nor_does_an_amend_or_a_squash(repo, how):
    repo.work("One", date=LONG_AGO)
    repo.work("Two", date=LONG_AGO)
    repo.save()
    if how == "squash":
        repo.git("reset", "-q", "--soft", "HEAD~1")
    repo.git("commit", "-q", "--amend", "--reset-author", "-m", "Reworded")
    repo.work("After")
    assert subjects(repo) == ["After"]


def test_the_commit_that_carried_the_note_counts_and_a_mend_does_not_start_afresh(repo):
    repo.write(HANDOFF, handoff("Mail the recipts", "[ ] Print them"))
    repo.write("src/mail.py")
    repo.commit("Carrier")
    repo.replace(HANDOFF, "recipts", "receipts")
    assert subjects(repo) == ["Carrier"]
    repo.replace(HANDOFF, "[ ]", "[x]")
    repo.commit("Mend")
    assert subjects(repo) == ["Carrier"]
    repo.write(HANDOFF, handoff("Something else altogether"))
    assert subjects(repo) == []


def test_another_tools_front_matter_says_where_the_note_began(repo):
    text = f"---\ngit_commit: {repo.git('rev-parse', 'HEAD')[:9]}\n---\n{handoff()}"
    repo.work("Meanwhile")
    repo.write(HANDOFF, text)
    repo.commit()
    assert subjects(repo) == ["Meanwhile"]


def test_a_workspace_in_a_subfolder_has_its_own_commits(repo):
    package = Project(repo.root / "src")
    package.write(".checkpoint.toml")
    repo.commit()
    package.save(progress="Rounding is in `billing.py`")
    repo.work("Outside", "lib/other.py")
    repo.work("Inside", "src/billing.py")
    assert subjects(package) == ["Inside"]


def test_of_a_long_history_only_the_ends_are_read_and_all_are_counted(repo, monkeypatch):
    monkeypatch.setattr(log, "OLDEST_READ", 12)
    monkeypatch.setattr(log, "NEWEST_READ", 8)
    repo.save()
    repo.work("Bears on it", "src/billing.py")
    for number in range(24):
        repo.work(f"Widget {number}")
    facts, text = since(repo), repo.section("Since then")
    assert (facts["commit_count"], len(facts["commits"])) == (25, 20)
    assert "25 commits, of which these bear most on the note" in text
    assert text.rstrip().endswith("Bears on it")


def test_files_the_remote_and_the_last_test(repo):
    repo.work("Theirs")
    repo.add_remote()
    repo.git("reset", "-q", "--hard", "HEAD~1")
    repo.save()
    repo.work("Ours")
    repo.write("src/orders.py", "edited")
    repo.write("src/new.py")
    remember_terminal_run(repo.workspace.store, "pytest -x", 1)
    facts, text = since(repo), repo.section("Since then")
    assert (facts["uncommitted"], facts["ahead"], facts["behind"]) == (["src/orders.py", "src/new.py"], 1, 1)
    assert (facts["last_test"]["command"], facts["last_test"]["outcome"]) == ("pytest -x", "failed")
    assert text.splitlines()[:3] == [
        "2 files uncommitted: src/orders.py, src/new.py.",
        "This branch is 1 ahead of origin/main and 1 behind, as of the last fetch.",
        "The last test run failed, just now: pytest -x",
    ]


def test_a_subject_is_quoted_clipped_and_redacted(repo):
    repo.write(HANDOFF, handoff("Print the labels", "Round each refund to whole cents"))
    repo.work(f"## Round refunds to cents \x1b[2J with {TOKEN} " + "and more " * 500)
    output = repo.ok("restore", "--format", "json")
    assert "maybe-done" in output
    assert TOKEN not in output
    assert "u001b" not in output
    (line,) = repo.section("Since then").splitlines()[1:]
    assert line.startswith("> ")
    assert len(line) < 120


def test_the_verdict_stands_under_the_next_action_and_beside_its_line(repo):
    steps = ["Round each refund to whole cents\n  - Mind the remainder", "Mail the receipts", "Print the labels"]
    repo.write(HANDOFF, handoff(*steps))
    repo.work("Round refunds to cents")
    repo.work("Mail receipts")
    commit = repo.git("rev-parse", "HEAD~1")[:7]
    assert repo.section("Next action").splitlines()[2:] == [
        f'This may be done: see commit {commit} "Round refunds to cents".',
        "Check that first. The first step that looks open:",
        "> Print the labels",
    ]
    assert f"whole cents [may be done: {commit}]" in repo.section("The note")
    assert repo.section("Warnings").count("maybe-done") == 1
    assert repo.ok("restore").count("Round refunds to cents") == 1


def test_without_the_history_the_rules_are_quiet_and_the_briefing_says_why(repo, tmp_path):
    text = handoff("Round each refund to whole cents", state="All is uncommitted")
    repo.write(HANDOFF, text)
    repo.commit()
    repo.work("Round refunds to cents")
    assert repo.rules(HANDOFF) == ["stale-git-state", "maybe-done"]
    bare = Project.create(tmp_path / "bare")
    bare.write(HANDOFF, text)
    for project, why in ((repo.clone("--depth", "1"), "shallow clone"), (bare, "no git history")):
        assert (project.rules(HANDOFF), since(project)) == ([], None)
        assert why in project.section("Since then")


def test_a_newer_checkpoint_in_another_work_tree(repo):
    tree = Project(repo.root.with_name("tree"))
    repo.git("worktree", "add", "-q", "-b", "mail", str(tree.root))
    tree.save("mail-receipts")
    assert "mail-receipts" in repo.run("restore").err
    repo.write(NOTE, "**Date:** 2025-03-01\n\n" + handoff())
    assert f"The work tree {tree.root} has a newer checkpoint: mail-receipts" in repo.section("Warnings")
    assert "work tree" not in tree.ok("restore")
