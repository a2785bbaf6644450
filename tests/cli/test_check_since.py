"""`check --since REF` reports what a pull request is answerable for."""

import pytest

from tests.project import HANDOFF, LONG_AGO, NOTE, handoff

STATE = (
    "Orders are in `src/orders.py`\n- Rates are in `src/billing.py:8-10`, as `value_70`\n- Filled by `make seed`\n"
    "- Mail is in `src/mail.py`"
)
CHANGES = {
    "dead-link": lambda repo: repo.git("rm", "-q", "src/orders.py"),
    "stale-file": lambda repo: repo.write("src/mail.py", repo.read("src/mail.py") + "more = 1\n"),
    "moved-lines": lambda repo: repo.write("src/billing.py", "import os\n" + repo.read("src/billing.py")),
    "dead-symbol": lambda repo: repo.replace("src/billing.py", "value_70 = 70\n", ""),
    "dead-command": lambda repo: repo.write("Makefile", "other:\n"),
    "maybe-done": lambda repo: repo.work("Make vouchers lapse"),
}


@pytest.fixture
def noted(repo):
    repo.write("Makefile", "seed:\n")
    repo.write("src/mail.py", "sent = 0\n")
    repo.commit(date=LONG_AGO)
    repo.write(HANDOFF, handoff("Make vouchers lapse", state=STATE))
    repo.write("memory/checkpoints/work.md", "# Broken since long ago\n")
    repo.commit(date=LONG_AGO)
    return repo


def reported(repo, *flags):
    result = repo.json("check", "--since", "main", *flags)
    return {
        each["path"]: [one["rule"] for one in each["findings"]]
        for each in result["checkpoints"] + result["instructions"]
    }


@pytest.mark.parametrize("rule", CHANGES)
def test_only_what_the_branch_broke_is_reported(noted, rule):
    for other in CHANGES.keys() - {rule}:
        CHANGES[other](noted)
    noted.commit()
    noted.git("switch", "-qc", "proposal")
    assert (reported(noted), noted.ok("check", "--since", "main")) == ({}, "The changes since main affect no note.\n")
    CHANGES[rule](noted)
    assert reported(noted) == {HANDOFF: [rule]}
    noted.commit()
    noted.git("switch", "-q", "main")
    noted.work("Move on")
    noted.git("switch", "-q", "proposal")
    assert reported(noted) == {HANDOFF: [rule]}
    assert (noted.run("check", "--since", "main").code, noted.run("check").code) == (0, 1)


def test_a_file_that_was_stale_already_is_not_blamed_on_a_further_change(noted):
    CHANGES["stale-file"](noted)
    noted.commit()
    noted.git("switch", "-qc", "proposal")
    CHANGES["stale-file"](noted)
    assert reported(noted) == {}


def test_a_file_that_was_gone_already_is_not_blamed_on_a_branch_that_had_it_for_a_while(noted):
    CHANGES["dead-link"](noted)
    noted.commit()
    noted.git("switch", "-qc", "proposal")
    noted.work("Bring the orders back", "src/orders.py")
    CHANGES["dead-link"](noted)
    assert (noted.rules(HANDOFF), reported(noted)) == (["dead-link"], {})


@pytest.mark.parametrize(("lines_before", "is_reported"), [(10, True), (9, False)])
def test_a_range_past_the_end_is_reported_only_if_it_fitted_before(noted, lines_before, is_reported):
    lines = noted.read("src/billing.py").splitlines(keepends=True)
    noted.write("src/billing.py", "".join(lines[:lines_before]))
    noted.commit()
    noted.git("switch", "-qc", "proposal")
    noted.write("src/billing.py", "".join(lines[:5]))
    assert reported(noted) == ({HANDOFF: ["dead-lines"]} if is_reported else {})


def test_a_missing_parent_is_reported_only_if_the_branch_removed_it(repo):
    repo.save("cents")
    repo.save("refund-rounding", "--parent", "cents")
    repo.commit()
    repo.git("switch", "-qc", "proposal")
    repo.git("rm", "-q", "memory/checkpoints/cents.md")
    repo.commit()
    assert reported(repo) == {NOTE: ["broken-stack"]}
    repo.git("branch", "-f", "main")
    repo.work("Move on")
    assert (repo.rules(), reported(repo)) == (["broken-stack"], {})


def test_a_claim_about_git_is_reported_only_if_a_commit_of_the_branch_ended_it(repo):
    repo.write(HANDOFF, handoff(state="`src/orders.py` is uncommitted"))
    repo.commit(date=LONG_AGO)
    repo.git("switch", "-qc", "proposal")
    repo.work("Edit the orders", "src/orders.py")
    assert "stale-git-state" in reported(repo)[HANDOFF]
    repo.git("branch", "-f", "main")
    repo.work("Move on")
    assert ("stale-git-state" in repo.rules(HANDOFF), reported(repo)) == (True, {})


def test_a_changed_note_is_checked_whole_and_an_instruction_file_for_what_was_broken(noted):
    noted.write("AGENTS.md", "See `src/mail.py`\n")
    noted.commit()
    noted.git("switch", "-qc", "proposal")
    noted.write("memory/checkpoints/work.md", "# Still broken\n")
    noted.git("mv", "src/mail.py", "src/post.py")
    assert reported(noted) == {
        HANDOFF: ["dead-link"],
        "memory/checkpoints/work.md": noted.rules("memory/checkpoints/work.md"),
        "AGENTS.md": ["dead-link"],
    }
    assert noted.run("check", "--since", "main").code == 1


@pytest.mark.parametrize("ref", ["origin/main", "--all", ""])
def test_an_unknown_ref_is_refused(noted, ref):
    result = noted.run("check", f"--since={ref}")
    assert (result.code, "is no commit or branch here" in result.err, result.out) == (2, True, "")


def test_a_shallow_clone_is_told_how_to_get_the_rest(noted):
    noted.git("branch", "old", "HEAD~1")
    noted.work("Move on")
    result = noted.clone("--depth=1", "--no-single-branch").run("check", "--since", "origin/old")
    assert (result.code, "git fetch --unshallow" in result.err) == (2, True)
