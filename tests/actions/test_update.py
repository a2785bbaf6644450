import re
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checkpoint_lsp.note.parser.dated_lines import dated_lines
from checkpoint_lsp.note.parser.parse import parse
from checkpoint_lsp.note.writer.render import Draft
from checkpoint_lsp.note.writer.update import Update
from tests.project import HANDOFF, LONG_AGO, NEXT, NOTE, TOKEN, handoff

LINT = "Run `make lint`"
TEAM = "docs/SESSION-CHECKPOINT.md"
AUTOSAVE = "memory/checkpoints/autosave.md"
PASSWORD = "plum" + "Kettle" + "4471"
DATED = "One line (2026-03-01 14:30 GMT+8)"
LAYOUTS = [
    "# Refunds\n",
    "# Next steps\n",
    "\n",
    "\nSome kept prose.\n\nMore kept prose.\n",
    "## Next\nThe only step\n",
    "## Next steps\n1. One kept\n2. Two kept\n",
    "## Next steps\n### First\n- One kept\n",
    "**Next:** The only step\n",
    "- Next:\n  - One kept\n  - Two kept\n",
    "<next_action>\nThe only step\n</next_action>\n",
    "## TODO\n- [ ] One kept\n",
    "## Done\n| Task | Status |\n|---|---|\n| One kept | done |\n",
    "## Goal\nThe old task\n",
    "## Blockers\n> - One kept\n",
    "## Notes\n```\nkept\n```\n",
    "## 2026-03-01\n- One kept\n",
    "## 2026-03-02\nNext: The only step\n",
]


def body(project, path=HANDOFF):
    return project.read(path).partition("\n---\n")[2]


@pytest.mark.parametrize("dialect", ["named", "timeline", "team", "ledger"])
def test_lists_grow_given_fields_are_replaced_and_the_rest_stays(repo, dialect):
    repo.write(".agents.yml", "session:\n  ledger: true\n")
    repo.save("refund-rounding", "--dialect", dialect, "--blocker", "The sandbox gives 503")
    for number in (1, 2):
        flags = ["--progress", f"Wrote {number} tests", "--tried", f"Try {number}: floats", "--file", "src/orders.py"]
        repo.update(*flags, "--next", f"Run `make part{number}`", "--blocker", "The key has expired")
    repo.update("--task", "Round all refunds")
    repo.ok("note", "The clock runs fast")
    (listed,) = repo.json("list")["checkpoints"]
    checkpoint = repo.workspace.load(listed["path"])
    assert (listed["dialect"], listed["status"], listed["task"]) == (dialect, "valid", "Round all refunds")
    assert [step.text for step in checkpoint.steps] == ["Run `make part2`"]
    assert checkpoint.texts("progress") == ["Rounding moved into `src/billing.py`", "Wrote 1 tests", "Wrote 2 tests"]
    assert checkpoint.texts("blockers") == ["The sandbox gives 503", "The key has expired"]
    assert checkpoint.texts("tried") == ["Try 1: floats", "Try 2: floats"]
    assert (checkpoint.source.text.partition("\n---\n")[2].count("src/orders.py"), len(dated_lines(checkpoint))) == (
        1,
        1,
    )
    repo.update("--blocker", "None")
    assert repo.workspace.load(listed["path"]).texts("blockers") == []


@pytest.mark.parametrize(
    ("before", "flags", "after"),
    [
        ("## Next steps\n1. One\n2. Two\n", ["--next", LINT], f"## Next steps\n0. {LINT}\n1. One\n2. Two\n"),
        ("## Next steps\n* [ ] One\n", ["--next", LINT], f"## Next steps\n* [ ] {LINT}\n* [ ] One\n"),
        ("## Next\n- One\n  - Detail\n", ["--next", LINT], f"## Next\n- {LINT}\n- One\n  - Detail\n"),
        ("**Next:** One <!-- why -->\n", ["--next", LINT], f"**Next:** {LINT} <!-- why -->\n"),
        ("## Remaining\n- One\n", ["--next", LINT], f"## Remaining\n- One\n\n## Next Action\n{LINT}\n"),
        ("## Next\n- [x] One\n", ["--next", LINT], f"## Next\n- [x] One\n- {LINT}\n"),
        ("## Done\n+ A\n  + B\n\nEnd", ["--progress", "C"], "## Done\n+ A\n  + B\n\nEnd\n\n- C"),
        ("## Done\n1) A\n   - B\n", ["--progress", "C"], "## Done\n1) A\n   - B\n2) C\n"),
        ("## Done\n- A\n```\nx\n```\n", ["--progress", "C"], "## Done\n- A\n```\nx\n```\n\n- C\n"),
        ("## Done\n- A\n\n### Aside\n- B\n", ["--progress", "C"], "## Done\n- A\n- C\n\n### Aside\n- B\n"),
        ("- Done:\n  - A\n- Now: B\n", ["--progress", "C"], "- Done:\n  - A\n  - C\n- Now: B\n"),
        ("## Blockers\nNone\n", ["--blocker", "A", "--blocker", "B"], "## Blockers\n- A\n- B\n"),
        (
            "## Blockers\n- None; the bank has mended it\n",
            ["--blocker", "A"],
            "## Blockers\n- None; the bank has mended it\n- A\n",
        ),
        (
            "## 2026-03-02\nNext: Two\n\n## 2026-03-01\n### Done\n- A\n",
            ["--progress", "C"],
            "## 2026-03-02\nNext: Two\n\n### Progress\n- C\n\n## 2026-03-01\n### Done\n- A\n",
        ),
    ],
)
def test_a_hand_written_note_is_added_to_in_its_own_manner(folder, before, flags, after):
    folder.write(HANDOFF, f"# Refunds\n\n{before}")
    folder.update(*flags, name=HANDOFF)
    assert body(folder) == f"# Refunds\n\n{after}"


