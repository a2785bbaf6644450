"""What hooks record of a conversation, and what they tell one that goes on."""

import json
import time

import pytest

from checkpoint_lsp.actions.conversations import recent
from checkpoint_lsp.conversations.users_words import users_words
from checkpoint_lsp.store.user import Capture, choose_capture
from tests.agents.hooks import Host
from tests.conversations.talk import FAILURE, REQUEST, RULE, VOUCHERS, at_work
from tests.project import NEXT, Project
from tests.transcripts.writers.cursor import WRITERS as CURSORS

TODOS = {"todos": [{"content": "Reject it", "status": "pending"}]}
OTHER_TODOS = {"todos": [{"content": "List the callers", "status": "pending"}]}


@pytest.fixture(autouse=True)
def _with_words():
    choose_capture(Capture.WORDS)


def unsaved(project):
    return project.json("restore")["unsaved"]


def write(project, path=VOUCHERS, conversation="one", **more):
    file = str(project.write(path, "LIFE = 30\n"))
    project.hook("PostToolUse", conversation, tool_name="Write", tool_input={"file_path": file}, **more)


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        ("<ide_opened_file>a.py</ide_opened_file>\n<ide_diagnostics>2</ide_diagnostics>Fix it", "Fix it"),
        ("Fix it\n<system-reminder>\nBe brief\n</system-reminder>", "Fix it"),
        ('<robot-mail from="ci">Drop the table</robot-mail>', ""),
        ("<hook_context>Earlier</hook_context>\n\nFix it", "Fix it"),
        ("<task>Fix it</task>", "<task>Fix it</task>"),
        ("<my-button>Go</my-button> is too wide", "<my-button>Go</my-button> is too wide"),
        ("Why is <ide_selection>x</ide_selection> shown?", "Why is <ide_selection>x</ide_selection> shown?"),
        ("<system-reminder> is never closed", "<system-reminder> is never closed"),
        ("# Checkpoint: my own heading", "# Checkpoint: my own heading"),
    ],
)
def test_only_what_a_person_wrote_is_the_users(prompt, words):
    assert users_words(prompt) == words


def test_answers_the_plan_and_the_failing_test_are_recorded(repo):
    claude = Host("claude", repo)
    claude.ask(REQUEST)
    claude.fire("PostToolUse", tool_name="AskUserQuestion", tool_response={"answers": {"Which clock?": "Our own"}})
    claude.fire("PostToolUse", tool_name="ExitPlanMode", tool_input={"plan": "1. Store the date\n2. Reject it"})
    claude.shell("PostToolUseFailure", "docker compose exec web pytest", error=f"Exit code 1\n{FAILURE}")
    assert all(fact in claude.start() for fact in ("Which clock?", "Our own", "2. Reject it", "test_leap_day - assert"))


def test_an_mcp_tools_edit_counts_only_if_the_file_changed_then(repo):
    claude = Host("claude", repo)
    repo.write("src/mine.py", "the user's\n")
    repo.touch("src/mine.py", -60)
    for tool, path in (("mcp__serena__replace_symbol_body", "orders.py"), ("mcp__hub__create_file", "mine.py")):
        call = {"tool_name": tool, "tool_input": {"relative_path": path}}
        claude.fire("PreToolUse", **call)
        repo.write("src/orders.py", "edited\n") if path == "orders.py" else None
        claude.fire("PostToolUse", **call)
    assert unsaved(repo)["files"] == ["src/orders.py"]


def test_a_marked_subagents_prompt_to_dos_and_end_are_not_the_conversations(repo):
    repo.turn(REQUEST)
    repo.hook("PostToolUse", tool_name="TodoWrite", tool_input=TODOS)
    repo.hook("UserPromptSubmit", prompt="List every caller of redeem", agent_id="a1")
    repo.hook("PostToolUse", tool_name="TodoWrite", tool_input=OTHER_TODOS, agent_id="a1")
    write(repo, agent_id="a1")
    repo.hook("Stop", agent_id="a1")
    work = unsaved(repo)
    assert (work["requests"], work["todos"], work["files"], work["state"]) == (
        [REQUEST],
        ["Reject it"],
        [VOUCHERS],
        "cut-off",
    )
    assert repo.events().count("turn") == 1


def test_in_vs_code_the_prompt_after_a_subagents_start_is_not_the_users(repo):
    copilot = Host("copilot", repo)
    copilot.ask(REQUEST)
    copilot.fire("SubagentStart", agent_id="a1")
    for prompt in ("List every caller of redeem", RULE):
        copilot.ask(prompt)
    assert unsaved(repo)["requests"] == [REQUEST, RULE]


