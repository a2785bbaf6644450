"""A project's set-up in the repository's other work trees, with real git."""

import json
import os
import shutil
from pathlib import Path

import pytest

from checkpoint_lsp.actions.save.work_state import is_opted_in
from checkpoint_lsp.agents.setup.smoke_test import SmokeTest
from checkpoint_lsp.git.hooks import has_configured_hooks
from tests.project import COMMAND, Project, need_sh, posix_only, validate

GEMINI, CLAUDE, LOCAL = ".gemini/settings.json", ".claude/settings.json", ".claude/settings.local.json"
HOOK_FILE, CHOICE = ".git/hooks/post-checkout", ".git/checkpoint-set-up.json"
WITH_PATH = ("--command", COMMAND)
either_command = pytest.mark.parametrize("flags", [(), WITH_PATH], ids=["portable", "with a path"])


@pytest.fixture(autouse=True)
def _without_smoke_test(monkeypatch):
    """The tests of `doctor` run the hooks and the server."""
    need_sh()
    monkeypatch.setattr(SmokeTest, "hooks", lambda *_: None)
    monkeypatch.setattr(SmokeTest, "server", lambda *_: None)


@pytest.fixture
def new_git(repo, monkeypatch):
    monkeypatch.setenv("PATH", os.pathsep.join(filter(None, [os.environ.get("NEW_GIT_FOLDER"), os.environ["PATH"]])))
    if not has_configured_hooks(repo.workspace.git):
        pytest.skip("needs git 2.54")


@pytest.fixture
def old_git(repo):
    if has_configured_hooks(repo.workspace.git):
        pytest.skip("needs a git before 2.54")


def init(project, *flags, agent="gemini"):
    return project.ok("init", "--agent", agent, *flags)


def status(project):
    return project.git("status", "--porcelain", "--untracked-files=all")


def warnings(project):
    return "\n".join(project.json("doctor")["warnings"])


def has_hooks(project, path=GEMINI):
    return project.exists(path) and " hook --host " in project.read(path)


def add_without_hooks(repo, name):
    repo.git(
        "-c",
        f"core.hooksPath={os.devnull}",
        "-c",
        "hook.checkpoint-set-up.enabled=false",
        "worktree",
        "add",
        f"../{name}",
    )
    return Project(repo.root.with_name(name))


@either_command
def test_it_reaches_present_and_later_work_trees_and_is_removed_from_all(repo, flags):
    earlier = repo.add_work_tree("earlier")
    before, in_git = earlier.code(), [repo.read(f".git/{name}") for name in ("config", "info/exclude")]
    assert "Would set up the other work trees" in init(repo, *flags, "--dry-run")
    assert (earlier.code(), repo.exists(CHOICE), repo.exists(HOOK_FILE)) == (before, False, False)
    init(repo, "--agent", "cursor", *flags)
    validate("state#set-up-choice", json.loads(repo.read(CHOICE)))
    later = repo.add_work_tree("later")
    for side in (earlier, later):
        assert [side.read(path) == repo.read(path) for path in (GEMINI, ".cursor/hooks.json")] == [True, True]
        assert (status(side), warnings(side), is_opted_in(side.workspace)) == ("", "", True)
    later.ok("init", "--remove")
    for each in (repo, earlier, later):
        assert (each.code().keys() - before.keys(), each.exists(".gemini"), is_opted_in(each.workspace)) == (
            set(),
            False,
            False,
        )
    assert [repo.read(f".git/{name}") for name in ("config", "info/exclude")] == in_git
    assert not (repo.exists(CHOICE) or repo.exists(HOOK_FILE) or has_hooks(repo.add_work_tree("last")))


def test_the_files_can_still_be_committed_and_merged(repo):
    init(repo)
    side = repo.add_work_tree("side")
    side.work("Work on the side")
    assert GEMINI in status(repo)
    repo.commit()
    side.git("merge", "--no-edit", "main")
    assert (status(side), GEMINI in side.git("ls-files")) == ("", True)
    assert f"It stays in {side.root}" in repo.ok("init", "--remove")
    assert (status(side), side.exists(".gemini/.gitignore")) == ("", False)
    repo.git("worktree", "remove", "../side")


