"""Keeping a note true in the real hosts."""

import pytest

from tests.hosts.claude import Claude
from tests.hosts.copilot import Copilot
from tests.hosts.test_hosts import every_host
from tests.project import NEXT

STEP = "Add a partial refund test"
TEAM = "docs/SESSION-CHECKPOINT.md"


@every_host
def test_it_commits_hears_of_the_step_settles_it_and_the_next_conversation_gets_the_following_one(kind, set_up, repo):
    host = set_up(kind)
    repo.ok("save", "refunds", "--task", "Round refunds", "--next", STEP, "--next", NEXT)
    commit = "git add -A && git -c user.name=test -c user.email=test@example.invalid commit -m Cover"
    steps = [
        host.write("src/test_half.py", "pass\n"),
        host.shell(commit),
        host.shell("checkpoint settle refunds --done 'refund test'"),
    ]
    turns = host.run("Go on", *steps, host.say("The test is in")).turns
    offer = "If this commit finished any"
    assert (offer in turns[1], turns[-1].count(offer)) == (False, 1)
    assert STEP in turns[2].rpartition("Your note has these open steps")[2]
    assert f"## Next action\n> {NEXT}" in host.run("Hello").turns[0]


@pytest.mark.parametrize("kind", [Claude, Copilot])
def test_a_team_lead_is_reminded_and_its_save_logs_what_the_subagent_cost(kind, set_up, repo):
    host = set_up(kind)
    repo.write(".checkpoint.toml", 'dialect = "team"\n')
    save = host.shell(f"checkpoint save refunds --task 'Round refunds' --next '{NEXT}'")
    turns = host.run("Delegate it", *host.subagent("List the callers", host.shell("echo one")), save).turns
    assert "before you delegate" in turns[-1]
    assert "**Running totals:** 1 delegation / " in repo.read(TEAM)