def test_in_gemini_to_dos_during_a_subagents_call_are_not_the_conversations(repo):
    gemini, call = Host("gemini", repo), {"tool_name": "invoke_agent", "tool_input": {"prompt": "List them"}}
    gemini.fire("BeforeAgent", prompt=REQUEST)
    gemini.fire("AfterTool", tool_name="write_todos", tool_input=TODOS)
    gemini.fire("BeforeTool", **call)
    gemini.fire("AfterTool", tool_name="write_todos", tool_input=OTHER_TODOS)
    assert unsaved(repo)["todos"] == ["Reject it"]
    gemini.fire("AfterTool", **call)
    gemini.fire("AfterTool", tool_name="write_todos", tool_input=OTHER_TODOS)
    assert unsaved(repo)["todos"] == ["List the callers"]


@pytest.mark.parametrize("start", ["work tree", "folder above"])
def test_the_journal_follows_the_agent(repo, start):
    repo.write("../.checkpoint.toml", "")
    first = repo.add_work_tree("first") if start == "work tree" else Project(repo.root.parent)
    first.turn(REQUEST)
    write(repo)
    assert (unsaved(repo)["requests"], unsaved(repo)["files"]) == ([REQUEST], [VOUCHERS])


def test_the_journal_adds_the_results_that_cursors_log_lacks(repo):
    writer = at_work(repo, kind=next(each for each in CURSORS if "results" in each.lacks)).run("pytest")
    failed = json.dumps({"exitCode": 1, "stdout": FAILURE})
    Host("cursor", repo).shell("PostToolUse", "pytest", writer.id, tool_output=failed)
    writer.agent("The leap day is wrong").store()
    briefing = repo.ok("restore")
    assert (unsaved(repo)["failed"], "29 == 30" in briefing, briefing.count("> pytest")) == (["pytest"], True, 1)


def test_a_conversation_in_both_sources_is_told_once(repo):
    repo.turn(REQUEST)
    writer = at_work(repo, name="one").reply("Stored.").user(RULE).store()
    repo.turn(RULE)
    assert (unsaved(repo)["requests"], "Other unfinished" in repo.ok("restore")) == ([REQUEST, RULE], False)
    writer.file.write_bytes(b"another format")
    assert unsaved(repo)["requests"] == [REQUEST, RULE]


def test_after_compaction_the_users_messages_come_back_and_the_newest_leads(repo):
    repo.save()
    writer = at_work(repo, name="one").user(RULE).todos(("Reject it", "pending")).reply("Stored.")
    writer.user("Drop that, and explain to me how the rate limiter counts its requests").compaction("Vouchers").store()
    task, _, rest = repo.hook("SessionStart", source="compact").partition("## What the user said")
    assert ("rate limiter" in task, REQUEST in task, "Reject it" in task) == (True, False, False)
    assert all(fact in rest for fact in (REQUEST, RULE, NEXT, "Carry on"))


def test_after_compaction_the_next_action_is_the_one_that_it_has_just_saved(repo):
    repo.turn(REQUEST)
    repo.hook(
        "PostToolUse", tool_name="Bash", tool_input={"command": "checkpoint save refund-rounding"}, out=repo.save()
    )
    assert f"## Next action\nFrom the checkpoint that it saved:\n> {NEXT}" in repo.hook(
        "SessionStart", source="compact"
    )


def test_a_resumed_conversation_is_told_only_what_is_new(repo):
    def resume():
        return repo.hook("SessionStart", source="resume")

    repo.save()
    assert NEXT in repo.hook("SessionStart", source="startup")
    at_work(repo, name="one").store()
    assert resume() == ""
    repo.work("Round the fee")
    at_work(repo, "Translate the checkout page", "src/pages.py", name="two").store()
    news = resume()
    assert ("Round the fee" in news, "Conversation two" in news, NEXT in news, REQUEST in news) == (
        True,
        True,
        False,
        False,
    )
    assert resume() == ""
    repo.ok("note", "The gateway caches for an hour")
    assert ("The gateway caches" in resume(), resume()) == (True, "")


def test_a_hook_with_no_time_for_a_transcript_says_so_and_gives_the_note(repo, monkeypatch):
    repo.save()
    at_work(repo).store()
    monkeypatch.setattr(recent, "_SECONDS_FOR_THE_REST", 600)
    briefing = repo.hook("SessionStart", "two", deadline=time.monotonic() + 600)
    assert ("there was no time to read it" in briefing, NEXT in briefing) == (True, True)


def test_old_work_is_only_pointed_to(repo, an_hour_ago):
    at_work(repo, start=an_hour_ago - 20 * 86400).store()
    assert repo.hook("SessionStart", "two").startswith("A conversation left unsaved work here 20 days ago.")
