"""A `team` save logs the conversation's subagent runs."""

import pytest

from checkpoint_lsp.note.parser.step_log import logged_steps
from tests.project import TOKEN
from tests.samples import TEAM as TEAM_TEXT
from tests.transcripts.every_writer import WRITERS
from tests.transcripts.writers.claude import Claude

TEAM = "docs/SESSION-CHECKPOINT.md"
ASKED = {"description": "Find callers", "subagent_type": "Explore", "prompt": "A private prompt"}
FIGURES = {"status": "completed", "resolvedModel": "haiku", "totalTokens": 20_500, "totalDurationMs": 480_000}


def save(repo, writer):
    return repo.save("refund-rounding", "--dialect", "team", "--conversation", writer.store().id)


def rows(repo):
    return [
        line for line in repo.read(TEAM).partition("## Delegation Cost Log")[2].splitlines() if line.startswith("| ")
    ][1:]


@pytest.mark.parametrize("kind", [each for each in WRITERS if "subagent" not in each.lacks])
def test_each_hosts_run_is_logged_once_and_without_its_prompt(repo, kind, an_hour_ago):
    writer = kind(repo.root, start=an_hour_ago).user("Round the refunds").subagent("A private prompt", "src/a.py")
    assert "step log: 1 subagent run." in save(repo, writer.reply("Found them"))
    assert "subagent" not in save(repo, writer.user("Thanks").reply("Fine"))
    assert (len(rows(repo)), len(logged_steps(repo.workspace.load(TEAM)))) == (1, 1)
    assert ("private prompt" in repo.read(TEAM), repo.rules(TEAM)) == (False, [])


def test_a_failure_can_be_replayed_and_its_retry_keeps_its_number(repo, an_hour_ago):
    writer = Claude(repo.root, start=an_hour_ago).user("Round the refunds")
    save(repo, writer.use("Agent", ASKED, "The model is overloaded", is_error=True))
    assert "> The model is overloaded" in repo.ok("replay")
    writer.time += 600
    save(repo, writer.use("Agent", ASKED, "", FIGURES | {"content": f"## Two | callers\nof {TOKEN}"}))
    assert rows(repo) == [
        "| 1 | Explore |  |  |  | 1 s | ❌ Failed |",
        "| 2 | Explore |  | haiku | 20,500 | 8 min | ✅ Done |",
    ]
    assert "**Running totals:** 2 delegations\n" in repo.read(TEAM)
    _, retry = logged_steps(repo.workspace.load(TEAM))
    assert (retry.number, retry.fields["status"]) == (1, "✅ Completed (attempt 2)")
    assert retry.fields["cached context"] == "## Two | callers of [redacted]"


def test_the_logs_of_a_team_lead_are_continued(repo, an_hour_ago):
    repo.write(TEAM, TEAM_TEXT)
    writer = Claude(repo.root, start=an_hour_ago).user("Round the refunds").use("Agent", ASKED, "Two", FIGURES)
    save(repo, writer.use("Agent", ASKED | {"description": "Create the refund table"}, "Made", FIGURES))
    assert rows(repo)[2:] == ["| 3 | Explore |  | haiku | 20,500 | 8 min | ✅ Done |"]
    assert "**Running totals:** 3 delegations / 60,500 tokens / 0 panel reviews" in repo.read(TEAM)
    assert [each.title.text for each in logged_steps(repo.workspace.load(TEAM))][2:] == ["Find callers"]
    assert "plan-conflict" not in repo.rules(TEAM)


def test_a_save_from_a_conversation_takes_its_open_to_dos_as_the_plan(repo, an_hour_ago):
    todos = [("Read the schema", "completed"), ("Add the column", "in_progress"), ("Backfill the rows", "pending")]
    writer = Claude(repo.root, start=an_hour_ago).user("Round the refunds").todos(*todos).store()
    repo.ok("save", "cents", "--conversation", writer.id)
    assert repo.workspace.load(repo.latest()).plan == ["Add the column", "Backfill the rows"]
