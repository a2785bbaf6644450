"""`settle`: which line is meant, what is written, and which doubts it clears."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checkpoint_lsp.actions.history.undo import undo
from checkpoint_lsp.actions.save import settle as settling
from checkpoint_lsp.errors import UnsavedChanges
from checkpoint_lsp.note.writer import line_changes
from checkpoint_lsp.rules.decisions import Decision, Ruling
from checkpoint_lsp.text.source import Edit, Span
from tests.actions.test_update import LAYOUTS
from tests.project import HANDOFF, LONG_AGO, NEXT, NOTE, TOKEN, automatic, handoff

STEP = "Add a partial refund test to `src/orders.py`"
MORE_LAYOUTS = [
    "## Blockers\n- The sandbox answers 403\n  since Monday\n",
    "## Open questions\n* Is the fee refunded?\n",
    "## Remaining\n| Task | Status |\n|---|---|\n| Mail the bank | todo |\n| Print labels | ✅ Done |\n",
    "## Now\nThe migration\n",
]


@pytest.mark.parametrize(
    ("before", "flags", "after"),
    [
        ("## Next\n- [ ] Mail it\n", ["--done"], "## Next\n- [x] Mail it\n"),
        ("## Next\n1. Mail it\n", ["--done"], "## Next\n1. [x] Mail it\n"),
        ("**Next:** Mail it\n", ["--done"], "**Next:** ✅ Mail it\n"),
        ("## Next\n- ✔ Print\n- Mail it\n", ["--done"], "## Next\n- ✔ Print\n- ✔ Mail it\n"),
        ("## Next\n- ~~Print~~\n- Mail it\n", ["--done"], "## Next\n- ~~Print~~\n- ~~Mail it~~\n"),
        ("## Next\n- ⬜ Mail it\n", ["--done"], "## Next\n- ✅ Mail it\n"),
        ("## Next\n- [ ] Mail it (3/10)\n", ["--done"], "## Next\n- [x] Mail it (done)\n"),
        ("## Parts\n- Mail it: not started\n", ["--done"], "## Parts\n- Mail it: done\n"),
        ("## Next\n### Mail it\n- Soon\n", ["--done"], "## Next\n### ✅ Mail it\n- Soon\n"),
        (
            "## Next\n| Task | Status |\n|---|---|\n| Print | finished |\n| Mail it | todo |\n",
            ["--done"],
            "## Next\n| Task | Status |\n|---|---|\n| Print | finished |\n| Mail it | finished |\n",
        ),
        (
            "## Next\n| What | Who |\n|---|---|\n| Mail it | Ops |\n",
            ["--done"],
            "## Next\n| What | Who |\n|---|---|\n| ✅ Mail it | Ops |\n",
        ),
        ("## Blockers\n- Mail it fails\n  on Mondays\n- Print\n", ["--drop"], "## Blockers\n- Print\n"),
        ("## Next\n- Mail it\n  ```sh\n  make mail\n  ```\n- Print\n", ["--drop"], "## Next\n- Print\n"),
        ("**Blocker:** Mail it fails\n", ["--drop"], "**Blocker:** None\n"),
        ("## Next\n* [ ] Mail it <!-- why -->\n", ["--replace", "# Post"], "## Next\n* [ ] \\# Post <!-- why -->\n"),
        (
            "## Next\n| Task | Who |\n|---|---|\n| Mail it | Ops |\n",
            ["--replace", "a | b"],
            "## Next\n| Task | Who |\n|---|---|\n| a \\| b | Ops |\n",
        ),
    ],
)
def test_a_line_is_changed_in_its_notes_own_style(folder, before, flags, after):
    folder.write(HANDOFF, f"# Refunds\n\n{before}")
    folder.ok("settle", HANDOFF, flags[0], "mail it", *flags[1:])
    assert folder.read(HANDOFF) == f"# Refunds\n\n{after}"


@pytest.mark.parametrize(
    ("path", "before", "flag", "after"),
    [
        (
            "handoff.json",
            '{"next_steps": ["Mail it", "Print"]}',
            "--done",
            '{"next_steps": ["(done) Mail it", "Print"]}',
        ),
        ("handoff.json", '{"next_steps": ["Mail it", "Print"]}', "--drop", '{"next_steps": ["Print"]}'),
        ("handoff.json", '{"next_steps": [\n "Print",\n "Mail it"\n]}', "--drop", '{"next_steps": [\n "Print"\n]}'),
        (
            "handoff.json",
            '{"todos": [{"content": "Mail it", "status": "pending"}]}',
            "--done",
            '{"todos": [{"content": "Mail it", "status": "completed"}]}',
        ),
        ("handoff.json", '{"todos": [{"content": "Mail it", "status": "pending"}]}', "--drop", '{"todos": []}'),
        (
            "handoff.yaml",
            "next:\n  - Mail it # soon\n  - Print\n",
            "--done",
            "next:\n  - (done) Mail it # soon\n  - Print\n",
        ),
        ("handoff.yaml", "next:\n  - Mail it\n  - Print\n", "--drop", "next:\n  - Print\n"),
        ("NEXT.md", "- Mail it\n- Print\n", "--drop", "- Print\n"),
    ],
)
def test_json_and_yaml_stay_well_formed(folder, path, before, flag, after):
    folder.write(path, before)
    folder.ok("settle", path, flag, "Mail it")
    assert folder.read(path) == after


def test_a_to_do_in_json_keeps_its_other_keys_when_it_is_reworded(folder):
    folder.write("handoff.json", json.dumps({"todos": [{"id": "7", "content": "Mail it", "status": "pending"}]}))
    folder.ok("settle", "handoff.json", "--replace", "Mail it", 'Post "it"')
    assert json.loads(folder.read("handoff.json")) == {
        "todos": [{"id": "7", "content": 'Post "it"', "status": "pending"}]
    }


def test_a_single_quoted_to_do_in_yaml_is_reworded_without_its_old_quotes(folder):
    text = "todos:\n  - id: 7\n    content: {}\n    status: pending\n"
    folder.write("handoff.yaml", text.format("'Mail it'"))
    folder.ok("settle", "handoff.yaml", "--replace", "Mail it", "Post it")
    assert folder.read("handoff.yaml") == text.format('"Post it"')


@pytest.mark.parametrize(("codec", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n")])
def test_the_encoding_and_the_line_ends_stay(folder, codec, newline):
    text = "# Café rénové\n\n## Next\n{}Mail the café\n\n## Blockers\n{}- The crème is late\n"
    folder.write(HANDOFF, text.format("", "- No stamps\n").replace("\n", newline).encode(codec))
    folder.ok("settle", "--done", "the café", "--drop", "stamps")
    expected = text.format("(done) " if codec == "cp1252" else "✅ ", "").replace("\n", newline)
    assert (folder.root / HANDOFF).read_bytes() == expected.encode(codec)


@settings(max_examples=settings().max_examples // 2)
@given(blocks=st.lists(st.sampled_from(LAYOUTS + MORE_LAYOUTS), min_size=1, max_size=5), data=st.data())
def test_only_the_given_lines_change_and_that_can_be_undone(folder, blocks, data):
    before = "".join(blocks)
    folder.write(HANDOFF, before)
    items = folder.json("review", HANDOFF)["items"]
    chosen = data.draw(st.lists(st.sampled_from(items), min_size=1, max_size=3, unique_by=str)) if items else []
    flags = [(data.draw(st.sampled_from(["--done", "--open", "--drop", "--replace"])), item) for item in chosen]
    words = [word for flag, item in flags for word in (flag, item["id"], *["New words"] * (flag == "--replace"))]
    result, after = folder.run("settle", HANDOFF, *words), folder.read(HANDOFF)
    if result.code:
        assert (after, not items or "lines under it" in result.err) == (before, True), result.err
        return
    changed = [item for flag, item in flags if flag != "--open"]
    spans = [range(item["line"], item["line"] + item["text"].count("\n") + 1) for item in changed]
    others = [line for number, line in enumerate(before.splitlines(), 1) if not any(number in each for each in spans)]
    remaining = iter(after.splitlines())
    assert all(line in remaining for line in others), after
    assert len(after.splitlines()) <= len(before.splitlines())
    assert (after == before) == (not changed)
    if changed:
        undo(folder.workspace, folder.versions(HANDOFF)[0]["id"])
        assert folder.read(HANDOFF) == before


@pytest.mark.parametrize(
    ("flags", "code", "reason"),
    [
        ([], 2, "Give a line"),
        (["--drop", "sandbox"], 1, "answers 403"),
        (["--drop", "nowhere"], 1, "These are open or in doubt"),
        (["--drop", " "], 1, "No line has"),
        (["--open", "test cards"], 1, "same line"),
        (["--done", "integers"], 1, "Only a step"),
        (["--open", "Print"], 1, "marked as finished"),
        (["--drop", "Migrate"], 1, "Add the column"),
        (["--replace", "integers", " "], 2, "1 to 2,000"),
        (["--replace", "integers", f"Use {TOKEN}"], 1, "Remove it"),
    ],
)
def test_one_unclear_decision_stops_them_all(folder, flags, code, reason):
    blockers = "The sandbox answers 403\n- The sandbox has no test cards"
    folder.write(HANDOFF, handoff("[x] Print", "Migrate\n  - Add the column", blocker=blockers))
    before, result = folder.read(HANDOFF), folder.run("settle", *(["--done", "test cards"] if flags else []), *flags)
    assert (result.code, folder.read(HANDOFF), reason in result.err, TOKEN in result.err) == (code, before, True, False)


def test_a_note_with_unsaved_changes_in_the_editor_is_refused(folder):
    folder.write(HANDOFF, handoff("Mail it"))
    with pytest.raises(UnsavedChanges):
        settling.settle(folder.workspace, [Decision(Ruling.DONE, "Mail it")], unsaved=frozenset({HANDOFF}))
    assert folder.read(HANDOFF) == handoff("Mail it")


def test_an_edit_made_meanwhile_is_not_overwritten(folder, monkeypatch):
    folder.write(HANDOFF, handoff("Mail it"))
    decided = settling.decided

    def decided_during_an_edit(*arguments):
        folder.write(HANDOFF, handoff("Mail it", "Print"))
        return decided(*arguments)

    monkeypatch.setattr(settling, "decided", decided_during_an_edit)
    result = folder.run("settle", "--done", "Mail it")
    assert (result.code, "changed while" in result.err, folder.read(HANDOFF)) == (1, True, handoff("Mail it", "Print"))


@pytest.mark.parametrize("damaged", ["- [x] Mail it\n- [x] Print\n", "- [x] Mail it\n"])
def test_an_edit_that_would_finish_or_remove_another_line_is_refused(folder, monkeypatch, damaged):
    """No known layout leads to such an edit, so one is offered here."""
    before = handoff("Mail it", "Print")
    folder.write(HANDOFF, before)
    edit = Edit(Span(before.index("- Mail it"), len(before)), damaged)
    monkeypatch.setattr(line_changes, "ways_to_tick", lambda *_, **__: [[edit]])
    result = folder.run("settle", "--done", "Mail it")
    assert (result.code, "no safe way" in result.err, folder.read(HANDOFF)) == (1, True, before)


def test_an_autosave_is_refused(folder):
    path = "memory/checkpoints/autosave.md"
    folder.write(path, automatic(1))
    result = folder.run("settle", path, "--done", "pytest")
    assert (result.code, "is an autosave" in result.err, folder.read(path)) == (1, True, automatic(1))


def test_with_two_notes_it_must_be_told_which(repo):
    repo.save()
    repo.save("voucher-expiry")
    result = repo.run("settle", "--done", "pytest")
    assert (result.code, "voucher-expiry" in result.err, "✅" in repo.read(NOTE)) == (1, True, False)
    repo.ok("settle", "refund-rounding", "--done", "pytest")
    assert ("✅" in repo.read(NOTE), "✅" in repo.read("memory/checkpoints/voucher-expiry.md")) == (True, False)


def test_an_id_stays_while_the_words_do_and_tells_equal_lines_apart(folder):
    folder.write(HANDOFF, handoff("Mail the bank today", "Print", "Print"))
    first, one, other = (item["id"] for item in folder.json("review")["items"])
    folder.write(HANDOFF, "# Other\n\n## Next\n1. Wait\n2. **Mail** the bank\n   today\n3. Print\n4. Print\n")
    folder.ok("settle", "--done", first, "--drop", other)
    assert (folder.read(HANDOFF).splitlines()[4:], one != other) == (
        ["2. [x] **Mail** the bank", "   today", "3. Print"],
        True,
    )


def saved_step(repo):
    repo.ok("save", "refund-rounding", "--task", "Round refunds", "--next", STEP, "--next", NEXT)
    return NOTE


def written_step(repo):
    repo.write(HANDOFF, handoff(STEP, NEXT))
    repo.commit(date=LONG_AGO)
    return HANDOFF


@pytest.mark.parametrize("write", [saved_step, written_step])
def test_a_line_that_still_holds_is_doubted_again_only_by_later_work(repo, write):
    path = write(repo)
    repo.work("Add tests for partial refunds", "src/orders.py")
    assert {"maybe-done", "stale-file"} <= set(repo.rules(path))
    body = repo.workspace.load(path).body
    repo.ok("settle", path, "--open", "partial refund")
    repo.work("Print the labels")
    assert (repo.rules(path), repo.checked(path)["freshness"]) == ([], "verified")
    assert repo.workspace.load(path).body == body
    assert [each["subject"] for each in repo.json("review", path)["items"][0]["commits"]] == ["Print the labels"]
    repo.work("Add more tests for partial refunds", "src/orders.py")
    assert {"maybe-done", "stale-file"} <= set(repo.rules(path))


def test_a_confirmation_outlives_an_update_and_reaches_a_clone(repo):
    saved_step(repo)
    repo.work("Add tests for partial refunds", "src/orders.py")
    repo.ok("settle", "--open", "partial refund")
    repo.update("--decision", "Cents, because floats drift")
    repo.commit("Keep the note")
    assert (repo.rules(), repo.clone().rules()) == ([], [])


def test_settling_one_line_clears_no_doubt_about_another(repo):
    repo.write("Makefile", "seed:\n")
    repo.commit()
    lines = ["Orders are placed in `src/orders.py`", "Filled by `make seed`", "The 3 rounding tests are uncommitted"]
    repo.save("refund-rounding", "--next", STEP, "--progress", lines[0], "--progress", lines[1], progress=lines[2])
    repo.write("Makefile", "")
    repo.write("src/orders.py", "changed")
    repo.commit("Add tests for partial refunds")
    assert "Still in doubt: 3 lines" in repo.ok("settle", "--done", "partial refund")
    assert repo.rules() == ["stale-git-state", "stale-file", "dead-command"]
    repo.ok("settle", "--open", "placed", "--replace", "make seed", "Filled by hand", "--drop", "uncommitted")
    assert (repo.rules(), repo.checked()["freshness"], repo.events()[0]) == ([], "verified", "settle")


def test_confirming_a_line_does_not_accept_a_range_that_has_only_moved(repo):
    repo.save(progress="The rates are in `src/billing.py:8-10`")
    repo.write("src/billing.py", "import os\n" + repo.read("src/billing.py"))
    repo.ok("settle", "--open", "The rates")
    assert repo.rules() == ["moved-lines"]


def test_confirming_a_line_keeps_what_is_known_of_its_missing_file(repo):
    repo.save(progress="Orders are placed in `src/orders.py`")
    (repo.root / "src/orders.py").unlink()
    repo.ok("settle", "--open", "placed")
    assert repo.rules() == ["dead-link"]
    repo.write("src/orders.py", "changed")
    assert repo.rules() == ["stale-file"]


@pytest.mark.parametrize(
    ("line", "rule"), [("Filled by `make seed`", "dead-command"), ("`value_3` is too low", "dead-symbol")]
)
def test_confirming_a_line_answers_a_removal_that_is_not_yet_committed(repo, line, rule):
    repo.write("Makefile", "seed:\n")
    repo.write(HANDOFF, handoff(state=line))
    repo.commit()
    repo.write("Makefile", "")
    repo.replace("src/billing.py", "value_3 =", "amount =")
    assert repo.rules(HANDOFF) == [rule]
    repo.ok("settle", "--open", line)
    assert repo.rules(HANDOFF) == []


def test_confirming_a_stated_head_holds_until_the_next_commit(repo):
    repo.save(progress=f"HEAD is at {repo.git('rev-parse', 'HEAD').strip()}")
    repo.work("Tidy")
    assert repo.rules() == ["stale-git-state"]
    repo.ok("settle", "--open", "HEAD is at")
    assert repo.rules() == []
    repo.work("Print the labels")
    assert repo.rules() == ["stale-git-state"]


def test_an_old_plan_that_is_being_settled_is_still_briefed(repo):
    repo.write(HANDOFF, "Updated: 2020-03-02\n\n" + handoff(STEP, NEXT))
    assert NEXT not in repo.hook("SessionStart")
    repo.ok("settle", "--done", "partial refund")
    assert NEXT in repo.hook("SessionStart", "two")


def test_once_the_last_step_is_ticked_the_check_and_the_briefing_say_so(repo):
    repo.ok("save", "refunds", "--task", "Round refunds", "--next", "Round the refund", "--next", "Mail the receipt")
    repo.ok("settle", "refunds", "--done", "Round the refund", "--done", "Mail the receipt")
    assert "None: every step is ticked." in repo.run("restore").out
    message, line = repo.run("check").out.splitlines()[:2]
    assert "Every step is ticked" in message
    assert line.endswith("[x] Mail the receipt")


def test_they_also_say_so_of_a_lone_step_which_gets_a_mark_and_no_box(repo):
    repo.save()
    repo.ok("settle", "--done", NEXT)
    assert f"✅ {NEXT}" in repo.read(NOTE)
    assert "None: every step is ticked." in repo.run("restore").out
    assert "Every step is ticked" in repo.run("check").out
