"""What was not checked is not called valid or verified, and a doubt is not cleared by writing something else."""

from dataclasses import replace

import pytest

from checkpoint_lsp.actions.resume.restore import restore
from checkpoint_lsp.actions.save.buffers import check_buffer
from checkpoint_lsp.actions.select.catalog import Catalog
from tests.project import BILLING, HANDOFF, LONG_AGO, NEXT, NOTE, handoff

STEP = "Round each refund to whole cents before the gateway call"
STATE = f"Task: Round refunds\n\n## Progress\n- Rounding is in `src/billing.py`\n\n## Next\n{NEXT}\n"


def test_a_briefing_that_ran_out_of_time_is_unchecked(repo):
    repo.save()
    text = restore(Catalog(replace(repo.workspace, deadline=0), stop_at_deadline=True)).briefing
    assert "Condition: unchecked (the time ran out)" in text
    assert "Condition: verified" in repo.ok("restore")


def test_a_shallow_clone_that_lacks_the_commits_since_is_unchecked(repo):
    repo.save()
    repo.commit()
    repo.work("Add receipts")
    assert (repo.checked()["status"], repo.clone("--depth", "1").checked()["status"]) == ("valid", "unchecked")


def test_a_note_with_more_steps_than_are_judged_is_unchecked(repo):
    repo.write(HANDOFF, handoff(*(f"Port the report number {number} to `pandas`" for number in range(250))))
    assert repo.checked(HANDOFF)["status"] == "unchecked"


def test_so_is_one_whose_names_were_not_searched_for_in_every_changed_file(repo, monkeypatch):
    repo.write(HANDOFF, handoff(state="Amounts go through `to_cents`"))
    repo.commit()
    for path in ("src/billing.py", "src/orders.py"):
        repo.work("Reformat", path)
    assert repo.checked(HANDOFF)["status"] == "valid"
    monkeypatch.setattr("checkpoint_lsp.claims.past.names.MOST_FILES", 1)
    assert repo.checked(HANDOFF)["status"] == "unchecked"


def test_a_save_takes_nothing_from_old_working_notes_and_says_so(repo):
    repo.write("SESSION-STATE.md", STATE)
    repo.touch("SESSION-STATE.md", -300 * 86400)
    answer = repo.ok("save", "refund-rounding", "--task", "Charge VAT", "--next", NEXT)
    assert ("Nothing was taken from SESSION-STATE.md" in answer, "billing" in repo.read(NOTE)) == (True, False)


@pytest.mark.parametrize("has_changed", [False, True])
def test_a_line_that_a_save_copies_is_announced_and_not_verified(repo, has_changed):
    repo.touch("src/billing.py", -7200)
    repo.write("SESSION-STATE.md", STATE)
    repo.touch("SESSION-STATE.md", -3600)
    if has_changed:
        repo.write("src/billing.py", "rewritten\n")
    assert "Taken from SESSION-STATE.md" in repo.ok("save", "refund-rounding")
    assert repo.checked()["freshness"] != "verified"


@pytest.mark.parametrize(("old", "new"), [(":5-6", ":6-7"), ("src/billing.py", "src/refunds.py")])
def test_following_a_move_in_the_editor_makes_a_line_no_surer(repo, old, new):
    text = handoff(state="Rounding is done in `src/billing.py:5-6`, once for each line item")
    repo.write(HANDOFF, text)
    assert repo.checked(HANDOFF)["freshness"] == "unknown"
    if new.startswith(":"):
        repo.write("src/billing.py", "\n" + BILLING)
    else:
        repo.git("mv", old, new)
    repo.write(HANDOFF, text.replace(old, new))
    check_buffer(repo.workspace, HANDOFF, text.replace(old, new), text)
    assert repo.checked(HANDOFF)["freshness"] == "unknown"


def test_a_commit_does_not_vouch_for_a_line_that_may_be_older_than_its_files_change(repo):
    repo.write(HANDOFF, handoff(state="Rounding is in `src/billing.py`"))
    repo.work("Rewrite", "src/billing.py", date=LONG_AGO)
    repo.commit()
    found = repo.clone().checked(HANDOFF)
    assert (found["freshness"], "the line may be older" in found["freshness_reason"]) == ("unknown", True)


def test_it_does_where_the_notes_previous_commit_shows_that_the_line_is_newer(repo):
    repo.work("Rewrite", "src/billing.py")
    repo.write(HANDOFF, handoff())
    repo.commit()
    repo.write(HANDOFF, handoff(state="Rounding is in `src/billing.py`"))
    repo.commit()
    assert repo.clone().checked(HANDOFF)["freshness"] == "verified"


@pytest.fixture
def doubted(repo):
    repo.ok("save", "refund-rounding", "--task", "Settle refunds", "--next", STEP, "--file", "src/billing.py")
    repo.work("Round refunds to cents in the ledger and its export")
    assert repo.lines_with("maybe-done", NOTE) == [STEP]
    return repo


@pytest.mark.parametrize(
    "write",
    [
        lambda repo: repo.update("--decision", "Keep cents, because floats drift"),
        lambda repo: repo.ok("note", "The sandbox clock runs fast"),
        lambda repo: repo.ok("refresh", "refund-rounding"),
        lambda repo: repo.write(NOTE, repo.read(NOTE) + "\n## Mine\n- The gateway wants amounts as integers\n"),
    ],
    ids=["update", "note", "refresh", "by-hand"],
)
def test_writing_something_else_leaves_a_step_in_doubt(doubted, write):
    write(doubted)
    assert doubted.lines_with("maybe-done", NOTE) == [STEP]


def test_the_doubt_lasts_through_further_updates_and_reaches_a_clone(doubted):
    doubted.update("--decision", "Keep cents, because floats drift")
    doubted.work("Add receipts")
    doubted.update("--tried", "Rounding the sum was off by a cent")
    doubted.commit()
    assert doubted.clone().lines_with("maybe-done", NOTE) == [STEP]


@pytest.mark.parametrize("step", [STEP, "Send the receipt by mail with `send_receipt`"])
def test_giving_the_next_action_again_or_anew_settles_it(doubted, step):
    doubted.update("--next", step)
    assert (doubted.rules(), "doubted" in doubted.read(NOTE)) == ([], False)
