import os

import pytest
from mcp import Client, StdioServerParameters

import checkpoint_lsp
from tests.conversations.talk import REQUEST, at_work
from tests.lines_of_work.steps import hand_over, merge, save
from tests.project import COMMAND, HANDOFF, automatic, handoff
from tests.transcripts.writers.claude import Claude

AUTOSAVE = "memory/checkpoints/autosave.md"


def latest(project, cwd="."):
    """The chosen note's path, on which `restore` and `list` must agree."""
    chosen = project.json("restore", cwd=cwd)["checkpoint"]["path"]
    assert [each["path"] for each in project.json("list", cwd=cwd)["checkpoints"] if each["latest"]] == [chosen]
    return chosen


def write_note(project, path, minutes_ago, step=None):
    project.write(path, handoff(step or f"Go on with `{path}`"))
    project.touch(path, -60 * minutes_ago)


@pytest.fixture
def monorepo(repo):
    for name in ("api", "web", "cli"):
        repo.write(f"packages/{name}/package.json", "{}")
        repo.write(f"packages/{name}/src/main.js", "run()\n")
    repo.commit()
    return repo


@pytest.mark.parametrize("name", [HANDOFF, "docs/STATUS.md"])
async def test_every_front_end_gives_the_note_of_the_package_that_the_user_stands_in(monorepo, name):
    wanted, folder = f"packages/api/{name}", monorepo.root / "packages/api/src"
    write_note(monorepo, wanted, 3000)
    write_note(monorepo, f"packages/web/{name}", 20)
    write_note(monorepo, HANDOFF, 10)
    assert (latest(monorepo, folder), latest(monorepo)) == (wanted, HANDOFF)
    assert "the package packages/api." in monorepo.ok("restore", cwd=folder)
    assert f"Go on with `{wanted}`" in monorepo.hook("SessionStart", cwd=str(folder))
    assert checkpoint_lsp.restore(folder=folder)["checkpoint"]["path"] == wanted
    async with Client(StdioServerParameters(command=COMMAND, args=["mcp"], cwd=folder, env=dict(os.environ))) as mcp:
        assert (await mcp.call_tool("checkpoint_restore", {})).structured_content["checkpoint"]["path"] == wanted


def test_a_package_with_no_note_gets_the_roots_before_another_packages(monorepo):
    write_note(monorepo, "packages/web/HANDOFF.md", 1)
    assert "It is another package's" in monorepo.ok("restore", cwd="packages/cli")
    write_note(monorepo, HANDOFF, 500)
    assert latest(monorepo, "packages/cli") == HANDOFF


def test_a_saved_checkpoint_belongs_to_the_package_whose_files_it_cites(monorepo):
    for name in ("api", "web"):
        save(monorepo, f"{name}-login", "--file", f"packages/{name}/src/main.js")
    assert latest(monorepo, "packages/api") == "memory/checkpoints/api-login.md"


def test_other_checkpoints_of_one_name_are_listed_by_path(monorepo):
    for name in ("api", "web"):
        write_note(monorepo, f"packages/{name}/memory/checkpoints/login.md", 60)
    save(monorepo, "mailer")
    save(monorepo, "refunds")
    listed = monorepo.ok("restore").partition("## Other live checkpoints")[2].splitlines()
    assert {line[2:].partition(",")[0] for line in listed if line.startswith("- ")} == {
        "mailer",
        "packages/api/memory/checkpoints/login.md",
        "packages/web/memory/checkpoints/login.md",
    }


def test_the_order_is_package_marker_branch_last_use_and_then_time(monorepo):
    plan = "# Task Plan\n\n## Phases\n- [ ] Retry bounced mail\n"
    marked, on_branch, used, newest = ".planning/mailer/task_plan.md", "docs/STATUS.md", "NOW.md", "HANDOVER.md"
    monorepo.git("switch", "-qc", "mailer")
    write_note(monorepo, used, 300)
    write_note(monorepo, newest, 200)
    monorepo.touch(used, -200_000)
    assert latest(monorepo) == newest
    Claude(monorepo.root, branch="mailer").user("Look at the notes").read(used).reply("I have").store()
    assert latest(monorepo) == used
    monorepo.git("add", used, newest)
    monorepo.git("commit", "-qm", "Notes")
    monorepo.git("branch", "-f", "main")
    write_note(monorepo, on_branch, 9000)
    monorepo.commit()
    assert latest(monorepo) == on_branch
    monorepo.write(marked, plan)
    monorepo.touch(marked, -900_000)
    monorepo.write(".planning/.active_plan", "mailer\n")
    assert latest(monorepo) == marked
    write_note(monorepo, "packages/api/HANDOFF.md", 90_000)
    assert latest(monorepo, "packages/api") == "packages/api/HANDOFF.md"


