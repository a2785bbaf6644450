import pytest

from tests.project import NEXT, NOTE, note
from tests.samples import LEDGER, TEAM

OLD, NEW = "memory/checkpoints/older.md", "memory/checkpoints/newer.md"


def test_nothing_to_restore(folder):
    before = folder.tree()
    assert (folder.run("restore").code, folder.json("restore")["checkpoint"], folder.tree()) == (1, None, before)


def test_the_briefing_leads_with_the_next_action_and_marks_changed_files(repo):
    repo.save(
        "refund-rounding",
        "--blocker",
        "The gateway answers 403",
        "--decision",
        "Cents, because floats drift",
        "--tried",
        "One column lost history",
    )
    repo.write("src/billing.py", "changed\n")
    repo.commit()
    before, text = repo.tree(), repo.ok("resume")
    order = [
        "just now",
        "Condition: stale.",
        "> Round refunds",
        f"> {NEXT}",
        "stale-file",
        "1 commit:",
        "> - Rounding moved into `src/billing.py` [changed]",
        "403",
        "Cents",
        "One column",
        "go-ahead",
    ]
    assert [text.index(part) for part in order] == sorted(text.index(part) for part in order)
    assert repo.tree() == before


def test_a_huge_checkpoint_fits(folder):
    folder.write(
        NOTE, note("\n- ".join(f"第{n}个模块 `src/gone{n}.py` " + "已经改为按行舍入" * 10 for n in range(250)))
    )
    text = folder.json("restore")["briefing"]
    assert 6000 < len(text.encode()) <= 8000
    assert text.index(NEXT) < text.index("dead-link") < text.index("[Left out: Progress")


@pytest.mark.parametrize(
    ("newer", "why"),
    [
        (note(next_action="TBD", created="2026-03-02"), "incomplete"),
        (note(created="2026-03-02", extra="\n**Branch:** other\n"), "on branch other"),
    ],
)
def test_a_newer_one_is_passed_over_and_named(repo, newer, why):
    repo.write(OLD, note())
    repo.write(NEW, newer)
    result = repo.json("restore")
    assert result["checkpoint"]["path"] == OLD
    assert f"passed over: {why}" in result["briefing"]


def test_stated_time_counts_with_its_zone_and_not_the_files(folder):
    folder.write(NEW, note(created="2026-03-01 09:00 GMT-5"))
    folder.write(OLD, note(created="2026-03-01 18:00 GMT+8"))
    folder.write("memory/checkpoints/future.md", note(created="2999-01-01"))
    folder.touch("memory/checkpoints/future.md", -(10**9))
    assert folder.latest() == folder.json("restore", "3")["checkpoint"]["path"] == NEW


def test_undated_files_go_by_commit_time(repo, monkeypatch):
    for path, date in ((OLD, "2026-01-01T00:00:00Z"), (NEW, "2026-02-01T00:00:00Z")):
        monkeypatch.setenv("GIT_COMMITTER_DATE", date)
        repo.write(path, f"Next: {NEXT}")
        repo.commit()
    repo.touch(OLD, 60)
    assert repo.latest() == NEW


def test_a_fresh_handoff_beats_an_older_checkpoint(repo):
    repo.write(OLD, note())
    repo.write("HANDOFF.md", f"# Handoff\nNext: {NEXT}")
    assert repo.latest() == "HANDOFF.md"
    assert "just now" in repo.ok("restore")


def test_an_incomplete_one_is_labelled_and_a_done_one_never_chosen(folder):
    folder.write("HANDOFF.md", "Status: done")
    assert folder.json("restore")["checkpoint"] is None
    folder.write(OLD, note(next_action=""))
    assert "Condition: incomplete" in folder.ok("restore")


def test_names_numbers_and_paths(folder):
    folder.write(OLD, note())
    folder.write(".claude/handoffs/older.md", note())
    assert [folder.run("restore", name).code for name in ("older", OLD, "2", "3", "nope")] == [2, 0, 0, 1, 1]


def test_a_stack_inherits_and_leads_back(folder):
    folder.save("day-one", "--decision", "Cents, because floats drift", "--tried", "One column lost history")
    folder.save("day-two", "--parent", "day-one")
    folder.save("day-three", "--parent", "day-two")
    assert "One column lost history (from day-one)" in folder.ok("restore")
    table = folder.ok("list")
    assert "day-three ← day-two ← day-one" in table
    assert " \n" not in table
    assert (
        "cycle" in folder.run("save", "day-one", "--force", "--task", "T", "--next", NEXT, "--parent", "day-three").err
    )
    folder.ok("done", "day-two")
    assert "(from day-one)" in folder.ok("restore", "day-three")
    assert "checkpoint restore day-one" in folder.ok("done", "day-three")
    assert folder.latest().endswith("day-one.md")
    assert [found["status"] for found in folder.json("list", "--all")["checkpoints"]] == ["valid", "done", "done"]


@pytest.mark.parametrize(("parent", "problem"), [("nobody", "does not exist"), ("day-two", "cycle")])
def test_broken_stacks_are_reported(folder, parent, problem):
    folder.save("day-one")
    folder.save("day-two", "--parent", "day-one")
    folder.replace("memory/checkpoints/day-one.md", "  format: 1\n", f"  format: 1\n  parent: {parent}\n")
    assert problem in folder.ok("restore", "day-two")
    assert "broken stack" in folder.ok("list")


def test_delete_is_recoverable_and_never_takes_code(folder):
    file = folder.write("HANDOFF.md", note().encode("utf-16"))
    assert "checkpoint undelete HANDOFF" in folder.ok("delete", "HANDOFF")
    assert not file.exists()
    folder.ok("undelete", "HANDOFF")
    assert file.read_bytes() == note().encode("utf-16")
    assert [folder.run(verb, "src/billing.py").code for verb in ("delete", "done", "refresh")] == [1, 1, 1]


def test_a_ledgers_unconfirmed_items_become_at_most_three_questions(folder):
    folder.write("CONTINUITY.md", LEDGER)
    questions = folder.ok("restore").split("## Ask the user first\n")[1].split("\n\n")[0].splitlines()
    assert questions[:2] == ["> - Can you confirm this: Amounts are in euros?", "> - Is the fee refunded too?"]
    assert len(questions) == 3


def test_a_team_briefing(folder):
    folder.write("docs/SESSION-CHECKPOINT.md", TEAM)
    text = folder.ok("restore")
    for part in ("Phase 2 of 3", "Backfill old orders?", "1700.25", "Refund storage", "PAY-1, PAY-2, PAY-3, PAY-4"):
        assert part in text
    unblocked = text.split("## Unblocked remaining work\n")[1].split("\n\n")[0]
    assert ("Ledger export" in unblocked, "Refund form" in unblocked) == (True, False)


def test_replay(repo):
    repo.write("docs/SESSION-CHECKPOINT.md", TEAM + "\n### Step 3: Form\n- **Status:** ❌ Failed\n")
    repo.commit()
    text = repo.ok("replay")
    for part in ("PAY-2 (attempt 3)", "an amount in cents", "422 for amounts", "> Add the refund endpoint"):
        assert part in text
    assert "Warning" not in text
    repo.write("src/billing.py", "changed")
    text = repo.ok("replay")
    assert ("step 1's cached context may be stale" in text, "3 steps need replay" in text) == (True, True)
    repo.save()
    assert "nothing to replay" in repo.run("replay", "refund-rounding").err