@given(st.lists(st.sampled_from(LAYOUTS), max_size=5))
def test_any_layout_takes_an_update_and_keeps_its_words(blocks):
    read = partial(parse, path=HANDOFF)
    old = read("".join(blocks))
    draft = Draft("", "New task", LINT, ("New progress",), ("New blocker",), ("New decision",), files=("new.py",))
    new = Update(old, read).with_draft(draft).with_dated_lines([DATED]).checkpoint
    assert (new.task, new.next_action, len(dated_lines(new))) == ("New task", LINT, 1)
    assert ("New progress" in new.texts("progress"), "New blocker" in new.texts("blockers")) == (True, True)
    assert new.source.text.count("kept") == old.source.text.count("kept")


@pytest.mark.parametrize(
    ("codec", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n")]
)
def test_front_matter_and_hand_written_sections_survive_byte_for_byte(folder, codec, newline):
    front = "---\ntopic:   'Old task'  # theirs\nnext_steps: [Theirs]\n"
    rest = "\n## Scratch\nThe café  prefers *short* tokens.  \n\tTabbed\n\n\n"
    folder.write(HANDOFF, f"{front}---\n# Refunds\n{rest}".replace("\n", newline).encode(codec))
    folder.update("--task", "New task", "--progress", "Wrote 3 tests", name="HANDOFF")
    folder.ok("note", "One line")
    text = (folder.root / HANDOFF).read_bytes().decode(codec)
    assert text.startswith(front.replace("\n", newline)) and rest.replace("\n", newline) in text
    assert (text.count("\n"), folder.checked(HANDOFF)["task"]) == (text.count(newline), "New task")


def test_team_saves_replace_their_own_step_and_keep_the_plan(repo):
    plan = "1. Add the column\n2. Backfill it\n"
    repo.write(TEAM, f"# Session Checkpoint\n\n**Feature:** Cents\n\n## Next Steps\n{plan}")
    for step in (NEXT, LINT):
        repo.ok("save", "cents", "--dialect", "team", "--task", "Cents", "--next", step)
    assert f"## Next Steps\n0. {LINT}\n{plan}" in repo.read(TEAM)


def test_only_the_lines_that_an_update_writes_get_new_baselines(repo):
    repo.write("src/billing.py", "as saved\r\n")
    repo.save()
    for number in (1, 2):
        repo.write("src/billing.py", f"change {number}\r\n")
        repo.update(
            "--next",
            f"Shorten `src/billing.py` to {number} lines",
            "--progress",
            "Rounding moved into `src/billing.py`",
        )
    assert repo.lines_with("stale-file", NOTE) == ["Rounding moved into `src/billing.py`"]
    repo.ok("note", "Checked `src/billing.py` once more")
    assert repo.lines_with("stale-file", NOTE) == ["Rounding moved into `src/billing.py`"]
    assert "-as saved" in repo.ok("diff")
    repo.write("src/billing.py", "latest\r\n")
    assert len(repo.lines_with("stale-file", NOTE)) == 3


def test_the_diff_of_a_line_that_stays_outlives_the_version_that_wrote_it(repo, days_ago):
    for days, text in ((90, "as saved"), (60, "later"), (0, "latest")):
        with days_ago(days):
            repo.write("src/billing.py", f"{text}\r\n")
            repo.update("--progress", f"Day {days}") if repo.exists(NOTE) else repo.save()
    repo.ok("prune")
    assert ("save" in repo.events(), "-as saved" in repo.ok("diff")) == (False, True)


def test_a_checkpoint_that_was_noted_in_and_overwritten_comes_back_with_its_files(repo, days_ago):
    with days_ago(60):
        repo.write("src/billing.py", "as saved")
        repo.save()
        repo.write("src/billing.py", "later")
        repo.ok("note", "One line")
    repo.save("refund-rounding", "--force")
    repo.ok("undelete", "refund-rounding")
    repo.ok("restore", "--files", "--yes")
    assert repo.read("src/billing.py") == "as saved"


def test_since_then_starts_at_the_update_while_an_older_step_keeps_its_age(repo):
    repo.write(HANDOFF, handoff("Retry failed uploads of export jobs", "Compress archived invoices nightly"))
    repo.commit(date=LONG_AGO)
    repo.work("Retry failed uploads of export jobs", date="2025-03-02T10:00:00Z")
    repo.work("Validate postal addresses", date="2025-03-03T10:00:00Z")
    repo.update("--next", "Validate postal addresses abroad", name=HANDOFF)
    assert repo.lines_with("maybe-done") == ["Retry failed uploads of export jobs"]
    assert repo.json("restore")["since"]["commit_count"] == 0


def test_an_update_creates_what_is_not_there_and_finds_the_latest(folder):
    assert folder.run("save", "--update", "--progress", "A").code == 1
    assert "Give the task" in folder.run("save", "refund-rounding", "--update", "--progress", "A").err
    folder.save("refund-rounding", "--update")
    folder.write("SESSION-STATE.md", "## Blockers\n- Not asked for\n")
    folder.ok("save", "--update", "--progress", "Wrote 3 tests")
    assert ("Wrote 3 tests" in folder.read(NOTE), "Not asked for" in folder.read(NOTE)) == (True, False)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["save", "--update"], 2),
        (["save", "--update", "--next", "TBD"], 1),
        (["save", "--update", "--progress", TOKEN], 1),
        (["save", "src/billing.py", "--update", "--progress", "A"], 1),
        (["note", " "], 2),
        (["note", "x" * 2001], 2),
        (["note", TOKEN], 1),
        (["note", "One line", "--to", "src/billing.py"], 1),
    ],
)
def test_a_refusal_changes_nothing(folder, arguments, code):
    folder.save()
    before, result = folder.tree(), folder.run(*arguments)
    assert (result.code, folder.tree(), TOKEN in result.err) == (code, before, False)