def test_a_marker_that_outlasted_its_work_yields_to_a_clearly_newer_note_but_not_to_a_plan(repo):
    marked, marker = "specs/001-mailer/tasks.md", ".specify/feature.json"
    repo.write(marked, "# Tasks: Mailer\n\n- [x] T001 Read the worker\n- [ ] T002 Retry bounced mail\n")
    repo.write(marker, '{"feature_directory": "specs/001-mailer"}')
    repo.commit(date="2026-01-01T10:00:00Z")
    repo.write("specs/002-search/tasks.md", "# Tasks: Search\n\n- [ ] T001 Index the titles\n")
    assert latest(repo) == marked
    save(repo, "new-job")
    assert latest(repo) == "memory/checkpoints/new-job.md"
    repo.replace(marked, "- [ ] T002", "- [x] T002 Count bounces\n- [ ] T003")
    repo.touch(marked, -3600)
    assert latest(repo) == marked


def test_a_note_that_was_written_after_the_last_conversation_wins(repo, an_hour_ago):
    write_note(repo, "HANDOVER.md", 500)
    Claude(repo.root, start=an_hour_ago).user("Look at the notes").read("HANDOVER.md").reply("I have").store()
    save(repo, "new-job")
    assert latest(repo) == "memory/checkpoints/new-job.md"


def test_a_note_that_came_along_to_a_new_branch_is_not_lost_to_an_old_one(repo):
    write_note(repo, "STATUS.md", 50_000)
    save(repo, "new-job")
    repo.git("switch", "-qc", "job")
    assert latest(repo) == "memory/checkpoints/new-job.md"


@pytest.mark.parametrize("squash", [False, True])
def test_a_merged_note_leads_only_when_there_is_nothing_else(repo, squash):
    hand_over(repo, "refunds")
    merge(repo, "refunds", squash=squash)
    tree = repo.add_work_tree("search")
    assert "It is of the merged branch refunds" in tree.ok("restore")
    greeting = tree.hook("SessionStart")
    assert ("## Task" in greeting, "`checkpoint done refunds`" in greeting) == (False, True)
    write_note(tree, "STATUS.md", 50_000)
    assert latest(tree) == "STATUS.md"
    assert "checkpoint done --merged" in tree.section("Other live checkpoints")


def test_an_older_unfinished_conversation_leads_a_merged_note(repo, an_hour_ago):
    hand_over(repo, "refunds")
    merge(repo, "refunds")
    tree = repo.add_work_tree("vouchers")
    at_work(tree, start=an_hour_ago).store()
    assert REQUEST in tree.section("Task")


def test_many_merged_notes_do_not_hide_an_old_open_one(repo):
    write_note(repo, HANDOFF, 50_000)
    repo.commit(date="2026-01-01T10:00:00Z")
    for number in range(12):
        hand_over(repo, f"job-{number}")
        merge(repo, f"job-{number}")
    assert repo.latest() == HANDOFF


def test_an_autosave_leads_only_when_there_is_nothing_else(repo):
    repo.write(AUTOSAVE, automatic(28))
    assert latest(repo) == AUTOSAVE
    repo.git("switch", "-qc", "other")
    save(repo, "other-job")
    repo.git("switch", "-q", "main")
    repo.replace("memory/checkpoints/other-job.md", "Run `pytest -k refund` and fix the first failure", "")
    assert latest(repo) == "memory/checkpoints/other-job.md"


def test_an_autosave_carries_no_step_of_a_merged_note(repo):
    hand_over(repo, "refunds")
    merge(repo, "refunds")
    repo.write("src/orders.py", "changed\n")
    repo.ok("autosave")
    assert "pytest" not in repo.read(AUTOSAVE)


def test_the_conversation_that_calls_restore_gets_its_own_note(repo):
    talk = Claude(repo.root).user(REQUEST)
    save(repo, "own-job")
    command = {"tool_name": "Bash", "tool_input": {"command": "checkpoint restore own-job"}}
    repo.hook("PostToolUse", talk.id, **command)
    save(repo, "newer-job")
    assert repo.latest() == "memory/checkpoints/newer-job.md"
    talk.start("checkpoint restore").store()
    briefing = repo.ok("restore")
    assert "Finish own-job" in briefing
    command = {"tool_name": "Bash", "tool_input": {"command": "checkpoint restore"}}
    assert repo.hook("PostToolUse", talk.id, **command, tool_response={"stdout": briefing}) == ""


@pytest.mark.parametrize(("minutes", "is_close"), [(90, True), (5000, False)])
def test_a_close_choice_among_found_notes_names_the_others(repo, minutes, is_close):
    write_note(repo, "docs/handoffs/mailer.md", 10)
    write_note(repo, "docs/handoffs/search.md", minutes, "Index the titles")
    repo.commit()
    briefing = repo.ok("restore")
    assert ("was close. It could also be docs/handoffs/search.md." in briefing) == is_close
    assert briefing.count("docs/handoffs/search.md") == 1
