"""What hooks ask of an agent for its note: after a commit, before it delegates, and after several compactions."""

import pytest

from tests.project import HANDOFF, LONG_AGO, NEXT, NOTE, TOKEN, handoff

STEP = "Add a partial refund test to `src/orders.py`"
COMMIT = "git add -A && git commit -m Cover"
TEAM = "docs/SESSION-CHECKPOINT.md"
DELEGATION = {"tool_name": "Agent", "tool_input": {"description": "Find callers", "subagent_type": "Explore"}}


def plan(repo, *steps):
    repo.ok(
        "save", "refund-rounding", "--task", "Round refunds", *(word for each in steps for word in ("--next", each))
    )


def commits(repo, act=None, conversation="one", **more):
    """Give what the hook says after a command that commits."""
    call = {"tool_name": "Bash", "tool_input": {"command": COMMIT}, **more}
    repo.hook("PreToolUse", conversation, **call)
    (act or repo.commit)()
    return repo.hook("PostToolUse", conversation, **call, tool_response={"stdout": ""})


def edit(repo):
    repo.write("src/orders.py", repo.read("src/orders.py") + "more = 1\n")
    repo.touch("src/orders.py", 1)


@pytest.fixture
def working(repo):
    plan(repo, STEP, NEXT)
    repo.hook("SessionStart")
    edit(repo)
    return repo


def test_each_host_is_told_of_the_open_steps_by_the_ids_that_settle_takes(host, repo):
    plan(repo, STEP, NEXT)
    host.start("one")
    edit(repo)
    told = host.execute(COMMIT)
    assert STEP in told and NEXT in told and "`checkpoint settle refund-rounding --done ID`" in told
    repo.ok("settle", "refund-rounding", "--done", told.splitlines()[1].split()[1])
    edit(repo)
    told = host.execute(COMMIT)
    assert (STEP in told, NEXT in told) == (False, True)


def test_it_is_told_once_for_each_commit_and_not_when_the_commit_failed(working):
    assert commits(working, act=dict) == ""
    assert STEP in commits(working)
    assert commits(working, act=dict) == ""
    assert working.hook("PostToolUse", tool_name="Bash", tool_input={"command": COMMIT}, tool_use_id="again") == ""


def test_a_subagent_and_a_conversation_with_no_note_are_not_told(working):
    assert commits(working, agent_id="helper") == ""
    edit(working)
    assert commits(working, conversation="other") == ""


@pytest.mark.parametrize(
    "update",
    [
        lambda repo: repo.ok("settle", "--done", "partial refund"),
        lambda repo: repo.update("--progress", "Wrote the test"),
        lambda repo: repo.replace(NOTE, "1. Add", "1. [x] Add"),
    ],
)
def test_it_is_not_told_when_the_commit_has_updated_the_note(working, update):
    working.commit()
    working.write("src/orders.py", "changed")
    working.touch("src/orders.py", -5)
    update(working)
    assert commits(working) == ""


@pytest.mark.parametrize("is_done", [True, False])
def test_it_is_not_told_of_a_note_whose_header_has_since_been_marked_done(repo, is_done):
    repo.write(HANDOFF, handoff(STEP))
    repo.commit()
    assert STEP in repo.hook("SessionStart")
    done = '  done: "2026-03-01T10:00:00Z"\n' if is_done else ""
    repo.write(HANDOFF, f"---\ncheckpoint_lsp:\n  format: 1\n{done}---\n{handoff(STEP)}")
    repo.commit(date=LONG_AGO)
    edit(repo)
    assert (STEP in commits(repo)) != is_done


def test_it_is_not_told_after_a_commit_of_notes_alone(working):
    working.commit(date=LONG_AGO)
    working.write(HANDOFF, handoff("Make vouchers lapse"))
    assert commits(working) == ""
    edit(working)
    assert STEP in commits(working)


def test_a_commit_with_no_files_is_not_taken_for_one_of_notes(working):
    working.commit(date=LONG_AGO)
    assert STEP in commits(working)


