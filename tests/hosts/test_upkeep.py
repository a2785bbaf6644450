"""Keeping a note true in the real hosts."""

from checkpoint_lsp.conversations.entries import EntryKind
from checkpoint_lsp.conversations.journal import Journals
from tests.hosts.claude import Claude
from tests.hosts.codex import Codex
from tests.hosts.copilot import Copilot
from tests.hosts.gemini import Gemini
from tests.hosts.opencode import OpenCode
from tests.hosts.test_hosts import REQUEST, TODO, every_host, recorded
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
    if kind is Codex:  # whose sandbox is opened for a commit only in a further turn
        host.run("Hello", host.say("Shall I go on?"))
    turns = (host.run_next if kind is Codex else host.run)("Go on", *steps, host.say("The test is in")).turns
    offer = "If this commit finished any"
    assert (offer in turns[1], turns[-1].count(offer)) == (False, 1)
    assert STEP in turns[2].rpartition("Your note has these open steps")[2]
    assert f"## Next action\n> {NEXT}" in repo.hook("SessionStart", "next", source="startup")


@every_host
def test_a_team_lead_is_reminded_and_only_the_edits_and_the_cost_of_its_subagent_are_kept(kind, set_up, repo):
    host = set_up(kind)
    repo.write(".checkpoint.toml", 'dialect = "team"\n')
    own_todos = host.todos("List the callers") if kind is Gemini else []  # whose payloads do not mark a subagent
    helper = host.subagent("List every caller of redeem", *own_todos, host.write("src/callers.py", "CALLERS = 2\n"))
    save = host.shell(f"checkpoint save refunds --task 'Round refunds' --next '{NEXT}'")
    turns = host.run(REQUEST, *host.todos(TODO), *helper, save, host.hang()).turns
    reminder = "before you delegate"
    assert (turns[0].count(reminder), turns[-1].count(reminder)) == (1, 1 if issubclass(kind, OpenCode) else 2)
    if kind in (Claude, Copilot):  # the others record no tokens
        assert "**Running totals:** 1 delegation / " in repo.read(TEAM)
    expected = [REQUEST, *[TODO for _ in host.todos(TODO)], "src/callers.py"]
    kinds = (EntryKind.REQUEST, EntryKind.TODO, EntryKind.EDIT, EntryKind.REPLY)
    assert recorded(repo, *kinds) == [(host.name, text) for text in expected]
    assert len(Journals(repo.workspace.store).read_all()) == 1
