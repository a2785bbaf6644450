"""`status` with three real hosts in three work trees."""

import json

from tests.hosts.claude import Claude
from tests.hosts.codex import Codex
from tests.hosts.gemini import Gemini
from tests.project import BIN, NEXT

SAVE = f"checkpoint save bounce-retry --task 'Retry bounced mail' --next '{NEXT}'"


def conversations(status):
    keys = ("host", "state", "unfinished", "task")
    return {
        tree["branch"]: [tuple(each[key] for key in keys) for each in tree["conversations"]]
        for tree in status["work_trees"]
    }


def test_one_is_killed_one_has_ended_and_one_is_at_work(repo, home):
    search, mailer, vouchers = map(repo.add_work_tree, ("search", "mailer", "vouchers"))
    codex, gemini, claude = (
        Codex(search.root, home, [BIN]),
        Gemini(mailer.root, home, [BIN]),
        Claude(vouchers.root, home, [BIN]),
    )
    assert codex.run("Index the titles", codex.write("src/queue.py", "SEARCH = 1\n"), codex.hang()).exit_code is None
    steps = [gemini.write("src/queue.py", "MAIL = 2\n"), gemini.shell(SAVE), gemini.say("Saved.")]
    assert gemini.run("Retry bounced mail twice", *steps).exit_code == 0
    look = claude.shell("checkpoint status --format json > ../seen.json")
    run = claude.run("Let vouchers lapse", claude.write("src/vouchers.py", "LIFE = 30\n"), look, claude.say("Done."))
    assert run.exit_code == 0, run.output

    seen = json.loads((repo.root.parent / "seen.json").read_bytes())
    stopped = {
        "main": [],
        "search": [("codex", "cut-off", True, "Index the titles")],
        "mailer": [("gemini", "ended", False, "Retry bounced mail twice")],
    }
    assert conversations(seen) == stopped | {"vouchers": [("claude", "working", True, "Let vouchers lapse")]}
    status = repo.json("status")
    assert conversations(status) == stopped | {"vouchers": [("claude", "ended", True, "Let vouchers lapse")]}
    notes = {tree["branch"]: [each["name"] for each in tree["checkpoints"]] for tree in status["work_trees"]}
    assert notes == {"main": [], "search": [], "mailer": ["bounce-retry"], "vouchers": []}
    assert status["overlaps"] == [{"path": "src/queue.py", "work_trees": [str(mailer.root), str(search.root)]}]
    assert "Index the titles" in repo.ok(*status["next_command"].split()[1:])


def test_an_agent_sees_the_other_work_trees_through_mcp(set_up, repo):
    host = set_up(Claude)
    repo.add_work_tree("search").ok("save", "title-search", "--task", "Index the titles", "--next", NEXT)
    run = host.run("Who else is at work?", host.wait_for_mcp(), host.mcp("checkpoint_status"), host.say("One."))
    assert "Index the titles" in run.turns[2], run.output