def test_the_next_action_comes_first_and_then_the_steps_that_cite_a_committed_file(repo):
    steps = ["Make vouchers lapse", "Shorten `src/billing.py`", STEP]
    plan(repo, *steps)
    repo.hook("SessionStart")
    edit(repo)
    told = [line.split(maxsplit=2)[2] for line in commits(repo).splitlines()[1:-1]]
    assert told == [steps[0], STEP, steps[1]]


def test_it_can_be_switched_off(working):
    working.write(".checkpoint.toml", "ask_after_commit = false\n")
    assert commits(working) == ""


@pytest.mark.parametrize("path", [HANDOFF, "docs/" + "长" * 70 + "/HANDOFF.md"])
def test_it_fits_500_bytes_and_quotes_the_steps(repo, path):
    steps = [f"## Step {number} with {TOKEN} " + "很长的步骤" * 80 for number in range(30)]
    repo.write(path, handoff(*steps, STEP))
    repo.commit()
    repo.hook("SessionStart")
    edit(repo)
    told = commits(repo)
    assert (len(told.encode()) <= 500, TOKEN in told, "Step 0" in told, "partial refund" in told) == (
        True,
        False,
        True,
        True,
    )
    assert all(line.startswith("> ") for line in told.splitlines()[1:-2])


def test_a_team_is_reminded_to_save_before_its_first_delegation(repo):
    assert repo.hook("PreToolUse", "plain", **DELEGATION) == ""
    repo.save("refund-rounding", "--dialect", "team")
    assert "before you delegate" in repo.hook("SessionStart")
    assert repo.hook("PreToolUse", **DELEGATION, agent_id="helper") == ""
    assert "before you delegate" in repo.hook("PreToolUse", **DELEGATION)
    assert repo.hook("PreToolUse", **DELEGATION, tool_use_id="second") == ""
    repo.hook("PostToolUse", "saver", tool_name="Write", tool_input={"file_path": TEAM})
    assert repo.hook("PreToolUse", "saver", **DELEGATION) == ""


def test_a_team_with_no_checkpoint_yet_is_reminded_at_the_start_and_with_the_first_subagents_result(repo):
    repo.write(".checkpoint.toml", 'dialect = "team"\n')
    assert "before you delegate" in repo.hook("SessionStart")
    assert "before you delegate" in repo.hook("PostToolUse", **DELEGATION)
    assert repo.hook("PostToolUse", **DELEGATION, tool_use_id="second") == ""


def test_without_a_transcript_the_team_logs_come_from_the_journal(claude, repo):
    claude.ask("Round the refunds")
    figures = {"status": "completed", "totalTokens": 1200, "totalDurationMs": 300_000, "content": "Two callers"}
    claude.fire("PostToolUse", **DELEGATION, tool_response=figures)
    claude.fire("PostToolUse", **DELEGATION, tool_response={"status": "async_launched"})
    repo.save("refund-rounding", "--dialect", "team", "--conversation", "one")
    assert "| 1 | Explore |  |  | 1,200 | 5 min | ✅ Done |\n\n**Running totals:** 1 delegation / 1,200" in repo.read(
        TEAM
    )


@pytest.mark.parametrize("keeps_ledger", [True, False])
def test_a_ledgers_keeper_is_told_to_save_and_suggest_a_clear_from_the_third_compaction(repo, keeps_ledger):
    repo.write(".agents.yml", f"session:\n  ledger: {keeps_ledger}\n")
    repo.save()
    repo.hook("SessionStart")
    told = []
    for number in range(3):
        repo.hook("PreCompact", tool_use_id=number)
        told.append(repo.hook("SessionStart", source="compact", tool_use_id=number))
    assert ["/clear" in each for each in told] == [False, False, keeps_ledger]
    assert NEXT in told[-1] and "/clear" not in repo.hook("SessionStart", "two", source="compact")
