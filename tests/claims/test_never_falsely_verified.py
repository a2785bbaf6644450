"""Particular ways in which an outdated line could pass. test_verified_model.py mixes them at random."""

import textwrap

import pytest

from checkpoint_lsp.actions.save.buffers import check_buffer
from tests.project import BILLING, HANDOFF, LONG_AGO, NOTE, handoff

CLAIM = "Rounding is done in `src/billing.py`, once for each line item, and the remainder goes to the last item"
TEAM = "docs/SESSION-CHECKPOINT.md"


def change(repo, line=50):
    repo.replace("src/billing.py", f"= {line}\n", "= 0\n")


def freshness(repo, path=HANDOFF):
    return repo.checked(path)["freshness"]


def test_a_commit_that_changes_the_file_along_with_the_line_proves_nothing(repo):
    repo.write(HANDOFF, handoff(state=CLAIM))
    change(repo)
    repo.commit()
    assert "changed along with this line" in repo.clone().checked(HANDOFF)["freshness_reason"]


def test_such_a_commit_still_verifies_a_range_that_it_left_alone(repo):
    repo.write(HANDOFF, handoff(state="Rounding is done in `src/billing.py:3-9`"))
    change(repo)
    repo.commit()
    assert freshness(repo.clone()) == "verified"


def test_a_line_that_was_seen_written_stays_verified_through_such_a_commit(repo):
    change(repo)
    text = handoff(state=CLAIM)
    repo.write(HANDOFF, text)
    check_buffer(repo.workspace, HANDOFF, text, "")
    repo.commit()
    assert freshness(repo) == "verified"


def test_committing_the_note_late_does_not_renew_it(repo):
    repo.write(HANDOFF, handoff(state=CLAIM))
    repo.touch(HANDOFF, -60)
    repo.work("Rewrite", "src/billing.py")
    repo.commit()
    assert "modified after the note" in repo.checked(HANDOFF)["freshness_reason"]


@pytest.mark.parametrize(("subject", "in_clone"), [("Refunds", False), ("Refunds (#12)", True)])
def test_a_squash_onto_a_main_that_changed_the_file(repo, subject, in_clone):
    repo.git("switch", "-qc", "refunds")
    repo.write(HANDOFF, handoff(state=CLAIM))
    repo.commit()
    repo.git("switch", "-q", "main")
    change(repo)
    repo.commit()
    repo.git("merge", "-q", "--squash", "refunds")
    repo.commit(subject)
    repo.git("branch", "-qD", "refunds")
    assert freshness(repo.clone() if in_clone else repo) == "unknown"


def test_a_note_that_was_read_before_an_amend_is_known_to_be_stale(repo):
    repo.write(HANDOFF, handoff(state=CLAIM))
    repo.commit(date=LONG_AGO)
    assert freshness(repo) == "verified"
    change(repo)
    repo.git("commit", "-qa", "--amend", "--no-edit", "--reset-author")
    assert freshness(repo) == "changed"


def test_a_line_that_is_carried_into_a_new_note_is_as_old_as_it_was(repo):
    repo.write("HANDOVER.md", handoff(state=CLAIM))
    repo.commit()
    change(repo)
    repo.write(HANDOFF, handoff("Ask about cents"))
    repo.commit()
    repo.write(HANDOFF, handoff("Ask about cents", state=CLAIM))
    repo.commit()
    assert "another note" in repo.checked(HANDOFF)["freshness_reason"]


@pytest.mark.parametrize("how", ["committed", "in the editor"])
def test_wrapping_a_line_anew_renews_nothing(repo, how):
    old, new = handoff(state=CLAIM), handoff(state="\n  ".join(textwrap.wrap(CLAIM, 22)))
    repo.write(HANDOFF, old)
    repo.commit() if how == "committed" else check_buffer(repo.workspace, HANDOFF, old, "")
    change(repo)
    repo.git("commit", "-qm", "Change", "src")
    repo.write(HANDOFF, new)
    repo.commit() if how == "committed" else check_buffer(repo.workspace, HANDOFF, new, old)
    assert freshness(repo) == "changed"