def test_removing_one_agent_leaves_the_others(repo):
    init(repo, "--agent", "cursor")
    init(repo, "--remove")
    side = repo.add_work_tree("side")
    assert (has_hooks(side), has_hooks(side, ".cursor/hooks.json")) == (False, True)


def test_a_clone_gets_nothing(repo):
    init(repo, *WITH_PATH)
    assert not has_hooks(repo.clone().add_work_tree("side"))


def test_a_tracked_file_is_left_alone_and_reported(repo):
    repo.write(GEMINI, '{"theme": "dark"}')
    repo.commit()
    side = repo.add_work_tree("side")
    assert f"Gemini CLI has no hooks or MCP server in {side.root}. Commit {GEMINI}" in init(repo)
    assert (status(side), "in this work tree" in warnings(side)) == ("", True)
    side.ok("init", "--remove")
    assert status(repo) == ""


def test_claude_codes_local_file_stands_in_for_a_tracked_one(repo):
    repo.write(CLAUDE, '{"model": "x"}')
    repo.commit()
    init(repo, agent="claude")
    side = repo.add_work_tree("side")
    assert (has_hooks(side, LOCAL), has_hooks(side, CLAUDE), status(side)) == (True, False, "")
    assert "no MCP server in this work tree. Commit .mcp.json" in warnings(side)
    assert f"only once {CLAUDE} is committed" in warnings(repo)


def test_and_for_an_ignored_one(repo):
    repo.write(".gitignore", ".claude/\n")
    init(repo, agent="claude")
    assert (has_hooks(repo, LOCAL), repo.exists(CLAUDE), warnings(repo)) == (True, False, "")
    assert "Already set up" in init(repo, agent="claude")


def test_the_users_own_file_in_another_work_tree_is_kept_and_not_hidden(repo):
    side, own = repo.add_work_tree("side"), '{"mcpServers": {"db": {"command": "db"}}}'
    side.write(".mcp.json", own)
    init(repo, *WITH_PATH, agent="claude")
    assert (status(side), COMMAND in side.read(".mcp.json")) == ("?? .mcp.json\n", False)
    repo.ok("init", "--remove")
    assert side.read(".mcp.json") == own


def test_a_file_that_cannot_be_merged_stops_only_itself(repo):
    side = repo.add_work_tree("side")
    side.write(GEMINI, "[oops")
    assert f"no hooks or MCP server in {side.root}" in init(repo, "--agent", "cursor")
    assert (side.read(GEMINI), has_hooks(side, ".cursor/hooks.json")) == ("[oops", True)


def test_changing_the_command_keeps_the_other_work_trees_clean(repo):
    side = repo.add_work_tree("side")
    for flags in (WITH_PATH, (), WITH_PATH):
        init(repo, "--agent", "claude", *flags)
        assert (status(side), has_hooks(side)) == ("", True)


def test_init_in_a_later_work_tree_keeps_it_clean(repo):
    init(repo)
    side = add_without_hooks(repo, "side")
    assert "no hooks or MCP server in this work tree. Run `checkpoint init --agent gemini`" in warnings(side)
    side.ok("init")
    assert (has_hooks(side), status(side)) == (True, "")


def test_init_in_the_main_checkout_shows_its_files_to_git(repo):
    init(repo.add_work_tree("side"))
    assert (has_hooks(repo), status(repo)) == (True, "")
    init(repo)
    assert GEMINI in status(repo) and ".gitignore" not in status(repo)


def test_reading_commands_write_in_no_work_tree(repo):
    init(repo)
    side = add_without_hooks(repo, "side")
    before = side.tree()
    for project in (repo, side):
        for command in ("doctor", "restore", "check"):
            project.run(command)
    assert side.tree() == before


def test_a_work_tree_is_completed_once_and_a_new_one_at_its_path_again(repo):
    init(repo)
    side = add_without_hooks(repo, "side")
    assert (side.spawn("hook", "--git").code, has_hooks(side)) == (0, True)
    shutil.rmtree(side.root / ".gemini")
    side.spawn("hook", "--git")
    assert not has_hooks(side)
    repo.git("worktree", "remove", "../side")
    repo.git("worktree", "add", "../side", "side")
    assert has_hooks(side)