def test_a_next_action_that_is_none_is_refused_as_such(folder):
    folder.save()
    assert "missing-next-action" in folder.run("save", "--update", "--next", "TBD").err


def test_a_likely_password_is_not_written_and_the_answer_says_so(folder):
    line = f"Seeded with `mysql -uroot -p{PASSWORD} shop`"
    answers = [folder.save(progress=line), folder.update("--tried", line), folder.ok("note", line)]
    assert all("stands as [redacted]" in answer for answer in answers)
    assert (PASSWORD in folder.read(NOTE), folder.read(NOTE).count("-p[redacted]")) == (False, 3)


@pytest.mark.parametrize(
    "text", ["The clock runs fast", "Next: not a step", "## No heading\n- [ ] no box", "2026-03-01 <b>"]
)
def test_a_note_is_one_dated_line_and_stays_text(folder, text):
    folder.write(HANDOFF, handoff())
    for _ in range(2):
        folder.ok("note", text)
    checkpoint = folder.workspace.load(HANDOFF)
    assert folder.read(HANDOFF).startswith(handoff() + "\n## Notes\n") and folder.read(HANDOFF).count("\n") == 14
    assert [re.sub(r" \([^(]*$", "", line.text) for line in dated_lines(checkpoint)] == [text.replace("\n", " ")] * 2
    assert (checkpoint.next_action, checkpoint.older_entries) == (NEXT, ())


def test_a_note_is_no_save(repo):
    repo.save()
    repo.work("Reword the orders", "src/orders.py")
    repo.write("src/billing.py", "wrecked")
    repo.ok("note", "Something broke")
    assert repo.json("restore")["since"]["commit_count"] == 1
    repo.ok("restore", "--files", "--yes")
    assert repo.read("src/billing.py") != "wrecked"


def test_without_a_checkpoint_notes_go_from_autosave_to_autosave_until_a_save(repo):
    repo.write("HANDOVER.md", handoff())
    repo.touch("HANDOVER.md", -60)
    repo.ok("note", "The bug is in `src/orders.py`")
    repo.ok("note", "The", "clock", "runs", "fast")
    repo.write("src/orders.py", "changed")
    repo.ok("autosave")
    assert repo.read("HANDOVER.md") == handoff()
    assert all(text in repo.ok("restore") for text in ("The bug is in", "The clock runs fast"))
    assert [line[:13] for line in repo.lines_with("stale-file", AUTOSAVE)] == ["The bug is in"]
    repo.save()
    repo.write("src/orders.py", "changed again")
    repo.ok("autosave")
    assert "clock" not in repo.read(AUTOSAVE)


def test_a_dated_line_is_not_what_a_large_briefing_gives_up(folder):
    folder.write(HANDOFF, handoff() + "\n## Background\n" + "- One more fact about how refunds work\n" * 400)
    folder.ok("note", "The clock in `src/orders.py` runs fast")
    assert "runs fast" in folder.ok("restore")
