"""What is handed over from the real hosts' own transcripts, with no hook installed."""

import pytest

from tests.hosts.claude import Claude
from tests.hosts.gemini import Gemini
from tests.hosts.test_hosts import REQUEST, TODO, every_host, every_host_and_another
from tests.project import BIN

RULE = "Wait, leave src/billing.py as it is, and count the days in the shop's own time zone"
BRIEF = "List every caller of redeem"
FAILURE = "FAILED tests/test_vouchers.py::test_leap_day - assert 29 == 30"


@pytest.fixture
def start(repo, home):
    repo.write("Makefile", f"test:\n\t@echo '{FAILURE}'; echo '1 failed, 3 passed'; exit 1\n")
    repo.git("config", "user.name", "test")
    repo.git("config", "user.email", "test@example.invalid")
    repo.commit("Add the tests")
    return lambda kind: kind(repo.root, home, [BIN])


def killed(host):
    steps = [*host.todos(TODO), host.write("src/vouchers.py", "LIFE = 30\n"), host.shell("make test"), host.hang()]
    assert host.run(REQUEST, *steps).exit_code is None
    return [REQUEST, "src/vouchers.py", "make test", FAILURE, *[TODO for _ in host.todos(TODO)]]


@every_host_and_another(2)  # OpenCode 2 would resume the conversation of OpenCode 1 as its own
def test_a_killed_conversation_is_restored_read_by_another_agent_and_continued_in_it(kind, next_kind, start, repo):
    facts, host = killed(start(kind)), start(next_kind)
    briefing = repo.ok("restore")
    assert [briefing.count(fact) for fact in facts] == [1] * len(facts), briefing
    conversation = repo.json("restore")["conversation"]
    assert (conversation["host"], conversation["state"]) == (kind.name, "cut-off")

    told = host.run("Find out where the last agent stopped", host.shell("checkpoint restore")).turns[1]
    assert all(fact in told for fact in facts)
    assert "> Find out where" not in told

    run = host.start_by_us(host.hang())
    assert all(fact in run.turns[0] for fact in facts), run.output
    unsaved = repo.json("restore")["unsaved"]
    assert (unsaved["host"], unsaved["requests"]) == (host.name, [REQUEST])


@every_host
def test_a_long_conversation_with_a_correction_a_subagent_a_commit_and_a_rate_limit(kind, start, repo):
    host = start(kind)
    host.run(REQUEST, host.write("src/vouchers.py", "LIFE = 30\n"), host.say("Stored. Shall I email the holder too?"))
    host.run_next(RULE, host.shell("git add -A && git commit -qm 'Store the date'"), host.say("Shall I email now?"))
    helper = host.subagent(BRIEF, host.write("src/callers.py", "CALLERS = 2\n"))
    last = host.hang() if kind is Gemini else host.limit()  # which Gemini CLI does not record in a one-shot run
    host.run_next("yes", *helper, host.shell("make test | tail -5"), last)
    restored = repo.json("restore")
    unsaved, briefing = restored["unsaved"], restored["briefing"]
    assert (unsaved["requests"], unsaved["files"]) == ([REQUEST, RULE, "yes"], ["src/callers.py"]), briefing
    assert unsaved["state"] == ("cut-off" if kind is Gemini else "rate-limited")
    assert "Shall I email now?" in repo.section("Task")
    assert (FAILURE in briefing, "Store the date" in briefing, BRIEF in briefing) == (True, True, False), briefing


def test_a_running_claude_code_is_working(start, repo):
    host = start(Claude)
    look = host.shell("env -u CLAUDE_CODE_SESSION_ID sh look.sh")
    repo.write("look.sh", "checkpoint restore --format json | grep state")
    assert '"working"' in host.run(REQUEST, look).turns[1]