def test_a_package_of_a_monorepo_is_set_up_in_its_own_folder(repo):
    repo.write("apps/web/.checkpoint.toml")
    repo.commit()
    repo.ok("init", "--agent", "gemini", cwd="apps/web")
    side = repo.add_work_tree("side")
    assert (has_hooks(side, f"apps/web/{GEMINI}"), has_hooks(side), status(side)) == (True, False, "")


def test_a_path_that_is_no_longer_this_repositorys_is_left_alone(repo):
    for name in ("missing", "taken"):
        shutil.rmtree(repo.add_work_tree(name).root)
    other = Project.create(repo.root.with_name("taken"))
    other.git("init", "-q")
    other.commit()
    init(repo)
    assert (other.exists(".gemini"), repo.root.with_name("missing").exists()) == (False, False)


@posix_only
def test_a_branchs_link_is_not_followed(repo):
    outside = repo.write("../outside/keep").parent
    side = repo.add_work_tree("side")
    (side.root / ".gemini").symlink_to(outside)
    side.commit()
    init(repo)
    assert os.listdir(outside) == ["keep"]


@pytest.mark.parametrize("content", ["[", '{"format": 1, "folders": {"../x/": {"gemini": "x"}, "": 3}}'])
def test_a_damaged_choice_does_not_stop_git(repo, content):
    init(repo)
    repo.write(CHOICE, content)
    assert not has_hooks(repo.add_work_tree("side"))
    init(repo)
    assert has_hooks(repo.add_work_tree("later"))


@pytest.mark.parametrize("hooks", [".git/hooks", ".githooks"])
def test_the_users_git_hook_is_left_alone(repo, old_git, hooks):
    repo.git("config", "core.hooksPath", hooks)
    repo.write(f"{hooks}/post-checkout", "#!/bin/sh\n")
    assert "A new work tree gets no hooks until" in init(repo)
    repo.ok("init", "--remove")
    assert repo.read(f"{hooks}/post-checkout") == "#!/bin/sh\n"


def test_lines_that_the_user_adds_to_our_git_hook_stay(repo, old_git):
    init(repo)
    repo.write(HOOK_FILE, repo.read(HOOK_FILE) + "echo mine\n")
    init(repo)
    repo.ok("init", "--remove")
    assert repo.read(HOOK_FILE) == "#!/bin/sh\necho mine\n"


def test_a_newer_git_runs_ours_beside_the_users(repo, new_git):
    repo.git("config", "core.hooksPath", ".githooks")
    config = repo.read(".git/config")
    init(repo)
    assert (has_hooks(repo.add_work_tree("side")), repo.exists(HOOK_FILE), warnings(repo)) == (True, False, "")
    repo.ok("init", "--remove")
    assert repo.read(".git/config") == config


@posix_only
def test_a_program_that_has_gone_does_not_stop_git_and_is_reported(repo):
    program = Path.home() / "my tools" / "checkpoint"
    program.parent.mkdir()
    program.symlink_to(COMMAND)
    init(repo, "--command", str(program))
    assert has_hooks(repo.add_work_tree("side"))
    program.unlink()
    assert not has_hooks(repo.add_work_tree("later"))
    assert "A new work tree would get no hooks" in warnings(repo)


def test_doctor_goes_by_the_file_that_the_host_reads(repo):
    init(repo, "--agent", "claude", *WITH_PATH, agent="codex")

    def hook_files(project):
        return [check["path"] for check in project.json("doctor")["checks"] if check["part"] == "hooks"]

    assert hook_files(add_without_hooks(repo, "bare")) == [str(repo.root / LOCAL)]
    assert hook_files(repo.add_work_tree("side")) == [LOCAL, str(repo.root / ".codex/hooks.json")]


def test_the_users_own_set_up_leaves_no_gap(repo):
    init(repo)
    init(repo, "--user")
    assert warnings(add_without_hooks(repo, "side")) == ""
