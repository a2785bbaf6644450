"""When a conversation is unfinished, and what has become of its work."""

import json
import os
import subprocess
import sys

import pytest

from tests.conversations.talk import FAILURE, REQUEST, RULE, VOUCHERS, at_work, is_unfinished, leading
from tests.project import LONG_AGO, NEXT, NOTE
from tests.transcripts.writers.claude import Claude


def commit_in(writer, project, subject="Store the date"):
    name = f"toolu_{writer.count}"
    writer.start("git add -A && git commit -m x")
    project.commit(subject)
    return writer.record("user", [{"type": "tool_result", "tool_use_id": name, "content": "1 file changed"}])


def test_its_own_commit_is_progress_and_a_later_one_ends_it(repo):
    writer = commit_in(at_work(repo), repo).store()
    assert (is_unfinished(repo), "Store the date" in repo.section("Unsaved work")) == (True, True)
    repo.write(VOUCHERS, "more\n")
    writer.edit(VOUCHERS).store()
    repo.commit("By the user")
    assert not is_unfinished(repo)


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (lambda each: each, False),
        (lambda each: each.todos(("Tell the holder", "pending")), True),
        (lambda each: each.todos(("Tell the holder", "completed")), False),
        (lambda each: each.run("pytest", 1, FAILURE), True),
        (lambda each: each.run("pytest -k leap", 1, FAILURE).run("pytest", 0, "3 passed"), False),
        (lambda each: each.run("grep -r life docs", 1), False),
    ],
)
def test_one_that_ended_with_all_committed_is_unfinished_only_for_steps_or_failures(repo, steps, expected):
    steps(commit_in(at_work(repo), repo)).reply("That is all.").store()
    assert is_unfinished(repo) is expected


def test_an_unrelated_save_neither_hides_it_nor_takes_its_failure(repo):
    at_work(repo).run("pytest -k voucher", 1, FAILURE).store()
    repo.save()
    repo.ok("note", "Cents are integers")
    assert (is_unfinished(repo), "voucher" in repo.read(NOTE)) == (True, False)
    repo.update("--progress", f"Began old_{VOUCHERS} and lib/{VOUCHERS}")
    assert is_unfinished(repo)
    repo.update("--file", VOUCHERS)
    assert not is_unfinished(repo)
    repo.ok("done", "refund-rounding")
    assert not is_unfinished(repo)


def test_a_line_added_to_an_older_note_that_names_its_file_is_no_save(repo):
    repo.save()
    at_work(repo, path="src/billing.py").store()
    repo.ok("note", "Cents are integers")
    repo.ok("refresh", "refund-rounding")
    assert is_unfinished(repo)


def test_a_commit_that_it_was_cut_off_in_is_its_own(repo):
    at_work(repo).start("git commit -am 'Store the date'").store()
    repo.commit("Store the date")
    assert (is_unfinished(repo), "It committed:" in repo.ok("restore")) == (True, True)


def test_later_chats_do_not_hide_it(repo, an_hour_ago):
    at_work(repo, start=an_hour_ago).store()
    for number in range(20):
        Claude(repo.root).user(f"What is in line {number}?").reply("A constant.").store()
    assert leading(repo)["task"] == REQUEST


def test_a_save_that_it_made_covers_it_until_it_works_on(repo):
    writer = at_work(repo).run("checkpoint save refund-rounding", 0, repo.save(progress="Half of it")).store()
    assert not is_unfinished(repo)
    writer.edit(VOUCHERS).store()
    assert is_unfinished(repo)


def test_a_save_takes_what_it_lacks_from_the_named_conversation(repo):
    other = at_work(repo, "Translate the checkout page", "src/pages.py").store()
    writer = at_work(repo).user(RULE).answer("Which clock?", "Ours").run("pytest -k voucher", 1, FAILURE)
    writer.todos(("Store the date", "completed"), ("Fix the leap day in `lapse()`", "pending")).store()
    refused = repo.run("save", "refund-rounding")
    assert (refused.code, writer.id[:8] in refused.err, other.id[:8] in refused.err) == (1, True, True)
    assert "Taken from conversation" in repo.ok("save", "refund-rounding", "--conversation", writer.id[:8])
    saved = repo.checked()
    assert (saved["task"], saved["next_action"]) == (REQUEST, "Fix the leap day in `lapse()`")
    assert all(fact in repo.read(NOTE) for fact in (RULE, "Ours", "test_leap_day", VOUCHERS, "Store the date"))
    assert (repo.json("restore")["unsaved"]["id"], "pages" in repo.read(NOTE)) == (other.id, False)


