"""The briefing says each thing once, and only what the next agent can use."""

import pytest

from tests.project import HANDOFF, NEXT, NOTE, handoff, note

BUFFER = "memory/working-buffer.md"


def test_a_saved_note_gives_each_fact_once_and_no_empty_section(repo):
    repo.save("refund-rounding", "--next", "Tag v2.1 on main")
    text = repo.ok("restore")
    assert [text.count(each) for each in (NEXT, "Round refunds", "# Checkpoint:", "Tag v2.1 on main")] == [1] * 4
    assert [each for each in ("Blockers", "Key Decisions", "Warnings", "Since then") if each in text] == []


def test_a_stale_note_is_called_nothing_else(repo):
    repo.write("Makefile", "seed:\n")
    repo.commit()
    repo.save(progress="`src/billing.py` is filled by `make seed`")
    repo.work("Tidy", "Makefile")
    text, checked = repo.ok("restore"), repo.checked()
    assert ("Condition: stale." in text, "verified" in text) == (True, False)
    assert (checked["status"], checked["freshness"]) == ("stale", "verified")


def test_findings_about_style_stay_with_the_author(repo):
    repo.write("memory/checkpoints/work.md", note("Made some progress", "Continue the work", created="2026-02-30"))
    rules = repo.rules("memory/checkpoints/work.md")
    assert {"forbidden-name", "vague-progress", "vague-next-action"} <= set(rules)
    assert [each for each in rules if each in repo.ok("restore")] == ["invalid-date"]


@pytest.mark.parametrize("rule", ["warning", "off"])
def test_a_changed_file_is_named_once_outside_the_note(repo, rule):
    repo.write(".checkpoint.toml", f'[rules]\nstale-file = "{rule}"\n')
    repo.save()
    repo.write("src/billing.py", "changed")
    for _ in range(2):
        assert repo.ok("restore").partition("## The note")[0].count("src/billing.py") == 1
        repo.commit()


def test_a_mark_goes_with_the_step_that_is_quoted_ahead_of_the_note(repo):
    repo.ok("save", "refund-rounding", "--task", "Round refunds", "--next", "Shorten `src/orders.py`")
    repo.write("src/orders.py", "changed")
    assert repo.section("Next action") == "> Shorten `src/orders.py` [changed]\n"


def test_a_large_note_gets_the_room_that_commits_would_take(repo):
    lines = "".join(f"- Fact {number} about how a refund is rounded\n" for number in range(400))
    repo.write(HANDOFF, f"{handoff()}\n## Decisions\n{lines}")
    for number in range(15):
        repo.work(f"Print sheet {number} " + "and more " * 10)
    text = repo.ok("restore")
    assert (len(text.encode()) <= 8000, len(repo.section("The note").encode()) > 6000, text.count(NEXT)) == (
        True,
        True,
        1,
    )


@pytest.mark.parametrize(
    ("progress", "step", "is_thin"),
    [("Refunds round per line item", NEXT, False), ("None", NEXT, True), ("Wrote 3 tests", "Continue the work", True)],
)
def test_the_working_buffer_is_shown_beside_a_thin_checkpoint_although_it_is_older(repo, progress, step, is_thin):
    repo.write(BUFFER, "The user wants half cents rounded up\n")
    repo.touch(BUFFER, -3600)
    repo.write(NOTE, note(progress, step).replace("**Created:** 2026-03-01 14:30 GMT+8\n", ""))
    assert ("half cents" in repo.ok("restore", "refund-rounding")) == is_thin


def test_a_note_of_another_branch_is_not_called_verified_and_the_briefing_says_why(repo):
    repo.save()
    repo.git("switch", "-qc", "other")
    assert "unknown (it was written on another branch)" in repo.ok("restore")
