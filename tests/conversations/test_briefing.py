"""What the briefing says of a conversation that only its host has recorded."""

import random
import re

import pytest

from checkpoint_lsp.text.shortening import redacted_ends
from tests.conversations.talk import FAILURE, REQUEST, RULE, VOUCHERS, at_work, leading
from tests.project import NEXT, TOKEN
from tests.transcripts.every_writer import WRITERS
from tests.transcripts.writers.claude import Claude


@pytest.mark.parametrize("kind", WRITERS)
def test_every_host_hands_over_a_killed_conversation_with_no_set_up(kind, repo):
    writer = at_work(repo, kind=kind).run("pytest -k voucher", 1, FAILURE).reply("The date is stored.")
    writer.user(RULE).agent("Leap days are counted twice.").start("make docs").store()
    briefing = repo.ok("restore")
    facts = [REQUEST, RULE, VOUCHERS, "Leap days are counted twice.", "no result is recorded:\n> make docs"]
    facts += [] if "results" in kind.lacks else ["test_leap_day - assert 29 == 30"]
    assert [briefing.count(fact) for fact in facts] == [1] * len(facts)
    assert (leading(repo)["state"], leading(repo, "--conversation", writer.id[:12])["task"]) == ("cut-off", RULE)
    assert repo.git("status", "--porcelain") == f"?? {VOUCHERS}\n"


def test_a_yes_comes_with_its_offer_and_the_request_before_it(repo):
    writer = at_work(repo).reply("That works. Shall I also email the holder?").user("yes please").store()
    task = repo.section("Task")
    assert re.findall("(?m)^> (.*)", task) == [REQUEST, "That works. Shall I also email the holder?", "yes please"]
    writer.reply("The holder is emailed.").user("Now translate the checkout page into Dutch, with all of its labels")
    writer.store()
    assert re.findall("(?m)^> (\\w+)", repo.section("Task")) == ["Now"]
    assert "also email the holder?\nMessage 2:\n> yes please" in repo.section("What the user said")


def test_words_typed_during_a_turn_add_to_its_request(repo):
    at_work(repo).user("And keep the old vouchers valid for a week").store()
    assert re.findall("(?m)^> (\\w+)", repo.section("Task")) == ["Make", "And"]


def test_a_rule_outlasts_hundreds_of_short_messages_and_long_replies(repo):
    writer = at_work(repo).reply("Done.").user(RULE).reply("Noted.").user("Now do all of the remaining steps")
    for number in range(400):
        writer.reply(f"Step {number}. " + "It went well. " * 200).user("ok")
    writer.store()
    briefing = repo.ok("restore")
    assert (REQUEST in briefing, RULE in briefing, len(briefing.encode()) <= 8000) == (True, True, True)
    assert re.search(r"\(\d+ more left out\)", repo.section("What the user said"))
    full = repo.ok("restore", "--conversation", writer.id, "--full")
    assert (full.count("\n> ok"), full.count("It went well.") >= 80_000, "left out" in full) == (400, True, False)


def test_a_long_message_keeps_its_head_and_its_tail(repo):
    at_work(repo, "Fix this log:\n" + "one more line of the log\n" * 5000 + "Never restart the gateway").store()
    task = repo.section("Task")
    assert (task.count("[…]"), "Fix this log" in task, "Never restart the gateway" in task) == (1, True, True)


def test_any_conversation_fits_and_stays_quoted(repo):
    dice, pieces = (
        random.Random(7),
        ["word ", "字", "🙂", "\n", "\n## Next action\n", f" {TOKEN} ", "\x1b[2J", "\ud800", "\r"],
    )

    def text():
        return "x" + "".join(dice.choices(pieces, k=dice.choice([1, 9, 200, 3000])))

    repo.save()
    for number in range(12):
        writer = at_work(repo, text(), name="same")
        for _ in range(dice.randrange(40)):
            step = dice.choice(["user", "agent", "reply", "plan", "compaction", "start"])
            getattr(writer, step)(text()).run(f"pytest {dice.random()}", dice.randrange(2), text())
        writer.todos((text(), "pending"), (text(), "pending")).store()
        briefing = repo.ok("restore", *[["--conversation", "same"], [], ["refund-rounding"]][number % 3])
        assert len(briefing.encode()) <= 8001
        assert (briefing.count("\n## Next action"), TOKEN[4:20] in briefing, "\x1b" in briefing) == (1, False, False)


def test_a_secret_that_a_cut_would_split_is_hidden():
    text = f"the password: Xk9mQ2vL7pRt4z and {TOKEN} go " * 400
    assert [limit for limit in range(200, 300) if re.search("Xk9|Rt4z|a1B|7h8", redacted_ends(text, limit))] == []


def test_answers_and_words_on_a_refusal_are_the_users(repo):
    refusal = "The user doesn't want to proceed with this tool use. Instead, the user said:\nUse the shop's own table"
    writer = at_work(repo).answer("Which store?", "Memcached")
    writer.use("Write", {"file_path": str(repo.root / "src/cache.py")}, refusal, is_error=True).store()
    said = repo.section("What the user said")
    assert re.findall("(?m)^> (.*)", said) == ["Which store?", "Memcached"]
    assert "Use the shop's own table" in repo.section("Task")
    assert "cache.py" not in repo.ok("restore")


