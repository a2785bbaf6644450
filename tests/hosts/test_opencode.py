"""What is special to OpenCode: the background server of version 2."""

import json
import shlex
import sys

import pytest

from checkpoint_lsp.conversations.entries import EntryKind
from checkpoint_lsp.conversations.users_words import CARRY_ON, GO_ON
from tests.hosts.opencode import OpenCode2
from tests.hosts.scripted_model import Reply
from tests.hosts.test_hosts import BRIEFING, REQUEST, recorded, saving
from tests.project import BIN, NEXT, TOP

SESSION = "/api/session/ses_one"
WAIT = "opencode api post /api/experimental/session/ses_one/wait"


def post(path, **body):
    return f"opencode api post {path} --data {shlex.quote(json.dumps(body))}"


def opening(repo):
    """The requests by which a client starts a conversation."""
    create = post("/api/session", id="ses_one", location={"directory": str(repo.root)})
    return [create, post(f"{SESSION}/prompt", text=REQUEST)]


def test_one_server_keeps_two_work_trees_apart(set_up, repo):
    host = set_up(OpenCode2, "--user")
    side = repo.add_work_tree("side")
    repo.save()
    commands = f"opencode run First; cd {shlex.quote(str(side.root))}; opencode run Second"
    first = [host.write("src/first.py", "ONE = 1\n"), host.say("One")]
    turns = host.in_one_server(commands, *first, *saving(host, "side"), host.say("Two")).turns
    assert (BRIEFING in turns[0], BRIEFING in turns[2]) == (True, False)
    kinds = (EntryKind.REQUEST, EntryKind.EDIT, EntryKind.REPLY)
    assert [text for _, text in recorded(repo, *kinds)] == ["First", "src/first.py", "One"]
    assert [text for _, text in recorded(side, *kinds)] == ["Second", "Two"]
    assert [each.exists("memory/checkpoints/side.md") for each in (repo, side)] == [False, True]


def test_a_server_that_continue_started_briefs_later_conversations(set_up, repo):
    host = set_up(OpenCode2)
    repo.save()
    run = host.in_one_server("CHECKPOINT_BRIEFED=opencode opencode service start; opencode run Hello")
    assert run.turns[0].count(BRIEFING) == 1


def test_continue_briefs_once_through_a_server_that_was_running(set_up, repo):
    host = set_up(OpenCode2)
    repo.save()
    terminal = shlex.join([sys.executable, str(TOP / "tests/hosts/terminal.py")])
    commands = f"opencode service start; TERM=xterm {terminal} checkpoint continue --in opencode"
    told = host.in_one_server(commands, host.hang()).turns[0]
    assert (told.count(GO_ON), told.count(NEXT), BRIEFING in told) == (1, 1, False)


def test_a_turn_that_the_user_ends_by_declining_a_tool_has_ended(set_up, repo):
    host = set_up(OpenCode2)
    repo.write(".env", "MODE=test\n")
    asked = f"until ask=$(opencode api get {SESSION}/permission | grep -o 'per_[A-Za-z0-9]*'); do sleep 0.1; done"
    ended = "until XDG_DATA_HOME=$HOME/empty checkpoint restore | grep -q 'Its last turn ended'; do sleep 0.1; done"
    commands = [*opening(repo), asked, post(f"{SESSION}/permission/$ask/reply", decision="reject"), WAIT]
    host.in_one_server("\n".join([*commands, ended]), host.write("src/vouchers.py", "LIFE = 30\n"), host.read(".env"))
    assert recorded(repo, EntryKind.REPLY) == [("opencode", "")]


def test_the_users_answer_is_recorded(set_up, repo):
    host = set_up(OpenCode2)
    question = {"question": "How long?", "header": "Life", "options": [{"label": "A month", "description": "30 days"}]}
    asked = f"until form=$(opencode api get {SESSION}/form | grep -o 'frm_[A-Za-z0-9]*'); do sleep 0.1; done"
    commands = [*opening(repo), asked, post(f"{SESSION}/form/$form/reply", answer={"q0": "A month"}), WAIT]
    host.in_one_server("\n".join(commands), Reply(tool="question", arguments={"questions": [question]}))
    assert recorded(repo, EntryKind.ANSWER) == [("opencode", "A month")]


def test_it_is_briefed_after_a_compaction_that_the_user_asks_for(set_up, repo):
    host = set_up(OpenCode2)
    repo.save()
    commands = [*opening(repo), WAIT, post(f"{SESSION}/compact"), WAIT, post(f"{SESSION}/prompt", text="Go on"), WAIT]
    run = host.in_one_server("\n".join(commands))
    assert [turn.count(CARRY_ON) for turn in run.turns] == [0, 1]
    assert len(recorded(repo, EntryKind.SUMMARY)) == 1


@pytest.mark.parametrize("has_hooks", [True, False], ids=["journal", "transcript"])
def test_the_failure_of_a_background_command_is_seen(has_hooks, set_up, repo, home):
    host = set_up(OpenCode2) if has_hooks else OpenCode2(repo.root, home, [BIN])
    repo.write("Makefile", "test:\n\t@until [ -e ../go ]; do sleep 0.1; done; echo '1 failed, 3 passed'; exit 1\n")
    test = Reply(tool="shell", arguments={"command": "make test", "background": True})
    steps = [host.write("src/vouchers.py", "LIFE = 30\n"), test, host.say("It runs"), host.say("It went wrong")]
    woken = f"until opencode api get {SESSION}/context | grep -q 'It went wrong'; do sleep 0.1; done"
    host.in_one_server("\n".join([*opening(repo), WAIT, "touch ../go", woken, WAIT]), *steps)
    if has_hooks:
        (home / ".local/share/opencode/opencode.db").unlink()
    assert repo.json("restore")["unsaved"]["failed"] == ["make test"]
