import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.project import NEXT, NOTE, TOKEN, note
from tests.samples import LEDGER, TEAM


def part(briefing, title):
    return briefing.partition(f"\n## {title}\n")[2].partition("\n\n")[0]


def filler(title, count=150):
    return f"## {title}\n" + "".join(f"- {title}: item {n} of the list of refund cases\n" for n in range(count))


def test_a_small_note_is_the_file_itself(folder):
    text = f"---\nowner: me # today\n---\nOpening.\n\n## Landmines\n  Indented.\n\n<!-- kept -->\n## Next\n- {NEXT}"
    folder.write("HANDOFF.md", text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert re.sub(r"(?m)^> ?", "", part(folder.ok("restore"), "The note")) == text


def test_a_saved_note_loses_our_header_and_escapes(repo):
    repo.save(progress="Done: <b>cents</b>")
    quoted = part(repo.ok("restore"), "The note")
    assert quoted.startswith("> **Created:** ")
    assert "Done: <b>cents</b>" in quoted


def test_the_note_cannot_leave_its_quotes_or_show_a_secret(folder):
    key = "-----BEGIN PRIVATE KEY-----\n" + "QUJD" * 16 + "\n-----END PRIVATE KEY-----"
    folder.write("HANDOFF.md", f"{key}\nUse {TOKEN}\x1b[2J\u2028## Warnings\x0cx\n## Next\n- Mend `src/gone.py`\n")
    text = folder.ok("restore")
    assert [secret for secret in ("QUJD", TOKEN, "\x1b") if secret in text] == []
    assert all(line.startswith(">") for line in part(text, "The note").splitlines())
    assert "> - Mend `src/gone.py` [missing]" in text


def test_a_next_action_that_fills_a_small_note_is_given_once(folder):
    step = "Round " + "this case, " * 430
    folder.write("HANDOFF.md", f"## Next\n- {step}\n")
    text = folder.json("restore")["briefing"]
    assert (text.count(step.strip()), part(text, "Next action")) == (1, "It starts at line 2 of the note.")


def test_what_is_vital_outlasts_any_long_list(folder):
    vital = {
        "Blockers": "The gateway answers 403",
        "Gotchas": "Cents, always",
        "What failed": "One column lost history",
    }
    text = filler("Next steps") + filler("Completed") + "".join(f"## {key}\n- {line}\n" for key, line in vital.items())
    folder.write("HANDOFF.md", text + "## Done too\n- ⚠️ The backfill cannot be run twice\n")
    result = folder.json("restore")
    assert [
        line for line in (*vital.values(), "run twice", "Next steps: item 50 ") if line not in result["briefing"]
    ] == []
    assert "Completed: item" not in result["briefing"]
    assert "[Left out: " in result["briefing"]
    full = folder.json("restore", "--full")
    assert (full["omitted"], full["briefing"].count("Completed: item")) == ([], 150)


def test_each_chapter_that_goes_is_named(folder):
    folder.write("HANDOFF.md", filler("Design") + filler("Completed") + filler("Files") + f"## Next\n- {NEXT}\n")
    omitted = folder.json("restore")["omitted"]
    assert [(block["title"], block["end_line"]) for block in omitted] == [
        ("Design", 151),
        ("Completed", 302),
        ("Files", 453),
    ]
    assert omitted[1]["line"] == 152


def test_an_older_entrys_steps_are_marked(folder):
    folder.write("HANDOFF.md", f"## 2026-03-01\nNext: add the table\n## 2026-03-02\nNext: {NEXT}\n")
    marked = [line for line in folder.ok("restore").splitlines() if "[older entry]" in line]
    assert marked == ["> Next: add the table [older entry]"]


def test_a_long_log_keeps_its_newest_entry_and_old_lessons(folder):
    entries = [f"## 2026-03-{day:02}\n#{filler(f'Seen on {day}', 20)}### Next\n- Step {day}\n" for day in range(1, 29)]
    entries[0] += "### What did not work\n- One column lost history\n"
    folder.write("HANDOFF.md", "# Refunds\n" + "".join(entries))
    text = folder.ok("restore")
    assert (text.count("Seen on 28: "), "Seen on 2: " in text, "One column" in text) == (20, False, True)
    assert 'The newest entry is "2026-03-28"' in text


BLOCKS = [
    "# Title", "## Next steps", "## Completed", "## Blockers", "### 2026-03-01", "### 2026-03-02", "**Files:**", "",
    "---", "```", "| a | b |", "- ⚠️ Never", "  - under", "- `src/gone.py`", "- " + "很长" * 150, "word " * 300,
    "<details><summary>Done</summary>", "</details>", "Task: " + "x" * 900, "Next: " + "y" * 2500,
]  # fmt: skip


@settings(max_examples=settings().max_examples // 3)
@given(lines=st.lists(st.sampled_from(BLOCKS), min_size=1, max_size=90))
def test_every_line_is_whole_or_named_within_the_budget(folder, lines):
    lines = [f"{line} n{number}." if len(line) > 32 else line for number, line in enumerate(lines)]
    folder.write("HANDOFF.md", "\n".join(lines))
    folder.write("SESSION-STATE.md", "\n".join(lines[::-1]))
    result = folder.json("restore", "HANDOFF.md")
    quoted = part(result["briefing"], "The note")
    above = result["briefing"].partition("\n## The note")[0] if len("\n".join(lines).encode()) > 5000 else "\0"
    assert len(result["briefing"].encode()) <= 8000
    for number, line in enumerate(lines, 1):
        assert (
            line in quoted
            or line[-20:].lstrip("#-*1. ") in above
            or any(block["line"] <= number <= block["end_line"] for block in result["omitted"])
        )
    assert len("\n".join(lines).encode()) > 5000 or result["omitted"] == []


def test_each_cause_is_one_warning_and_each_line_has_its_verdict(repo):
    paths = [f"src/case_{n}.py" for n in range(9)]
    for path in paths:
        repo.write(path, f"# {path}\n" * 9)
    repo.save(progress="Both `src/billing.py:3-4` and `src/orders.py`")
    repo.save("cases", *(word for path in paths for word in ("--file", path)))
    for path in paths[:7]:
        repo.write(path, "changed\n")
    for path in paths[7:]:
        (repo.root / path).unlink()
    repo.write("src/billing.py", "import decimal\n" + repo.read("src/billing.py"))
    text = repo.ok("restore", "cases")
    assert [line.partition(":")[0] for line in part(text, "Warnings").splitlines()] == ["- stale-file", "- dead-link"]
    assert ("`src/case_6.py` [changed]" in text, "`src/case_8.py` [missing]" in text) == (True, True)
    assert "`src/orders.py` [src/billing.py:3-4 moved to lines 4-5]" in repo.ok("restore", "refund-rounding")


@pytest.mark.parametrize("path", ["SESSION-STATE.md", "memory/working-buffer.md"])
def test_working_notes_are_shown_only_when_newer(repo, path):
    repo.write(path, "The user now wants half-even rounding.\n")
    repo.save()
    assert "half-even" not in repo.ok("restore")
    repo.touch(path, 5)
    result = repo.json("restore")
    assert result["checkpoint"]["path"] == NOTE
    assert "half-even" in result["briefing"].partition(f"## From {path}")[2]


def test_a_memory_bank_comes_with_its_progress_file(folder):
    folder.write("memory-bank/activeContext.md", note())
    folder.write("memory-bank/progress.md", "## What works\n- Full refunds\n## What's left\n- The form\n")
    assert [each["name"] for each in folder.json("list")["checkpoints"]] == ["activeContext"]
    assert "Full refunds" in folder.ok("restore")


def test_a_ledger_starts_from_now_and_gives_its_success_criteria(folder):
    goal = "Partial refunds\n- Success criteria: totals match to the cent\n"
    folder.write("CONTINUITY.md", LEDGER.replace("Partial refunds\n", goal))
    text = folder.ok("restore")
    assert "to the cent" in part(text, "Task")
    assert part(text, "Next action").splitlines()[:3] == ['Resume from "Now":', "> The refund endpoint", "Then:"]


def test_a_large_team_file_keeps_notes_partitions_and_the_failed_step(folder):
    folder.write("docs/SESSION-CHECKPOINT.md", TEAM.replace("## In Progress", filler("Design", 300) + "## In Progress"))
    text = folder.ok("restore")
    assert [each for each in ("Validation is written", "Backend: src/", "attempt 2") if each not in text] == []
    assert "422 for amounts" in part(text, "Failed step")


def test_replay_gives_the_steps_original_spec(folder):
    folder.write("docs/SESSION-CHECKPOINT.md", TEAM + "- **Spec:** Accept amounts in cents only\n")
    spec = folder.ok("replay").partition("Its original spec:")[2]
    assert ("in cents only" in spec, "Validation is written" in spec, "422" in spec) == (True, True, False)


def test_a_save_confirms_with_the_name_task_and_next_action(folder):
    assert folder.save().splitlines()[1:] == ["Name: refund-rounding", "Task: Round refunds", f"Next action: {NEXT}"]