def test_done_dismisses_it_until_it_goes_on_and_leaves_the_transcript(repo):
    writer = at_work(repo).store()
    before = writer.file.read_bytes()
    assert "no longer offered" in repo.ok("done", "--conversation", writer.id[:6])
    assert (repo.run("restore").code, writer.file.read_bytes()) == (1, before)
    assert leading(repo, "--conversation", writer.id)["task"] == REQUEST
    writer.user(RULE).store()
    assert is_unfinished(repo)


def test_an_id_that_fits_none_or_several_is_refused(repo):
    for name in ("abc-1", "abc-2"):
        at_work(repo, name=name).store()
    several, none = (repo.run("done", "--conversation", each) for each in ("abc", "xyz"))
    assert (several.code, "abc-1" in several.err, "abc-2" in several.err) == (1, True, True)
    assert (none.code, "no conversation whose id starts with xyz" in none.err) == (1, True)
    codes = [
        repo.run(*each).code
        for each in (["done"], ["restore", "--conversation", ""], ["restore", "--conversation", "abc-1", "--files"])
    ]
    assert (codes, is_unfinished(repo)) == ([2, 2, 2], True)


@pytest.mark.parametrize("path", [VOUCHERS, "src/orders.py"], ids=["new", "tracked"])
def test_stashed_work_is_named_with_its_stash(repo, path):
    at_work(repo, path=path).reply("Half done.").store()
    repo.git("stash", "-u")
    assert f"are in the stash (stash@{{0}}): {path}." in repo.section("Unsaved work")
    assert is_unfinished(repo)


def test_a_failure_whose_edit_was_reverted_says_so(repo):
    writer = at_work(repo, path="src/orders.py").run("pytest", 1, FAILURE).store()
    assert "Failed, and not seen to pass since" in repo.ok("restore")
    repo.git("checkout", "src/orders.py")
    assert "Failed, but may pass now, since its edits to src/orders.py were reverted" in repo.ok("restore")
    writer.reply("It fails.").store()
    assert not is_unfinished(repo)


def test_another_branchs_work_does_not_lead_unless_it_came_along(repo):
    repo.save()
    repo.commit()
    repo.git("checkout", "-qb", "lapse", date=LONG_AGO)
    at_work(repo, branch="").todos(("Reject it", "pending")).store()
    repo.git("checkout", "-qb", "renamed")
    assert (leading(repo)["task"], "Its uncommitted edits came along" in repo.ok("restore")) == (REQUEST, True)
    repo.git("stash", "-u")
    repo.git("checkout", "-q", "main")
    briefing = repo.ok("restore")
    assert (NEXT in repo.section("Next action"), "Reject it" in briefing, "branch lapse" in briefing) == (
        True,
        False,
        True,
    )


def test_a_file_that_changed_during_a_command_is_not_called_its_edit(repo):
    writer = Claude(repo.root).user(REQUEST).start("npm ci && echo 30 > life.txt")
    for path in ("life.txt", "src/orders.py"):
        repo.write(path, "typed meanwhile\n")
    writer.record("user", [{"type": "tool_result", "tool_use_id": "toolu_1", "content": ""}])
    writer.use("mcp__hub__create_file", {"path": "src/remote.py"}).store()
    unsaved = repo.section("Unsaved work")
    assert "It edited 1 file: life.txt." in unsaved
    assert ("they or someone else changed 1 file: src/orders.py." in unsaved, "remote.py" in unsaved) == (True, False)


def test_it_is_working_only_while_its_own_process_lives(repo):
    writer = at_work(repo).store()
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process:
        file = writer.home / f".claude/sessions/{process.pid}.json"
        file.parent.mkdir()
        file.write_text(json.dumps({"pid": process.pid, "sessionId": writer.id}), "utf-8")
        assert leading(repo)["state"] == "working"
        os.utime(file, (writer.time - 600,) * 2)  # a later process has the same id
        assert leading(repo)["state"] == "cut-off"
        process.communicate(b"\n")
    file.touch()
    assert leading(repo)["state"] == "cut-off"