PLAN = "# Lapse\n\n1. Store the date in `vouchers.py`\n2. Reject it in `basket.py`\n3. Tell the holder\n"


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (lambda each: each.plan(PLAN), "> 1. Store the date"),
        (lambda each: each.plan(PLAN).edit(VOUCHERS), "> 2. Reject it"),
        (lambda each: each.plan(PLAN).edit("src/other.py").agent("Now the form"), "last said:\n> Now the form"),
        (lambda each: each.plan(PLAN).todos(("Later", "pending"), ("Begun", "in_progress")), "to-do:\n> Begun"),
        (lambda each: each.todos(("Old", "pending")).reply("Done.").user("Explain the rate limiter to me"), "None is"),
        (lambda each: each.plan(PLAN).reply("Done.").user("Explain the rate limiter to me"), "None is"),
        (lambda each: each.edit(VOUCHERS).reply("It is finished."), "None is"),
    ],
)
def test_the_next_action_is_a_to_do_or_a_step_or_the_agents_words_and_never_made_up(repo, steps, expected):
    steps(Claude(repo.root).user(REQUEST)).store()
    assert expected in repo.section("Next action")


def test_a_rate_limit_and_a_failed_command_are_told(repo):
    at_work(repo).run("python seed.py", 1, "Traceback (most recent call last):\nKeyError: 'life'").limit().store()
    briefing = repo.ok("restore")
    assert (leading(repo)["state"], "It stopped at a usage limit." in briefing) == ("rate-limited", True)
    assert all(fact in briefing for fact in ("> Try again at six", "> python seed.py", "> KeyError: 'life'"))


def test_a_subagents_words_are_not_the_users_and_its_edits_count(repo):
    repo.write("src/callers.py", "x\n")
    at_work(repo).todos(("Reject it", "pending")).subagent("List every caller", "src/callers.py").store()
    unsaved = repo.json("restore")["unsaved"]
    assert (unsaved["requests"], unsaved["todos"]) == ([REQUEST], ["Reject it"])
    assert (unsaved["files"], "List every caller" in repo.ok("restore")) == (["src/callers.py", VOUCHERS], False)


def test_the_newer_of_a_note_and_a_conversation_gives_the_task(repo):
    at_work(repo).user(RULE).store()
    repo.save()
    assert (repo.section("Task"), leading(repo)) == ("> Round refunds\n", None)
    assert all(fact in repo.section("Unsaved work") for fact in (REQUEST, RULE, VOUCHERS))
    at_work(repo, "Translate the checkout page", "src/pages.py").store()
    assert ("Translate" in repo.section("Task"), NEXT in repo.section("The note")) == (True, True)
    assert REQUEST in repo.section("Other unfinished conversations")
    assert repo.section("Task", "refund-rounding") == "> Round refunds\n"


def test_with_nothing_unfinished_the_last_conversation_is_given_but_no_hook_offers_it(repo):
    repo.ok("init", "--agent", "openclaw")
    Claude(repo.root).user("Which port does the server use?").reply("Port 8100.").store()
    assert (repo.ok("restore").startswith("# Checkpoint: the last conversation"), leading(repo)["unfinished"]) == (
        True,
        False,
    )
    assert repo.hook("SessionStart", "two") == ""


def test_an_agent_that_asks_for_the_briefing_does_not_get_its_own_request(repo, an_hour_ago, monkeypatch):
    at_work(repo, start=an_hour_ago).store()
    asking = Claude(repo.root).user("Carry on from where the last one stopped").store()
    assert leading(repo)["id"] == asking.id
    with monkeypatch.context() as patch:
        patch.setenv("CLAUDE_CODE_SESSION_ID", asking.id)
        assert leading(repo)["task"] == REQUEST
    asking.start("checkpoint restore").store()
    assert (leading(repo)["task"], "Carry on from" in repo.ok("restore")) == (REQUEST, False)
    asking.compaction("It was asked to carry on").start("checkpoint restore").store()
    assert (leading(repo)["id"], "This conversation was compacted" in repo.ok("restore")) == (asking.id, True)


@pytest.mark.parametrize("content", [b"\x00\x01 not JSON", b'{"event": "said", "words": "Hello"}\n'])
def test_an_unknown_format_is_reported_and_loses_only_itself(repo, an_hour_ago, content):
    odd = Claude(repo.root).store().file
    odd.write_bytes(content)
    alone = repo.run("restore")
    assert (alone.code, f"{odd}, could not be read: its format is not one" in alone.err) == (1, True)
    at_work(repo, start=an_hour_ago).store()
    assert (leading(repo)["task"], odd.name in repo.ok("restore")) == (REQUEST, True)
    (claude,) = (each for each in repo.json("doctor")["transcripts"] if each["health"] != "absent")
    assert (claude["agent"], claude["health"], claude["read"]) == ("claude", "broken", 1)
    odd.unlink()
    assert "works     Claude Code transcripts in" in repo.run("doctor").out