def test_a_second_team_save_gives_only_its_own_line_a_new_baseline(repo):
    repo.save("refunds", "--dialect", "team", progress=CLAIM)
    change(repo)
    repo.save("refunds", "--dialect", "team", progress="One value of `src/billing.py` is zero now")
    repo.commit()
    for project in (repo, repo.clone()):
        assert [CLAIM in line for line in project.lines_with("stale-file", TEAM)] == [True]
    repo.write("src/billing.py", BILLING)
    assert freshness(repo, TEAM) == "changed"


def test_an_autosave_carries_the_steps_baseline(repo):
    repo.ok("save", "refund-rounding", "--task", "Refunds", "--next", "Swap the two values in `src/billing.py`")
    change(repo)
    repo.ok("autosave")
    (line,) = repo.lines_with("stale-file", "memory/checkpoints/autosave.md")
    assert "Swap the two values" in line


@pytest.mark.parametrize(
    "cited",
    [
        "`src/billing.py:3-5,49-51`",
        "`src/billing.py:3,7,50`",
        "src/billing.py:3-5, 49-51",
        "`src/billing.py` (lines 3-5 and 49-51)",
        "`src/billing.py#L3-L5,L49-L51`",
        "`src/{orders,billing}.py`",
    ],
)
def test_every_part_of_a_list_is_compared(repo, cited):
    repo.save(progress=f"Rounding is done in {cited}")
    assert freshness(repo, NOTE) == "verified"
    change(repo)
    assert freshness(repo, NOTE) == "changed"


def test_a_figure_after_a_range_is_no_further_range(repo):
    repo.save(progress="Rounding is done in src/billing.py:3-5, 50 tests pass")
    change(repo)
    assert freshness(repo, NOTE) == "verified"


def test_a_missing_file_with_several_ranges_is_reported_once(repo):
    assert repo.marked(handoff(state="See `src/gone.py:3-5,9-12`"), "dead-link") == ["src/gone.py:3-5"]


@pytest.mark.parametrize("saved", [True, False])
def test_a_range_is_not_renumbered_onto_another(repo, saved):
    claim = "Rounding is done in `src/billing.py:10-12,20-22`"
    repo.save(progress=claim) if saved else repo.write(NOTE, handoff(state=claim))
    repo.commit()
    change(repo, 21)
    repo.write("src/billing.py", "import os\n" * 10 + repo.read("src/billing.py"))
    repo.ok("check", "--fix")
    assert "10-12,20-22" in repo.read(NOTE)
    assert freshness(repo, NOTE) == "changed"


@pytest.mark.parametrize(
    ("cited", "reason"),
    [("`util.py`", "several files"), ("`src/*.py`", "pattern"), ("`../other/rates.py`", "outside the workspace")],
)
def test_a_cited_file_that_is_not_compared_is_not_verified(repo, cited, reason):
    repo.write("src/util.py")
    repo.write("tests/util.py")
    repo.save(progress=f"Rounding is done in `src/billing.py` and {cited}")
    checked = repo.checked()
    assert checked["freshness"] == "unknown"
    assert reason in checked["freshness_reason"]


@pytest.mark.parametrize(("path", "expected"), [("vat.csv", "changed"), ("data/vat.csv", "unknown")])
def test_a_data_file_that_is_cited_by_name_and_deleted(repo, path, expected):
    repo.write(path, "NL,21\n")
    repo.write(HANDOFF, handoff())
    repo.commit()
    repo.write(HANDOFF, handoff(state="`src/billing.py` reads `vat.csv`"))
    repo.commit()
    repo.git("rm", "-q", path)
    assert freshness(repo.clone()) == "verified"
    repo.commit()
    assert freshness(repo) == expected


def test_refresh_follows_a_rename(repo):
    repo.save()
    repo.git("mv", "src/billing.py", "src/money.py")
    repo.ok("refresh", "refund-rounding")
    assert "`src/money.py`" in repo.read(NOTE)
    assert (repo.rules(), freshness(repo, NOTE)) == ([], "verified")
